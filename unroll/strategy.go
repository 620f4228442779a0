package unroll

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// unrollLoop unrolls in full if it can, and otherwise tries the lesser strategies.
func unrollLoop(l *Loop) (shader.Block, Decision) {
	var why string
	switch {
	case l.size > MaxLoopSize:
		return left("it is too large")
	case len(l.Terminators) == 0:
		return left("it has no terminator")
	case l.Limit == nil && !slices.ContainsFunc(l.Terminators, func(t Terminator) bool { return t.Count.Kind == Beyond }):
		why = "no terminator has a trip count that is known"
	case l.Limit == nil || l.Limit.Count.Trips > MaxTrips:
		why = "it takes more than 32 trips"
	case !l.afford(l.Limit.Count.Trips):
		why = "the copies would be too large"
	default:
		return l.unrollFully()
	}
	if l.f.wasRewritten(l.Source) {
		return left(why)
	}
	for _, lesser := range lesserStrategies {
		if replacement := lesser.apply(l); replacement != nil {
			return replacement, Decision{Outcome: Rewritten, Why: why + ", so " + lesser.did}
		}
	}
	return left(why)
}

// lesserStrategies each leave a loop. They return nil where they do not apply.
var lesserStrategies = []struct {
	apply func(*Loop) shader.Block
	did   string
}{
	{(*Loop).unrollPartly, "it runs 3 trips at a time, after a loop for the remainder"},
	{(*Loop).unrollByGuess, "the count is guessed from an array, and a tail loop takes any further trips"},
	{(*Loop).peel, "only the first trip is peeled off"},
}

// afford reports whether there is room for so many copies, and takes it.
func (l *Loop) afford(copies int) bool {
	cost := copies * l.size
	if cost > MaxLoopSize || l.f.growth+cost > maxGrowth*len(l.f.decisions) {
		return false
	}
	l.f.growth += cost
	return true
}
