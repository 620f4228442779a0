package interp

import (
	"math"
	"math/bits"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// bound says how far a correct compiler could move a float, given that it may
// round either way, reassociate, distribute and fuse. The zero bound belongs to
// a value that was given and not computed.
//
// Think of the value as a sum of products, fully multiplied out. If every term
// is a multiple of 2^grid and their magnitudes add up to less than 2^(grid+24),
// then every partial result in every order is a float, so nothing is rounded.
// Otherwise each of the operations can be off by one part in 2^23 of that sum.
type bound struct {
	computed  bool
	grid      int
	magnitude float64
	roundings float64
	inherited float64 // the error of terms that came from division and the like
}

const (
	ulp          = 0x1p-23
	minNormalExp = -126
	noGrid       = 1 << 20 // of zero, which is a multiple of everything
)

func given(value scalar.Bits) bound {
	if value.IsZero() {
		return bound{grid: noGrid}
	}
	exponent := int(value>>23&0xff) - 127
	return bound{grid: exponent - 23 + bits.TrailingZeros32(uint32(value)|1<<23), magnitude: math.Abs(wide(value))}
}

func wide(value scalar.Bits) float64 { return float64(value.Float()) }

// drift is the most that the value can differ from the reference. It is doubled
// as both the reference and the compiler's value stray from the true one.
func (b bound) drift() float64 {
	exact := b.magnitude == 0 || b.grid >= minNormalExp && b.magnitude < math.Ldexp(1, b.grid+24)
	if exact && b.inherited == 0 || b.roundings == 0 {
		return b.inherited
	}
	return b.inherited + 2*b.roundings*(b.magnitude*ulp+math.Ldexp(1, minNormalExp))
}

func (b bound) plus(c bound) bound {
	return bound{true, min(b.grid, c.grid), b.magnitude + c.magnitude, b.roundings + c.roundings + 1, b.inherited + c.inherited}
}

func (b bound) times(c bound) bound {
	inherited := b.magnitude*c.inherited + c.magnitude*b.inherited + b.inherited*c.inherited
	return bound{true, max(-noGrid, min(b.grid+c.grid, noGrid)), b.magnitude * c.magnitude, b.roundings + c.roundings + 1, inherited}
}

func (b bound) either(c bound) bound {
	return bound{true, min(b.grid, c.grid), max(b.magnitude, c.magnitude), max(b.roundings, c.roundings), max(b.inherited, c.inherited)}
}

// within returns the bound of a new term whose error is at most drift.
func within(value scalar.Bits, drift float64) bound {
	b := given(value)
	b.computed, b.inherited = true, drift
	return b
}

func (m *machine) boundOf(r reg, value scalar.Bits) bound {
	if b := m.bounds[r]; b.computed {
		return b
	}
	return given(value)
}

// drift returns how far the float in r can be off. It is zero unless the run is portable.
func (m *machine) drift(r reg) float64 {
	if len(m.bounds) == 0 {
		return 0
	}
	return m.bounds[r].drift()
}

func (m *machine) isExact(r reg) bool { return m.drift(r) == 0 }

// isOrdinary reports whether GLSL promises anything about computing with the float.
func isOrdinary(value scalar.Bits) bool { return value.IsFinite() && !value.IsDenormal() }

// bound works out the bound of a scalar operation's result. It returns marks
// unless GLSL promises that result, to within the bound.
func (m *machine) bound(in *instr, x, y, result scalar.Bits) cell {
	op := scalar.Op(in.op)
	var b bound
	promised := true
	switch {
	case op == scalar.Copy:
		b = m.bounds[in.a]
	case op.ReadsFloats():
		b, promised = floatBound(op, x, y, result, m.boundOf(in.a, x), m.boundOf(in.b, y))
	case op == scalar.SToF && wide(result) != float64(x.Int()), op == scalar.UToF && wide(result) != float64(x):
		b = within(result, math.Abs(wide(result))*ulp)
	case m.shader.Version < 130 && !op.YieldsFloat():
		promised = isShort(x) && isShort(y) && isShort(result)
	}
	m.bounds[in.dst] = b
	underflows := result.IsZero() && (op == scalar.Exp2 || op == scalar.FMul && !x.IsZero() && !y.IsZero())
	switch {
	case op.ReadsFloats() && (!isOrdinary(x) || !isOrdinary(y)), op.YieldsFloat() && !isOrdinary(result), underflows:
		return markUnpromised | markSpecial
	case m.onlySpecial:
	case !promised || op.YieldsFloat() && !(b.magnitude+b.drift() < math.MaxFloat32):
		return markUnpromised
	}
	return 0
}

// isShort reports whether an int fits the 16 bits and a sign that GLSL promises before 1.30.
func isShort(value scalar.Bits) bool { return value.Int() > -1<<16 && value.Int() < 1<<16 }

func floatBound(op scalar.Op, x, y, result scalar.Bits, a, b bound) (bound, bool) {
	size := math.Abs(wide(result))
	switch op {
	case scalar.FAdd, scalar.FSub:
		return a.plus(b), true
	case scalar.FMul:
		return a.times(b), true
	case scalar.FNeg, scalar.FAbs:
		return a, true
	case scalar.FMin, scalar.FMax:
		return a.either(b), true
	case scalar.FDiv:
		least := math.Abs(wide(y)) - b.drift()
		quotient := within(result, (a.drift()+size*b.drift()+4*ulp*a.magnitude)/least)
		quotient.magnitude = a.magnitude / least
		return quotient, least > 0 && least < 0x1p126
	case scalar.Floor, scalar.Ceil, scalar.Trunc, scalar.RoundEven, scalar.FToS, scalar.FToU:
		return bound{}, spread(op, x, a.drift()) == 0
	case scalar.Round:
		return bound{}, spread(op, x, a.drift()+math.SmallestNonzeroFloat32) == 0
	case scalar.FToBool:
		return bound{}, a.drift() == 0 || math.Abs(wide(x)) > a.drift()
	case scalar.FToBits:
		return bound{}, a.drift() == 0 && !x.IsZero()
	case scalar.Sqrt, scalar.Exp2, scalar.Log2, scalar.Sin, scalar.Cos,
		scalar.Asin, scalar.Acos, scalar.Atan, scalar.Sinh, scalar.Tanh, scalar.Asinh, scalar.Acosh, scalar.Atanh:
		// GLSL asks little or nothing of these, so allow far more than drivers need.
		drift := spread(op, x, a.drift()) + (size+1)*0x1p-10
		if op == scalar.Sin || op == scalar.Cos {
			return within(result, drift+a.drift()), math.Abs(wide(x)) <= math.Pi
		}
		return within(result, drift), !math.IsNaN(drift)
	}
	// A comparison, which a compiler may turn into the sign of a difference.
	slack := a.drift() + b.drift()
	if a.roundings+b.roundings > 0 {
		slack = a.plus(b).drift()
	}
	return bound{}, slack == 0 || math.Abs(wide(x)-wide(y)) > slack
}

// spread returns how much a monotonic op's result changes as x moves by drift.
func spread(op scalar.Op, x scalar.Bits, drift float64) float64 {
	if drift == 0 {
		return 0
	}
	drift += math.Abs(wide(x)) * ulp
	low, lowDefined := scalar.Eval(op, scalar.FromFloat(float32(wide(x)-drift)), 0)
	high, highDefined := scalar.Eval(op, scalar.FromFloat(float32(wide(x)+drift)), 0)
	switch {
	case !lowDefined || !highDefined:
		return math.NaN()
	case op.YieldsFloat():
		return math.Abs(wide(high) - wide(low))
	}
	return float64(high - low)
}
