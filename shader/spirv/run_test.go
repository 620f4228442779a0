package spirv_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

var engines = []interp.Engine{interp.Interpreter, interp.WebAssembly}

// passes checks that both engines pass a test as glslang compiles it, and again
// once it is optimised and stripped of its names and numbering.
func passes(t *testing.T, api string, test *shader.Test) {
	t.Helper()
	var plain, optimised interp.Options
	for _, s := range test.Stages {
		unhinted := *s
		unhinted.UnrollHints = false // spirv-opt's unroller is not to be trusted.
		data := compile(t, api, s.Stage, unhinted.String())
		before, after := parse(t, data), parse(t, optimise(t, data, "-O", "--strip-debug", "--compact-ids"))
		if change := spirv.InterfaceChange(before, after); change != "" {
			t.Error(change)
		}
		plain.Compiled[s.Stage], optimised.Compiled[s.Stage] = spirv.Pair{Before: before, After: before}, spirv.Pair{Before: before, After: after}
	}
	for name, o := range map[string]interp.Options{"plain": plain, "optimised": optimised} {
		for _, o.Engine = range engines {
			result, err := interp.Run(test, o)
			if err != nil {
				t.Fatalf("%s, engine %d: %v\n%s", name, o.Engine, err, piglit.Format(test))
			}
			for i, probe := range test.Probes() {
				if got := result.Readings[i].Pixel; !probe.Accepts(test.Surface.Format, got) {
					t.Fatalf("%s, engine %d: probe %d reads %s\n%s", name, o.Engine, i, test.Surface.Format.Text(got), piglit.Format(test))
				}
			}
		}
	}
}

func TestGeneratedCasesKeepTheirValues(t *testing.T) {
	const perShader = 4
	reference := interp.Options{Portable: true}
	var cases []pack.Case
	packs := 0
	for c := range shadertest.Cases(t, 28, true) {
		stage := []shader.Stage{shader.Fragment, shader.Vertex, shader.Compute, shader.Compute}[packs%4]
		if stage != shader.Fragment && strings.Contains(c.Test.Stages[0].String(), "discard") {
			continue
		}
		if cases = append(cases, pack.NewCase(c.Test).Diverging(gen.Seeded(1, uint64(packs)), reference)); len(cases) < perShader {
			continue
		}
		test, err := pack.Pack{Cases: cases, Stage: stage}.Test(reference)
		if err != nil {
			t.Fatal(err)
		}
		if packs%4 == 3 {
			passes(t, "-V", dialect(t, piglit.InBlock(test)))
		} else {
			passes(t, "-G", dialect(t, test))
		}
		cases, packs = nil, packs+1
	}
}

// expected reads a shader_test, and has its probes expect what the source computes.
func expected(t *testing.T, text string) *shader.Test {
	t.Helper()
	test, err := piglit.Read("t.shader_test", text)
	if err == nil {
		test, err = interp.Expect(test, interp.Options{Portable: true})
	}
	if err != nil {
		t.Fatal(err)
	}
	return test
}

const legacyTest = `[require]
GLSL >= 1.20
[vertex shader]
uniform mat4 flip = mat4(-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
void main() { gl_Position = flip * gl_Vertex; gl_TexCoord[1] = gl_Vertex * 0.5 + 0.5; gl_FrontColor = gl_Color * 3.0; }
[fragment shader]
struct Light { bvec2 on[2]; vec4 color; };
uniform Light lights[2];
uniform bool dim = true;
uniform int which;
uniform sampler2D image;
vec4 shine(Light l) { return l.on[1].y ? l.color : vec4(0); }
vec4 texel(sampler2D s) { return texture2DProj(s, gl_TexCoord[1].xyzw * vec4(1, 1, 9, 1)); }
void main() {
	if (gl_FragCoord.x < 1.0) discard;
	gl_FragData[0] = (shine(lights[which]) + texel(image)) * gl_Color * (dim && lights[1].on[which].y ? 0.5 : 1.0);
}
[test]
texture rgbw 1 (8, 8)
uniform int image 1
uniform int which 1
uniform ivec2 lights[1].on[1] 0 1
uniform vec4 lights[1].color 0.25 0.5 0.75 1
draw rect -1 -1 2 2
probe rgba 0 5 0 0 0 0
probe rgba 20 5 0 0 0 0
probe rgba 240 200 0 0 0 0
`

