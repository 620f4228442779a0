package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/gen"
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

// SpreadOf leaves out the trip counts that no loop had.
func SpreadOf(s *gen.Stats) *Spread {
	share := func(name string, n int) Share { return Share{name, 100 * float64(n) / float64(max(s.Loops, 1))} }
	var spread Spread
	for f, n := range s.Features {
		spread.Features = append(spread.Features, share(gen.Feature(f).String(), n))
	}
	for trips, n := range s.Trips {
		if n > 0 {
			spread.Trips = append(spread.Trips, share(strconv.Itoa(trips), n))
		}
	}
	spread.Trips = append(spread.Trips, share("varying", s.Varying))
	return &spread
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
