package load

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func TestFilesAsTheyAreSaved(t *testing.T) {
	const source = "#version 130\n// größe\nuniform float x;\nvoid main()\n{\n\tgl_FragColor = vec4(x);\n}\n"
	for _, clean := range []string{source, "[require]\nGLSL >= 1.30\n[fragment shader]\n" + source + "[test]\nuniform float x 1\n"} {
		want, err := read("f", strings.NewReader(clean), Options{})
		if err != nil {
			t.Fatal(err)
		}
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		for name, text := range map[string]string{
			"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
			"BOM": "\ufeff" + clean, "UTF-16": utf16, "Latin-1": strings.ReplaceAll(clean, "öß", "\xf6\xdf"),
			"copied from a web page": strings.ReplaceAll(clean, "\t", "\u00a0"), "no final newline": strings.TrimSpace(clean), "trailing spaces": strings.ReplaceAll(clean, "\n", " \t\n"),
		} {
			got, err := read("f", strings.NewReader(text), Options{})
			if err != nil || got.Bare != want.Bare || piglit.Format(got.Test) != piglit.Format(want.Test) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestHugeFilesAreRefused(t *testing.T) {
	if _, err := read("f", strings.NewReader(strings.Repeat(" ", shader.MaxSourceBytes+1)), Options{}); err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("got %v", err)
	}
}
