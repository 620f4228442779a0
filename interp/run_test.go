package interp_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

var engines = []interp.Engine{interp.Interpreter, interp.WebAssembly}

func setFloat(name string, v float32) *shader.Set {
	return &shader.Set{Name: name, Values: []scalar.Bits{scalar.FromFloat(v)}}
}

func TestMeaning(t *testing.T) {
	for _, c := range [][2]string{
		{"gl_FragColor = vec4(x != -x, -x != x, -x, x * -3.0);", "(0.0, 0.0, -0.0, -0.0)"},
		{"vec4 v = vec4(1, 2, 3, 4); v.xy = v.yx; v.wz += v.xy; gl_FragColor = v;", "(2.0, 1.0, 4.0, 6.0)"},
		{"int i = 1; int a = i++; int b = --i; int c = (i += 2, i); gl_FragColor = vec4(a, b, i, c);", "(1.0, 1.0, 3.0, 3.0)"},
		{"int a[3]; for (int i = 0; i < 3; i++) a[2 - i] = i; gl_FragColor = vec4(a[0], a[1], a[2], a[n + 1]);", "(2.0, 1.0, 0.0, 1.0)"},
		{"int s = 0, i = 0; do { if (++i == 2) continue; s = s * 10 + i; } while (i < 4); gl_FragColor = vec4(s);", "(134.0, 134.0, 134.0, 134.0)"},
		{"vec4 v = vec4(0); for (int i = 0; i < 4; i++) switch (i) { case 1: v[i]++; default: v[i] += 2.0; break; case 3: continue; } gl_FragColor = v;", "(2.0, 3.0, 2.0, 0.0)"},
		{"int a = 0; bool b = p && a++ > 0; bool c = !p || a++ > 0; gl_FragColor = vec4(a, b, c, p ? 1 / n : 7);", "(0.0, 0.0, 1.0, 7.0)"},
		{"mat2 a = mat2(1, 2, 3, 4); gl_FragColor = vec4(a * vec2(1, 10), vec2(1, 10) * a);", "(31.0, 42.0, 21.0, 43.0)"},
		{"gl_FragColor = vec4(mod(-1.0, 4.0), mix(2.0, 4.0, 0.25), dot(vec2(1, 2), vec2(3, 4)), length(vec2(3, 4)));", "(3.0, 2.5, 11.0, 5.0)"},
		{"float a = 16777216.0 + x; gl_FragColor = vec4(a + 1.0 + 1.0, 1.0 + 1.0 + a, exp2(x + 3.0), 1.0 / -x);", "(16777216.0, 16777218.0, 8.0, -Inf)"},
		{"float a = x + 4097.0; gl_FragColor = vec4(a * a - 16785408.0);", "(0.0, 0.0, 0.0, 0.0)"}, // 1 if fused
		{`struct S { int k; vec2 v[2]; }; int twice(inout int a, out S s) { a *= 2; s = S(a, vec2[2](vec2(1), vec2(2, 3))); return a + 1; }
		  void main() { int a = 3; S s; int r = twice(a, s); gl_FragColor = vec4(a, r, s.v[a - 5]); }`, "(6.0, 7.0, 2.0, 3.0)"},
		{"int f(int a) { return a + 1; } void main() { gl_FragColor = vec4(f(f(1)), f(5) * f(6), 0, 0); }", "(3.0, 42.0, 0.0, 0.0)"},
		{"uniform float k = 2.5; void main() { gl_FragColor = vec4(k); }", "(2.5, 2.5, 2.5, 2.5)"},
		{"uniform sampler2D s; void main() { gl_FragColor = texture2D(s, vec2(0)); }", "(0.0, 0.0, 0.0, 1.0)"},
	} {
		for _, engine := range engines {
			result, err := interp.Run(shadertest.OnePixel(shadertest.Parse(t, c[0])), interp.Options{Engine: engine})
			if err != nil {
				t.Errorf("%s: %v", c[0], err)
			} else if got := shader.Float32.Text(result.Readings[0].Pixel); got != c[1] {
				t.Errorf("%s\n got %s on engine %d\nwant %s", c[0], got, engine, c[1])
			}
		}
	}
}

func stopOf(t *testing.T, text string, o interp.Options) *interp.Stop {
	t.Helper()
	_, err := interp.Run(shadertest.OnePixel(shadertest.Parse(t, text)), o)
	stop, _ := errors.AsType[*interp.Stop](err)
	return stop
}

func TestUndefinedOperationsStopTheRun(t *testing.T) {
	const draw = " gl_FragColor = vec4(0);"
	for _, c := range [][2]string{
		{"int a; if (a > 0) a = 1;" + draw, "3:8: a branch depends on a variable that has no value"},
		{"vec4 v; v.xyz = vec3(1); gl_FragColor = v * 0.0;", "the output gl_FragColor depends on a variable that has no value"},
		{"for (int i = 0; i < 2; i++) { int a; if (i == 0) a = 1; gl_FragColor = vec4(a); }", "has no value"},
		{"int a[2]; a[n + 2] = 1;" + draw, "3:12: the index 2 is outside 0 to 1"},
		{"int a = 1 / n;" + draw, "3:11: division by zero"},
		{"int a = (n - 7) % 3;" + draw, "negative operand"},
		{"int a = 1 << n + 32;" + draw, "a shift outside 0 to 31"},
		{"uint a = uint(x - 1.0);" + draw, "conversion of a float"},
		{"int a = clamp(n, 2, m);" + draw, "low bound above"},
		{"int a = 1; int b = a + (a = 5);" + draw, "order of evaluation"},
		{"int a[2]; int i = 0; a[i] = i++;" + draw, "order of evaluation"},
		{"int g = 0; int f() { return g++; } void main() { int a = f() - f();" + draw + "}", "order of evaluation"},
		{"void f(out int a) {} void main() { int a = 1; f(a); gl_FragColor = vec4(a); }", "has no value"},
		{"int f(bool b) { if (b) return 1; } void main() { f(true); gl_FragColor = vec4(f(false)); }", "has no value"},
		{"void f(out int a, out int b) { a = 1; b = 2; } void main() { int a; f(a, a);" + draw + "}", "overlap"},
	} {
		if stop := stopOf(t, c[0], interp.Options{}); stop == nil || stop.Reason != interp.Undefined || !strings.Contains(stop.Error(), c[1]) {
			t.Errorf("%s\n got %v\nwant %s", c[0], stop, c[1])
		}
	}
	if stop := stopOf(t, "vec4 v; v.x = 1.0; vec4 w = v + v; gl_FragColor = w.xxxx;", interp.Options{}); stop != nil {
		t.Errorf("an unset value that decides nothing stopped the run: %v", stop)
	}
}

