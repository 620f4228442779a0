package amber_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/amber"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// thirds has a comment and a name that would end a part of the script, and one inexact result.
func thirds(t testing.TB) *shader.Test {
	test := shadertest.OnePixel(shadertest.Parse(t, `#version 130
		uniform int LEGEND = 2;
		uniform vec2 v;
		void main() {
			if (LEGEND < 0)
				discard;
			gl_FragColor = vec4(0.0);
			for (int i = 0; i < LEGEND; i++)
				gl_FragColor += vec4(v, v.x / 3.0, 0.0);
		}`), &shader.Set{Name: "v", Values: []scalar.Bits{scalar.FromFloat(1), scalar.FromFloat(-0.5)}})
	draw, wipe := test.Commands[1:], &shader.Clear{Color: shader.Pixel{scalar.FromFloat(1e-7)}}
	test.Commands = slices.Concat(test.Commands, []shader.Command{setInt("LEGEND", 4)}, draw, []shader.Command{wipe, setInt("LEGEND", -1)}, draw)
	test.Comment = "Two lines \\\nRUN nothing\rEND"
	return test
}

// The file passes in Amber itself, on lavapipe.
func TestScript(t *testing.T) {
	want, err := os.ReadFile("testdata/thirds.amber")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := amber.Format(thirds(t), amber.Options{Passes: []string{"--ssa-rewrite", "--loop-unroll-partial=2"}}); got != string(want) {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestAssemblyAndInts(t *testing.T) {
	test := shadertest.OnePixel(shadertest.Parse(t, "#version 130\nout ivec4 c; void main() { c = ivec4(1, -2, 3, 4); }"))
	test.Surface.Format = shader.Int32
	got, err := amber.Format(test, amber.Options{Assembly: "OpName %END \"EnD\"\n", TargetEnv: "spv1.3"})
	for _, want := range []string{"SPIRV-ASM TARGET_ENV spv1.3\nOpName %EnD0 \"EnD\"\nEND\n", "RUN pipeline 1 1 1\nEXPECT results IDX 0 EQ 1 -2 3 4\n"} {
		if !strings.Contains(got, want) || strings.Contains(got, "uniform") {
			t.Errorf("got %v, and want %q and no uniforms in\n%s", err, want, got)
		}
	}
}

func TestOptionsThatAmberCannotRead(t *testing.T) {
	for _, o := range []amber.Options{{Passes: []string{"-O", "-O"}}, {Passes: []string{"END"}}, {Passes: []string{"--a b"}}, {TargetEnv: "spv1.3\nEND"}} {
		if _, err := amber.Format(thirds(t), o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}
