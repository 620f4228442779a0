package gen

import (
	"math"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// counter is the plan of a loop's counter: it starts at start, changes by
// "op= by", and is expected to take the given values.
type counter struct {
	kind  shader.Kind
	start scalar.Bits
	op    shader.Op
	by    scalar.Bits
	// reversed is set if it changes to "by op counter".
	reversed bool
	values   []scalar.Bits // on each planned trip, at the exit, and a little beyond
	trips    int

	place *shader.Expr
	// amount, if not nil, stands for by: it comes of an input, or is a vector of
	// steps for the whole of the vector that place is in.
	amount *shader.Expr
	// regular is set if the counter moves by a small, nonzero addition. Then any
	// bound on the side that it faces ends the loop.
	regular bool
	// small is set if every value is exact as a float, on the grid of portable floats.
	small       bool
	varies      bool // the trips depend on an input
	canContinue bool // a continue does not skip the step
	ordered     bool // the loop's test is an inequality that the counter runs towards
}

// beyondExit is how many values are planned past the exit, for exits that never fire.
const beyondExit = 2

// longestPlan is the most trips that a loop with constant limits takes.
const longestPlan = 72

func floatLiteral(v float32) *shader.Expr {
	return shader.Literal(shader.KindFloat, scalar.FromFloat(v))
}

// smallValue returns a value near zero. Floats are on a binary grid.
func (g *generator) smallValue(kind shader.Kind) scalar.Bits {
	switch kind {
	case shader.KindBool:
		return scalar.FromBool(g.coin())
	case shader.KindUint:
		return scalar.Bits(g.between(0, 9))
	case shader.KindFloat:
		if g.src.IntN(5) == 0 {
			return oneOf(g, 0, scalar.NegativeZero)
		}
		return scalar.FromFloat(float32(g.between(-12, 20)) / oneOf[float32](g, 1, 2, 4))
	}
	return scalar.Bits(g.between(-5, 9))
}

func (g *generator) plannedTrips() int {
	switch g.pick(TripsFew, TripsNone, TripsOne, TripsTwo, TripsSome, TripsNearLimit, TripsMany, TripsAny) {
	case TripsNone:
		return 0
	case TripsOne:
		return 1
	case TripsTwo:
		return 2
	case TripsSome:
		return g.between(7, 17)
	case TripsNearLimit:
		return g.between(31, 33)
	case TripsMany:
		return g.between(34, 70)
	case TripsAny:
		return anyTrips
	}
	return g.between(3, 6)
}

// anyTrips stands for a loop whose test is drawn blind, and kept if it ends.
const anyTrips = -1

func (g *generator) planCounter(kind shader.Kind, trips int) *counter {
	c := &counter{kind: kind, op: shader.OpAdd}
	g.planStep(c)
	switch start := g.pick(StartZero, StartSmall, StartExtreme); {
	case c.reversed:
		c.start = shader.Number(kind, g.between(0, 2))
	case start == StartExtreme:
		c.start = g.extremeValue(kind)
	case c.op == shader.OpDiv || c.op == shader.OpShr:
		c.start = shader.Number(kind, g.between(8, 300))
	case c.op == shader.OpMul || c.op == shader.OpShl:
		c.start = shader.Number(kind, g.between(1, 5))
	case c.op == shader.OpSub && c.regular && start == StartZero:
		c.start, _ = scalar.Eval(shader.OpMul.Scalar(kind), c.by, shader.Number(kind, max(trips-g.between(0, 1), 0)))
	case start == StartSmall:
		c.start = g.smallValue(kind)
	}
	c.extend(max(trips, 3) + 1 + beyondExit)
	return c
}

func (g *generator) planStep(c *counter) {
	var step Feature
	if c.kind == shader.KindFloat {
		step = g.pick(StepOne, StepSmall, StepZero, StepMultiply)
	} else {
		step = g.pick(StepOne, StepSmall, StepHuge, StepZero, StepMultiply, StepDivide, StepShiftLeft, StepShiftRight, StepReversed)
	}
	switch step {
	case StepOne:
		c.by, c.regular = shader.Number(c.kind, 1), true
	case StepSmall:
		c.by, c.regular = shader.Number(c.kind, g.between(2, 5)), true
		if c.kind == shader.KindFloat && g.Portable {
			c.by = scalar.FromFloat(float32(g.between(1, 12)) / 4)
		} else if c.kind == shader.KindFloat {
			c.by = scalar.FromFloat(float32(g.between(1, 12)) / oneOf[float32](g, 4, 10, 10, 3))
		}
	case StepHuge:
		c.by = scalar.Bits(g.between(1, 15))<<27 + scalar.Bits(g.between(0, 3))
	case StepMultiply:
		c.op, c.by = shader.OpMul, shader.Number(c.kind, oneOf(g, 2, 2, 3, 4))
	case StepDivide:
		c.op, c.by = shader.OpDiv, scalar.Bits(g.between(2, 4))
	case StepReversed:
		c.op, c.by, c.reversed = oneOf(g, shader.OpSub, shader.OpShl, shader.OpShr), scalar.Bits(oneOf(g, 1, 1, 2, 5, 16)), true
	case StepShiftLeft:
		c.op, c.by = shader.OpShl, scalar.Bits(g.between(1, 3))
	case StepShiftRight:
		c.op, c.by = shader.OpShr, scalar.Bits(g.between(1, 3))
	}
	if c.op == shader.OpAdd && g.maybe(WithCountingDown) {
		c.op = shader.OpSub
	}
}

func (g *generator) extremeValue(kind shader.Kind) scalar.Bits {
	switch {
	case kind != shader.KindFloat:
		return oneOf[scalar.Bits](g, 1<<31, 1<<31, 0, 1<<16) + scalar.Bits(g.between(-6, 6))
	case g.Portable:
		return shader.Number(kind, g.between(-200, 200))
	}
	return scalar.FromFloat(oneOf[float32](g, 1<<24-3, -(1<<24 - 3), 1<<23, 1e-40, 0.1, math.MaxFloat32/8))
}

// extend plans at least n values.
func (c *counter) extend(n int) {
	if c.values == nil {
		c.values, c.small = append(make([]scalar.Bits, 0, n), c.start), isSmall(c.kind, c.start)
	}
	for len(c.values) < n {
		next := view{c.op, c.by, c.reversed}.of(c.kind, c.values[len(c.values)-1])
		c.values, c.small = append(c.values, next), c.small && isSmall(c.kind, next)
	}
}

func isSmall(kind shader.Kind, value scalar.Bits) bool {
	const limit = 1 << 10
	if kind == shader.KindFloat {
		return value.Float() > -limit && value.Float() < limit
	}
	return value < limit || kind == shader.KindInt && -value < limit
}

// someValue returns a value that the counter takes, or would on a later trip.
func (g *generator) someValue(c *counter) scalar.Bits {
	value := c.values[g.src.IntN(min(len(c.values), c.trips+1+beyondExit))]
	if c.kind == shader.KindFloat && !value.IsFinite() {
		return c.start
	}
	return value
}

// step returns "place op= by", in one of its spellings.
func (g *generator) step(c *counter, place *shader.Expr) *shader.Expr {
	by := shader.Literal(c.kind, c.by)
	additive := c.op == shader.OpAdd || c.op == shader.OpSub
	switch spelling := g.src.IntN(8); {
	case c.amount != nil && c.amount.Type.IsVector():
		return shader.AssignWith(c.op, place.Args[0], c.amount)
	case c.amount != nil:
		return shader.AssignWith(c.op, place, c.amount)
	case spelling == 0 || c.reversed:
		return shader.Assign(place, view{c.op, c.by, c.reversed}.expr(place))
	case spelling == 1 && c.op == shader.OpSub && c.kind != shader.KindUint:
		negated, _ := scalar.Eval(shader.OpNeg.Scalar(c.kind), c.by, 0)
		return shader.AssignWith(shader.OpAdd, place, shader.Literal(c.kind, negated))
	case spelling > 2 && additive && c.by == shader.Number(c.kind, 1):
		return shader.New(increment(c.op, spelling > 3), place)
	}
	return shader.AssignWith(c.op, place, by)
}

func increment(op shader.Op, postfix bool) shader.Op {
	switch {
	case op == shader.OpAdd && postfix:
		return shader.OpPostInc
	case op == shader.OpAdd:
		return shader.OpPreInc
	case postfix:
		return shader.OpPostDec
	}
	return shader.OpPreDec
}

// mayHurry reports whether the loop still ends if the counter moves further than planned.
func (c *counter) mayHurry() bool {
	return c.ordered && c.regular && c.small && (c.kind != shader.KindUint || c.op == shader.OpAdd)
}

// movableCounter returns the counter of an enclosing loop that still ends if
// something else moves it onwards, or nil.
func (g *generator) movableCounter() *shader.Expr {
	if len(g.counters) == 0 {
		return nil
	}
	if c := oneOf(g, g.counters...); c.mayHurry() {
		return c.place
	}
	return nil
}

// moved returns value, moved a little in the direction that place counts in.
func (g *generator) moved(place, value *shader.Expr) *shader.Expr {
	op := shader.OpAdd
	for _, c := range g.counters {
		if c.place == place {
			op, c.varies = c.op, true
		}
	}
	return shader.New(op, value, shader.Literal(value.Type.Kind, shader.Number(value.Type.Kind, g.between(1, 2))))
}