func TestLimiter(t *testing.T) {
	const counting = "for (int i = 0; i < 1000; i++) gl_FragColor = vec4(i);"
	for _, engine := range engines {
		if stop := stopOf(t, counting, interp.Options{Engine: engine, MaxTrips: 1000}); stop != nil {
			t.Errorf("engine %d stopped within the limit: %v", engine, stop)
		}
		if stop := stopOf(t, counting, interp.Options{Engine: engine, MaxTrips: 999}); stop == nil || stop.Reason != interp.OutOfTrips {
			t.Errorf("engine %d past the limit: %v", engine, stop)
		}
	}
	const circling = "gl_FragColor = vec4(0); for (int i = 0; i != 7; i = (i + 2) % 600);"
	if stop := stopOf(t, circling, interp.Options{}); stop == nil || stop.Reason != interp.Endless || stop.Pos.Line != 3 {
		t.Errorf("a repeated state gave %v", stop)
	}
}

func TestPortableRunsKeepToWhatGLSLPromises(t *testing.T) {
	const draw = " gl_FragColor = vec4(0);"
	for text, promised := range map[string]bool{
		"if (x != -x) discard;" + draw:                                           true,
		"for (float f = 0.0; f <= 1.0; f += 0.25);" + draw:                       true,
		"for (float f = 0.0; f <= 0.95; f += 0.1);" + draw:                       true,
		"for (float f = 0.0; f <= 1.0; f += 0.1);" + draw:                        false,
		"if ((x + 16777216.0) + 1.0 > 16777216.0) discard;" + draw:               false,
		"if (1.0 / x > 0.0) discard;" + draw:                                     false,
		"if (x + 1e-40 > 0.0) discard;" + draw:                                   false,
		"gl_FragColor = vec4(floatBitsToInt(x * -3.0));":                         false,
		"gl_FragColor = vec4(atan(x, -1.0));":                                    false,
		"gl_FragColor = vec4(atan(x, 1.0), atan(x - 1.0, -1.0), 0, 0);":          true,
		"gl_FragColor = vec4(floor((x + 6.0) / 3.0));":                           false,
		"void main() { int a = 300; gl_FragColor = vec4(a * a); }":               false,
		"#version 130\nvoid main() { int a = 300; gl_FragColor = vec4(a * a); }": true,
	} {
		stop := stopOf(t, text, interp.Options{Portable: true})
		if promised != (stop == nil) || stop != nil && stop.Reason != interp.Unpromised && stop.Reason != interp.Special {
			t.Errorf("%s: got %v", text, stop)
		}
	}
}

func TestTolerance(t *testing.T) {
	test := shadertest.OnePixel(shadertest.Parse(t, "gl_FragColor = vec4(x * 0.5 + 3.0, x * 0.1, x / 3.0, 0.1);"), setFloat("x", 2.25))
	result, err := interp.Run(test, interp.Options{Portable: true})
	if err != nil {
		t.Fatal(err)
	}
	got := result.Readings[0].Tolerance
	if got[0] != 0 || got[3] != 0 || slices.Min(got[1:3]) < 1e-8 || slices.Max(got[1:3]) > 1e-6 {
		t.Errorf("got %v, want none for exact values and a few last bits for rounded ones", got)
	}
}

func TestEnginesAgree(t *testing.T) {
	for c := range shadertest.Cases(t, 300, false) {
		first, err := interp.Run(c.Test, interp.Options{})
		second, wasmErr := interp.Run(c.Test, interp.Options{Engine: interp.WebAssembly})
		if err != nil || wasmErr != nil || !slices.Equal(first.Readings, second.Readings) || first.Trips != second.Trips {
			t.Errorf("interpreter: %v, %v\nwazero: %v, %v\n%s", first, err, second, wasmErr, c.Test.Stages[0])
		}
	}
}

func TestFirstParting(t *testing.T) {
	const original = "int a = 0; for (int i = 0; i < 3; i++) a += 2; gl_FragColor = vec4(a);"
	for changed, want := range map[string]interp.Parting{
		"int a = 0; int i = 0; a = 2; i = 1; a = 5; gl_FragColor = vec4(a);":           {Trip: 2, Original: "sets a to 4", Transformed: "sets a to 5"},
		"int a = 0; for (int i = 0;;) if (i < 3) { a += 2; i++; } gl_FragColor.x = x;": {Trip: 4, Original: "leaves the loop", Transformed: "stays in it for ever"},
	} {
		s := shadertest.Parse(t, original)
		want.Loop = s.Loops()[0]
		if got := interp.FirstParting(shadertest.OnePixel(s), shadertest.OnePixel(shadertest.Parse(t, changed))); got == nil || *got != want {
			t.Errorf("%s\n got %+v\nwant %+v", changed, got, want)
		}
	}
}
