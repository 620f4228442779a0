package unroll

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// unrollFully writes out the full trips, and the last one as far as the limiting
// terminator. With one terminator that is all:
//
//	for (i = 0; i < 2; i++) a(i);                       a(0); a(1);
//
// With two, each trip nests in the staying arm of the one before:
//
//	for (i = 0; i < 2; i++) { if (c(i)) break; a(i); }  if (!c(0)) { a(0); if (!c(1)) a(1); }
//
// With more, or with a nested break, a flag skips the later trips.
func (l *Loop) unrollFully() (shader.Block, Decision) {
	limit := l.Limit
	full := l.withoutCountedExits(len(l.Body))
	last := append(l.withoutCountedExits(limit.At), limit.Leave...)
	trips := append(slices.Repeat([]shader.Block{full}, limit.Count.Trips), last)

	decision := Decision{Outcome: Unrolled, Trips: limit.Count.Trips, Why: "one terminator"}
	if limit.At > 0 && (limit.At >= len(l.Terminators) || &l.Terminators[limit.At] != limit) { // More than tests comes before it.
		decision.Trips++
	}
	others, nested := 0, false
	full.WalkJumps(func(jump *shader.Jump, depth int) {
		if jump.Kind == shader.Break {
			others, nested = others+1, nested || depth > 1
		}
	})
	switch {
	case limit.Count.Kind == AtMost:
		decision.Why = "that is an upper bound, so each trip keeps the test"
	case nested:
		decision.Why = "a nested break sets a flag that skips the later trips"
	case others > 1:
		decision.Why = "several terminators set a flag that skips the later trips"
	case others == 1:
		decision.Why = "two terminators, so each trip nests in the one before"
	}
	return l.join(l.copies(trips), nested || others > 1), decision
}

// withoutCountedExits returns the first n statements of the body, less the
// terminators whose counts are known. Up to the limit, none of those fires.
func (l *Loop) withoutCountedExits(n int) shader.Block {
	out := make(shader.Block, 0, n+2)
	next := 0
	for i := range l.Terminators {
		t := &l.Terminators[i]
		if t.At >= n || t.Count.Kind != Exact && t.Count.Kind != Beyond {
			continue
		}
		if out, next = append(out, l.Body[next:t.At]...), t.At+1; t == l.Limit {
			out = append(out, t.Stay...)
		} else {
			out = append(out, l.f.steps.DeadExit(t)...)
		}
	}
	return append(out, l.Body[next:n]...)
}

// copies folds each trip in turn, knowing what the ones before it did. Their
// breaks are still in place.
func (l *Loop) copies(trips []shader.Block) []shader.Block {
	l.f.copying++
	defer func() { l.f.copying-- }()
	for i, trip := range trips {
		if trips[i] = l.f.steps.Copy(l, i, trip); trips[i].AlwaysJumps() {
			return trips[:i+1]
		}
	}
	return trips
}

// join makes the breaks of the copies go to the end of the last.
func (l *Loop) join(trips []shader.Block, useFlag bool) shader.Block {
	first := slices.IndexFunc(trips, func(trip shader.Block) bool { return trip.CountJumps(shader.Break) > 0 })
	if first < 0 {
		return slices.Concat(trips...)
	}
	l.f.forgetWrites(l.folded) // Any trip may have been the last.
	if !useFlag {
		return l.f.withoutJumps(l.Source, slices.Concat(trips...), shader.Break)
	}
	r := jumpRemover{f: l.f, loop: l.Source, kind: shader.Break}
	out := slices.Concat(trips[:first]...)
	for i := first; i < len(trips); i++ {
		switch trip := r.block(trips[i], i == len(trips)-1); {
		case i == first:
			out = append(out, trip...)
		case len(trip) > 0:
			out = append(out, r.unlessJumped(trip))
		}
	}
	return r.declareFlag(out)
}
