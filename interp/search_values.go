package interp

import (
	"math"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// comparison is the operands that a branch's condition last compared. They hint
// at the input that would turn it.
type comparison struct {
	known       bool
	left, right float64
}

func (s *searcher) comparisonAt(id blockID) comparison {
	b := &s.blocks[id]
	if b.first == b.end {
		return comparison{}
	}
	in := s.code[b.end-1]
	op := scalar.Op(in.op)
	if in.dst != b.cond || !op.IsComparison() {
		return comparison{}
	}
	number := func(r reg) float64 {
		if op.ReadsFloats() {
			return wide(s.get(r).bits())
		}
		return float64(s.get(r).bits().Int())
	}
	left, right := number(in.a), number(in.b)
	return comparison{math.Abs(left) <= 1<<31 && math.Abs(right) <= 1<<31, left, right}
}

// mutate fills candidate with a variant of the goal's input, changed where its
// condition depends on it.
func (s *searcher) mutate(candidate input, g *goal) {
	copy(candidate, g.from)
	var room [swayBits]int
	swaying := room[:0]
	for i := range s.slots {
		if g.sways>>(i%swayBits)&1 != 0 {
			swaying = append(swaying, i)
		}
	}
	if s.Rand.IntN(4) == 0 {
		for _, i := range swaying {
			candidate[i] = s.anyValue(s.slots[i])
		}
		return
	}
	i := swaying[s.Rand.IntN(len(swaying))]
	if kind := s.slots[i].kind; g.hint.known && kind != shader.KindBool && kind != shader.KindSampler {
		candidate[i] = s.aim(kind, candidate[i], g.hint)
	} else {
		candidate[i] = s.anyValue(s.slots[i])
	}
}

// aim guesses that the slot adds to one side of the comparison, and moves it
// far enough to make the sides equal, or to pass that by one.
func (s *searcher) aim(kind shader.Kind, current scalar.Bits, c comparison) scalar.Bits {
	now := float64(current.Int())
	if kind == shader.KindFloat {
		now = wide(current)
	}
	gap := c.right - c.left
	if now == c.right || now != c.left && s.Rand.IntN(2) == 0 {
		gap = -gap
	}
	switch {
	case gap == 0:
		gap = float64(2*s.Rand.IntN(2) - 1)
	case s.Rand.IntN(2) == 0:
		gap += math.Copysign(1, gap)
	}
	if kind == shader.KindFloat {
		return scalar.FromFloat(float32(now + gap)).Canonical()
	}
	return scalar.Bits(int64(now + gap))
}

var (
	extremeInts   = []scalar.Bits{math.MaxInt32, 1 << 31, math.MaxUint32, 1<<31 + 1, 1 << 16, 33, 100}
	specialFloats = []scalar.Bits{scalar.NaN, scalar.Infinity, scalar.Infinity | scalar.NegativeZero, 1, scalar.FromFloat(math.MaxFloat32)}
)

// anyValue favours the small numbers that counters pass through, and both zeros.
func (s *searcher) anyValue(slot slot) scalar.Bits {
	roll := s.Rand.IntN(32)
	switch slot.kind {
	case shader.KindBool:
		return scalar.Bits(roll & 1)
	case shader.KindSampler: // Only 0 and 1 come through an 8-bit texture unrounded.
		return shader.Number(shader.KindFloat, roll&1)
	case shader.KindFloat:
		switch {
		case roll < 4:
			return 0
		case roll < 8:
			return scalar.NegativeZero
		case roll < 10 && !s.Portable:
			return specialFloats[s.Rand.IntN(len(specialFloats))]
		case roll < 20:
			return shader.Number(shader.KindFloat, roll-13)
		}
		return scalar.FromFloat(float32(s.Rand.IntN(64)-24) / 4)
	}
	switch {
	case roll < 2:
		return extremeInts[s.Rand.IntN(len(extremeInts))]
	case roll < 8 && slot.kind == shader.KindInt:
		return scalar.Bits(1 - roll)
	case roll < 28:
		return scalar.Bits(roll % 10)
	}
	return scalar.Bits(s.Rand.IntN(40))
}
