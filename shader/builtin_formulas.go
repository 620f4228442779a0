package shader

import (
	"math"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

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

func scaledBy(factor float32) func(builder, operands) Word {
	return func(b builder, a operands) Word { return b.mul(a.x, b.float(factor)) }
}

func tan(b builder, a operands) Word {
	return b.div(b.unary(scalar.Sin, a.x), b.unary(scalar.Cos, a.x))
}

func atan(b builder, a operands) Word {
	if len(b.expr.Args) == 1 {
		return b.unary(scalar.Atan, a.x)
	}
	y, x, zero := a.x, a.y, b.float(0)
	left := b.Apply(scalar.FLt, x, zero)
	// On the negative axis a driver may give π or -π. Reading the sign from y's bits keeps a
	// portable run away from there. Adding zero turns -0 into +0, on whose side each axis belongs.
	side := b.unary(scalar.FToBits, b.Select(left, b.add(y, zero), b.float(1)))
	halfTurn := b.Select(b.Apply(scalar.SLt, side, b.Constant(scalar.FromInt(0))), b.float(-math.Pi), b.float(math.Pi))
	return b.add(b.unary(scalar.Atan, b.div(y, b.add(x, zero))), b.Select(left, halfTurn, zero))
}

func cosh(b builder, a operands) Word {
	return b.mul(b.add(exp(b, a), exp(b, operands{x: b.unary(scalar.FNeg, a.x)})), b.float(0.5))
}

func fma(b builder, a operands) Word { return b.add(b.mul(a.x, a.y), a.z) }

func faceForward(b builder, args [][]Word, out []Word) {
	facing := b.Apply(scalar.FLt, b.dot(args[2], args[1]), b.float(0))
	for i, n := range args[0] {
		out[i] = b.Select(facing, n, b.unary(scalar.FNeg, n))
	}
}

func refract(b builder, args [][]Word, out []Word) {
	incident, normal, eta, one, zero := args[0], args[1], args[2][0], b.float(1), b.float(0)
	cosine := b.dot(normal, incident)
	k := b.sub(one, b.mul(b.mul(eta, eta), b.sub(one, b.mul(cosine, cosine))))
	bend := b.add(b.mul(eta, cosine), b.unary(scalar.Sqrt, k))
	for i := range out {
		out[i] = b.Select(b.Apply(scalar.FLt, k, zero), zero, b.sub(b.mul(eta, incident[i]), b.mul(bend, normal[i])))
	}
}

func outerProduct(b builder, args [][]Word, out []Word) {
	for i := range out {
		out[i] = b.mul(args[0][i%len(args[0])], args[1][i/len(args[0])])
	}
}

func transpose(b builder, args [][]Word, out []Word) {
	t := b.expr.Type
	for i := range out {
		out[i] = args[0][i%t.Rows*t.Cols+i/t.Rows]
	}
}

// cofactor is the signed determinant of an n by n matrix less one column and one row.
func (b builder) cofactor(m []Word, n, col, row int) Word {
	var minor []Word
	for i, w := range m {
		if i/n != col && i%n != row {
			minor = append(minor, w)
		}
	}
	if (col+row)%2 == 1 {
		return b.unary(scalar.FNeg, b.determinant(minor, n-1))
	}
	return b.determinant(minor, n-1)
}

func (b builder) determinant(m []Word, n int) Word {
	if n == 1 {
		return m[0]
	}
	cofactors := make([]Word, n)
	for row := range cofactors {
		cofactors[row] = b.cofactor(m, n, 0, row)
	}
	return b.dot(m[:n], cofactors)
}

func determinant(b builder, args [][]Word, out []Word) {
	out[0] = b.determinant(args[0], b.expr.Args[0].Type.Rows)
}

func inverse(b builder, args [][]Word, out []Word) {
	n := b.expr.Type.Rows
	whole := b.determinant(args[0], n)
	for i := range out {
		out[i] = b.div(b.cofactor(args[0], n, i%n, i/n), whole)
	}
}

func findMSB(b builder, a operands) Word {
	if b.kind() == KindInt { // Of a negative number it is the highest zero.
		a.x = b.Apply(scalar.Xor, a.x, b.Apply(scalar.SShr, a.x, b.number(31)))
	}
	return b.unary(scalar.HighestBit, a.x)
}

// field checks a bit field, and returns its mask before shifting.
func (b builder) field(offset, bits Word) Word {
	all := b.Constant(32)
	fits := b.Apply(scalar.And, b.Apply(scalar.ULe, bits, all), b.Apply(scalar.ULe, offset, b.Apply(scalar.ISub, all, bits)))
	b.Require(fits, "a bit field outside 0 to 32")
	mask := b.shift(scalar.UShr, b.Constant(math.MaxUint32), b.Apply(scalar.ISub, all, bits))
	return b.Select(b.unary(scalar.IsZero, bits), b.Constant(0), mask)
}

// shift takes 32 for 0, as the amounts for an empty field can be that.
func (b builder) shift(op scalar.Op, x, amount Word) Word {
	return b.Apply(op, x, b.Apply(scalar.And, amount, b.Constant(31)))
}

func bitfieldExtract(b builder, a operands) Word {
	value := b.Apply(scalar.And, b.shift(scalar.UShr, a.x, a.y), b.field(a.y, a.z))
	spare := b.unary(scalar.INeg, a.z)
	return b.shift(OpShr.Scalar(b.kind()), b.shift(scalar.Shl, value, spare), spare)
}

func bitfieldInsert(b builder, args [][]Word, out []Word) {
	offset := args[2][0]
	mask := b.shift(scalar.Shl, b.field(offset, args[3][0]), offset)
	for i, base := range args[0] {
		changed := b.Apply(scalar.Xor, base, b.shift(scalar.Shl, args[1][i], offset))
		out[i] = b.Apply(scalar.Xor, base, b.Apply(scalar.And, changed, mask))
	}
}

func sampleProjected(b builder, args [][]Word, out []Word) {
	point := slices.Clone(args[1])
	for i := range 2 {
		point[i] = b.div(point[i], point[len(point)-1])
	}
	sample(b, [][]Word{args[0], point}, out)
}