const placedTest = `[require]
GLSL >= 4.30
[vertex shader]
in vec4 piglit_vertex;
flat out mat2 second;
layout(location = 0) flat out vec2 first;
void main() { gl_Position = piglit_vertex; first = vec2(0.5, 0.25); second = mat2(0.1, 0.2, 0.3, 0.4); }
[fragment shader]
flat in mat2 second;
layout(location = 0) flat in vec2 first;
uniform uint bits;
layout(location = 0) uniform float scale;
out vec4 color;
void main() {
	color.xy = inverse(second) * first * scale;
	color.z = float(bitfieldExtract(bits, 2, 3) + findMSB(bits) + bitfieldExtract(int(bits), 2, 3)) / 16.0;
	color.w = smoothstep(0.0, 2.0, length(first.yx)) * mod(first[bits & 1u], 0.3);
}
[test]
uniform float scale -0.1
uniform uint bits 52
draw rect -1 -1 2 2
probe rgba 20 5 0 0 0 0
`

func TestDialectKeepsTheMeaning(t *testing.T) {
	for _, text := range []string{legacyTest, placedTest} {
		test := dialect(t, expected(t, text))
		if once, twice := piglit.Format(test), piglit.Format(dialect(t, test)); once != twice {
			t.Errorf("a second Dialect changes\n%s\nto\n%s", once, twice)
		}
		passes(t, "-G", test)
	}
	_, err := spirv.Dialect(shadertest.OnePixel(shadertest.Parse(t, "void main() { gl_FragColor = gl_Color; }")))
	if err == nil || !strings.Contains(err.Error(), "gl_Color") {
		t.Errorf("gl_Color gives %v", err)
	}
}

// The uniforms n and x are zero. Each body is run in place of a shader that has the same variables.
func TestWhatStopsARun(t *testing.T) {
	const head = "#version 400\nuniform int n; uniform float x; out vec4 color;\nvoid main() { int a[2] = int[](n, n); color = vec4(x);\n"
	test := shadertest.OnePixel(shadertest.Parse(t, head+"}"))
	for _, c := range []struct {
		body   string
		reason interp.Reason
		msg    string
	}{
		{body: `int q = 1 / n + 1 % n + (1 << n - 1) + int(1.0 / x) + a[n + 2] + clamp(n, 1, n) + (n - 0x7fffffff - 1) / (n - 1);
			bool p = q > 0, no = n > 0, yes = n == 0;
			if (p && no || no && p) discard;
			if (p || yes) color.x = mix(x, float(q), no) + clamp(vec2(x), vec2(0, 1), vec2(x)).x;`},
		{"if (1 / n > 0) discard;", interp.Undefined, "a branch"},
		{"a[n + 2] = 1;", interp.Undefined, "an index"},
		{"color.x = float(a[n - 1]);", interp.Undefined, "the output color"},
		{"color.x = clamp(x, 1.0, x);", interp.Undefined, "the output color"},
		{"while (n == 0) a[0] ^= 1;", interp.Endless, "never ends"},
		{"color.x = ldexp(x, n);", interp.Unsupported, "GLSL.std.450 Ldexp is not supported"},
		{"color.x = dFdy(x);", interp.Unsupported, "OpDPdy is not supported"},
	} {
		m := parse(t, compile(t, "-G", shader.Fragment, head+c.body+"}"))
		var o interp.Options
		o.Compiled[shader.Fragment] = spirv.Pair{Before: m, After: m}
		_, err := interp.Run(test, o)
		var stop *interp.Stop
		if errors.As(err, &stop) != (c.reason != 0) || stop != nil && (stop.Reason != c.reason || !strings.Contains(stop.Msg, c.msg)) {
			t.Errorf("%s: got %v, want %q", c.body, err, c.msg)
		}
		o.Engine = interp.WebAssembly
		if _, err = interp.Run(test, o); c.reason == 0 && err != nil || c.reason == interp.Endless && (!errors.As(err, &stop) || !stop.NeverEnds()) {
			t.Errorf("%s: WebAssembly gives %v", c.body, err)
		}
	}
}

func TestLoopsAreCounted(t *testing.T) {
	test := dialect(t, shadertest.OnePixel(shadertest.Parse(t, `gl_FragColor = vec4(0);
		for (int i = 0; i < 8; i++) gl_FragColor += x;
		for (int i = 0; i < n; i++) gl_FragColor *= y;`)))
	data := compile(t, "-G", shader.Fragment, test.Stages[0].String())
	for pass, want := range map[string][3]int{"--compact-ids": {2, 2, 0}, "--loop-unroll": {1, 1, 0}, "--loop-unroll-partial=2": {2, 1, 1}} {
		m := parse(t, optimise(t, data, "--ssa-rewrite", pass))
		if got := [3]int{m.Loops(), m.HintedLoops(), m.PartlyUnrolledLoops()}; got != want {
			t.Errorf("%s leaves %v loops in all, hinted and partly unrolled; want %v", pass, got, want)
		}
	}
}
