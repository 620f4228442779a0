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
			if !l.writes(s, place) {
				continue
			}
			if steps++; steps > 1 || !l.readStep(&c, s) {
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

func (l *Loop) writes(s shader.Stmt, place *shader.Expr) bool {
	v, lanes := lanesOf(place)
	if e, ok := s.(*shader.Expr); ok && isSimpleStore(e) { // By far the commonest case, made quick.
		return overlaps(e.Args[0], v, lanes[0])
	}
	found := false
	l.f.steps.Writes(l.f.effects, s, func(written *shader.Expr) { found = found || overlaps(written, v, lanes[0]) })
	return found
}

func overlaps(place *shader.Expr, v *shader.Var, lane uint8) bool {
	if place.Root() != v {
		return false
	}
	_, lanes := lanesOf(place)
	return lanes == nil || slices.Contains(lanes, lane)
}

// readArm fills in the step from a block that must have exactly one.
func (l *Loop) readArm(c *Counter, arm shader.Block) bool {
	steps := slices.DeleteFunc(slices.Clone(arm), func(s shader.Stmt) bool { return !l.writes(s, c.Place) })
	return len(steps) == 1 && l.readStep(c, steps[0])
}

func sameStep(_ *Loop, then, otherwise Counter) bool { return then == otherwise }

// readStep fills in the step from "i++", "i op= 2", "i = i op 2" or "i = 2 + i",
// or from an if that has the same step in both arms.
func (l *Loop) readStep(c *Counter, s shader.Stmt) bool {
	if branch, ok := s.(*shader.If); ok {
		otherwise := *c
		return !branch.Cond.Impure && l.readArm(c, branch.Then) && l.readArm(&otherwise, branch.Else) && l.f.steps.SameStep(l, *c, otherwise)
	}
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
