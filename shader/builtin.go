package shader

import (
	"math"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// The built-in functions.
const (
	OpAbs Op = firstBuiltin + iota
	OpSign
	OpFloor
	OpCeil
	OpTrunc
	OpRoundEven
	OpFract
	OpFloatMod
	OpMin
	OpMax
	OpClamp
	OpMix
	OpStep
	OpSmoothstep
	OpSqrt
	OpInverseSqrt
	OpPow
	OpExp
	OpLog
	OpExp2
	OpLog2
	OpSin
	OpCos
	OpDot
	OpLength
	OpDistance
	OpNormalize
	OpCross
	OpReflect
	OpLanesLess
	OpLanesLessEqual
	OpLanesGreater
	OpLanesGreaterEqual
	OpLanesEqual
	OpLanesNotEqual
	OpLanesNot
	OpAny
	OpAll
	OpIsNaN
	OpIsInf
	OpFloatBitsToInt
	OpFloatBitsToUint
	OpIntBitsToFloat
	OpUintBitsToFloat
	OpRadians
	OpDegrees
	OpTan
	OpAsin
	OpAcos
	OpAtan
	OpSinh
	OpCosh
	OpTanh
	OpAsinh
	OpAcosh
	OpAtanh
	OpRound
	OpFma
	OpFaceForward
	OpRefract
	OpMatrixCompMult
	OpOuterProduct
	OpTranspose
	OpDeterminant
	OpInverse
	OpBitCount
	OpFindLSB
	OpFindMSB
	OpBitfieldExtract
	OpBitfieldInsert
	OpTextureProj
	OpTexture
	OpTextureLod

	opCount
)

var builtinsByName = map[string]Op{"texture2D": OpTexture, "texture2DLod": OpTextureLod, "texture2DLodARB": OpTextureLod, "texture2DProj": OpTextureProj}

func init() {
	for op, info := range builtins() {
		info.prec = precPostfix
		ops[op] = info
		builtinsByName[info.name] = op
	}
}

func builtins() map[Op]opInfo {
	f1, f2 := generic("f", "T"), generic("f", "TT")
	ordered, equal := yielding(KindBool, generic("iuf", "VV")), yielding(KindBool, generic("biuf", "VV"))
	return map[Op]opInfo{
		OpAbs:       {name: "abs", result: generic("if", "T"), lanes: numeric(scalar.SAbs, scalar.None, scalar.FAbs)},
		OpSign:      {name: "sign", result: generic("if", "T"), expand: perLane(sign)},
		OpFloor:     {name: "floor", result: f1, lanes: floatOnly(scalar.Floor)},
		OpCeil:      {name: "ceil", result: f1, lanes: floatOnly(scalar.Ceil)},
		OpTrunc:     {name: "trunc", since: 130, result: f1, lanes: floatOnly(scalar.Trunc)},
		OpRoundEven: {name: "roundEven", since: 130, result: f1, lanes: floatOnly(scalar.RoundEven)},
		OpFract:     {name: "fract", result: f1, expand: perLane(fract)},
		OpFloatMod:  {name: "mod", result: generic("f", "TT", "TS"), expand: perLane(floatMod)},
		OpMin:       {name: "min", result: generic("iuf", "TT", "TS"), lanes: numeric(scalar.SMin, scalar.UMin, scalar.FMin)},
		OpMax:       {name: "max", result: generic("iuf", "TT", "TS"), lanes: numeric(scalar.SMax, scalar.UMax, scalar.FMax)},
		OpClamp:     {name: "clamp", result: generic("iuf", "TTT", "TSS"), expand: perLane(clamp)},
		OpMix:       {name: "mix", result: either(generic("f", "TTT", "TTS"), generic("biuf", "TTB")), expand: perLane(mix)},
		OpStep:      {name: "step", result: generic("f", "TT", "ST"), expand: perLane(step)},

		OpSmoothstep:  {name: "smoothstep", result: generic("f", "TTT", "SST"), expand: perLane(smoothstep)},
		OpSqrt:        {name: "sqrt", result: f1, lanes: floatOnly(scalar.Sqrt)},
		OpInverseSqrt: {name: "inversesqrt", result: f1, expand: perLane(inverseSqrt)},
		OpPow:         {name: "pow", result: f2, expand: perLane(pow)},
		OpExp:         {name: "exp", result: f1, expand: perLane(exp)},
		OpLog:         {name: "log", result: f1, expand: perLane(log)},
		OpExp2:        {name: "exp2", result: f1, lanes: floatOnly(scalar.Exp2)},
		OpLog2:        {name: "log2", result: f1, lanes: floatOnly(scalar.Log2)},
		OpSin:         {name: "sin", result: f1, lanes: floatOnly(scalar.Sin)},
		OpCos:         {name: "cos", result: f1, lanes: floatOnly(scalar.Cos)},

		OpDot:       {name: "dot", result: yieldingOne(f2), expand: dot},
		OpLength:    {name: "length", result: yieldingOne(f1), expand: length},
		OpDistance:  {name: "distance", result: yieldingOne(f2), expand: distance},
		OpNormalize: {name: "normalize", result: f1, expand: normalize},
		OpCross:     {name: "cross", result: exactly(Vector(KindFloat, 3), Vector(KindFloat, 3), Vector(KindFloat, 3)), expand: cross},
		OpReflect:   {name: "reflect", result: f2, expand: reflect},

		OpLanesLess:         {name: "lessThan", result: ordered, lanes: ops[OpLess].lanes},
		OpLanesLessEqual:    {name: "lessThanEqual", result: ordered, lanes: ops[OpLessEqual].lanes},
		OpLanesGreater:      {name: "greaterThan", result: ordered, lanes: ops[OpGreater].lanes},
		OpLanesGreaterEqual: {name: "greaterThanEqual", result: ordered, lanes: ops[OpGreaterEqual].lanes},
		OpLanesEqual:        {name: "equal", result: equal, lanes: ops[OpEqual].lanes},
		OpLanesNotEqual:     {name: "notEqual", result: equal, lanes: ops[OpNotEqual].lanes},
		OpLanesNot:          {name: "not", result: generic("b", "V"), lanes: ops[OpNot].lanes},
		OpAny:               {name: "any", result: yieldingOne(generic("b", "V")), expand: acrossLanes(scalar.Or)},
		OpAll:               {name: "all", result: yieldingOne(generic("b", "V")), expand: acrossLanes(scalar.And)},
		OpIsNaN:             {name: "isnan", since: 130, result: yielding(KindBool, f1), expand: perLane(isNaN)},
		OpIsInf:             {name: "isinf", since: 130, result: yielding(KindBool, f1), expand: perLane(isInf)},

		OpFloatBitsToInt:  {name: "floatBitsToInt", since: 330, result: yielding(KindInt, f1), lanes: floatOnly(scalar.FToBits)},
		OpFloatBitsToUint: {name: "floatBitsToUint", since: 330, result: yielding(KindUint, f1), lanes: floatOnly(scalar.FToBits)},
		OpIntBitsToFloat:  {name: "intBitsToFloat", since: 330, result: yielding(KindFloat, generic("i", "T")), lanes: byKind{KindInt: scalar.BitsToF}},
		OpUintBitsToFloat: {name: "uintBitsToFloat", since: 330, result: yielding(KindFloat, generic("u", "T")), lanes: byKind{KindUint: scalar.BitsToF}},

		OpRadians: {name: "radians", result: f1, expand: perLane(scaledBy(math.Pi / 180))},
		OpDegrees: {name: "degrees", result: f1, expand: perLane(scaledBy(180 / math.Pi))},
		OpTan:     {name: "tan", result: f1, expand: perLane(tan)},
		OpAsin:    {name: "asin", result: f1, lanes: floatOnly(scalar.Asin)},
		OpAcos:    {name: "acos", result: f1, lanes: floatOnly(scalar.Acos)},
		OpAtan:    {name: "atan", result: generic("f", "T", "TT"), expand: perLane(atan)},
		OpSinh:    {name: "sinh", since: 130, result: f1, lanes: floatOnly(scalar.Sinh)},
		OpCosh:    {name: "cosh", since: 130, result: f1, expand: perLane(cosh)},
		OpTanh:    {name: "tanh", since: 130, result: f1, lanes: floatOnly(scalar.Tanh)},
		OpAsinh:   {name: "asinh", since: 130, result: f1, lanes: floatOnly(scalar.Asinh)},
		OpAcosh:   {name: "acosh", since: 130, result: f1, lanes: floatOnly(scalar.Acosh)},
		OpAtanh:   {name: "atanh", since: 130, result: f1, lanes: floatOnly(scalar.Atanh)},
		OpRound:   {name: "round", since: 130, result: f1, lanes: floatOnly(scalar.Round)},
		OpFma:     {name: "fma", since: 400, result: generic("f", "TTT"), expand: perLane(fma)},

		OpFaceForward:    {name: "faceforward", result: generic("f", "TTT"), expand: faceForward},
		OpRefract:        {name: "refract", result: generic("f", "TTS"), expand: refract},
		OpMatrixCompMult: {name: "matrixCompMult", result: matrixCompMultType, lanes: floatOnly(scalar.FMul)},
		OpOuterProduct:   {name: "outerProduct", since: 120, result: outerProductType, expand: outerProduct},
		OpTranspose:      {name: "transpose", since: 120, result: transposeType, expand: transpose},
		OpDeterminant:    {name: "determinant", since: 150, result: yieldingOne(squareType), expand: determinant},
		OpInverse:        {name: "inverse", since: 140, result: squareType, expand: inverse},

		OpBitCount:        {name: "bitCount", since: 400, result: yielding(KindInt, generic("iu", "T")), lanes: integer(scalar.BitCount, scalar.BitCount)},
		OpFindLSB:         {name: "findLSB", since: 400, result: yielding(KindInt, generic("iu", "T")), lanes: integer(scalar.LowestBit, scalar.LowestBit)},
		OpFindMSB:         {name: "findMSB", since: 400, result: yielding(KindInt, generic("iu", "T")), expand: perLane(findMSB)},
		OpBitfieldExtract: {name: "bitfieldExtract", since: 400, result: generic("iu", "TII"), expand: perLane(bitfieldExtract)},
		OpBitfieldInsert:  {name: "bitfieldInsert", since: 400, result: generic("iu", "TTII"), expand: bitfieldInsert},

		OpTextureProj: {name: "textureProj", result: withBias(either(exactly(Vec4, Sampler2D, Vector(KindFloat, 3)), exactly(Vec4, Sampler2D, Vec4))), expand: sampleProjected},
		OpTexture:     {name: "texture", result: withBias(exactly(Vec4, Sampler2D, Vector(KindFloat, 2))), expand: sample},
		OpTextureLod:  {name: "textureLod", result: exactly(Vec4, Sampler2D, Vector(KindFloat, 2), Float), expand: sample},
	}
}
