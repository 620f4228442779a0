package bench

import (
	"slices"
	"syscall"
	"testing"
	"time"
)

// once runs a benchmark that sets its own length, and so has no time an operation.
func once(b *testing.B, name string, measure func(*testing.B)) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			measure(b)
		}
		b.ReportMetric(0, "ns/op")
	})
}

// beside reports a baseline and the ratio to it, unless the baseline was not run.
func beside(b *testing.B, value, baseline float64, name, unit string) {
	if baseline > 0 {
		b.ReportMetric(baseline, name+"-"+unit)
		b.ReportMetric(value/baseline, "x-"+name)
	}
}

// cpuSoFar returns the CPU time of this process and of the children that it has waited for.
func cpuSoFar(b *testing.B) (own, children time.Duration) {
	read := func(who int) time.Duration {
		var u syscall.Rusage
		check(b, syscall.Getrusage(who, &u))
		return time.Duration(u.Utime.Nano() + u.Stime.Nano())
	}
	return read(syscall.RUSAGE_SELF), read(syscall.RUSAGE_CHILDREN)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

type size string

const (
	small size = "small"
	large size = "large"
)

func pick[T int | []string](s size, ifSmall, ifLarge T) T {
	if s == small {
		return ifSmall
	}
	return ifLarge
}

// cost is the CPU time of one operation on an amount of input.
type cost struct {
	cpu    time.Duration
	amount int
}

// bothSizes measures a small input, and then a large one against it. Time grows
// faster than the input if x-small is over x-input.
func bothSizes(b *testing.B, name, unit string, measure func(*testing.B, size) cost) {
	b.Run(name, func(b *testing.B) {
		var first cost
		for _, s := range []size{small, large} {
			b.Run(string(s), func(b *testing.B) {
				c := measure(b, s)
				b.ReportMetric(milliseconds(c.cpu), "CPU-ms")
				b.ReportMetric(float64(c.amount), unit)
				if s == small {
					first = c
				} else if first.cpu > 0 {
					b.ReportMetric(float64(c.cpu)/float64(first.cpu), "x-small")
					b.ReportMetric(float64(c.amount)/float64(first.amount), "x-input")
				}
			})
		}
	})
}

func milliseconds(d time.Duration) float64 { return 1000 * d.Seconds() }
