package campaign_test

import (
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"syscall"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
)

func usage(b *testing.B) (cpu time.Duration, peakMB float64) {
	var u syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
		b.Fatal(err)
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), float64(u.Maxrss) / 1024
}

// BenchmarkPipeline runs whole cases on a fresh seed: generate, search for
// inputs, unroll, check, interpret and compare. CPU time counts every thread,
// the garbage collector's too. The peak of memory is also given for the first
// tenth of the run, so that growth shows.
func BenchmarkPipeline(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(campaign.GCPercent))
	loops := 0
	fuzz := func(cases int) {
		c := config(b, "builtin", cases)
		c.Seed, c.Jobs = rand.Uint64(), runtime.GOMAXPROCS(0)
		summary, err := campaign.New(c).Run(b.Context())
		if err != nil || len(summary.Findings) > 0 {
			b.Fatalf("seed %d: %+v, %v", c.Seed, summary, err)
		}
		loops += summary.Loops
	}
	before, _ := usage(b)
	fuzz(b.N/10 + 1)
	_, early := usage(b)
	fuzz(b.N - b.N/10)
	after, peak := usage(b)
	b.ReportMetric(float64(loops)/(after-before).Seconds(), "loops/CPU-s")
	b.ReportMetric(early, "early-peak-MB")
	b.ReportMetric(peak, "peak-MB")
}

// BenchmarkFirstFinding times a fresh seed up to a minimised, stored reproducer.
func BenchmarkFirstFinding(b *testing.B) {
	for b.Loop() {
		c := config(b, "builtin:mesa-105670", 0)
		c.Seed, c.MaxFindings = rand.Uint64(), 1
		if summary, err := campaign.New(c).Run(b.Context()); err != nil || len(summary.Findings) != 1 {
			b.Fatalf("seed %d: %+v, %v", c.Seed, summary, err)
		}
	}
}
