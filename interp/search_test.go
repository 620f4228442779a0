package interp_test

import (
	"errors"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
)

func TestSearchTakesEveryWay(t *testing.T) {
	for _, loop := range []string{
		"for (int i = 0; i < 4; i++) { if (x != -x) { a++; if (i == n) break; } }",
		"for (int i = 0; i < 4; i++) { if (n + i == 123456) break; if (x * 1.0 > 5000.5) return; }",
		"for (int i = 0; i < 4; i++) { if (n == 0 || m != 77) break; a++; }",
		"for (int i = 0; i < 4; i++) { if (p) { if (!q) { if (y < x) { if (m == -900) discard; } } } }",
	} {
		s := shadertest.Parse(t, "int a = 0; gl_FragColor = vec4(1); "+loop)
		for seed := range uint64(10) {
			_, c, err := interp.Search(s, interp.SearchOptions{Rand: gen.Seeded(seed, 0), Runs: 300})
			if err != nil || c.WaysTaken != c.Ways || c.Exits == 0 || c.ExitsTaken != c.Exits || !c.Quiet {
				t.Errorf("%s\nseed %d: %+v, %v", loop, seed, c, err)
			}
		}
	}
}

func TestSearchPassesOverInputsThatGiveNoValues(t *testing.T) {
	o := interp.SearchOptions{Rand: gen.Seeded(1, 0), Runs: 50, Keep: 5}
	test, c, err := interp.Search(shadertest.Parse(t, "gl_FragColor = vec4(100 / n);"), o)
	if err != nil || c.Inputs != 5 || c.Refused == 0 {
		t.Fatalf("%+v, %v", c, err)
	}
	if _, err := interp.Run(test, interp.Options{}); err != nil {
		t.Errorf("an undefined input was kept: %v", err)
	}
	_, _, err = interp.Search(shadertest.Parse(t, "while (true) gl_FragColor = vec4(n);"), o)
	if stop, ok := errors.AsType[*interp.Stop](err); !ok || !stop.NeverEnds() {
		t.Errorf("a shader that never ends gave %v", err)
	}
}
