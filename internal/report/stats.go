package report

import (
	"fmt"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

// Share is the part of all loops that has some trait.
type Share struct {
	Name    string  `json:"name"`
	Percent float64 `json:"percent"`
}

// Spread is the shares of loops with each feature and each trip count.
type Spread struct {
	Features []Share `json:"features"`
	Trips    []Share `json:"trips"`
}

// SpreadOf turns counts into shares.
func SpreadOf(s corpus.Spread) *Spread {
	shares := func(tallies []corpus.Tally) (all []Share) {
		for _, t := range tallies {
			all = append(all, Share{t.Name, 100 * float64(t.Loops) / float64(max(s.Loops, 1))})
		}
		return all
	}
	return &Spread{shares(s.Features), shares(s.Trips)}
}

func (s *Spread) String() string {
	var b strings.Builder
	for i, shares := range [][]Share{s.Features, s.Trips} {
		b.WriteString([...]string{"Loops with each feature:\n", "\nLoops by planned trips:\n"}[i])
		for _, share := range shares {
			b.WriteString(strings.TrimRight(fmt.Sprintf("  %-34s %6.2f%% %s", share.Name, share.Percent, strings.Repeat("#", int(share.Percent/2))), " ") + "\n")
		}
	}
	return b.String()
}
