package shader

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Expr is an expression. All have one shape, so a pass can walk Args without
// knowing the operator. Build them with the functions of this file, which work
// out the derived fields. An ill-typed expression has a nil Type.
type Expr struct {
	Op   Op
	With Op // of OpAssign: the + of +=, or OpNone
	// Scalar is set where the expression is one scalar operation on its Args.
	Scalar scalar.Op
	// Impure is set if evaluating the expression stores or calls a user's function.
	Impure bool
	Bits   scalar.Bits // of OpLiteral: the value. Of OpField: the field's number.
	Lanes  Lanes       // of OpSwizzle
	Pos    Pos
	Type   *Type
	Args   []*Expr
	Var    *Var       // of OpVar
	Func   *Signature // of OpCall
}

// Lanes lists the components that a swizzle picks.
type Lanes struct {
	Len   uint8
	Index [4]uint8
}

// All returns the components in order.
func (l *Lanes) All() []uint8 { return l.Index[:l.Len] }

// build copies model, gives it args and fills in the derived fields. Most nodes
// have one or two arguments, which then share the node's allocation.
func build(model *Expr, args []*Expr) *Expr {
	var e *Expr
	if len(args) <= 2 {
		node := &struct {
			Expr
			args [2]*Expr
		}{Expr: *model}
		e = &node.Expr
		e.Args = node.args[:len(args):len(args)]
		copy(e.Args, args)
	} else {
		node := *model
		e = &node
		e.Args = slices.Clone(args)
	}
	e.Impure = e.Op.Stores() || e.Op == OpCall
	for _, arg := range args {
		e.Impure = e.Impure || arg.Impure
	}
	e.Type = typeOf(e)
	e.Scalar = scalarOp(e)
	return e
}

func scalarOp(e *Expr) scalar.Op {
	if e.Type == nil || !e.Type.IsScalar() || len(e.Args) == 0 || !e.Args[0].Type.IsScalar() {
		return scalar.None
	}
	if e.Op == OpConstruct {
		return conversions[e.Type.Kind][e.Args[0].Type.Kind]
	}
	return ops[e.Op].lanes[e.Args[0].Type.Kind]
}

// New applies an operator or a built-in function.
func New(op Op, args ...*Expr) *Expr { return build(&Expr{Op: op}, args) }

// Assign returns dst = src.
func Assign(dst, src *Expr) *Expr { return New(OpAssign, dst, src) }

// AssignWith returns dst op= src.
func AssignWith(op Op, dst, src *Expr) *Expr {
	return build(&Expr{Op: OpAssign, With: op}, []*Expr{dst, src})
}

// Construct returns t(args...).
func Construct(t *Type, args ...*Expr) *Expr { return build(&Expr{Op: OpConstruct, Type: t}, args) }

// Convert returns e with components of that kind.
func Convert(kind Kind, e *Expr) *Expr {
	if e.Type.Kind == kind {
		return e
	}
	return Construct(Vector(kind, e.Type.Rows), e)
}

// Call returns f(args...).
func Call(f *Signature, args ...*Expr) *Expr { return build(&Expr{Op: OpCall, Func: f}, args) }

// Swizzle picks one to four components of a vector.
func Swizzle(vector *Expr, lanes ...uint8) *Expr {
	model := Expr{Op: OpSwizzle}
	model.Lanes.Len = uint8(copy(model.Lanes.Index[:], lanes))
	return build(&model, []*Expr{vector})
}

// Member picks field number field of a struct.
func Member(value *Expr, field int) *Expr {
	return build(&Expr{Op: OpField, Bits: scalar.Bits(field)}, []*Expr{value})
}

// WithArgs returns e with other arguments.
func (e *Expr) WithArgs(args ...*Expr) *Expr { return build(e, args) }

// Not returns the opposite of a condition, as plainly as IEEE allows.
func Not(cond *Expr) *Expr {
	switch {
	case cond.Op == OpNot:
		return cond.Args[0]
	case cond.Op == OpLiteral:
		return BoolLiteral(cond.Bits == 0)
	case cond.Op == OpEqual, cond.Op == OpNotEqual,
		cond.Op.IsComparison() && cond.Args[0].Type.Kind != KindFloat:
		return New(cond.Op.Inverted(), cond.Args...)
	}
	return New(OpNot, cond)
}

