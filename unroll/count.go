package unroll

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// CountKind says how much is known of when a terminator fires.
type CountKind uint8

// The kinds of count.
const (
	Unknown CountKind = iota
	Exact             // it fires after Trips full trips, and not before
	AtMost            // it fires after Trips full trips, if not before
	Beyond            // it does not fire in the first Horizon trips
)

// Horizon is how many trips are evaluated to find a count.
const Horizon = 4 * MaxTrips

// Count is when a terminator fires, if the loop has not ended by then.
type Count struct {
	Kind  CountKind
	Trips int
}

// Fires reports whether the terminator is sure to have fired after Trips trips.
func (c Count) Fires() bool { return c.Kind == Exact || c.Kind == AtMost }

// countTrips evaluates the exit's condition trip by trip. Unlike a closed form,
// this cannot go wrong over wrapping, rounding or the direction of a step.
func countTrips(l *Loop, t *Terminator) Count {
	counters, ok := l.CountersIn(t.Exit, nil)
	if !ok {
		return l.upperBound(t)
	}
	return FirstFiring(t, counters)
}

// CountersIn appends the counters that e is computed from. It reports false if
// e depends on anything else but constants.
func (l *Loop) CountersIn(e *shader.Expr, counters []Counter) ([]Counter, bool) {
	if e.Op == shader.OpLiteral || indexOf(counters, e) >= 0 {
		return counters, true
	}
	if e.Scalar == scalar.None && e.Op != shader.OpAnd && e.Op != shader.OpOr && e.Op != shader.OpSelect {
		c, ok := l.Counter(e)
		return append(counters, c), ok
	}
	for _, arg := range e.Args {
		var ok bool
		if counters, ok = l.CountersIn(arg, counters); !ok {
			return nil, false
		}
	}
	return counters, true
}

func indexOf(counters []Counter, place *shader.Expr) int {
	for i := range counters {
		if counters[i].Place.Same(place) {
			return i
		}
	}
	return -1
}

// FirstFiring steps the counters until the exit's condition holds. It uses up counters.
func FirstFiring(t *Terminator, counters []Counter) Count {
	state := counterState{counters: counters}
	for trip := range Horizon {
		state.step(func(c *Counter) bool { return trip > 0 || c.At < t.At })
		fires := state.eval(t.Exit) != 0
		switch {
		case state.undefined:
			return Count{}
		case fires:
			return Count{Exact, trip}
		}
	}
	return Count{Kind: Beyond}
}

// counterState holds the present value of each counter in its Start.
type counterState struct {
	counters  []Counter
	undefined bool
}

func (s *counterState) step(due func(*Counter) bool) {
	for i := range s.counters {
		if c := &s.counters[i]; due(c) {
			next, defined := c.Next(c.Start)
			c.Start, s.undefined = next, s.undefined || !defined
		}
	}
}

func (s *counterState) eval(e *shader.Expr) scalar.Bits {
	switch {
	case e.Op == shader.OpLiteral:
		return e.Bits
	case e.Op == shader.OpAnd:
		return s.eval(e.Args[0]) & s.eval(e.Args[1])
	case e.Op == shader.OpOr:
		return s.eval(e.Args[0]) | s.eval(e.Args[1])
	case e.Op == shader.OpSelect:
		return s.eval(e.Args[2-s.eval(e.Args[0])])
	case e.Scalar == scalar.None:
		return s.counters[indexOf(s.counters, e)].Start
	}
	a := s.eval(e.Args[0])
	b := a
	if len(e.Args) > 1 {
		b = s.eval(e.Args[1])
	}
	value, defined := scalar.Eval(e.Scalar, a, b)
	s.undefined = s.undefined || !defined
	return value
}
