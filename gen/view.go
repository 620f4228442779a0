package gen

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// view is one operation with a constant, through which a counter is tested or
// used as an index. The zero view shows it bare.
type view struct {
	op       shader.Op
	by       scalar.Bits
	reversed bool // the constant is on the left
}

func (g *generator) offsetView(kind shader.Kind) view {
	return view{op: shader.OpAdd, by: shader.Number(kind, oneOf(g, -2, -1, 1, 2, 3))}
}

func (g *generator) arithmeticView(kind shader.Kind) view {
	ops := []shader.Op{shader.OpSub, shader.OpSub, shader.OpMul, shader.OpMin, shader.OpMax, shader.OpBitAnd, shader.OpBitXor, shader.OpShr, shader.OpShl, shader.OpDiv}
	if kind == shader.KindFloat {
		ops = ops[:5]
	}
	switch op := oneOf(g, ops...); op {
	case shader.OpSub:
		return view{op, shader.Number(kind, g.between(0, 5)), true}
	case shader.OpMul:
		return view{op, shader.Number(kind, oneOf(g, 2, 3, -1, -2)), g.coin()}
	case shader.OpShr, shader.OpShl, shader.OpDiv:
		return view{op: op, by: scalar.Bits(g.between(1, 3))}
	default:
		return view{op, shader.Number(kind, g.between(1, 7)), g.coin()}
	}
}

func (v view) of(kind shader.Kind, value scalar.Bits) scalar.Bits {
	switch {
	case v.op == shader.OpNone:
	case v.reversed:
		value, _ = scalar.Eval(v.op.Scalar(kind), v.by, value)
	default:
		value, _ = scalar.Eval(v.op.Scalar(kind), value, v.by)
	}
	return value
}

func (v view) expr(e *shader.Expr) *shader.Expr {
	switch by := shader.Literal(e.Type.Kind, v.by); {
	case v.op == shader.OpNone:
		return e
	case v.reversed:
		return shader.New(v.op, by, e)
	default:
		return shader.New(v.op, e, by)
	}
}
