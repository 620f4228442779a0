package spirv

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Meaning says what an arithmetic opcode computes, in the terms that GLSL's
// operators are defined in. One of Lanes and Expr is set.
type Meaning struct {
	// Lanes is applied to each component.
	Lanes scalar.Op
	// Or, if set, is applied too, and either may hold. Negated then inverts the answer.
	Or      scalar.Op
	Negated bool

	// Expr is the operator or built-in function that does the same.
	Expr shader.Op
	// Kind, if set, is how it reads integers: in SPIR-V the opcode says, and not the type.
	Kind shader.Kind
}

// Meaning returns false if op is not arithmetic that GLSL's operators can do.
func (op Op) Meaning() (Meaning, bool) {
	m, ok := meanings[op]
	return m, ok
}

var meanings = map[Op]Meaning{
	84:  {Expr: shader.OpTranspose},
	109: {Lanes: scalar.FToU},
	110: {Lanes: scalar.FToS},
	111: {Lanes: scalar.SToF},
	112: {Lanes: scalar.UToF},
	126: {Lanes: scalar.INeg},
	127: {Lanes: scalar.FNeg},
	128: {Lanes: scalar.IAdd},
	129: {Lanes: scalar.FAdd},
	130: {Lanes: scalar.ISub},
	131: {Lanes: scalar.FSub},
	132: {Lanes: scalar.IMul},
	133: {Lanes: scalar.FMul},
	134: {Lanes: scalar.UDiv},
	135: {Lanes: scalar.SDiv},
	136: {Lanes: scalar.FDiv},
	137: {Lanes: scalar.UMod},
	139: {Lanes: scalar.SMod},
	141: {Expr: shader.OpFloatMod},
	142: {Lanes: scalar.FMul}, // OpVectorTimesScalar
	143: {Lanes: scalar.FMul}, // OpMatrixTimesScalar
	144: {Expr: shader.OpMul}, // OpVectorTimesMatrix
	145: {Expr: shader.OpMul}, // OpMatrixTimesVector
	146: {Expr: shader.OpMul}, // OpMatrixTimesMatrix
	147: {Expr: shader.OpOuterProduct},
	148: {Expr: shader.OpDot},
	154: {Expr: shader.OpAny},
	155: {Expr: shader.OpAll},
	156: {Expr: shader.OpIsNaN},
	157: {Expr: shader.OpIsInf},
	164: {Lanes: scalar.IEq},    // OpLogicalEqual
	165: {Lanes: scalar.INe},    // OpLogicalNotEqual
	168: {Lanes: scalar.IsZero}, // OpLogicalNot
	170: {Lanes: scalar.IEq},
	171: {Lanes: scalar.INe},
	172: {Lanes: scalar.UGt},
	173: {Lanes: scalar.SGt},
	174: {Lanes: scalar.UGe},
	175: {Lanes: scalar.SGe},
	176: {Lanes: scalar.ULt},
	177: {Lanes: scalar.SLt},
	178: {Lanes: scalar.ULe},
	179: {Lanes: scalar.SLe},
	// Each ordered comparison is followed by its unordered form, which holds for a NaN.
	180: {Lanes: scalar.FEq},
	181: {Lanes: scalar.FLt, Or: scalar.FGt, Negated: true},
	182: {Lanes: scalar.FLt, Or: scalar.FGt},
	183: {Lanes: scalar.FNe},
	184: {Lanes: scalar.FLt},
	185: {Lanes: scalar.FGe, Negated: true},
	186: {Lanes: scalar.FGt},
	187: {Lanes: scalar.FLe, Negated: true},
	188: {Lanes: scalar.FLe},
	189: {Lanes: scalar.FGt, Negated: true},
	190: {Lanes: scalar.FGe},
	191: {Lanes: scalar.FLt, Negated: true},
	194: {Lanes: scalar.UShr},
	195: {Lanes: scalar.SShr},
	196: {Lanes: scalar.Shl},
	197: {Lanes: scalar.Or},
	198: {Lanes: scalar.Xor},
	199: {Lanes: scalar.And},
	200: {Lanes: scalar.Complement},
	201: {Expr: shader.OpBitfieldInsert, Kind: shader.KindInt},
	202: {Expr: shader.OpBitfieldExtract, Kind: shader.KindInt},
	203: {Expr: shader.OpBitfieldExtract, Kind: shader.KindUint},
	205: {Lanes: scalar.BitCount},

	glsl + 1:  {Expr: shader.OpRound},
	glsl + 2:  {Expr: shader.OpRoundEven},
	glsl + 3:  {Expr: shader.OpTrunc},
	glsl + 4:  {Lanes: scalar.FAbs},
	glsl + 5:  {Lanes: scalar.SAbs},
	glsl + 6:  {Expr: shader.OpSign},
	glsl + 7:  {Expr: shader.OpSign, Kind: shader.KindInt},
	glsl + 8:  {Expr: shader.OpFloor},
	glsl + 9:  {Expr: shader.OpCeil},
	glsl + 10: {Expr: shader.OpFract},
	glsl + 11: {Expr: shader.OpRadians},
	glsl + 12: {Expr: shader.OpDegrees},
	glsl + 13: {Expr: shader.OpSin},
	glsl + 14: {Expr: shader.OpCos},
	glsl + 15: {Expr: shader.OpTan},
	glsl + 16: {Expr: shader.OpAsin},
	glsl + 17: {Expr: shader.OpAcos},
	glsl + 18: {Expr: shader.OpAtan},
	glsl + 19: {Expr: shader.OpSinh},
	glsl + 20: {Expr: shader.OpCosh},
	glsl + 21: {Expr: shader.OpTanh},
	glsl + 22: {Expr: shader.OpAsinh},
	glsl + 23: {Expr: shader.OpAcosh},
	glsl + 24: {Expr: shader.OpAtanh},
	glsl + 25: {Expr: shader.OpAtan}, // Atan2
	glsl + 26: {Expr: shader.OpPow},
	glsl + 27: {Expr: shader.OpExp},
	glsl + 28: {Expr: shader.OpLog},
	glsl + 29: {Expr: shader.OpExp2},
	glsl + 30: {Expr: shader.OpLog2},
	glsl + 31: {Expr: shader.OpSqrt},
	glsl + 32: {Expr: shader.OpInverseSqrt},
	glsl + 33: {Expr: shader.OpDeterminant},
	glsl + 34: {Expr: shader.OpInverse},
	glsl + 37: {Lanes: scalar.FMin},
	glsl + 38: {Lanes: scalar.UMin},
	glsl + 39: {Lanes: scalar.SMin},
	glsl + 40: {Lanes: scalar.FMax},
	glsl + 41: {Lanes: scalar.UMax},
	glsl + 42: {Lanes: scalar.SMax},
	glsl + 43: {Expr: shader.OpClamp},
	glsl + 44: {Expr: shader.OpClamp, Kind: shader.KindUint},
	glsl + 45: {Expr: shader.OpClamp, Kind: shader.KindInt},
	glsl + 46: {Expr: shader.OpMix},
	glsl + 48: {Expr: shader.OpStep},
	glsl + 49: {Expr: shader.OpSmoothstep},
	glsl + 50: {Expr: shader.OpFma},
	glsl + 66: {Expr: shader.OpLength},
	glsl + 67: {Expr: shader.OpDistance},
	glsl + 68: {Expr: shader.OpCross},
	glsl + 69: {Expr: shader.OpNormalize},
	glsl + 70: {Expr: shader.OpFaceForward},
	glsl + 71: {Expr: shader.OpReflect},
	glsl + 72: {Expr: shader.OpRefract},
	glsl + 73: {Lanes: scalar.LowestBit},
	glsl + 74: {Expr: shader.OpFindMSB, Kind: shader.KindInt},
	glsl + 75: {Expr: shader.OpFindMSB, Kind: shader.KindUint},
}
