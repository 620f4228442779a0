package gen

import (
	"iter"
	"math/bits"
)

// FeatureSet is a set of features.
type FeatureSet [(featureCount + 63) / 64]uint64

func (s *FeatureSet) add(f Feature) { s[f/64] |= 1 << (f % 64) }

// All yields the features in order.
func (s FeatureSet) All() iter.Seq[Feature] {
	return func(yield func(Feature) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(Feature(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// LoopTraits is what one generated loop has.
type LoopTraits struct {
	Features FeatureSet
	// Trips is how many it makes if only its own test ends it, or Varying.
	Trips int
}

// Varying is the Trips of a loop whose count depends on the inputs, or that has no test.
const Varying = -1

// Stats is the spread of features and trip counts over loops.
type Stats struct {
	Loops    int
	Features [featureCount]int
	Trips    [longestPlan + 2]int // by count
	Varying  int
}

// Add counts one loop.
func (s *Stats) Add(l LoopTraits) {
	s.Loops++
	for f := range l.Features.All() {
		s.Features[f]++
	}
	if l.Trips == Varying {
		s.Varying++
	} else {
		s.Trips[min(l.Trips, len(s.Trips)-1)]++
	}
}

// Merge adds the counts of other.
func (s *Stats) Merge(other *Stats) {
	s.Loops, s.Varying = s.Loops+other.Loops, s.Varying+other.Varying
	for f, n := range other.Features {
		s.Features[f] += n
	}
	for trips, n := range other.Trips {
		s.Trips[trips] += n
	}
}
