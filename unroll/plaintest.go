package unroll

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Comparison returns the comparison under which t fires, NaN aside. If t has
// another condition, op is OpNone.
func (t *Terminator) Comparison() (op shader.Op, left, right *shader.Expr) {
	cond, inverted := t.Exit, false
	for cond.Op == shader.OpNot {
		cond, inverted = cond.Args[0], !inverted
	}
	switch {
	case !cond.Op.IsComparison() || !cond.Args[0].Type.IsScalar() || cond.Impure:
		return shader.OpNone, nil, nil
	case inverted:
		return cond.Op.Inverted(), cond.Args[0], cond.Args[1]
	}
	return cond.Op, cond.Args[0], cond.Args[1]
}

// PlainTest is a terminator that fires when "counter Compare Bound" holds.
type PlainTest struct {
	Counter
	Compare shader.Op
	Bound   scalar.Bits
	// Stepped is set if the counter's step comes before the test.
	Stepped bool
}

// PlainTest returns t as a test of a bare counter against a constant, if it is one.
func (l *Loop) PlainTest(t *Terminator) (PlainTest, bool) {
	op, left, right := t.Comparison()
	if op == shader.OpNone {
		return PlainTest{}, false
	}
	if left.Op == shader.OpLiteral {
		op, left, right = op.Mirrored(), right, left
	}
	counter, ok := l.Counter(left)
	return PlainTest{counter, op, right.Bits, counter.At < t.At}, ok && right.Op == shader.OpLiteral
}

// IsAdditive reports whether the counter moves by the same amount on every trip.
func (c *Counter) IsAdditive() bool { return c.Op == shader.OpAdd || c.Op == shader.OpSub }

// Wide returns a value of an integer counter's type as a number that cannot wrap.
func (c *Counter) Wide(value scalar.Bits) int64 {
	if c.Place.Type == shader.Uint {
		return int64(value)
	}
	return int64(value.Int())
}

// Stride returns how far an additive integer counter moves on each trip.
func (c *Counter) Stride() int64 {
	if c.Op == shader.OpSub {
		return -int64(c.By.Int())
	}
	return int64(c.By.Int())
}
