package shader

import "github.com/unrollfuzz/unrollfuzz/shader/scalar"

// Word names one scalar on a Machine: the value itself when folding constants,
// a register when lowering.
type Word uint32

// Machine is what the meaning of operators and built-in functions is written in
// terms of, so that it is written once for folding and for both engines.
type Machine interface {
	Constant(value scalar.Bits) Word
	Apply(op scalar.Op, a, b Word) Word
	Select(cond, ifTrue, ifFalse Word) Word
	// Require makes the operation undefined unless cond holds.
	Require(cond Word, otherwise string)
}

// Expand computes the scalars of e into out, given the scalars of its
// arguments. It serves constructors, built-in functions and the operators that
// evaluate all their operands and store nothing.
func Expand(m Machine, e *Expr, args [][]Word, out []Word) {
	b := builder{m, e}
	switch {
	case e.Op == OpConstruct:
		b.construct(args, out)
	case e.Op == OpEqual || e.Op == OpNotEqual:
		out[0] = b.compareWhole(args[0], args[1])
	case e.Op == OpMul && isLinearProduct(e.Args[0].Type, e.Args[1].Type):
		b.linearProduct(args[0], args[1], out)
	case ops[e.Op].expand != nil:
		ops[e.Op].expand(b, args, out)
	default:
		op := e.Op.Scalar(b.kind())
		for i := range out {
			out[i] = m.Apply(op, lane(args[0], i), lane(args[len(args)-1], i))
		}
	}
}

// builder adds the shorthands that expansions are written with.
type builder struct {
	Machine
	expr *Expr
}

// lane returns component i of a value. A scalar stands for every component.
func lane(value []Word, i int) Word { return value[min(i, len(value)-1)] }

func (b builder) kind() Kind                      { return b.expr.Args[0].Type.Kind }
func (b builder) do(op Op, x, y Word) Word        { return b.Apply(op.Scalar(b.kind()), x, y) }
func (b builder) unary(op scalar.Op, x Word) Word { return b.Apply(op, x, x) }
func (b builder) float(v float32) Word            { return b.Constant(scalar.FromFloat(v)) }
func (b builder) number(n int) Word               { return b.Constant(Number(b.kind(), n)) }
func (b builder) add(x, y Word) Word              { return b.Apply(scalar.FAdd, x, y) }
func (b builder) sub(x, y Word) Word              { return b.Apply(scalar.FSub, x, y) }
func (b builder) mul(x, y Word) Word              { return b.Apply(scalar.FMul, x, y) }
func (b builder) div(x, y Word) Word              { return b.Apply(scalar.FDiv, x, y) }

func (b builder) dot(x, y []Word) Word {
	sum := b.mul(x[0], y[0])
	for i := 1; i < len(x); i++ {
		sum = b.add(sum, b.mul(x[i], y[i]))
	}
	return sum
}

func (b builder) construct(args [][]Word, out []Word) {
	to, first := b.expr.Type, b.expr.Args[0].Type
	convert := func(from Kind, w Word) Word {
		if !to.IsBasic() || conversions[to.Kind][from] == scalar.Copy {
			return w
		}
		return b.unary(conversions[to.Kind][from], w)
	}
	switch {
	case to.IsMatrix() && len(args) == 1 && !first.IsVector():
		for i := range out {
			col, row := i/to.Rows, i%to.Rows
			switch {
			case first.IsMatrix() && col < first.Cols && row < first.Rows:
				out[i] = args[0][col*first.Rows+row]
			case col != row:
				out[i] = b.float(0)
			case first.IsMatrix():
				out[i] = b.float(1)
			default:
				out[i] = convert(first.Kind, args[0][0])
			}
		}
	case len(args) == 1 && first.IsScalar():
		w := convert(first.Kind, args[0][0])
		for i := range out {
			out[i] = w
		}
	default:
		for i, arg := range args {
			for _, w := range arg[:min(len(arg), len(out))] {
				out[0], out = convert(b.expr.Args[i].Type.Kind, w), out[1:]
			}
		}
	}
}

// compareWhole is == or != on values of any type.
func (b builder) compareWhole(x, y []Word) Word {
	join := scalar.And
	if b.expr.Op == OpNotEqual {
		join = scalar.Or
	}
	var result Word
	for i := range x {
		w := b.Apply(b.expr.Op.Scalar(b.expr.Args[0].Type.KindAt(i)), x[i], y[i])
		if i > 0 {
			w = b.Apply(join, result, w)
		}
		result = w
	}
	return result
}

func isLinearProduct(a, b *Type) bool {
	return (a.IsMatrix() || b.IsMatrix()) && !a.IsScalar() && !b.IsScalar()
}

// linearProduct multiplies column-major matrices. A vector on the left is one
// row, and on the right one column.
func (b builder) linearProduct(x, y, out []Word) {
	inner := b.expr.Args[1].Type.Rows
	rows := len(x) / inner
	row := make([]Word, inner)
	for i := range out {
		for k := range row {
			row[k] = x[k*rows+i%rows]
		}
		out[i] = b.dot(row, y[i/rows*inner:][:inner])
	}
}
