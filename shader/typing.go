package shader

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// typeOf returns the type that GLSL gives e, going by the types of its
// arguments, or nil if they do not fit. It allows no implicit conversion.
func typeOf(e *Expr) *Type {
	for _, arg := range e.Args {
		if arg.Type == nil {
			return nil
		}
	}
	switch {
	case e.Op.isBinary():
		if len(e.Args) != 2 {
			return nil
		}
		return binaryType(e.Op, e.Args[0].Type, e.Args[1].Type)
	case e.Op.IsBuiltin():
		return ops[e.Op].result(e.Args)
	}
	switch e.Op {
	case OpLiteral:
		return e.Type
	case OpVar:
		return e.Var.Type
	case OpConstruct:
		return typeIf(e.Type != nil && constructs(e.Type, e.Args), e.Type)
	case OpCall:
		fits := func(arg *Expr, param *Var) bool { return arg.Type.Equal(param.Type) }
		return typeIf(slices.EqualFunc(e.Args, e.Func.Params, fits), e.Func.Result)
	}

	first := e.Args[0].Type
	switch e.Op {
	case OpAssign:
		value := e.Args[1].Type
		if e.With != OpNone {
			value = binaryType(e.With, first, value)
		}
		return typeIf(first.Equal(value) && first.Kind != KindSampler, first)
	case OpPreInc, OpPreDec, OpPostInc, OpPostDec, OpNeg:
		return typeIf(first.IsNumeric(), first)
	case OpNot:
		return typeIf(first == Bool, Bool)
	case OpComplement:
		return typeIf(first.IsInteger(), first)
	case OpSelect:
		value := e.Args[1].Type
		return typeIf(first == Bool && value.Equal(e.Args[2].Type) && isValue(value), value)
	case OpIndex:
		element, _ := first.Indexed()
		return typeIf(e.Args[1].Type == Int || e.Args[1].Type == Uint, element)
	case OpField:
		if int(e.Bits) < len(first.Fields) {
			return first.Fields[e.Bits].Type
		}
	case OpSwizzle:
		if first.IsVector() && e.Lanes.Len > 0 && int(slices.Max(e.Lanes.All())) < first.Rows {
			return Vector(first.Kind, int(e.Lanes.Len))
		}
	}
	return nil
}

func typeIf(fits bool, t *Type) *Type {
	if fits {
		return t
	}
	return nil
}

func isValue(t *Type) bool { return t.Kind != KindVoid && t.Kind != KindSampler }

func binaryType(op Op, a, b *Type) *Type {
	switch op {
	case OpComma:
		return b
	case OpAnd, OpOr, OpXor:
		return typeIf(a == Bool && b == Bool, Bool)
	case OpEqual, OpNotEqual:
		return typeIf(a.Equal(b) && isValue(a), Bool)
	case OpLess, OpLessEqual, OpGreater, OpGreaterEqual:
		return typeIf(a == b && a.IsScalar() && a.IsNumeric(), Bool)
	case OpShl, OpShr:
		return typeIf(a.IsInteger() && b.IsInteger() && (b.IsScalar() || a.Rows == b.Rows), a)
	}
	switch {
	case a.Kind != b.Kind || op.Scalar(a.Kind) == scalar.None:
		return nil
	case b.IsScalar():
		return a
	case a.IsScalar():
		return b
	case op == OpMul && (a.IsMatrix() || b.IsMatrix()):
		return productType(a, b)
	}
	return typeIf(a == b, a)
}

// productType is the type of a linear-algebra product.
func productType(a, b *Type) *Type {
	switch {
	case a.IsVector():
		return typeIf(a.Rows == b.Rows, Vector(KindFloat, b.Cols))
	case b.IsVector():
		return typeIf(a.Cols == b.Rows, Vector(KindFloat, a.Rows))
	}
	return typeIf(a.Cols == b.Rows, Matrix(b.Cols, a.Rows))
}

// constructs reports whether t(args...) is a valid constructor.
func constructs(t *Type, args []*Expr) bool {
	switch {
	case t.Kind == KindArray:
		return len(args) == t.Len && !slices.ContainsFunc(args, func(arg *Expr) bool { return !arg.Type.Equal(t.Elem) })
	case t.Kind == KindStruct:
		return slices.EqualFunc(args, t.Fields, func(arg *Expr, f Field) bool { return arg.Type.Equal(f.Type) })
	case !t.IsBasic():
		return false
	}
	given := 0
	for _, arg := range args {
		if !arg.Type.IsBasic() || given >= t.Size {
			return false
		}
		if t.IsMatrix() && arg.Type.IsMatrix() {
			return len(args) == 1
		}
		given += arg.Type.Size
	}
	return given >= t.Size || given == 1
}
