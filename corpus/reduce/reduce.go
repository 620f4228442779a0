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
	shrinkSurface,
	initialiseVariables,
	dropStatements,
	dropUnused,
	unwrapStatements,
	dropVariables,
	inlineCalls,
	plainLoops,
	narrowVariables,
	simplifyExpressions,
	shiftCounters,
	countUp,
	shrinkInputs,
	drawInFloats,
}

// Options says what must hold of the result.
type Options struct {
	// Reference is how to compute the expected values.
	Reference interp.Options
	Fails     Predicate
	Screen    Screen // may be nil
}

// Test returns the smallest variant of t that it finds to fail. t must fail, and
// run under the reference. If t keeps to what GLSL promises, or comes to, so
// does the result. When ctx ends, Test returns the best so far.
func Test(ctx context.Context, t *shader.Test, o Options) *shader.Test {
	r := &reducer{Options: o, ctx: ctx, best: t, cost: costOf(t), tried: map[uint64]bool{}, seed: maphash.MakeSeed()}
	r.version = t.Stages[0].Version
	if result, err := interp.Run(t, o.Reference); err == nil {
		// A candidate that runs far longer than the original is no step forward.
		r.Reference.MaxTrips = 2*result.Trips + 64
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
	Options
	ctx     context.Context
	best    *shader.Test
	cost    cost
	version shader.Version // of the original
	tried   map[uint64]bool
	seed    maphash.Seed

	misses   int            // candidates that did not fail, since one did
	gathered []*shader.Test // while not nil, candidates go here and are not tried
}

func (r *reducer) key(t *shader.Test) uint64 { return maphash.String(r.seed, piglit.Format(t)) }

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
	candidate, err := interp.Expect(candidate.AtVersion(max(r.version, candidate.LowestVersion())), r.Reference)
	if err != nil {
		return false
	}
	key := r.key(candidate)
	switch {
	case r.tried[key]:
		return false
	case r.gathered != nil:
		r.gathered = append(r.gathered, candidate)
		return false
	}
	if r.tried[key] = true; !r.Fails(candidate) {
		r.misses++
		return false
	}
	r.best, r.cost, r.misses = candidate, costOf(candidate), 0
	r.notePortability()
	return true
}

// notePortability holds all later candidates to what GLSL promises, once the best is.
func (r *reducer) notePortability() {
	if !r.Reference.Portable {
		portable := r.Reference
		portable.Portable = true
		_, err := interp.Run(r.best, portable)
		r.Reference.Portable = err == nil
	}
}

// eachSite visits the sites of a stage in order, and tries the variants that
// edit offers for each. After a success it looks at the same position again.
func eachSite[Site any](r *reducer, stage shader.Stage, find func(*shader.Shader) []Site, edit func(s *shader.Shader, i int, site Site) bool) {
	sites := find(r.best.Stage(stage))
	for i, screened := 0, 0; i < len(sites) && r.ctx.Err() == nil; {
		if r.Screen != nil && r.misses >= screenAfter && i >= screened {
			screened = i
			r.screenAhead(func() bool {
				edit(r.best.Stage(stage), screened, sites[screened])
				screened++
				return screened < len(sites)
			})
		}
		if edit(r.best.Stage(stage), i, sites[i]) {
			sites, screened = find(r.best.Stage(stage)), 0
		} else {
			i++
		}
	}
}
