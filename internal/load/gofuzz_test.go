package load

import (
	"errors"
	"strings"
	"testing"
)

func TestFuzzInputs(t *testing.T) {
	const saved = "go test fuzz v1\n[]byte(\"a)\\xff\\r\\n\")\n"
	for _, text := range []string{saved, "\ufeff" + strings.ReplaceAll(saved, "\n", "\r\n"), strings.TrimSpace(saved)} {
		_, err := read("FuzzUnroll/1", strings.NewReader(text), Options{})
		if input, ok := errors.AsType[*FuzzInput](err); !ok || string(input.Data) != "a)\xff\r\n" {
			t.Errorf("%q: %#v", text, err)
		}
	}
	for _, c := range []struct{ name, text, want string }{
		{"FuzzParse/1", saved, "input of FuzzParse"},
		{"cut", saved[:len(saved)-4], "damaged"},
		{"two", saved + "int(1)\n", "damaged"},
		{"string", "go test fuzz v1\nstring(\"a\")\n", "damaged"},
		{"newer", strings.Replace(saved, "v1", "v2", 1), "damaged"},
	} {
		if _, err := read(c.name, strings.NewReader(c.text), Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}
