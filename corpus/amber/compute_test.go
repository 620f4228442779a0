package amber_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/amber"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

func setInt(name string, value int) *shader.Set {
	return &shader.Set{Name: name, Values: []scalar.Bits{scalar.Bits(value)}}
}

// sameReadings converts a test, and interprets it before and after, as printed.
func sameReadings(t *testing.T, test *shader.Test) {
	t.Helper()
	compute, err := amber.AsCompute(test, 0)
	if err != nil {
		t.Fatalf("%v\n%s", err, test.Stages[0])
	}
	text := compute.Stages[0].String()
	reread, err := shader.Parse(shader.Source{File: "t.comp", Stage: shader.Compute, Text: text})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	want, err := interp.Run(test, interp.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got, err := interp.Run(compute.WithStage(reread), interp.Options{})
	if err != nil || !slices.Equal(got.Readings, want.Readings) {
		t.Fatalf("got %v and %v, want %v\n%s", got.Readings, err, want.Readings, text)
	}
	for i, probe := range compute.Probes() {
		if !probe.Accepts(shader.Words, got.Readings[i].Pixel) {
			t.Errorf("probe %d fails\n%s", i, text)
		}
	}
	again, err := amber.AsCompute(compute, 1) // One trip would stop the interpreter, if it ran.
	if err != nil || !slices.Equal(again.Commands, compute.Commands) {
		t.Errorf("converting twice gave other commands, or %v", err)
	}
}

func TestGeneratedCasesKeepTheirMeaning(t *testing.T) {
	for c := range shadertest.Cases(t, 200, true) {
		sameReadings(t, c.Test)
	}
}

func TestDiscardLeavesThePixel(t *testing.T) {
	test := shadertest.OnePixel(shadertest.Parse(t, `#version 130
		uniform int n = 7;
		uniform sampler2D unused;
		int discarded, pixel, FragData;
		int shade(int i) { for (;;) { if (i == 0) discard; if (--i < 2) return i + 1; } }
		int twice(int i) { return 2 * shade(i); }
		void main() {
			gl_FragData[0] = vec4(-1.0);
			int step = twice(n);
			for (int i = 0; i < 9; i += step)
				gl_FragData[0] += vec4(n);
		}`))
	draw := test.Commands
	test.Commands = slices.Concat(draw, []shader.Command{setInt("n", 0)}, draw, []shader.Command{setInt("n", 1)}, draw)
	sameReadings(t, test)
}

func TestRefusalsNameTheCause(t *testing.T) {
	fragment := func(text string) *shader.Test { return shadertest.OnePixel(shadertest.Parse(t, text)) }
	const plain = "gl_FragColor = vec4(x);"
	twoStages, wide := fragment(plain), fragment(plain)
	twoStages.Stages, wide.Surface.Width = []*shader.Shader{shader.Passthrough(330), twoStages.Stages[0]}, 2
	for cause, test := range map[string]*shader.Test{
		"vertex":       twoStages,
		"one pixel":    wide,
		"covers":       fragment(plain).WithCommands([]shader.Command{&shader.Draw{Width: 1, Height: 1}}),
		"gl_FragCoord": fragment("gl_FragColor = gl_FragCoord;"),
		"input shine":  fragment("varying vec4 shine; void main() { gl_FragColor = shine; }"),
		"sampler wood": fragment("uniform sampler2D wood; void main() { gl_FragColor = texture2D(wood, vec2(0.25)); }"),
		"may discard":  fragment("int f() { discard; return 1; } void main() { gl_FragColor = vec4(1 / f()); }"),
	} {
		if _, err := amber.AsCompute(test, 0); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q named", err, cause)
		}
	}
}
