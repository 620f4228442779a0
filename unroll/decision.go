package unroll

import (
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Outcome is what became of a loop.
type Outcome uint8

// The outcomes.
const (
	Unreachable Outcome = iota // removed, with the dead code around it
	Left
	Rewritten // changed, but still a loop
	Unrolled  // no loop remains
)

// Decision says what the unroller did with one source loop, and why.
type Decision struct {
	Loop    *shader.Loop
	Outcome Outcome
	Trips   int    // of an Unrolled loop
	Why     string // completes the sentence
}

func (d Decision) String() string {
	switch d.Outcome {
	case Unreachable:
		return "removed: it can never be reached"
	case Left:
		return "not unrolled: " + d.Why
	case Rewritten:
		return "rewritten: " + d.Why
	}
	if d.Trips == 1 {
		return "unrolled, 1 trip: " + d.Why
	}
	return fmt.Sprintf("unrolled, %d trips: %s", d.Trips, d.Why)
}

func left(why string) (shader.Block, Decision) { return nil, Decision{Outcome: Left, Why: why} }

// wasRewritten reports whether l is already what became of a source loop.
func (f *folder) wasRewritten(l *shader.Loop) bool {
	return slices.ContainsFunc(f.decisions, func(d Decision) bool { return d.Loop.Number == l.Number && d.Outcome >= Rewritten })
}

// decide records d for the source of l. An inner loop is seen again in each
// copy of the outer one, where more may be known, so the furthest outcome counts.
func (f *folder) decide(l *shader.Loop, d Decision) {
	for i, old := range f.decisions {
		if old.Loop.Number != l.Number {
			continue
		}
		f.copiesDiffer = f.copiesDiffer || old.Outcome != Unreachable && old.Outcome != d.Outcome
		if d.Outcome > old.Outcome {
			d.Loop = old.Loop
			f.decisions[i] = d
		}
	}
}

// settleDecisions corrects those for loops of which some copy remains.
func (f *folder) settleDecisions() {
	if !f.copiesDiffer {
		return
	}
	for _, l := range f.out.Loops() {
		for i, d := range f.decisions {
			if d.Loop.Number == l.Number && d.Outcome == Unrolled {
				f.decisions[i] = Decision{Loop: d.Loop, Outcome: Rewritten, Why: "only some of its copies could be unrolled"}
			}
		}
	}
}
