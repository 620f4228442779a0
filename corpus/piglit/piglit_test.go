package piglit_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

func TestWrittenTestsReadBack(t *testing.T) {
	for c := range shadertest.Cases(t, 1000, false) {
		c.Test.Comment = "Two lines,\n[test] and one that looks like a section."
		text := piglit.Format(c.Test)
		reread, err := piglit.Read("f", text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if again := piglit.Format(reread); again != text {
			t.Errorf("wrote\n%s\nread back as\n%s", text, again)
		}
	}
}

const header = "[require]\nGLSL >= 1.10\n[fragment shader]\nuniform vec2 v[2]; uniform sampler2D s;\n" +
	"void main() { gl_FragColor = texture2D(s, gl_FragCoord.xy / 250.0) + vec4(v[1], 0, 0); }\n[test]\n"

func TestCommands(t *testing.T) {
	test, err := piglit.Read("f", header+`texture rgbw 0 (8, 8)
		clear color 0.5 0.5 0.5 0.5
		clear
		uniform vec2 v[1] 0.0 0x3e800000 # a bit pattern
		draw rect -1 -1 2 1
		probe rgb 0 0 1.0 0.25 0.0
		relative probe rect rgba (0.5, 0.0, 0.5, 0.5) (0.0, 1.0, 0.0, 1.0)
		relative probe rgba (1.0, 1.0) (0.5, 0.5, 0.5, 0.5);
		probe all rgb 1.0 0.25 0.0`)
	if err != nil {
		t.Fatal(err)
	}
	result, err := interp.Run(test, interp.Options{})
	if err != nil || len(result.Readings) != 4 {
		t.Fatal(result, err)
	}
	for i, probe := range test.Probes() {
		if got := probe.Accepts(shader.Unorm8, result.Readings[i].Pixel); got != (i < 3) {
			t.Errorf("probe %d: passed is %v", i, got)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		text, want  string
		unsupported bool
	}{
		{header + "uniform float w 1", "f:7:1: the shaders have no uniform w", false},
		{header + " uniform vec3 v[0] 1 2 3", "f:7:2: v[0] is vec2, not vec3", false},
		{header + "draw rect 1 2", "f:7:1: draw rect takes 4 values", false},
		{header + "blit color nearest", `f:7:1: the command "blit color nearest" is not supported`, true},
		{"[require]\nGL_ARB_gpu_shader_fp64", "f:2:1: the requirement GL_ARB_gpu_shader_fp64 is not supported", true},
		{"\n[fragment shader]\n\nvoid main() { oops; }", "f:4:15: oops is not declared", false},
	} {
		_, err := piglit.Read("f", c.text)
		if got, ok := errors.AsType[*shader.Error](err); !ok || got.Error() != c.want || got.Unsupported != c.unsupported {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestPortableSetsOnlyUniformsThatMustExist(t *testing.T) {
	s := shadertest.Parse(t, "gl_FragColor = vec4(n, m * 0, p, 1);")
	set := func(name string, value scalar.Bits) *shader.Set {
		return &shader.Set{Name: name, Values: []scalar.Bits{value}}
	}
	for want, settings := range map[string][]shader.Command{
		"GLSL >= 1.10": {set("n", 4), set("m", 0)},
		"layout(std140) uniform Inputs {\n\tint n;\n\tint m;\n};": {set("n", 4), set("m", 5)},
	} {
		test, err := piglit.Portable(shadertest.OnePixel(s, settings...), 0)
		if err != nil {
			t.Fatal(err)
		}
		if text := piglit.Format(test); !strings.Contains(text, want) || strings.Contains(text, "uniform int m 0") ||
			!strings.Contains(text, "tolerance 0.0 0.0 0.0 0.0\nprobe all rgba 4.0 0.0 0.0 1.0") {
			t.Errorf("want %q in\n%s", want, text)
		}
	}
}
