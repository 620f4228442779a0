package gen

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// someCounter returns the counter of an enclosing loop, mostly the innermost, or nil.
func (g *generator) someCounter() *counter {
	switch n := len(g.counters); {
	case n == 0:
		return nil
	case n > 1 && g.src.IntN(4) == 0:
		return oneOf(g, g.counters[:n-1]...)
	}
	return g.counters[len(g.counters)-1]
}

// intValue returns a cheap int that changes from trip to trip or from input to input.
func (g *generator) intValue() *shader.Expr {
	switch roll := g.src.IntN(8); {
	case roll < 4 && len(g.counters) > 0:
		return g.observed(g.someCounter().place)
	case roll == 4:
		return g.input(shader.KindInt)
	case roll == 5:
		return g.intState()
	}
	return shader.IntLiteral(g.between(1, 9))
}

// floatValue returns a float that is on the portable grid if its operands are.
func (g *generator) floatValue() *shader.Expr {
	switch roll := g.src.IntN(8); {
	case roll < 3 && len(g.counters) > 0:
		if c := g.someCounter(); c.small || !g.Portable {
			return shader.Convert(shader.KindFloat, c.place)
		}
	case roll == 3:
		return g.floatState()
	case roll == 4:
		return g.constant(shader.Float)
	}
	return g.input(shader.KindFloat)
}

func (g *generator) comparison() shader.Op { return oneOf(g, comparisons...) }

// inputCondition depends on the inputs alone.
func (g *generator) inputCondition() *shader.Expr {
	if g.src.IntN(4) == 0 {
		return g.input(shader.KindBool)
	}
	return g.compare(g.comparison(), g.input(shader.KindInt), shader.IntLiteral(g.between(-1, 4)))
}

func (g *generator) condition() *shader.Expr {
	switch kind := g.pick(CondCounterInput, CondCounterConstant, CondInput, CondState, CondFloat, CondNonzero, CondFlag, CondCounterArithmetic, CondSecondCounter, CondNot, CondAnd, CondOr, CondSelect); kind {
	case CondNot:
		return shader.New(shader.OpNot, g.simpleCondition())
	case CondAnd:
		return shader.New(shader.OpAnd, g.simpleCondition(), g.simpleCondition())
	case CondOr:
		return shader.New(shader.OpOr, g.simpleCondition(), g.simpleCondition())
	case CondSelect:
		return shader.New(shader.OpSelect, g.simpleCondition(), g.simpleCondition(), g.simpleCondition())
	default:
		return g.conditionOf(kind)
	}
}

func (g *generator) simpleCondition() *shader.Expr {
	return g.conditionOf(g.pick(CondCounterInput, CondCounterConstant, CondInput, CondState, CondFloat, CondNonzero, CondFlag, CondCounterArithmetic, CondSecondCounter))
}

func (g *generator) conditionOf(kind Feature) *shader.Expr {
	switch c := g.someCounter(); {
	case kind == CondCounterConstant && c != nil:
		return g.compare(g.laterComparison(c), c.place, shader.Literal(c.kind, g.nudged(c.kind, g.someValue(c))))
	case kind == CondCounterInput && c != nil:
		return g.compare(g.laterComparison(c), c.place, g.input(c.kind))
	case kind == CondCounterArithmetic && c != nil && c.small:
		through := g.arithmeticView(c.kind)
		return g.compare(g.comparison(), through.expr(c.place), shader.Literal(c.kind, through.of(c.kind, g.someValue(c))))
	case kind == CondSecondCounter:
		counted := shader.New(oneOf(g, shader.OpPostInc, shader.OpPreInc, shader.OpPreDec), g.intState())
		return g.compare(g.comparison(), counted, g.constant(shader.Int))
	case kind == CondState:
		bits := shader.New(shader.OpBitAnd, g.checksum, shader.IntLiteral(oneOf(g, 3, 7, 6)))
		return g.compare(oneOf(g, shader.OpEqual, shader.OpEqual, shader.OpLess, shader.OpNotEqual), bits, shader.IntLiteral(2))
	case kind == CondFloat:
		return shader.New(g.comparison(), g.floatValue(), g.floatValue())
	case kind == CondNonzero:
		value := g.floatValue()
		if g.register != nil && g.coin() {
			value = part(g.register, g.src.IntN(4))
		} else if value.Op == shader.OpLiteral {
			value = g.floatState()
		}
		return shader.New(oneOf(g, shader.OpNotEqual, shader.OpNotEqual, shader.OpEqual), value, shader.New(shader.OpNeg, value))
	case kind == CondFlag:
		return g.state(&g.flag, "flag", shader.Bool)
	}
	return g.inputCondition()
}

// laterComparison favours comparisons that are false on the first trips, as an
// exit that fires at once hides the rest of the loop.
func (g *generator) laterComparison(c *counter) shader.Op {
	if g.src.IntN(3) == 0 {
		return g.comparison()
	}
	op := oneOf(g, shader.OpEqual, shader.OpGreater, shader.OpGreaterEqual)
	if c.op == shader.OpSub || c.op == shader.OpDiv || c.op == shader.OpShr {
		return op.Mirrored()
	}
	return op
}
