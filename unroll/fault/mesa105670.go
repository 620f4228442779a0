package fault

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

// The two-exit strategy moves the rest of the body into the staying arm of each
// terminator and drops its break, and makes the copies once it has done the
// second. With only one terminator it never gets that far:
//
//	while (true) {                     while (true) {
//	    if (i >= 4) break;                 if (i < 4) {
//	    if (a) { n++; if (b) break; }          if (a) { n++; if (b) break; }
//	    i++;                                   i++;
//	}                                  }   }
var mesa105670 = Fault{
	Name: "mesa-105670", Step: "Unroll", Basis: Fixed, Reference: "Mesa 56b867395d",
	Mistake: "takes two jumps for two terminators, drops the counted exit's break, then finds no second terminator and leaves the loop",
	Symptom: "hangs unless the nested break fires within the count",
	install: func(steps *unroll.Steps) {
		correct, known := steps.Unroll, &cleanups{}
		steps.Unroll = func(l *unroll.Loop) (shader.Block, unroll.Decision) {
			if !picksTwoExits(l, known) {
				return correct(l)
			}
			t := l.Limit
			inRange := &shader.If{Cond: shader.Not(t.Exit), Then: slices.Concat(t.Stay, l.Body[t.At+1:]), Else: t.Leave}
			return shader.Block{l.Rolled(append(l.Body[:t.At:t.At], inRange))}, unroll.Decision{
				Outcome: unroll.Rewritten,
				Why:     "two jumps, so the counted exit lost its break; no second terminator was found, so the loop stays",
			}
		}
	},
}

// picksTwoExits reports whether Mesa, after its earlier passes, would see a
// counted loop whose only other jump is a break that is not a terminator.
func picksTwoExits(l *unroll.Loop, known *cleanups) bool {
	deepest := 0
	l.Source.Body.WalkJumps(func(_ *shader.Jump, depth int) { deepest = max(deepest, depth) })
	if deepest < 2 || !isCountedByAddition(l) || holdsLoop(l.Source.Body) || l.HadReturn() || l.Source.Body.CountJumps(shader.Continue) > 0 {
		return false
	}
	cleanup := known.of(l.Shader())
	seen := l.Ignoring(cleanup.changingVectors)
	if !isCountedByAddition(seen) || !cleanup.hasWork(seen.Body) {
		return false
	}
	jumps, nested := 0, 0
	for at, s := range seen.Body {
		breaks := shader.Block{s}.CountJumps(shader.Break)
		t := terminatorAt(seen, at)
		switch {
		case t == nil && breaks == 1 && cleanup.staysNested(s):
			nested++
		case t != nil && t != seen.Limit && (t.Count.Kind == unroll.Exact || t.Count.Kind == unroll.Beyond):
			breaks-- // Mesa has deleted this exit, which can never fire.
		}
		jumps += breaks
	}
	return jumps == 2 && nested == 1
}

func isCountedByAddition(l *unroll.Loop) bool {
	if l.Limit == nil || l.Limit.Count.Trips < 1 || l.Limit.Count.Trips > unroll.MaxTrips {
		return false
	}
	test, ok := l.PlainTest(l.Limit)
	return ok && test.Place.Op == shader.OpVar && test.IsAdditive()
}

func terminatorAt(l *unroll.Loop, at int) *unroll.Terminator {
	if i := slices.IndexFunc(l.Terminators, func(t unroll.Terminator) bool { return t.At == at }); i >= 0 {
		return &l.Terminators[i]
	}
	return nil
}

func holdsLoop(b shader.Block) bool {
	found := false
	b.Walk(func(s shader.Stmt) {
		_, isLoop := s.(*shader.Loop)
		found = found || isLoop
	})
	return found
}

// In SSA form, an if is followed by a merge of each variable that its arms
// assign. When an inner if folds away and leaves its break as the end of the
// arm, those merges stay behind, and the two-exit strategy cannot move them.
var mesa105670NIR = Fault{
	Name: "mesa-105670-nir", Step: "Unroll", Basis: Fixed, Reference: "Mesa 629ee690ad",
	Mistake: "after a nested break's inner if folds away, moves the rest of the body into the staying arm but not the merges of values assigned in the if",
	Symptom: "crash",
	install: func(steps *unroll.Steps) {
		correct, known := steps.Unroll, &cleanups{}
		steps.Unroll = func(l *unroll.Loop) (shader.Block, unroll.Decision) {
			if t := secondTerminator(l); t != nil && leftMergesBehind(l, t, known) {
				panic("assertion failed: the last block of the loop is empty once its code has moved")
			}
			return correct(l)
		}
	},
}

// secondTerminator returns the uncounted terminator of a loop that suits the
// two-exit strategy, or nil.
func secondTerminator(l *unroll.Loop) *unroll.Terminator {
	if l.Limit == nil || l.Limit.Count.Trips < 1 || l.Limit.Count.Trips > unroll.MaxTrips || l.Breaks != 2 {
		return nil
	}
	if i := slices.IndexFunc(l.Terminators, func(t unroll.Terminator) bool { return t.Count.Kind == unroll.Unknown }); i >= 0 {
		return &l.Terminators[i]
	}
	return nil
}

// leftMergesBehind reports whether t was a nested break, in an if that assigns something.
func leftMergesBehind(l *unroll.Loop, t *unroll.Terminator, known *cleanups) bool {
	wasNested := false
	l.Source.Body.WalkJumps(func(jump *shader.Jump, depth int) { wasNested = wasNested || jump == t.Break && depth > 1 })
	return wasNested && known.of(l.Shader()).hasWork(slices.Concat(t.Leave, t.Stay))
}
