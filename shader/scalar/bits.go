// Package scalar defines every operation on a 32-bit value, once, for constant
// folding and for running. Floats are IEEE 754 binary32: round to nearest even,
// signed zeros, infinities, NaN, denormals, and no fused operations.
package scalar

import "math"

// Bits is a bool (0 or 1), an int, a uint or a float. Its type is kept elsewhere.
type Bits uint32

// Float values that Go has no literal for.
const (
	NegativeZero Bits = 0x80000000
	Infinity     Bits = 0x7f800000
	NaN          Bits = 0x7fc00000
)

const signBit = NegativeZero

// FromBool returns 1 for true and 0 for false.
func FromBool(v bool) Bits {
	if v {
		return 1
	}
	return 0
}

// FromInt returns the two's complement bits of v.
func FromInt(v int32) Bits { return Bits(v) }

// FromFloat returns the IEEE bits of v.
func FromFloat(v float32) Bits { return Bits(math.Float32bits(v)) }

// Int reads b as a signed integer.
func (b Bits) Int() int32 { return int32(b) }

// Float reads b as a float.
func (b Bits) Float() float32 { return math.Float32frombits(uint32(b)) }

// IsNaN reports whether the float b is any NaN.
func (b Bits) IsNaN() bool { return b&^signBit > Infinity }

// IsFinite reports whether the float b is neither infinite nor NaN.
func (b Bits) IsFinite() bool { return b&^signBit < Infinity }

// IsZero reports whether the float b is a zero of either sign.
func (b Bits) IsZero() bool { return b&^signBit == 0 }

// IsDenormal reports whether the float b is nonzero and below the normal range.
func (b Bits) IsDenormal() bool { return b&Infinity == 0 && !b.IsZero() }

// Canonical maps every NaN to one, since IEEE leaves a NaN's other bits open.
func (b Bits) Canonical() Bits {
	if b.IsNaN() {
		return NaN
	}
	return b
}
