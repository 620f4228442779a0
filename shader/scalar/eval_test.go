package scalar

import (
	"math"
	"testing"
)

func TestEval(t *testing.T) {
	f, i := FromFloat, FromInt
	for _, c := range []struct {
		name       string
		op         Op
		a, b, want Bits
	}{
		{"zeros are equal", FEq, 0, NegativeZero, 1},
		{"NaN differs from itself", FNe, NaN, NaN, 1},
		{"NaN is unordered", FGe, NaN, 0, 0},
		{"-0 + -0 keeps its sign", FAdd, NegativeZero, NegativeZero, NegativeZero},
		{"-0 + 0 loses it", FAdd, NegativeZero, 0, 0},
		{"a negative times zero", FMul, f(-3), 0, NegativeZero},
		{"negating zero", FNeg, 0, 0, NegativeZero},
		{"a tie rounds down to even", FAdd, f(1 << 24), f(1), f(1 << 24)},
		{"a tie rounds up to even", FAdd, f(1<<24 + 2), f(1), f(1<<24 + 4)},
		{"denormals are kept", FMul, 0x00800000, f(0.5), 0x00400000},
		{"division by -0", FDiv, f(1), NegativeZero, Infinity | signBit},
		{"min keeps its first zero", FMin, 0, NegativeZero, 0},
		{"max passes over a second NaN", FMax, f(1), NaN, f(1)},
		{"ceil to -0", Ceil, f(-0.5), 0, NegativeZero},
		{"roundEven", RoundEven, f(2.5), 0, f(2)},
		{"ints wrap", IAdd, i(math.MaxInt32), 1, i(math.MinInt32)},
		{"division truncates", SDiv, i(-7), 2, i(-3)},
		{"abs of the lowest int", SAbs, i(math.MinInt32), 0, i(math.MinInt32)},
		{"signed shifts extend", SShr, i(-8), 1, i(-4)},
		{"unsigned order", ULt, 1, i(-1), 1},
		{"float to int truncates", FToS, f(-1.9), 0, i(-1)},
		{"-0 to uint", FToU, NegativeZero, 0, 0},
		{"uint to float rounds", UToF, math.MaxUint32, 0, f(1 << 32)},
		{"the bits of any NaN", FToBits, 0xffc00001, 0, NaN},
	} {
		if got, defined := Eval(c.op, c.a, c.b); got != c.want || !defined {
			t.Errorf("%s: got %#x, %v; want %#x", c.name, got, defined, c.want)
		}
	}
}

func TestUndefined(t *testing.T) {
	f, i := FromFloat, FromInt
	for _, c := range []struct {
		op   Op
		a, b Bits
	}{
		{SDiv, 1, 0}, {SDiv, i(math.MinInt32), i(-1)}, {UDiv, 1, 0}, {UMod, 1, 0}, {SMod, i(-7), 3}, {SMod, 7, i(-3)},
		{Shl, 1, 32}, {SShr, 1, i(-1)}, {UShr, 1, 32}, {FToS, f(1 << 31), 0}, {FToS, NaN, 0}, {FToU, f(-0.5), 0}, {FToU, f(1 << 32), 0},
	} {
		if _, defined := Eval(c.op, c.a, c.b); defined || c.op.WhyUndefined() == "" {
			t.Errorf("op %d on %#x, %#x should be undefined, with a reason", c.op, c.a, c.b)
		}
	}
}
