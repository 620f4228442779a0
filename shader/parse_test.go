package shader_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func TestReadAndPrint(t *testing.T) {
	for _, c := range [][2]string{
		{"float a = ((1 + x)) * (y * 2);", "float a = (1.0 + x) * (y * 2.0);"},
		{"float a = x - (y - x) - -1.5e-7;", "float a = x - (y - x) - -1.5e-07;"},
		{"int a = - -n, b = -(-3), c = 0x10 + 010;", "int a = -(-n); int b = -(-3); int c = 16 + 8;"},
		{"int a = n & 3 | m << 1 + n;", "int a = (n & 3) | (m << (1 + n));"},
		{"bool a = p || q && p == q;", "bool a = p || (q && p == q);"},
		{"float a = -0.0, b = x + n;", "float a = -0.0; float b = x + float(n);"},
		{"vec4 v = vec4(x); v.ba = v.st;", "vec4 v = vec4(x); v.zw = v.xy;"},
		{"int a[] = int[](1, 2); int b = a.length();", "int a[2] = int[2](1, 2); int b = 2;"},
		{"int a = 1; { int a = a + 1; a++; } a--;", "int a = 1; int a_2 = a + 1; a_2++; a--;"},
		{"for (int i = 0, j = 3; i < j; i++, j--);", "int i = 0; int j = 3; for (; i < j; i++, j--) { }"},
		{"if (p) if (q) discard; else return;", "if (p) { if (q) discard; else return; }"},
		{"switch (n) { case 0: int a = 1; default: a = 2; }", "int a; switch (n) { case 0: a = 1; default: a = 2; }"},
		{"const int k = 1; switch (n) { case k + 1: default: break; }", "const int k = 1; switch (n) { case 2: default: break; }"},
	} {
		if got := shadertest.Body(shadertest.Parse(t, c[0])); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestErrorsGiveThePlace(t *testing.T) {
	for _, c := range [][2]string{
		{"void main() {\n\tint a = b;\n}", "f:2:10: b is not declared"},
		{"void main() {\n\tint a = 1\n}", `f:3:1: expected ";", found "}"`},
		{"void main() { int a = 1.0; }", "f:1:19: the initialiser is float, not int"},
		{"void main() { vec2 v; v + vec3(1); }", "f:1:25: + does not apply to (vec2, vec3)"},
		{"void main() { vec2 v; v.z; }", "f:1:25: vec2 has no z"},
		{"void main() { vec2 v; v.xx = v; }", "f:1:28: cannot assign to a swizzle that repeats a component"},
		{"uniform int n; void main() { n++; }", "f:1:31: cannot assign to the read-only n"},
		{"void main() { int a[2]; a[1 + 1] = 0; }", "f:1:26: the constant index is outside int[2]"},
		{"void main() { break; }", "f:1:15: break outside a loop"},
		{"void main() { if (1) return; }", "f:1:15: the condition is int, not bool"},
		{"void main() { int a; int a; }", "f:1:26: a is already declared"},
		{"int f() { return f(); } void main() {}", "f:1:18: f is recursive"},
		{"int f() {} void main() {}", "f:1:5: f has no return statement"},
		{"void main() { /* é */ int a = 1 @ 2; }", `f:1:33: unexpected character '@'`},
		{"void main() { /* }", "f:1:15: the comment is never closed"},
		{"void main() { int a = 4294967296; }", "f:1:23: 4294967296 does not fit in 32 bits"},
		{"void main() { int a[1000000]; }", "f:1:20: int[1000000] holds more than 262144 scalars"},
		{"#version 135\n", "f:1:1: there is no GLSL version 135"},
		{"", "f: the shader has no void main()"},
		{"void main() { " + strings.Repeat("{", 5000), "f:1:2015: the code nests more than 2000 deep"},
	} {
		if _, err := shader.Parse(shader.Source{File: "f", Text: c[0]}); err == nil || err.Error() != c[1] {
			t.Errorf("%.60s\n got %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestWhatWeLackIsRefusedByName(t *testing.T) {
	for name, text := range map[string]string{
		"double":    "void main() { double d; }",
		"image2D":   "uniform image2D picture;",
		"atomicAdd": "void main() { int a; atomicAdd(a, 1); }",
	} {
		_, err := shader.Parse(shader.Source{Text: text})
		if refusal, ok := errors.AsType[*shader.Error](err); !ok || !refusal.Unsupported || refusal.Msg != name+" is not supported" {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLowestVersion(t *testing.T) {
	for text, want := range map[string]shader.Version{
		"float a = min(x, y);":         110,
		"int a[2] = int[2](n, m);":     120,
		"int a = min(n, m);":           130,
		"int a = n; a %= 2;":           130,
		"switch (n) { default: n; }":   130,
		"int a = floatBitsToInt(x);":   330,
		"int a[2][2]; a[0][0] = 1;":    430,
		"mat2x3 a = mat2x3(1.0); a++;": 120,
	} {
		if got := shadertest.Parse(t, text).LowestVersion(); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestCheckCatchesBrokenTrees(t *testing.T) {
	s := shadertest.Parse(t, "int a = 1; a++;")
	decl, use := s.Main().Body[0], s.Main().Body[1]
	for want, body := range map[string]shader.Block{
		"a is not in scope":   {use, decl},
		"a is declared twice": {decl, decl},
		"does not apply to":   {shader.New(shader.OpAdd, shader.IntLiteral(1), shader.BoolLiteral(true))},
	} {
		broken := s.Derive()
		broken.Funcs[0] = &shader.Func{Signature: s.Main().Signature, Body: body}
		if err := shader.Check(broken); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
