package fault_test

import (
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/unroll"
	"github.com/unrollfuzz/unrollfuzz/unroll/fault"
)

// fires reports whether the fault changes what the unroller does with a loop.
func fires(t *testing.T, name, loop string) (fired bool) {
	t.Helper()
	steps, err := fault.Steps(name)
	if err != nil {
		t.Fatal(err)
	}
	s := shadertest.Parse(t, "int a = m, dead = 0; "+loop+" gl_FragColor = vec4(a);")
	correct, _ := unroll.Correct().Shader(s)
	defer func() { fired = recover() != nil || fired }()
	faulty, _ := steps.Shader(s)
	return faulty.String() != correct.String()
}

func TestMesa105670FiresOnlyWhereTheNestingSurvives(t *testing.T) {
	const loop = "for (int i = 0; i < 4; i++) "
	for code, want := range map[string]bool{
		loop + "{ if (p) { a++; if (q) break; } }":                                true,
		loop + "{ if (p) { if (q) break; a++; } }":                                true,
		loop + "{ if (p) a++; else { if (x != -x) { if (q) break; } } }":          true,
		loop + "{ if (i > 9) break; if (p) { a++; if (q) break; } }":              true,
		loop + "{ a++; if (p) { if (q) break; } }":                                false, // merged
		loop + "{ a++; if (p) { dead++; if (q) break; } }":                        false,
		loop + "{ a++; if (p) { a += 0; if (q) break; } }":                        false,
		loop + "{ if (p) { a++; if (1 < 2) break; } }":                            false, // folded
		loop + "{ if (p) { a++; if (q) return; } }":                               false, // no jump of the loop
		loop + "{ if (p) { a++; break; } }":                                       false, // a real terminator
		loop + "{ if (i == n) break; if (p) { a++; if (q) break; } }":             false, // three jumps
		"for (int i = 0; i < 0; i++) { if (p) { a++; if (q) break; } }":           false,
		"for (int i = 0; i < n; i++) { if (p) { a++; if (q) break; } }":           false,
		"for (int i = 0; i < 4; i++) { if (p) { dead++; if (dead > n) break; } }": false, // the whole loop is dead
	} {
		if got := fires(t, "mesa-105670", code); got != want {
			t.Errorf("%s: fired is %v", code, got)
		}
	}
}

func TestMesa105670NIRNeedsAFoldedIfAndAMerge(t *testing.T) {
	const loop = "for (int i = 0; i < 4; i++) "
	for code, want := range map[string]bool{
		loop + "{ if (p) { a++; if (dead == 0) break; } }": true,
		loop + "{ a++; if (p) { if (dead == 0) break; } }": false,
		loop + "{ if (p) { a++; if (q) break; } }":         false,
		loop + "{ if (p) { a++; break; } }":                false,
	} {
		if got := fires(t, "mesa-105670-nir", code); got != want {
			t.Errorf("%s: fired is %v", code, got)
		}
	}
}
