package gen_test

import (
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// peeler is a toy unroller. It turns "while (c) body" into "if (c) { body; while (c) body }".
type peeler struct {
	// hasty is its mistake: it takes every loop to make a first trip.
	hasty bool
}

func (p peeler) unroll(s *shader.Shader) *shader.Shader {
	s = s.Derive() // Trees share their nodes, so the original must not change.
	(&shader.Rewriter{Stmt: p.peel}).Rewrite(s)
	return s
}

func (p peeler) peel(s shader.Stmt) (shader.Block, bool) {
	loop, ok := s.(*shader.Loop)
	if !ok || loop.Form != shader.While || loop.Body.CountJumps(shader.Break)+loop.Body.CountJumps(shader.Continue) > 0 {
		return nil, false
	}
	peeled := &shader.If{Cond: loop.Cond, Then: append(slices.Clone(loop.Body), loop)}
	if p.hasty {
		peeled.Cond = shader.BoolLiteral(true)
	}
	return shader.Block{peeled}, true
}

// judge makes a case from the choices, and returns an error if unrolling changes its results.
func judge(choices gen.Source, unroll func(*shader.Shader) *shader.Shader) error {
	policy := gen.DefaultPolicy()
	c, err := gen.New(choices, &policy)
	if err != nil {
		return nil // The shader is undefined or endless, so any result would do.
	}
	unrolled := c.Test.WithStage(unroll(c.Test.Stage(shader.Fragment)))
	result, err := interp.Run(unrolled, interp.Options{MaxTrips: 8 * gen.MaxTrips})
	if err != nil {
		return fmt.Errorf("%w, in the unrolling of\n%s", err, c.Test.Stage(shader.Fragment))
	}
	for i, probe := range c.Test.Probes() {
		if got := result.Readings[i].Pixel; got != probe.Want {
			return fmt.Errorf("input %d gives %v, not %v, in the unrolling of\n%s", i, got, probe.Want, c.Test.Stage(shader.Fragment))
		}
	}
	return nil
}

// This fuzzes an unroller of one's own: gen makes shaders with inputs and the values to
// expect, and interp runs what the unroller makes of them. For "go test -fuzz", give
// judge the choices of [gen.FromBytes], as FuzzPeeler does in example_fuzz_test.go.
func Example() {
	for _, p := range []peeler{{hasty: false}, {hasty: true}} {
		var err error
		for i := uint64(0); i < 500 && err == nil; i++ {
			err = judge(gen.Seeded(1, i), p.unroll)
		}
		fmt.Printf("hasty: %t, caught: %t\n", p.hasty, err != nil)
	}
	// Output:
	// hasty: false, caught: false
	// hasty: true, caught: true
}
