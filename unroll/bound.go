package unroll

import (
	"math"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// upperBound counts a terminator that compares counters with a value of which
// only the range is known, as in i >= min(n, 4). It is sure to fire once the
// comparison holds at both ends of the range.
func (l *Loop) upperBound(t *Terminator) Count {
	op, left, right := t.Comparison()
	if op == shader.OpNone || op == shader.OpEqual || op == shader.OpNotEqual || !left.Type.IsInteger() {
		return Count{}
	}
	for range 2 {
		if counters, ok := l.CountersIn(left, nil); ok {
			low, high := l.f.steps.Range(right)
			holdsAt := func(end scalar.Bits) *shader.Expr { return shader.New(op, left, shader.Literal(left.Type.Kind, end)) }
			sure := Terminator{At: t.At, Exit: shader.New(shader.OpAnd, holdsAt(low), holdsAt(high))}
			if count := FirstFiring(&sure, counters); count.Kind == Exact {
				return Count{AtMost, count.Trips}
			}
			break
		}
		op, left, right = op.Mirrored(), right, left
	}
	return Count{}
}

func rangeOf(e *shader.Expr) (low, high scalar.Bits) {
	apply := func(op shader.Op, a, b scalar.Bits) scalar.Bits {
		value, _ := scalar.Eval(op.Scalar(e.Type.Kind), a, b)
		return value
	}
	switch e.Op {
	case shader.OpLiteral:
		return e.Bits, e.Bits
	case shader.OpClamp:
		return rangeOf(shader.New(shader.OpMin, shader.New(shader.OpMax, e.Args[0], e.Args[1]), e.Args[2]))
	case shader.OpMin, shader.OpMax, shader.OpSelect:
		lowA, highA := rangeOf(e.Args[len(e.Args)-2])
		lowB, highB := rangeOf(e.Args[len(e.Args)-1])
		if e.Op == shader.OpSelect {
			return apply(shader.OpMin, lowA, lowB), apply(shader.OpMax, highA, highB)
		}
		return apply(e.Op, lowA, lowB), apply(e.Op, highA, highB)
	case shader.OpBitAnd:
		for _, mask := range e.Args {
			if mask.Op == shader.OpLiteral && mask.Bits.Int() >= 0 {
				return 0, mask.Bits
			}
		}
	}
	if e.Type == shader.Uint {
		return 0, math.MaxUint32
	}
	return scalar.FromInt(math.MinInt32), math.MaxInt32
}
