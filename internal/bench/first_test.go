package bench

import (
	"slices"
	"testing"
	"time"
)

// BenchmarkFirstFinding gives the wall time of one job to see a failure, and to
// have it minimised. A seed that is cut short counts with the time that it had.
func BenchmarkFirstFinding(b *testing.B) {
	once(b, "builtin", func(b *testing.B) { timeFirstFinding(b, "builtin:mesa-105670") })
	once(b, "driver", func(b *testing.B) { timeFirstFinding(b, *driver) })
}

func timeFirstFinding(b *testing.B, target string) {
	var seen, minimised []float64
	cutShort := 0
	for i := range uint64(scaled(10)) {
		f := fuzz(b, seed()+i, time.Minute, "--target", target, "--max-findings", "1")
		found, at := f.first(b), f.Seconds
		if found != nil {
			at = f.Findings[0].Seconds
		}
		if found == nil || found.Unfinished {
			cutShort++
		}
		seen, minimised = append(seen, at), append(minimised, f.Seconds)
	}
	b.Logf("%s, seeds from %d: seen after %.2f s, minimised after %.2f s", target, seed(), seen, minimised)
	b.ReportMetric(median(seen), "median-s-to-see")
	b.ReportMetric(median(minimised), "median-s-to-minimised")
	b.ReportMetric(slices.Max(minimised), "slowest-s-to-minimised")
	b.ReportMetric(float64(cutShort), "seeds-cut-short")
}
