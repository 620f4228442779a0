package shader

import (
	"math"
	"slices"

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
	OpTexture
	OpTextureLod

	opCount
)

var builtinsByName = map[string]Op{"texture2D": OpTexture, "texture2DLod": OpTextureLod}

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
		OpMix:       {name: "mix", result: generic("f", "TTT", "TTS", "TTB"), expand: perLane(mix)},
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

		OpTexture:    {name: "texture", result: textureType, expand: sample},
		OpTextureLod: {name: "textureLod", result: exactly(Vec4, Sampler2D, Vector(KindFloat, 2), Float), expand: sample},
	}
}

// A typeRule gives the result type for some arguments, or nil if they do not fit.
type typeRule = func(args []*Expr) *Type

// generic is the rule of a function over a scalar or vector type T of one of the
// kinds (b, i, u, f). Each form has a letter for each parameter: T, V for a T
// that must be a vector, S for its scalar, B for as many bools.
func generic(kinds string, forms ...string) typeRule {
	return func(args []*Expr) *Type {
		for _, form := range forms {
			if t := matchForm(form, args); t != nil && slices.Contains([]byte(kinds), " biuf"[t.Kind]) {
				return t
			}
		}
		return nil
	}
}

func matchForm(form string, args []*Expr) *Type {
	if len(form) != len(args) {
		return nil
	}
	t := args[0].Type
	if form[0] == 'S' {
		t = args[len(args)-1].Type
	}
	if t.Cols != 1 || form[0] == 'V' && t.IsScalar() {
		return nil
	}
	for i, arg := range args {
		want := t
		switch form[i] {
		case 'S':
			want = Vector(t.Kind, 1)
		case 'B':
			want = Vector(KindBool, t.Rows)
		}
		if arg.Type != want {
			return nil
		}
	}
	return t
}

func yielding(kind Kind, rule typeRule) typeRule {
	return func(args []*Expr) *Type {
		if t := rule(args); t != nil {
			return Vector(kind, t.Rows)
		}
		return nil
	}
}

func yieldingOne(rule typeRule) typeRule {
	return func(args []*Expr) *Type {
		if t := rule(args); t != nil {
			return Vector(t.Kind, 1)
		}
		return nil
	}
}

func exactly(result *Type, params ...*Type) typeRule {
	return func(args []*Expr) *Type {
		return typeIf(slices.EqualFunc(args, params, func(arg *Expr, t *Type) bool { return arg.Type == t }), result)
	}
}

// textureType allows the optional bias.
func textureType(args []*Expr) *Type {
	if len(args) == 3 && args[2].Type == Float {
		args = args[:2]
	}
	return exactly(Vec4, Sampler2D, Vector(KindFloat, 2))(args)
}

// operands holds one component of each argument.
type operands struct{ x, y, z Word }

func perLane(f func(builder, operands) Word) func(builder, [][]Word, []Word) {
	return func(b builder, args [][]Word, out []Word) {
		last := len(args) - 1
		for i := range out {
			out[i] = f(b, operands{lane(args[0], i), lane(args[min(1, last)], i), lane(args[last], i)})
		}
	}
}

func acrossLanes(op scalar.Op) func(builder, [][]Word, []Word) {
	return func(b builder, args [][]Word, out []Word) {
		out[0] = args[0][0]
		for _, w := range args[0][1:] {
			out[0] = b.Apply(op, out[0], w)
		}
	}
}

// The formulas below are those of the GLSL 4.60 specification, chapter 8.

func sign(b builder, a operands) Word {
	zero := b.number(0)
	return b.Select(b.do(OpGreater, a.x, zero), b.number(1), b.Select(b.do(OpLess, a.x, zero), b.number(-1), zero))
}

func fract(b builder, a operands) Word { return b.sub(a.x, b.unary(scalar.Floor, a.x)) }

func floatMod(b builder, a operands) Word {
	return b.sub(a.x, b.mul(a.y, b.unary(scalar.Floor, b.div(a.x, a.y))))
}

func clamp(b builder, a operands) Word {
	b.Require(b.unary(scalar.IsZero, b.do(OpGreater, a.y, a.z)), "clamp with its low bound above its high bound")
	return b.do(OpMin, b.do(OpMax, a.x, a.y), a.z)
}

func mix(b builder, a operands) Word {
	if b.expr.Args[2].Type.Kind == KindBool {
		return b.Select(a.z, a.y, a.x)
	}
	return b.add(b.mul(a.x, b.sub(b.float(1), a.z)), b.mul(a.y, a.z))
}

func step(b builder, a operands) Word {
	return b.Select(b.Apply(scalar.FLt, a.y, a.x), b.float(0), b.float(1))
}

func smoothstep(b builder, a operands) Word {
	b.Require(b.Apply(scalar.FLt, a.x, a.y), "smoothstep with its edges out of order")
	t := b.div(b.sub(a.z, a.x), b.sub(a.y, a.x))
	t = b.do(OpMin, b.do(OpMax, t, b.float(0)), b.float(1))
	return b.mul(b.mul(t, t), b.sub(b.float(3), b.mul(b.float(2), t)))
}

func inverseSqrt(b builder, a operands) Word { return b.div(b.float(1), b.unary(scalar.Sqrt, a.x)) }

func pow(b builder, a operands) Word {
	return b.unary(scalar.Exp2, b.mul(a.y, b.unary(scalar.Log2, a.x)))
}

func exp(b builder, a operands) Word { return b.unary(scalar.Exp2, b.mul(a.x, b.float(math.Log2E))) }

func log(b builder, a operands) Word { return b.mul(b.unary(scalar.Log2, a.x), b.float(math.Ln2)) }

func isNaN(b builder, a operands) Word { return b.Apply(scalar.FNe, a.x, a.x) }

func isInf(b builder, a operands) Word {
	return b.Apply(scalar.FEq, b.unary(scalar.FAbs, a.x), b.Constant(scalar.Infinity))
}

func dot(b builder, args [][]Word, out []Word) { out[0] = b.dot(args[0], args[1]) }

func (b builder) length(v []Word) Word { return b.unary(scalar.Sqrt, b.dot(v, v)) }

func length(b builder, args [][]Word, out []Word) { out[0] = b.length(args[0]) }

func distance(b builder, args [][]Word, out []Word) {
	between := make([]Word, len(args[0]))
	for i := range between {
		between[i] = b.sub(args[0][i], args[1][i])
	}
	out[0] = b.length(between)
}

func normalize(b builder, args [][]Word, out []Word) {
	size := b.length(args[0])
	for i := range out {
		out[i] = b.div(args[0][i], size)
	}
}

func cross(b builder, args [][]Word, out []Word) {
	x, y := args[0], args[1]
	for i := range out {
		j, k := (i+1)%3, (i+2)%3
		out[i] = b.sub(b.mul(x[j], y[k]), b.mul(y[j], x[k]))
	}
}

func reflect(b builder, args [][]Word, out []Word) {
	incident, normal := args[0], args[1]
	twice := b.mul(b.float(2), b.dot(normal, incident))
	for i := range out {
		out[i] = b.sub(incident[i], b.mul(twice, normal[i]))
	}
}
