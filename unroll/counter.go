package unroll

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Counter is a scalar, or one component of a vector, that enters the loop with a
// known value and that every full trip changes once, as "Place Op= By".
type Counter struct {
	Place *shader.Expr
	Start scalar.Bits
	Op    shader.Op
	By    scalar.Bits
	At    int // the index in Loop.Body of the statement that holds the step
}

// Next returns the value after one more step.
func (c *Counter) Next(value scalar.Bits) (next scalar.Bits, defined bool) {
	return scalar.Eval(c.Op.Scalar(c.Place.Type.Kind), value, c.By)
}

// Counter returns the counter that place names, if it is one.
func (l *Loop) Counter(place *shader.Expr) (Counter, bool) {
	v, lanes := lanesOf(place)
	if len(lanes) != 1 {
		return Counter{}, false
	}
	start, known := l.f.read(v, lanes)
	if !known {
		return Counter{}, false
	}
	c, steps := Counter{Place: place, Start: start[0]}, 0
	for at := range l.Body {
		for _, s := range l.onFullTrip(at) {
			if !l.writes(s, v, lanes[0]) {
				continue
			}
			if steps++; steps > 1 || !c.readStep(s) {
				return Counter{}, false
			}
			c.At = at
		}
	}
	return c, steps == 1
}

// onFullTrip returns what statement at of the body does on a trip that goes
// round again. What a terminator writes as it leaves matters to no later trip.
func (l *Loop) onFullTrip(at int) shader.Block {
	for i := range l.Terminators {
		if t := &l.Terminators[i]; t.At == at && !t.Exit.Impure {
			return t.Stay
		}
	}
	return l.Body[at : at+1]
}

func (l *Loop) writes(s shader.Stmt, v *shader.Var, lane uint8) bool {
	found := false
	l.f.effects.StmtWrites(s, func(place *shader.Expr) {
		if place.Root() == v {
			_, lanes := lanesOf(place)
			found = found || lanes == nil || slices.Contains(lanes, lane)
		}
	})
	return found
}

// readStep fills in the step from "i++", "i op= 2", "i = i op 2" or "i = 2 + i".
func (c *Counter) readStep(s shader.Stmt) bool {
	e, ok := s.(*shader.Expr)
	if !ok || !isSimpleStore(e) || !e.Args[0].Same(c.Place) {
		return false
	}
	op, operand := e.Update()
	if op == shader.OpNone && operand.Op.IsArithmetic() {
		if operand.Args[0].Same(c.Place) {
			op, operand = operand.Op, operand.Args[1]
		} else if operand.Args[1].Same(c.Place) && (operand.Op == shader.OpAdd || operand.Op == shader.OpMul) {
			op, operand = operand.Op, operand.Args[0]
		}
	}
	c.Op, c.By = op, operand.Bits
	return op != shader.OpNone && operand.Op == shader.OpLiteral
}
