package shader

import "github.com/unrollfuzz/unrollfuzz/shader/scalar"

// Op is what an expression does: an operator or a built-in function.
type Op uint8

// The operators. The built-in functions follow them, in builtin.go.
const (
	OpNone Op = iota
	OpLiteral
	OpVar
	OpSwizzle
	OpIndex
	OpField
	OpConstruct
	OpCall

	OpAssign
	OpPreInc
	OpPreDec
	OpPostInc
	OpPostDec

	OpNeg
	OpNot
	OpComplement

	OpMul
	OpDiv
	OpMod
	OpAdd
	OpSub
	OpShl
	OpShr
	OpBitAnd
	OpBitXor
	OpBitOr
	OpLess
	OpLessEqual
	OpGreater
	OpGreaterEqual
	OpEqual
	OpNotEqual
	OpAnd
	OpXor
	OpOr
	OpComma

	OpSelect

	firstBuiltin
)

// Precedence levels, loosest first.
const (
	precComma = iota + 1
	precAssign
	precSelect
	precOr
	precXor
	precAnd
	precBitOr
	precBitXor
	precBitAnd
	precEquality
	precRelation
	precShift
	precSum
	precProduct
	precUnary
	precPostfix
)

// byKind gives the scalar operation for each kind of operand.
type byKind [KindFloat + 1]scalar.Op

func numeric(signed, unsigned, float scalar.Op) byKind {
	return byKind{KindInt: signed, KindUint: unsigned, KindFloat: float}
}

func integer(signed, unsigned scalar.Op) byKind { return numeric(signed, unsigned, scalar.None) }

func floatOnly(op scalar.Op) byKind { return byKind{KindFloat: op} }

func equality(bits, float scalar.Op) byKind {
	return byKind{KindBool: bits, KindInt: bits, KindUint: bits, KindFloat: float}
}

// opInfo is a row of the table of operators and built-in functions.
type opInfo struct {
	name string
	prec int
	// lanes is set where each component of the result is one scalar operation.
	lanes byKind
	// The rest is for built-in functions.
	since  Version
	result func(args []*Expr) *Type
	expand func(b builder, args [][]Word, out []Word)
}

var ops = [opCount]opInfo{
	OpAssign:  {name: "=", prec: precAssign},
	OpPreInc:  {name: "++", prec: precUnary},
	OpPreDec:  {name: "--", prec: precUnary},
	OpPostInc: {name: "++", prec: precPostfix},
	OpPostDec: {name: "--", prec: precPostfix},

	OpNeg:        {name: "-", prec: precUnary, lanes: numeric(scalar.INeg, scalar.INeg, scalar.FNeg)},
	OpNot:        {name: "!", prec: precUnary, lanes: byKind{KindBool: scalar.IsZero}},
	OpComplement: {name: "~", prec: precUnary, lanes: integer(scalar.Complement, scalar.Complement)},

	OpMul:          {name: "*", prec: precProduct, lanes: numeric(scalar.IMul, scalar.IMul, scalar.FMul)},
	OpDiv:          {name: "/", prec: precProduct, lanes: numeric(scalar.SDiv, scalar.UDiv, scalar.FDiv)},
	OpMod:          {name: "%", prec: precProduct, lanes: integer(scalar.SMod, scalar.UMod)},
	OpAdd:          {name: "+", prec: precSum, lanes: numeric(scalar.IAdd, scalar.IAdd, scalar.FAdd)},
	OpSub:          {name: "-", prec: precSum, lanes: numeric(scalar.ISub, scalar.ISub, scalar.FSub)},
	OpShl:          {name: "<<", prec: precShift, lanes: integer(scalar.Shl, scalar.Shl)},
	OpShr:          {name: ">>", prec: precShift, lanes: integer(scalar.SShr, scalar.UShr)},
	OpBitAnd:       {name: "&", prec: precBitAnd, lanes: integer(scalar.And, scalar.And)},
	OpBitXor:       {name: "^", prec: precBitXor, lanes: integer(scalar.Xor, scalar.Xor)},
	OpBitOr:        {name: "|", prec: precBitOr, lanes: integer(scalar.Or, scalar.Or)},
	OpLess:         {name: "<", prec: precRelation, lanes: numeric(scalar.SLt, scalar.ULt, scalar.FLt)},
	OpLessEqual:    {name: "<=", prec: precRelation, lanes: numeric(scalar.SLe, scalar.ULe, scalar.FLe)},
	OpGreater:      {name: ">", prec: precRelation, lanes: numeric(scalar.SGt, scalar.UGt, scalar.FGt)},
	OpGreaterEqual: {name: ">=", prec: precRelation, lanes: numeric(scalar.SGe, scalar.UGe, scalar.FGe)},
	OpEqual:        {name: "==", prec: precEquality, lanes: equality(scalar.IEq, scalar.FEq)},
	OpNotEqual:     {name: "!=", prec: precEquality, lanes: equality(scalar.INe, scalar.FNe)},
	OpAnd:          {name: "&&", prec: precAnd},
	OpXor:          {name: "^^", prec: precXor, lanes: byKind{KindBool: scalar.Xor}},
	OpOr:           {name: "||", prec: precOr},
	OpComma:        {name: ",", prec: precComma},
	OpSelect:       {name: "?:", prec: precSelect},
}

// String returns the operator's symbol or the function's name.
func (op Op) String() string { return ops[op].name }

// Scalar returns what op does to each component of that kind, or scalar.None.
func (op Op) Scalar(kind Kind) scalar.Op {
	if kind > KindFloat {
		return scalar.None
	}
	return ops[op].lanes[kind]
}

// Stores reports whether op writes to its first argument.
func (op Op) Stores() bool { return op >= OpAssign && op <= OpPostDec }

// IsAccess reports whether op selects a part of its first argument.
func (op Op) IsAccess() bool { return op >= OpSwizzle && op <= OpField }

// IsArithmetic reports whether op is a binary operator that has an op= form.
func (op Op) IsArithmetic() bool { return op >= OpMul && op <= OpBitOr }

// IsComparison reports whether op is one of < <= > >= == !=.
func (op Op) IsComparison() bool { return op >= OpLess && op <= OpNotEqual }

// IsBuiltin reports whether op is a built-in function.
func (op Op) IsBuiltin() bool { return op >= firstBuiltin }

func (op Op) isBinary() bool { return op >= OpMul && op <= OpComma }

// Mirrored returns the comparison that gives the same answer with its operands swapped.
func (op Op) Mirrored() Op {
	return [...]Op{OpGreater, OpGreaterEqual, OpLess, OpLessEqual, OpEqual, OpNotEqual}[op-OpLess]
}

// Inverted returns the comparison that gives the opposite answer, NaN aside.
func (op Op) Inverted() Op {
	return [...]Op{OpGreaterEqual, OpGreater, OpLessEqual, OpLess, OpNotEqual, OpEqual}[op-OpLess]
}

// conversions gives the operation that turns one kind into another: [to][from].
var conversions = [KindFloat + 1]byKind{
	KindBool:  {KindBool: scalar.Copy, KindInt: scalar.IsNonzero, KindUint: scalar.IsNonzero, KindFloat: scalar.FToBool},
	KindInt:   {KindBool: scalar.Copy, KindInt: scalar.Copy, KindUint: scalar.Copy, KindFloat: scalar.FToS},
	KindUint:  {KindBool: scalar.Copy, KindInt: scalar.Copy, KindUint: scalar.Copy, KindFloat: scalar.FToU},
	KindFloat: {KindBool: scalar.UToF, KindInt: scalar.SToF, KindUint: scalar.UToF, KindFloat: scalar.Copy},
}
