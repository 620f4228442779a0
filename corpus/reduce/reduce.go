// Package reduce makes a failing Test small. It edits the tree, not the text,
// and runs each candidate on the interpreter first, so the predicate only ever
// sees tests that are valid, defined and finite, with the right expected values.
package reduce

import (
	"context"
	"hash/maphash"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Predicate reports whether a candidate still shows the failure.
type Predicate func(candidate *shader.Test) bool

// A pass offers smaller variants of one stage of the best test so far.
type pass func(r *reducer, stage shader.Stage)

// passes lists the big cuts first.
var passes = []pass{
	dropCommands,
	dropStatements,
	dropUnused,
	unwrapStatements,
	dropVariables,
	inlineCalls,
	plainLoops,
	narrowVariables,
	simplifyExpressions,
	shiftCounters,
	shrinkInputs,
	drawInFloats,
}

// Test returns the smallest variant of t that it finds to fail. t must fail, and
// run under o. If t keeps to what GLSL promises, or comes to, so does the result.
// When ctx ends, Test returns the best so far.
func Test(ctx context.Context, t *shader.Test, o interp.Options, fails Predicate) *shader.Test {
	r := &reducer{ctx: ctx, best: t, cost: costOf(t), options: o, fails: fails, tried: map[uint64]bool{}, seed: maphash.MakeSeed()}
	r.version = t.Stages[0].Version
	if result, err := interp.Run(t, o); err == nil {
		// A candidate that runs far longer than the original is no step forward.
		r.options.MaxTrips = 2*result.Trips + 64
	}
	r.notePortability()
	for before := (cost{}); r.cost != before && ctx.Err() == nil; {
		before = r.cost
		for _, p := range passes {
			for _, s := range r.best.Stages {
				p(r, s.Stage)
			}
		}
	}
	avoidBlankResult(r)
	r.accept(plainNames(r.best))
	return r.best
}

type reducer struct {
	ctx     context.Context
	best    *shader.Test
	cost    cost
	version shader.Version // of the original
	options interp.Options
	fails   Predicate
	tried   map[uint64]bool
	seed    maphash.Seed
}

// try makes candidate the best if it is smaller and still fails. As the cost
// always falls, reduction ends.
func (r *reducer) try(candidate *shader.Test) bool {
	return r.ctx.Err() == nil && costOf(candidate).less(r.cost) && r.accept(candidate)
}

// tryStage tries another shader, less the commands for uniforms that it lacks.
func (r *reducer) tryStage(s *shader.Shader) bool { return r.try(withStage(r.best, s)) }

func (r *reducer) accept(candidate *shader.Test) bool {
	if r.ctx.Err() != nil || candidate.Check() != nil {
		return false
	}
	candidate, err := interp.Expect(candidate.AtVersion(max(r.version, candidate.LowestVersion())), r.options)
	if err != nil {
		return false
	}
	key := maphash.String(r.seed, piglit.Format(candidate))
	if r.tried[key] {
		return false
	}
	if r.tried[key] = true; !r.fails(candidate) {
		return false
	}
	r.best, r.cost = candidate, costOf(candidate)
	r.notePortability()
	return true
}

// notePortability holds all later candidates to what GLSL promises, once the best is.
func (r *reducer) notePortability() {
	if !r.options.Portable {
		portable := r.options
		portable.Portable = true
		_, err := interp.Run(r.best, portable)
		r.options.Portable = err == nil
	}
}

// eachSite visits the sites of a stage in order, and tries the variants that
// edit offers for each. After a success it looks at the same position again.
func eachSite[Site any](r *reducer, stage shader.Stage, find func(*shader.Shader) []Site, edit func(s *shader.Shader, i int, site Site) bool) {
	sites := find(r.best.Stage(stage))
	for i := 0; i < len(sites) && r.ctx.Err() == nil; {
		if edit(r.best.Stage(stage), i, sites[i]) {
			sites = find(r.best.Stage(stage))
		} else {
			i++
		}
	}
}
