package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

// effort is the runs on one compiler, summed over their shards.
type effort struct {
	corpus.Run
	Shards, Ended int
	Seeds         []uint64
}

func effortsIn(runs []corpus.Run) []effort {
	var efforts []effort
	for _, run := range runs {
		i := slices.IndexFunc(efforts, func(e effort) bool { return e.Is(run.Compiler) })
		if i < 0 {
			i, efforts = len(efforts), append(efforts, effort{Run: corpus.Run{Compiler: run.Compiler}})
		}
		e := &efforts[i]
		if run.Started.After(e.Started) {
			e.Compiler, e.Started = run.Compiler, run.Started
		}
		if !slices.Contains(e.Seeds, run.Seed) {
			e.Seeds = append(e.Seeds, run.Seed)
		}
		if run.Seconds > 0 {
			e.Ended++
		}
		e.Shards = max(e.Shards, run.Shard.Count, 1)
		e.Seconds += run.Seconds
		e.Cases += run.Cases
		e.Loops += run.Loops
	}
	return efforts
}

// chart is a bar for each tally.
type chart struct {
	Title string
	Bars  []bar
}

type bar struct {
	corpus.Tally
	Percent float64 // of all loops
	Length  float64 // in percent of the longest
}

func chartsOf(runs []corpus.Run) []chart {
	var sum corpus.Spread
	for _, run := range runs {
		sum.Loops += run.Spread.Loops
		sum.Features = addTallies(sum.Features, run.Spread.Features)
		sum.Trips = addTallies(sum.Trips, run.Spread.Trips)
	}
	if sum.Loops <= 0 {
		return nil
	}
	slices.SortStableFunc(sum.Trips, func(a, b corpus.Tally) int { return cmp.Compare(tripsIn(a), tripsIn(b)) })
	return []chart{{"Loops with each feature", barsOf(sum.Features, sum.Loops)}, {"Loops by planned trips", barsOf(sum.Trips, sum.Loops)}}
}

func addTallies(sum, more []corpus.Tally) []corpus.Tally {
	for _, t := range more {
		if i := slices.IndexFunc(sum, func(old corpus.Tally) bool { return old.Name == t.Name }); i >= 0 {
			sum[i].Loops += t.Loops
		} else {
			sum = append(sum, t)
		}
	}
	return sum
}

// tripsIn puts a name that is no number last.
func tripsIn(t corpus.Tally) int {
	if n, err := strconv.Atoi(t.Name); err == nil {
		return n
	}
	return math.MaxInt
}

func barsOf(tallies []corpus.Tally, loops int) []bar {
	longest := 1
	for _, t := range tallies {
		longest = max(longest, t.Loops)
	}
	bars := make([]bar, len(tallies))
	for i, t := range tallies {
		bars[i] = bar{t, 100 * float64(t.Loops) / float64(loops), 100 * float64(t.Loops) / float64(longest)}
	}
	return bars
}
