package unroll

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// effect folds an expression statement, and learns from it if it is a simple store.
func (f *folder) effect(e *shader.Expr) *shader.Expr {
	if !isSimpleStore(e) {
		return f.value(e)
	}
	op, operand := e.Update()
	target, operand := f.place(e.Args[0]), f.expr(operand)
	stored := operand
	if op != shader.OpNone {
		stored = f.combined(op, target, operand)
	}
	f.learn(target, stored)
	switch {
	case op != shader.OpNone && stored != nil:
		return shader.Assign(target, stored)
	case e.Op != shader.OpAssign && target != e.Args[0]:
		return e.WithArgs(target)
	case e.Op == shader.OpAssign && (target != e.Args[0] || operand != e.Args[1]):
		return e.WithArgs(target, operand)
	}
	return e
}

// isSimpleStore reports whether e stores, and has no other effect.
func isSimpleStore(e *shader.Expr) bool {
	return e.Op.Stores() && !e.Args[0].Impure && !e.Args[len(e.Args)-1].Impure
}

// combined returns "target op operand" if that is a constant, or nil.
func (f *folder) combined(op shader.Op, target, operand *shader.Expr) *shader.Expr {
	v, lanes := lanesOf(target)
	if v == nil || !operand.IsConstant() {
		return nil
	}
	old, known := f.read(v, lanes)
	switch {
	case !known:
		return nil
	case target.Type.IsScalar() && operand.Op == shader.OpLiteral:
		return f.scalarOp(op.Scalar(target.Type.Kind), target.Type, old[0], operand.Bits)
	}
	return f.evaluated(shader.New(op, shader.Constant(target.Type, old[:len(lanes)]), operand))
}

// value folds any expression, or nil. What the expression writes is forgotten
// first, so nothing depends on where inside it the writes fall.
func (f *folder) value(e *shader.Expr) *shader.Expr {
	if e == nil {
		return nil
	}
	f.effects.Writes(e, f.forget)
	return f.expr(e)
}

// place folds the indices of a place that is stored to.
func (f *folder) place(e *shader.Expr) *shader.Expr {
	if e.Op == shader.OpVar {
		return f.rename(e)
	}
	return f.access(e, f.place(e.Args[0]))
}

// access returns the part of base that e picks of its own first argument.
func (f *folder) access(e, base *shader.Expr) *shader.Expr {
	if e.Op != shader.OpIndex {
		if base == e.Args[0] {
			return e
		}
		return e.WithArgs(base)
	}
	index := f.expr(e.Args[1])
	if _, n := base.Type.Indexed(); !hasVariable(index) && (index.Op != shader.OpLiteral || index.Bits >= scalar.Bits(n)) {
		index = f.rename(e.Args[1]) // A constant out of range does not compile, even under a guard.
	}
	if base == e.Args[0] && index == e.Args[1] {
		return e
	}
	return e.WithArgs(base, index)
}

func hasVariable(e *shader.Expr) bool {
	found := e.Impure
	e.Walk(func(e *shader.Expr) { found = found || e.Op == shader.OpVar && !e.Var.Const })
	return found
}

// rename carries e into the copy being made, and folds nothing.
func (f *folder) rename(e *shader.Expr) *shader.Expr {
	if e.Op != shader.OpVar {
		return e.MapArgs(f.rename)
	}
	if v := f.current(e.Var); v != e.Var {
		return v.Ref()
	}
	return e
}

func (f *folder) expr(e *shader.Expr) *shader.Expr {
	if e.Op == shader.OpLiteral {
		return e
	}
	if v, lanes := lanesOf(e); v != nil {
		if values, known := f.read(f.current(v), lanes); known {
			return constant(e.Type, values)
		}
	}
	switch {
	case e.Op == shader.OpVar:
		return f.rename(e)
	case e.Scalar != scalar.None:
		return f.scalarExpr(e)
	case e.Op.IsAccess():
		e = f.access(e, f.expr(e.Args[0]))
	case e.Op == shader.OpSelect, e.Op == shader.OpAnd, e.Op == shader.OpOr:
		return f.conditional(e)
	default:
		e = e.MapArgs(f.expr)
	}
	if e.Op != shader.OpConstruct && !hasVariable(e) {
		if value := f.evaluated(e); value != nil {
			return value
		}
	}
	return e
}

func constant(t *shader.Type, values [4]scalar.Bits) *shader.Expr {
	if t.IsScalar() {
		return shader.Literal(t.Kind, values[0])
	}
	return shader.Constant(t, values[:t.Size])
}

// evaluated returns e as a constant, or nil.
func (f *folder) evaluated(e *shader.Expr) *shader.Expr {
	if values := shader.Evaluate(e, f.constants.Lookup); values != nil {
		return shader.Constant(e.Type, values)
	}
	return nil
}

// scalarOp returns the result as a literal, or nil if it is undefined or has no spelling.
func (f *folder) scalarOp(op scalar.Op, t *shader.Type, a, b scalar.Bits) *shader.Expr {
	value, defined := f.steps.Evaluate(op, a, b)
	if !defined || t == shader.Float && !value.IsFinite() {
		return nil
	}
	return shader.Literal(t.Kind, value)
}

func (f *folder) scalarExpr(e *shader.Expr) *shader.Expr {
	last := len(e.Args) - 1
	a := f.expr(e.Args[0])
	b := a
	if last > 0 {
		b = f.expr(e.Args[1])
	}
	switch {
	case a.Op == shader.OpLiteral && b.Op == shader.OpLiteral:
		if value := f.scalarOp(e.Scalar, e.Type, a.Bits, b.Bits); value != nil {
			return value
		}
		return f.rename(e)
	case a == e.Args[0] && b == e.Args[last]:
		return e
	case last == 0:
		return e.WithArgs(a)
	case a.Op == shader.OpLiteral || b.Op == shader.OpLiteral:
		return f.steps.Simplify(e.WithArgs(a, b))
	}
	return e.WithArgs(a, b)
}

// withoutIdentity drops an operand that changes nothing. For floats that is 1
// in a product and -0 in a sum: adding +0 would turn -0 into +0.
func withoutIdentity(e *shader.Expr) *shader.Expr {
	var identity scalar.Bits
	switch e.Scalar {
	case scalar.IAdd, scalar.Or, scalar.Xor:
	case scalar.FAdd:
		identity = scalar.NegativeZero
	case scalar.IMul, scalar.FMul:
		identity = shader.Number(e.Type.Kind, 1)
	default:
		return e
	}
	for i, arg := range e.Args {
		if arg.Op == shader.OpLiteral && arg.Bits == identity {
			return e.Args[1-i]
		}
	}
	return e
}

// conditional folds the operators whose first operand decides what else is evaluated.
func (f *folder) conditional(e *shader.Expr) *shader.Expr {
	cond := f.expr(e.Args[0])
	switch {
	case cond.Op != shader.OpLiteral:
		first := true
		return e.MapArgs(func(arg *shader.Expr) *shader.Expr {
			if first {
				first = false
				return cond
			}
			return f.expr(arg)
		})
	case e.Op == shader.OpSelect:
		return f.expr(e.Args[2-cond.Bits])
	case (cond.Bits != 0) == (e.Op == shader.OpOr):
		return cond
	}
	return f.expr(e.Args[1])
}
