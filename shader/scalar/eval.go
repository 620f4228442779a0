package scalar

import (
	"math"
	"math/bits"
)

// Eval applies op. It returns false where GLSL leaves the result undefined.
//
// Each float result is rounded on its way through FromFloat, so Go cannot fuse
// it with the next operation, as it otherwise would on arm64 or GOAMD64=v3.
func Eval(op Op, a, b Bits) (Bits, bool) {
	switch op {
	case Copy, BitsToF:
		return a, true
	case IAdd:
		return a + b, true
	case ISub:
		return a - b, true
	case IMul:
		return a * b, true
	case INeg:
		return -a, true
	case SDiv:
		if b == 0 || a.Int() == math.MinInt32 && b.Int() == -1 {
			return 0, false
		}
		return FromInt(a.Int() / b.Int()), true
	case UDiv:
		if b == 0 {
			return 0, false
		}
		return a / b, true
	case SMod:
		if a.Int() < 0 || b.Int() <= 0 {
			return 0, false
		}
		return a % b, true
	case UMod:
		if b == 0 {
			return 0, false
		}
		return a % b, true
	case SAbs:
		return FromInt(max(a.Int(), -a.Int())), true
	case SMin:
		return FromInt(min(a.Int(), b.Int())), true
	case SMax:
		return FromInt(max(a.Int(), b.Int())), true
	case UMin:
		return min(a, b), true
	case UMax:
		return max(a, b), true
	case And:
		return a & b, true
	case Or:
		return a | b, true
	case Xor:
		return a ^ b, true
	case Complement:
		return ^a, true
	case Shl:
		return a << (b & 31), b < 32
	case SShr:
		return FromInt(a.Int() >> (b & 31)), b < 32
	case UShr:
		return a >> (b & 31), b < 32
	case IsZero:
		return FromBool(a == 0), true
	case IsNonzero:
		return FromBool(a != 0), true
	case BitCount:
		return Bits(bits.OnesCount32(uint32(a))), true
	case LowestBit:
		return Bits(bits.Len32(uint32(a&-a)) - 1), true
	case HighestBit:
		return Bits(bits.Len32(uint32(a)) - 1), true

	case IEq:
		return FromBool(a == b), true
	case INe:
		return FromBool(a != b), true
	case SLt:
		return FromBool(a.Int() < b.Int()), true
	case SLe:
		return FromBool(a.Int() <= b.Int()), true
	case SGt:
		return FromBool(a.Int() > b.Int()), true
	case SGe:
		return FromBool(a.Int() >= b.Int()), true
	case ULt:
		return FromBool(a < b), true
	case ULe:
		return FromBool(a <= b), true
	case UGt:
		return FromBool(a > b), true
	case UGe:
		return FromBool(a >= b), true
	case FEq:
		return FromBool(a.Float() == b.Float()), true
	case FNe:
		return FromBool(a.Float() != b.Float()), true
	case FLt:
		return FromBool(a.Float() < b.Float()), true
	case FLe:
		return FromBool(a.Float() <= b.Float()), true
	case FGt:
		return FromBool(a.Float() > b.Float()), true
	case FGe:
		return FromBool(a.Float() >= b.Float()), true

	case FAdd:
		return FromFloat(a.Float() + b.Float()), true
	case FSub:
		return FromFloat(a.Float() - b.Float()), true
	case FMul:
		return FromFloat(a.Float() * b.Float()), true
	case FDiv:
		return FromFloat(a.Float() / b.Float()), true
	case FNeg:
		return a ^ signBit, true
	case FAbs:
		return a &^ signBit, true
	case FMin: // GLSL's "y if y < x, else x", which differs from Go's at NaN and zeros.
		if b.Float() < a.Float() {
			return b, true
		}
		return a, true
	case FMax:
		if a.Float() < b.Float() {
			return b, true
		}
		return a, true

	case FToS:
		if f := a.Float(); f >= -(1<<31) && f < 1<<31 {
			return FromInt(int32(f)), true
		}
		return 0, false
	case FToU:
		if f := a.Float(); f >= 0 && f < 1<<32 {
			return Bits(uint32(f)), true
		}
		return 0, false
	case FToBool:
		return FromBool(!a.IsZero()), true
	case FToBits:
		return a.Canonical(), true
	case SToF:
		return FromFloat(float32(a.Int())), true
	case UToF:
		return FromFloat(float32(uint32(a))), true
	}
	return FromFloat(float32(inDouble[op](float64(a.Float())))), true
}

// inDouble holds the functions that are computed in binary64 and rounded once.
var inDouble = [Count]func(float64) float64{
	Floor:     math.Floor,
	Ceil:      math.Ceil,
	Trunc:     math.Trunc,
	RoundEven: math.RoundToEven,
	Round:     math.RoundToEven,
	Asin:      math.Asin,
	Acos:      math.Acos,
	Atan:      math.Atan,
	Sinh:      math.Sinh,
	Tanh:      math.Tanh,
	Asinh:     math.Asinh,
	Acosh:     math.Acosh,
	Atanh:     math.Atanh,
	Sqrt:      math.Sqrt,
	Exp2:      math.Exp2,
	Log2:      math.Log2,
	Sin:       math.Sin,
	Cos:       math.Cos,
}
