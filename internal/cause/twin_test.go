package cause_test

import (
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

func TestATwinComputesTheSameAndCannotBeUnrolled(t *testing.T) {
	loops, unrolled := 0, 0
	for c := range shadertest.Cases(t, 1000, false) {
		twin := cause.Twin(c.Test)
		if err := twin.Check(); err != nil {
			t.Fatal(err)
		}
		result, err := interp.Run(twin, interp.Options{})
		for i, probe := range twin.Probes() {
			if err != nil || result.Readings[i].Pixel != probe.Want {
				t.Fatalf("%v\n%s", err, twin.Stages[0])
			}
		}
		_, decisions := unroll.Correct().Shader(twin.Stages[0])
		for _, d := range decisions {
			// A loop that ends in a jump runs once, whatever its constants are.
			if loops++; d.Outcome == unroll.Unrolled && d.Trips > 1 {
				unrolled++
			}
		}
	}
	if unrolled > loops/50 {
		t.Errorf("%d of %d loops were unrolled", unrolled, loops)
	}
}
