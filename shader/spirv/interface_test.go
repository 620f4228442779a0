package spirv_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

const interfaceSource = `#version 440
struct Scene { vec4 view; vec4 model; };
layout(location = 0) uniform Scene scene;
layout(location = 8) uniform float spare;
layout(location = 9) uniform float weights[4];
layout(location = 1, component = 1) in float shade;
layout(std430, binding = 2) buffer Data { float pad; float table[2]; mat2 turn; float last; };
layout(location = 0) out vec4 color;
void main() { color = scene.model * shade * weights[1] * table[1] * turn[0].x; }
`

func TestInterfaceChangeIsTheSameForGLSLAndSPIRV(t *testing.T) {
	source, module := shadertest.Parse(t, interfaceSource), parse(t, compile(t, "-G", shader.Fragment, interfaceSource))
	for _, c := range []struct {
		edits []string
		want  string
	}{
		{[]string{"layout(location = 8) uniform float spare;", "", "float last;", "", "weights[4]", "weights[2]", "float pad", "int pad", "shade", "renamed"}, ""},
		{[]string{"vec4 view;", ""}, "the uniform scene.model moved from location 1 to location 0"},
		{[]string{"vec4 view;", "", "model", "renamed"}, "the uniform scene.renamed took the place of the uniform scene.view, which was not in use"},
		{[]string{"component = 1", "component = 2"}, "the input shade moved from location 1, component 1 to location 1, component 2"},
		{[]string{"float weights", "vec4 weights"}, "the uniform weights[1] changed from float to vec4"},
		{[]string{"binding = 2", "binding = 3"}, "the buffer member table[1] moved from binding 2, offset 8 to binding 3, offset 8"},
		{[]string{"std430", "std140"}, "the buffer member table[1] moved from binding 2, offset 8 to binding 2, offset 32"},
	} {
		text := strings.NewReplacer(c.edits...).Replace(interfaceSource)
		if got := shader.InterfaceChange(source, shadertest.Parse(t, text)); got != c.want {
			t.Errorf("GLSL with %q: got %q, want %q", c.edits, got, c.want)
		}
		if got := spirv.InterfaceChange(module, parse(t, compile(t, "-G", shader.Fragment, text))); got != c.want {
			t.Errorf("SPIR-V with %q: got %q, want %q", c.edits, got, c.want)
		}
	}
}

func TestUniformsWithoutLocationsAreKnownByName(t *testing.T) {
	const text = "uniform float a[4]; uniform float b; void main() { gl_FragColor = vec4(a[1] + b); }"
	for edit, want := range map[[2]string]string{{"a[4]", "a[2]"}: "", {" b", " c"}: "the uniform c is new"} {
		if got := shader.InterfaceChange(shadertest.Parse(t, text), shadertest.Parse(t, strings.ReplaceAll(text, edit[0], edit[1]))); got != want {
			t.Errorf("%q: got %q, want %q", edit, got, want)
		}
	}
}

func TestModulesAreBoundByPlaceAndNotByName(t *testing.T) {
	const text = "#version 430\nlayout(location = 0) uniform float a; layout(location = 1) uniform float b; out vec4 c; void main() { c = vec4(a); }"
	swapped := strings.NewReplacer("= 0", "= 1", "= 1", "= 0").Replace(text)
	want := scalar.FromFloat(2)
	var o interp.Options
	o.Compiled[shader.Fragment] = spirv.Pair{Before: parse(t, compile(t, "-G", shader.Fragment, text)), After: parse(t, compile(t, "-G", shader.Fragment, swapped))}
	result, err := interp.Run(shadertest.OnePixel(shadertest.Parse(t, text), &shader.Set{Name: "b", Values: []scalar.Bits{want}}), o)
	if err != nil || result.Readings[0].Pixel[0] != want {
		t.Errorf("a does not read what was set at its new location: %v, %v", result, err)
	}
}

// With -Os, spirv-opt drops the members that are not read. Those in a block keep
// their offsets, but those of a plain struct take their locations from their order.
func TestDroppedMembers(t *testing.T) {
	for declaration, want := range map[string]bool{
		"layout(std140) uniform B { vec4 a; vec4 b; vec4 c; } s;":    false,
		"layout(location = 0) uniform struct { vec4 b; vec4 c; } s;": false,
		"layout(location = 0) uniform struct { vec4 a; vec4 b; } s;": true,
	} {
		data := compile(t, "-G", shader.Vertex, "#version 430\n"+declaration+"void main() { gl_Position = s.b; }")
		after := parse(t, optimise(t, data, "-Os", "--strip-debug"))
		// A release that has the mistake put right keeps both members.
		moved := want && !slices.ContainsFunc(after.Slots(), func(s spirv.Slot) bool { return s.Storage == shader.Uniform && s.Location == 1 })
		if change := spirv.InterfaceChange(parse(t, data), after); (change != "") != moved {
			t.Errorf("%s: got %q", declaration, change)
		}
	}
}
