// Package shadertest holds what the tests of several packages need.
package shadertest

import (
	"flag"
	"image"
	"iter"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

var (
	cases = flag.Int("cases", 0, "run each property test on this many generated cases")
	seed  = flag.Uint64("seed", 1, "the seed of the property tests")
)

// Cases yields generated cases: n of them, unless -cases says otherwise.
func Cases(t testing.TB, n int, portable bool) iter.Seq[gen.Case] {
	if *cases > 0 {
		n = *cases
	}
	policy := gen.DefaultPolicy()
	policy.Portable = portable
	return func(yield func(gen.Case) bool) {
		for number, made := uint64(0), 0; made < n && !t.Failed(); number++ {
			c, err := gen.New(gen.Seeded(*seed, number), &policy)
			if err != nil {
				continue
			}
			if made++; !yield(c) {
				return
			}
			if t.Failed() {
				t.Logf("that was -seed %d, case %d", *seed, number)
			}
		}
	}
}

// Parse reads a fragment shader. If it has no main, it is put inside one, below
// the uniforms int n, int m, float x, float y, bool p and bool q.
func Parse(t testing.TB, text string) *shader.Shader {
	t.Helper()
	if !strings.Contains(text, "main(") {
		text = "#version 330\nuniform int n, m; uniform float x, y; uniform bool p, q; void main() {\n" + text + "\n}"
	}
	s, err := shader.Parse(shader.Source{File: "test.frag", Text: text})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return s
}

// OnePixel returns a test that applies the settings, draws and probes.
func OnePixel(s *shader.Shader, settings ...shader.Command) *shader.Test {
	return &shader.Test{
		Stages:   []*shader.Shader{s},
		Surface:  shader.Surface{Width: 1, Height: 1, Format: shader.Float32},
		Commands: append(settings, shader.FullDraw, &shader.Probe{Area: image.Rect(0, 0, 1, 1)}),
	}
}

// Body returns the statements of main on one line.
func Body(s *shader.Shader) string {
	words := strings.Fields(s.FuncSource(s.Main()))
	return strings.Join(words[3:len(words)-1], " ")
}
