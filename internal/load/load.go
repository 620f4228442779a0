// Package load reads the files that users bring: bare shaders and shader_tests.
package load

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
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
	// Assumed is what was taken for the undeclared variables of a pasted fragment.
	Assumed []shader.Assumption
	// Pack and Passes are how a test that was made from a FuzzInput was built and run.
	Pack   *pack.Pack
	Passes []string
}

// Options says how to read a file.
type Options struct {
	// Stage names the stage of a bare shader. If it is empty, the file's name or text decides.
	Stage string
}

// Path reads the file at path.
func Path(path string, o Options) (File, error) {
	if path == Stdin {
		return read("<stdin>", os.Stdin, o)
	}
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	return read(path, f, o)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func read(name string, r io.Reader, o Options) (File, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, shader.MaxSourceBytes+1))
	if err != nil {
		return File{}, err
	}
	if len(data) > shader.MaxSourceBytes {
		return File{}, fmt.Errorf("%s: the file is larger than %d MiB", name, shader.MaxSourceBytes>>20)
	}
	return Text(name, lineEnds.Replace(string(data)), o)
}

var stageOfExtension = map[string]shader.Stage{
	"frag": shader.Fragment, "fs": shader.Fragment, "fsh": shader.Fragment, "fp": shader.Fragment,
	"vert": shader.Vertex, "vs": shader.Vertex, "vsh": shader.Vertex, "vp": shader.Vertex,
	"comp": shader.Compute, "cs": shader.Compute, "csh": shader.Compute,
}

// Only a shader of that stage can have these words outside a comment.
var (
	vertexWord  = regexp.MustCompile(`(?m)^[^/*\n]*\bgl_Position\b`)
	computeWord = regexp.MustCompile(`(?m)^[^/*\n]*\blocal_size_[xyz]\b`)
)

// stageOf takes a.vert.glsl for a vertex shader too.
func stageOf(name, text string, o Options) (shader.Stage, error) {
	if o.Stage != "" {
		return shader.StageNamed(o.Stage)
	}
	for _, extension := range slices.Backward(strings.Split(strings.ToLower(filepath.Base(name)), ".")[1:]) {
		if stage, ok := stageOfExtension[extension]; ok {
			return stage, nil
		}
	}
	switch {
	case vertexWord.MatchString(text):
		return shader.Vertex, nil
	case computeWord.MatchString(text):
		return shader.Compute, nil
	}
	return shader.Fragment, nil
}

// Text parses a file's contents.
func Text(name, text string, o Options) (File, error) {
	if strings.HasPrefix(text, fuzzHeader) {
		return File{}, readFuzzInput(name, text)
	}
	if piglit.Is(text) {
		t, err := piglit.Read(name, text)
		return File{Name: name, Test: t}, withExcerpt(err, text)
	}
	stage, err := stageOf(name, text, o)
	if err != nil {
		return File{}, err
	}
	s, assumed, err := shader.ParsePasted(shader.Source{File: name, Text: text, Stage: stage})
	return File{Name: name, Test: &shader.Test{Stages: []*shader.Shader{s}}, Bare: true, Assumed: assumed}, withExcerpt(err, text)
}

// withExcerpt adds to an error its line, with a caret under the place.
func withExcerpt(err error, text string) error {
	const context = 60 // characters on each side
	problem, ok := errors.AsType[*shader.Error](err)
	if !ok || problem.Pos.Line < 1 {
		return err
	}
	lines := strings.SplitN(text, "\n", int(problem.Pos.Line)+1)
	line := []rune(strings.Map(printable, lines[min(int(problem.Pos.Line), len(lines))-1]))
	at := min(int(problem.Pos.Col)-1, len(line))
	start := max(at-context, 0)
	return fmt.Errorf("%w\n    %s\n    %*s", err, string(line[start:min(at+context, len(line))]), at-start+1, "^")
}

func printable(r rune) rune {
	if !strconv.IsGraphic(r) {
		return ' '
	}
	return r
}
