package campaign_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
	"github.com/unrollfuzz/unrollfuzz/unroll/fault"
)

var (
	mutantSeeds = flag.Int("seeds", 1, "look for each fault with this many seeds")
	firstSeed   = flag.Uint64("first-seed", 1, "the first of those seeds")
)

// TestMutants requires that the default policy finds every fault. With -v it
// prints how long that took on one core, minimising included.
func TestMutants(t *testing.T) {
	const mostCases = 300_000
	var medians, all []time.Duration
	row := func(format string, args ...any) {
		if testing.Verbose() {
			fmt.Printf(format+"\n", args...)
		}
	}
	row("%-28s %9s %9s %8s %6s  %s", "fault", "median", "slowest", "cases", "lines", "kinds")
	for _, f := range fault.All() {
		var times []time.Duration
		var cases, lines []int
		var kinds []corpus.Kind
		for i := range uint64(*mutantSeeds) {
			c := config(t, "builtin:"+f.Name, mostCases)
			c.Seed, c.MaxFindings = *firstSeed+i, 1
			start := time.Now()
			summary, err := campaign.New(c).Run(t.Context())
			if err != nil || len(summary.Findings) != 1 {
				t.Fatalf("%s with seed %d: %+v, %v", f.Name, c.Seed, summary, err)
			}
			times = append(times, time.Since(start))
			found, err := c.Store.Get(summary.Findings[0].ID)
			if err != nil {
				t.Fatal(err)
			}
			cases, kinds = append(cases, summary.Cases), append(kinds, found.Kind)
			lines = append(lines, strings.Count(report.Shaders(found.Reduced), "\n"))
		}
		medians, all = append(medians, median(times)), append(all, times...)
		slices.Sort(kinds)
		row("%-28s %9v %9v %8d %6d  %v", f.Name, median(times).Round(time.Millisecond), slices.Max(times).Round(time.Millisecond), median(cases), median(lines), slices.Compact(kinds))
	}
	row("%d faults: the median one takes %v, the slowest %v, and the slowest single run %v", len(medians),
		median(medians).Round(time.Millisecond), slices.Max(medians).Round(time.Millisecond), slices.Max(all).Round(time.Millisecond))
}

func median[T int | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
