package scalar

// Op is an operation on one or two scalars. The prefix gives the operand type:
// F float, S signed, U unsigned, I either integer.
type Op uint8

// The operations. Those of one operand ignore the second.
const (
	None Op = iota
	Copy

	IAdd
	ISub
	IMul
	INeg
	SDiv
	UDiv
	SMod
	UMod
	SAbs
	SMin
	SMax
	UMin
	UMax
	And
	Or
	Xor
	Complement
	Shl
	SShr
	UShr
	IsZero
	IsNonzero
	BitCount
	LowestBit // -1 if there is none
	HighestBit

	IEq
	INe
	SLt
	SLe
	SGt
	SGe
	ULt
	ULe
	UGt
	UGe
	FEq
	FNe
	FLt
	FLe
	FGt
	FGe

	FAdd
	FSub
	FMul
	FDiv
	FNeg
	FAbs
	FMin
	FMax
	Floor
	Ceil
	Trunc
	RoundEven
	Round // GLSL lets a half go either way
	Sqrt
	Exp2
	Log2
	Asin
	Acos
	Atan
	Sinh
	Tanh
	Asinh
	Acosh
	Atanh
	Sin
	Cos

	FToS
	FToU
	FToBool
	FToBits
	SToF
	UToF
	BitsToF

	// Count is the number of operations.
	Count
)

// IsComparison reports whether op compares its two operands.
func (op Op) IsComparison() bool { return op >= IEq && op <= FGe }

// ReadsFloats reports whether the operands of op are floats.
func (op Op) ReadsFloats() bool { return op >= FEq && op <= FToBits }

// YieldsFloat reports whether the result of op is a float.
func (op Op) YieldsFloat() bool { return op >= FAdd && op <= Cos || op >= SToF && op <= BitsToF }

// WhyUndefined names the operands for which GLSL gives op no meaning.
func (op Op) WhyUndefined() string {
	switch op {
	case SDiv:
		return "division by zero, or of the lowest int by -1"
	case UDiv, UMod:
		return "division by zero"
	case SMod:
		return "% by zero, or of a negative operand"
	case Shl, SShr, UShr:
		return "a shift outside 0 to 31"
	case FToS, FToU:
		return "conversion of a float that the integer type cannot hold"
	}
	return ""
}
