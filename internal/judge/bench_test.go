package judge_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// BenchmarkMesaUnrolls measures how many of our loops the installed Mesa unrolls,
// from its dump of the final IR. It takes the cases that have one loop, so that
// a loop in the dump is known to be that one. A dead loop leaves the dump too, so
// it counts only loops whose twin stays.
func BenchmarkMesaUnrolls(b *testing.B) {
	b.Setenv("ST_DEBUG", "nir")
	keepsLoop := func(t *shader.Test) bool {
		_, dump := shadertest.ShaderRunner(b, piglit.Format(t.WithCommands([]shader.Command{shader.FullDraw})))
		return strings.Contains(dump, "loop {")
	}
	policy, seed := gen.DefaultPolicy(), rand.Uint64()
	policy.Portable = true
	var unrolled gen.Stats
	live := 0
	for number := uint64(0); b.Loop(); {
		var c gen.Case
		for ; c.Test == nil || len(c.Loops) != 1; number++ {
			c, _ = gen.New(gen.Seeded(seed, number), &policy)
		}
		if !keepsLoop(cause.Twin(c.Test)) {
			continue
		}
		if live++; !keepsLoop(c.Test) {
			unrolled.Add(c.Loops[0])
		}
	}
	b.ReportMetric(float64(live), "loops")
	b.ReportMetric(100*float64(unrolled.Loops)/float64(live), "%unrolled")
	b.ReportMetric(100*float64(slices.Max(unrolled.Trips[:]))/float64(unrolled.Loops), "%at-commonest-count")
}
