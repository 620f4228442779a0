package interp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

type eventKind uint8

const (
	stored eventKind = iota
	loopEntered
	tripStarted
	loopLeft
)

// event is a point in a traced program: a store of one scalar, or a turn of a loop.
type event struct {
	kind      eventKind
	name      string
	valueKind shader.Kind
	loop      *shader.Loop
}

// step is an event that happened.
type step struct {
	*event
	value scalar.Bits
}

func (l *lowerer) trace(e event, value reg) {
	if l.tracing {
		l.emit(instr{op: opTrace, a: value, b: reg(len(l.events))})
		l.events = append(l.events, e)
	}
}

func (s step) same(other step) bool {
	return s.name == other.name &&
		(s.value == other.value || s.valueKind == shader.KindFloat && s.value.IsNaN() && other.value.IsNaN())
}

func (s step) String() string {
	return fmt.Sprintf("sets %s to %s", s.name, shader.Format(s.valueKind, s.value))
}

// Parting is where a transformed shader first does something else than the original.
type Parting struct {
	Loop *shader.Loop // of the original
	Trip int          // counted from 1
	// Original and Transformed say what each does there, such as "sets a to 3".
	Original, Transformed string
}

// FirstParting compares what the two tests store, in order, to the variables
// that the original has. It returns nil if they never part, or part before any loop.
func FirstParting(original, transformed *shader.Test) *Parting {
	want, _ := history(original)
	got, hangs := history(transformed)
	names := map[string]bool{}
	for _, s := range original.Stages {
		s.WalkExprs(func(e *shader.Expr) {
			if e.Op == shader.OpVar {
				names[e.Var.Name] = true
			}
		})
	}
	uncompared := func(s step) bool { return s.kind == stored && !names[s.name] }
	got = slices.DeleteFunc(got, func(s step) bool { return s.kind != stored || uncompared(s) })

	var loops tripCounter
	for _, s := range slices.DeleteFunc(want, uncompared) {
		if s.kind != stored {
			loops.follow(s)
			continue
		}
		if len(got) == 0 || !s.same(got[0]) {
			return loops.parting(s.String(), got, hangs)
		}
		got, loops.justLeft = got[1:], nil
	}
	if len(got) == 0 && !hangs {
		return nil
	}
	return loops.parting("ends", got, hangs)
}

func history(t *shader.Test) (steps []step, hangs bool) {
	r, err := newRunner(t, Options{tracing: true})
	if err != nil {
		return nil, false
	}
	defer r.close()
	stop, _ := errors.AsType[*Stop](r.commands())
	for _, st := range r.stages {
		steps = append(steps, st.machine.history...)
	}
	return steps, stop != nil && stop.NeverEnds()
}

// tripCounter follows which trip of which loop a history is in.
type tripCounter struct {
	open     []Parting
	justLeft *Parting // the first loop left since the last store
	lastLeft *Parting
}

func (c *tripCounter) follow(s step) {
	if s.kind == loopEntered {
		c.open = append(c.open, Parting{Loop: s.loop})
		return
	}
	// A return leaves loops without an event.
	for c.open[len(c.open)-1].Loop != s.loop {
		c.open = c.open[:len(c.open)-1]
	}
	last := len(c.open) - 1
	if s.kind == tripStarted {
		c.open[last].Trip++
		return
	}
	left := c.open[last]
	if c.open, c.lastLeft = c.open[:last], &left; c.justLeft == nil {
		c.justLeft = &left
	}
}

func (c *tripCounter) parting(original string, rest []step, hangs bool) *Parting {
	p := c.lastLeft
	switch {
	case c.justLeft != nil && hangs:
		p, original = c.justLeft, "leaves the loop"
	case c.justLeft != nil:
		p, original = c.justLeft, "leaves the loop and "+original
	case len(c.open) > 0:
		p = &c.open[len(c.open)-1]
	case p == nil:
		return nil
	default:
		original = "leaves the loop and later " + original
	}
	p.Original = original
	switch {
	case len(rest) > 0:
		p.Transformed = rest[0].String()
	case hangs:
		p.Transformed = "stays in it for ever"
	default:
		p.Transformed = "does nothing more"
	}
	return p
}
