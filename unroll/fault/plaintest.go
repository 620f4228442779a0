package fault

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

// plainTest is a terminator that fires when "counter Op Bound" holds: the shape
// for which compilers use a closed form.
type plainTest struct {
	unroll.Counter
	Op    shader.Op
	Bound scalar.Bits
}

// comparisonOf returns the comparison under which t fires, NaN aside.
func comparisonOf(t *unroll.Terminator) (op shader.Op, left, right *shader.Expr) {
	cond, inverted := t.Exit, false
	for cond.Op == shader.OpNot {
		cond, inverted = cond.Args[0], !inverted
	}
	switch {
	case !cond.Op.IsComparison():
		return shader.OpNone, nil, nil
	case inverted:
		return cond.Op.Inverted(), cond.Args[0], cond.Args[1]
	}
	return cond.Op, cond.Args[0], cond.Args[1]
}

func plainTestOf(l *unroll.Loop, t *unroll.Terminator) (plainTest, bool) {
	op, left, right := comparisonOf(t)
	if op == shader.OpNone {
		return plainTest{}, false
	}
	if left.Op == shader.OpLiteral {
		op, left, right = op.Mirrored(), right, left
	}
	counter, ok := l.Counter(left)
	return plainTest{counter, op, right.Bits}, ok && right.Op == shader.OpLiteral
}

func (p plainTest) isAdditive() bool {
	return p.Counter.Op == shader.OpAdd || p.Counter.Op == shader.OpSub
}