// Small literals are shared, since folding makes very many of them.
const sharedLiterals = 128

var smallLiterals = func() (table [KindFloat + 1][sharedLiterals]Expr) {
	for kind := KindBool; kind <= KindFloat; kind++ {
		for i := range table[kind] {
			table[kind][i] = Expr{Op: OpLiteral, Type: Vector(kind, 1), Bits: scalar.Bits(i - sharedLiterals/4)}
		}
	}
	return table
}()

// Literal returns a scalar constant. A float must be finite: GLSL cannot spell the rest.
func Literal(kind Kind, bits scalar.Bits) *Expr {
	if i := bits + sharedLiterals/4; i < sharedLiterals {
		return &smallLiterals[kind][i]
	}
	return &Expr{Op: OpLiteral, Type: Vector(kind, 1), Bits: bits}
}

// BoolLiteral returns true or false.
func BoolLiteral(v bool) *Expr { return Literal(KindBool, scalar.FromBool(v)) }

// IntLiteral returns an int constant.
func IntLiteral(v int) *Expr { return Literal(KindInt, scalar.Bits(v)) }

// Number returns the whole number n as a value of that kind.
func Number(kind Kind, n int) scalar.Bits {
	switch kind {
	case KindFloat:
		return scalar.FromFloat(float32(n))
	case KindBool:
		return scalar.FromBool(n != 0)
	}
	return scalar.Bits(n)
}

// Constant returns an expression of type t whose scalars are values, or nil if
// GLSL cannot spell it.
func Constant(t *Type, values []scalar.Bits) *Expr {
	if t.IsScalar() {
		if t.Kind == KindFloat && !values[0].IsFinite() {
			return nil
		}
		return Literal(t.Kind, values[0])
	}
	var room [4]*Expr
	args := room[:0]
	switch {
	case t.IsBasic():
		if t.IsVector() && slices.Equal(values[1:], values[:len(values)-1]) {
			values = values[:1]
		}
		for i := range values {
			args = append(args, Constant(Vector(t.Kind, 1), values[i:]))
		}
	case t.Kind == KindArray:
		for at := 0; at < len(values); at += t.Elem.Size { // slices.Chunk would move every caller's values to the heap.
			args = append(args, Constant(t.Elem, values[at:][:t.Elem.Size]))
		}
	case t.Kind == KindStruct:
		for _, f := range t.Fields {
			args = append(args, Constant(f.Type, values[f.Offset:][:f.Type.Size]))
		}
	}
	if len(args) == 0 || slices.Contains(args, nil) {
		return nil
	}
	return Construct(t, args...)
}

// IsConstant reports whether e is a literal, or a constructor of nothing else.
func (e *Expr) IsConstant() bool {
	if e.Op != OpConstruct {
		return e.Op == OpLiteral
	}
	return !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !arg.IsConstant() })
}

// Root returns the variable of which e is the whole or a part, or nil.
func (e *Expr) Root() *Var {
	for e.Op.IsAccess() {
		e = e.Args[0]
	}
	return e.Var
}

// StoresTo reports whether e writes to its argument number i.
func (e *Expr) StoresTo(i int) bool {
	return e.Op.Stores() && i == 0 || e.Op == OpCall && e.Func.Params[i].IsReturned()
}

// Update describes a store as "target = target op operand". A plain assignment
// has OpNone, and stores the operand itself.
func (e *Expr) Update() (op Op, operand *Expr) {
	if e.Op == OpAssign {
		return e.With, e.Args[1]
	}
	op = OpAdd
	if e.Op == OpPreDec || e.Op == OpPostDec {
		op = OpSub
	}
	return op, Literal(e.Type.Kind, Number(e.Type.Kind, 1))
}

// Stored returns the value that a store writes, in terms of what was there before.
func (e *Expr) Stored() *Expr {
	op, operand := e.Update()
	if op == OpNone {
		return operand
	}
	return New(op, e.Args[0], operand)
}

// Same reports whether e and other are written alike and name the same variables.
func (e *Expr) Same(other *Expr) bool {
	return e == other || e.Op == other.Op && e.With == other.With && e.Bits == other.Bits &&
		e.Lanes == other.Lanes && e.Var == other.Var && e.Func == other.Func &&
		e.Type.Equal(other.Type) && slices.EqualFunc(e.Args, other.Args, (*Expr).Same)
}
