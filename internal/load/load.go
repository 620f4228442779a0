// Package load reads the files that users bring: bare shaders and shader_tests.
package load

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is a user's file.
type File struct {
	Name string
	Test *shader.Test
	// Bare is set if the file is a shader alone, so that Test has no commands.
	Bare bool
}

// Path reads the file at path.
func Path(path string) (File, error) {
	if path == Stdin {
		return read("<stdin>", os.Stdin)
	}
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	return read(path, f)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func read(name string, r io.Reader) (File, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, shader.MaxSourceBytes+1))
	if err != nil {
		return File{}, err
	}
	if len(data) > shader.MaxSourceBytes {
		return File{}, fmt.Errorf("%s: the file is larger than %d MiB", name, shader.MaxSourceBytes>>20)
	}
	return Text(name, lineEnds.Replace(string(data)))
}

var stageOfExtension = map[string]shader.Stage{".vert": shader.Vertex, ".vs": shader.Vertex, ".comp": shader.Compute}

// Text parses a file's contents. A bare shader is a fragment shader unless its
// extension says otherwise.
func Text(name, text string) (File, error) {
	if piglit.Is(text) {
		t, err := piglit.Read(name, text)
		return File{Name: name, Test: t}, err
	}
	s, err := shader.Parse(shader.Source{File: name, Text: text, Stage: stageOfExtension[strings.ToLower(filepath.Ext(name))]})
	return File{Name: name, Test: &shader.Test{Stages: []*shader.Shader{s}}, Bare: true}, err
}
