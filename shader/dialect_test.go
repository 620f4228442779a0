package shader_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// realShaders pairs the ways that people write with a part of what that prints as.
var realShaders = []struct {
	stage      shader.Stage
	text, want string
}{
	{shader.Fragment, "#define N 2\n#define SQ(x) ((x) * (x))\n#define CAT(a, b) a ## b\nvoid main() { int CAT(v, N) = SQ(SQ(N) + 1) + __LINE__; }",
		"int vN = (2 * 2 + 1) * (2 * 2 + 1) + 4;"},
	{shader.Fragment, "#version 130\n#if __VERSION__ >= 140 || defined(GL_ES)\n@ junk\n#elif !defined X && (1 << 2) == 4\n#define a \\\n 1\n#else\n#error no\n#endif\nvoid main() { int b = a; }",
		"int b = 1;"},
	{shader.Fragment, "#define a a\nvoid main() { int a; }", "int a;"},
	{shader.Fragment, "#version 300 es\nprecision mediump float; in lowp vec2 uv; out vec4 c; uniform sampler2D s; void main() { c = texture(s, uv); }",
		"#version 300 es\nprecision highp float;"},
	{shader.Vertex, "#version 100\nattribute vec4 p; varying vec2 v; void main() { v = p.xy; gl_Position = p; }", "attribute vec4 p;\nvarying vec2 v;"},
	{shader.Fragment, "uniform int i; varying vec4 gl_TexCoord[5]; void main() { gl_FragColor = gl_TexCoord[i]; }", "varying vec4 gl_TexCoord[8];"},
	{shader.Vertex, "invariant gl_Position; varying vec4 gl_TexCoord[2]; void main() { gl_Position = ftransform(); }", "gl_Position = legacy_mvp * gl_Vertex;"},
	{shader.Fragment, "#version 420\nvoid main() { struct { int a[2]; vec2 b; } s[] = {{{1, 2}, {3, 4},}}; float t[]; t[2] = s[0].b.y; }",
		"Unnamed s[1] = Unnamed[1](Unnamed(int[2](1, 2), vec2(3.0, 4.0)));\n\tfloat t[3];"},
	{shader.Fragment, "#version 150\nuniform Light { vec4 color; } lights[2]; void main() { gl_FragColor = lights[1].color; }", "gl_FragColor = Light[1].color;"},
	{shader.Compute, "#version 310 es\nlayout(local_size_x = 2, local_size_y = 3) in; layout(binding = 1) readonly buffer B { uint n; float v[]; }; void main() { [[unroll]] while (bool more = n > 0u) break; }",
		"layout(std140, binding = 1) buffer B {\n\tuint n;\n\tfloat v[64];"},
	{shader.Fragment, "#version 130\nfloat f(float a); int f(int a) { return 1; } void main() { f(1u > 0u ? 2.0 : 1); } float f(float a) { return a; }",
		"float f(float a)\n{\n\treturn a;\n}\n\nvoid main()"},
}

func TestShadersAsPeopleWriteThem(t *testing.T) {
	for _, c := range realShaders {
		s, err := shader.Parse(shader.Source{Text: c.text, Stage: c.stage})
		if err != nil {
			t.Errorf("%s\n%v", c.text, err)
		} else if !strings.Contains(s.String(), c.want) {
			t.Errorf("%s\nprinted\n%s\nwant %s", c.text, s, c.want)
		}
	}
}

func TestMacroBombsAreRefused(t *testing.T) {
	text := "#define a0 x x\n"
	for i := 1; i < 60; i++ {
		text += fmt.Sprintf("#define a%d a%d a%d\n", i, i-1, i-1)
	}
	if _, err := shader.Parse(shader.Source{Text: text + "a59"}); err == nil || !strings.Contains(err.Error(), "macros expand to more than") {
		t.Errorf("got %v", err)
	}
}

func TestBufferLayout(t *testing.T) {
	for packing, want := range map[string]string{
		"std430": "[0] [4 5 6] [7 8] [10 11 12 13] [14 16 17]",
		"std140": "[0] [4 5 6] [8 12] [16 17 20 21] [24 26 27]",
	} {
		s, err := shader.Parse(shader.Source{Stage: shader.Compute, Text: "#version 430\nstruct S { int a; vec2 b; }; layout(" + packing +
			") buffer B { int a; vec3 b; float c[2]; mat2 d; S e; }; void main() {}"})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, m := range s.BufferMembers() {
			got = append(got, fmt.Sprint(m.Words))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", packing, got, want)
		}
	}
}

func TestPastedFragments(t *testing.T) {
	for text, want := range map[string]string{
		"for (i = 0; i < 4; i++) r.xy += c[11].zw * textureLod(s, r.xy, 0.0).a;":            "i int out, r vec4 out, c vec4[12], s sampler2D",
		"for (int i = 0; i < n; i++) { if (t > 0.5 && lit) break; t += w[i]; }":             "n int, t float out, lit bool, w float[4]",
		"const float k = 2.0;\nvec3 d = normalize(dir); while (len < k) len += dot(d, up);": "dir vec3, len float out, up vec3",
		"if (a) b = 1.0;\nb = a.x;": "f:2:7: no type fits every use of a",
		"x = y +;":                  `f:1:8: expected an expression, found ";"`,
	} {
		_, assumed, err := shader.ParsePasted(shader.Source{File: "f", Text: text})
		var got []string
		for _, a := range assumed {
			got = append(got, fmt.Sprint(a.Name, " ", a.Type, map[bool]string{true: " out"}[a.Assigned]))
		}
		if err != nil && !strings.Contains(err.Error(), strings.TrimPrefix(want, "f:2:7: ")) || err == nil && strings.Join(got, ", ") != want {
			t.Errorf("%s\n got %v, %v\nwant %s", text, got, err, want)
		}
	}
}

// outline lists all that makes a tree what it is, with each variable as the
// number of its first appearance.
func outline(s *shader.Shader) (parts []string) {
	numbers := map[*shader.Var]int{nil: 0}
	number := func(v *shader.Var) int {
		if _, seen := numbers[v]; !seen {
			numbers[v] = len(numbers)
		}
		return numbers[v]
	}
	s.Walk(func(stmt shader.Stmt) {
		parts = append(parts, reflect.TypeOf(stmt).String())
		switch stmt := stmt.(type) {
		case *shader.Decl:
			parts = append(parts, fmt.Sprint(number(stmt.Var), stmt.Var.Type, stmt.Var.Storage))
		case *shader.Loop:
			parts = append(parts, fmt.Sprint(stmt.Form, stmt.Cond == nil, stmt.Step == nil))
		case *shader.Jump:
			parts = append(parts, stmt.Kind.String())
		}
		shader.Parts(stmt, func(e *shader.Expr) {
			e.Walk(func(e *shader.Expr) {
				parts = append(parts, fmt.Sprint(uint8(e.Op), e.With, e.Type, e.Bits, e.Lanes, number(e.Var)))
			})
		}, func(b shader.Block) { parts = append(parts, fmt.Sprint(len(b))) })
	})
	return parts
}

func TestPrintingThenReadingGivesTheSameTree(t *testing.T) {
	for c := range shadertest.Cases(t, 2000, false) {
		s := c.Test.Stages[0]
		if again := shadertest.Parse(t, s.String()); !reflect.DeepEqual(outline(again), outline(s)) || again.String() != s.String() {
			t.Errorf("printed\n%s\nread back as\n%s", s, again)
		}
	}
}
