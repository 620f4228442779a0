package bench

import (
	"cmp"
	"os/exec"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

// BenchmarkJobs sets two jobs against one, on the built-in target. Two processes
// share nothing, so they show what the hardware allows.
func BenchmarkJobs(b *testing.B) {
	const unit = "loops/s"
	var one, apart float64
	once(b, "one-job", func(b *testing.B) {
		one = wallRate(b, 1, "1")
		b.ReportMetric(one, unit)
	})
	once(b, "two-processes", func(b *testing.B) {
		apart = wallRate(b, 2, "1")
		b.ReportMetric(apart, unit)
		beside(b, apart, one, "one-job", unit)
	})
	once(b, "two-jobs", func(b *testing.B) {
		rate := wallRate(b, 1, "2")
		b.ReportMetric(rate, unit)
		beside(b, rate, one, "one-job", unit)
		beside(b, rate, apart, "two-processes", unit)
	})
}

// wallRate returns the loops a second of some processes that run at once.
func wallRate(b *testing.B, processes int, jobs string) (rate float64) {
	var group errgroup.Group
	runs := make([]ended, processes)
	for i := range runs {
		args := fuzzArgs(corpus.Store{Dir: b.TempDir()}, seed()+uint64(i), scaled(4*time.Second), "--jobs", jobs)
		cmd := exec.CommandContext(b.Context(), binary(b), args...)
		group.Go(func() (err error) {
			runs[i], err = execute(cmd)
			return cmp.Or(err, runs[i].expect(exitClean))
		})
	}
	check(b, group.Wait())
	for _, run := range runs {
		s := summaryOf(b, run)
		rate += float64(s.Loops) / s.Seconds
	}
	return rate
}
