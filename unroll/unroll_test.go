package unroll_test

import (
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

// unrolled returns the code and the first decision, for code that may use "int a".
func unrolled(t *testing.T, code string) (text, decision string) {
	t.Helper()
	s, decisions := unroll.Correct().Shader(shadertest.Parse(t, "int a = n; "+code))
	if err := shader.Check(s); err != nil {
		t.Fatalf("%s: %v", code, err)
	}
	return strings.Replace(shadertest.Body(s), "int a = n; ", "", 1), decisions[0].String()
}

func TestUnrolling(t *testing.T) {
	for _, c := range [][3]string{
		{"for (int i = 0; i < 2; i++) a += i;",
			"int i = 0; a += 0; i = 1; a += 1; i = 2;", "2 trips: one terminator"},
		{"for (int i = 0; i < 2; i++) { if (i == m) break; a++; }",
			"int i = 0; if (0 != m) { a++; i = 1; if (1 != m) { a++; i = 2; } }", "two terminators"},
		{"for (int i = 0; i < 1; i++) { if (p) { a++; if (q) break; } }",
			"int i = 0; bool loop1_done = false; if (p) { a++; if (q) loop1_done = true; } if (!loop1_done) i = 1;", "nested break"},
		{"for (int i = 0; i < 2; i++) { if (p) continue; a++; }",
			"int i = 0; if (!p) a++; i = 1; if (!p) a++; i = 2;", "one terminator"},
		{"int i = 0; while (true) { a++; if (i < 1) a *= 2; else { a--; break; } i++; }",
			"int i = 0; a++; a *= 2; i = 1; a++; a--;", "2 trips"},
		{"int i = 0; while (i++ < 1) a += i;", "int i = 0; i = 1; a += 1; i = 2;", "1 trip"},
		{"do { int b = a; a += b; } while (false);", "int b = a; a += b;", "1 trip"},
		{"for (float f = -0.0; f < 1.0; f++) gl_FragColor = vec4(x * f, x + f, f * -1.0, f != -f);",
			"float f = -0.0; gl_FragColor = vec4(x * -0.0, x, 0.0, false); f = 1.0;", "1 trip"},
		{"for (float f = 0.0; f < 1.0; f++) gl_FragColor = vec4(x * f, x + f, f != -f, x * (f + 1.0));",
			"float f = 0.0; gl_FragColor = vec4(x * 0.0, x + 0.0, false, x); f = 1.0;", "1 trip"},
		{"for (int i = 0; i < min(m, 1); i++) a++;", "int i = 0; if (0 < min(m, 1)) { a++; i = 1; }", "upper bound"},
		{"for (int i = 0; i < 1; i++) { if (p) return; a++; } a--;",
			"bool main_returned = false; int i = 0; if (p) { main_returned = true; } else { a++; i = 1; } if (main_returned) return; a--;", "two terminators"},
		{"for (int i = 0; i <= 40; i++) a++;",
			"int i = 0; while (true) { if (i > 1) break; a++; i++; } while (true) { if (i > 40) break; a++; i++; a++; i++; a++; i++; }", "3 trips at a time"},
		{"int b[1]; for (int i = 0; i < m; i++) b[i] = 1;",
			"int b[1]; int i = 0; if (0 < m) { b[0] = 1; i = 1; while (true) { if (i >= m) break; b[i] = 1; i++; } }", "guessed"},
		{"for (int i = 0; i < m; i++) if (i > 0) a++;",
			"int i = 0; if (0 < m) { i = 1; while (true) { if (i >= m) break; if (i > 0) a++; i++; } }", "peeled"},
		{"int b[1]; for (int i = 1; i < 2; i++) if (p) b[i] = 0;", "int b[1]; int i = 1; if (p) b[i] = 0; i = 2;", "1 trip"},
	} {
		if text, decision := unrolled(t, c[0]); text != c[1] || !strings.Contains(decision, c[2]) {
			t.Errorf("%s\n got %s (%s)\nwant %s (%s)", c[0], text, decision, c[1], c[2])
		}
	}
}

func TestTripCounts(t *testing.T) {
	for header, want := range map[string]string{
		"int i = 0; i < 32; i++":                    "32 trips",
		"int i = 5; i < 3; i--":                     "0 trips",
		"int i = 9; 3 <= i; i -= 3":                 "3 trips",
		"int i = 1; i != 64; i <<= 2":               "3 trips",
		"int i = 2147483646; i > 0; i++":            "2 trips",
		"uint i = 2u; i < 5u; i--":                  "3 trips",
		"float f = 0.0; f <= 1.0; f += 0.1":         "10 trips",
		"ivec2 v = ivec2(n, 0); v.x < 2; v.y++":     "no terminator has a trip count that is known",
		"ivec2 v = ivec2(4, 0); v.y + 1 < 4; v.y++": "3 trips",
		"int i = 0, j = 6; i < j; i++, j--":         "3 trips",
		"int i = 0; i < m && i < 4; i++":            "4 trips: two terminators",
		"int i = 0; i < m; i++":                     "no terminator has a trip count that is known",
		";;":                                        "it has no terminator",
	} {
		if _, decision := unrolled(t, "for ("+header+") a++;"); !strings.Contains(decision, want) {
			t.Errorf("for (%s): got %q, want %q", header, decision, want)
		}
	}
}

func TestUnrollingKeepsTheMeaningOfGeneratedCases(t *testing.T) {
	loops, gone := 0, 0
	for c := range shadertest.Cases(t, 20000, false) {
		s, decisions := unroll.Correct().Shader(c.Test.Stages[0])
		if err := shader.Check(s); err != nil {
			t.Fatalf("%v\n%s", err, c.Test.Stages[0])
		}
		result, err := interp.Run(c.Test.WithStage(s), interp.Options{})
		for i, probe := range c.Test.Probes() {
			if err != nil || result.Readings[i].Pixel != probe.Want {
				t.Fatalf("probe %d: %v\n%s\n%s", i, err, piglit.Format(c.Test), s)
			}
		}
		stillLoops := false
		for _, d := range decisions {
			if loops++; d.Outcome == unroll.Unrolled {
				gone++
			} else if d.Outcome != unroll.Unreachable {
				stillLoops = true
			}
		}
		if !stillLoops && len(s.Loops()) > 0 {
			t.Fatalf("every loop is said to be unrolled, yet one remains:\n%s\n%s", c.Test.Stages[0], s)
		}
	}
	if gone < loops*6/10 {
		t.Errorf("only %d of %d loops were unrolled", gone, loops)
	}
}
