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

func usage(b *testing.B, who int) (cpu time.Duration, peakMB float64) {
	var u syscall.Rusage
	if err := syscall.Getrusage(who, &u); err != nil {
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
	before, _ := usage(b, syscall.RUSAGE_SELF)
	fuzz(b.N/10 + 1)
	_, early := usage(b, syscall.RUSAGE_SELF)
	fuzz(b.N - b.N/10)
	after, peak := usage(b, syscall.RUSAGE_SELF)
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

// BenchmarkDriver runs cases on the installed Mesa and keeps failures as found.
// CPU time counts the workers.
func BenchmarkDriver(b *testing.B) {
	for _, driver := range []string{"llvmpipe", "softpipe"} {
		b.Run(driver, func(b *testing.B) {
			c := driverConfig(b, "gl", driver, b.N)
			c.Seed, c.NoReduce = rand.Uint64(), true
			ownBefore, _ := usage(b, syscall.RUSAGE_SELF)
			workersBefore, _ := usage(b, syscall.RUSAGE_CHILDREN)
			summary, err := campaign.New(c).Run(b.Context())
			if err != nil {
				b.Fatal(err)
			}
			own, _ := usage(b, syscall.RUSAGE_SELF)
			workers, _ := usage(b, syscall.RUSAGE_CHILDREN)
			own, workers = own-ownBefore, workers-workersBefore
			b.ReportMetric(float64(summary.Loops)/(own+workers).Seconds(), "loops/CPU-s")
			b.ReportMetric(100*workers.Seconds()/(own+workers).Seconds(), "%in-worker")
			b.ReportMetric(100*float64(summary.Discarded)/float64(summary.Cases), "%discarded")
		})
	}
}
