package bench

import (
	"fmt"
	"os/exec"
	"regexp"
	"testing"
	"time"
)

const throughput = "loops/CPU-s"

// BenchmarkBuiltin sets the whole built-in pipeline against Csmith's generation alone.
func BenchmarkBuiltin(b *testing.B) {
	limit := scaled(5 * time.Second)
	var csmith float64
	once(b, "csmith", func(b *testing.B) {
		csmith = csmithRate(b, limit)
		b.ReportMetric(csmith, throughput)
	})
	once(b, "unrollfuzz", func(b *testing.B) {
		f := fuzz(b, seed(), limit)
		check(b, f.expect(exitClean))
		b.ReportMetric(f.loopsPerCPUSecond(), throughput)
		b.ReportMetric(f.peakMB, "peak-MB")
		beside(b, f.loopsPerCPUSecond(), csmith, "csmith", throughput)
	})
}

// cLoop also matches the loops that only fill arrays or hash them.
var cLoop = regexp.MustCompile(`\b(for|while) *\(`)

func csmithRate(b *testing.B, limit time.Duration) float64 {
	csmith, dir := tool(b, "csmith"), b.TempDir()
	loops, cpu := 0, time.Duration(0)
	for n := seed(); cpu < limit; n++ {
		cmd := exec.CommandContext(b.Context(), csmith, "--seed", fmt.Sprint(n))
		cmd.Dir = dir // It leaves a file there.
		e := succeed(b, cmd)
		loops, cpu = loops+len(cLoop.FindAllString(e.stdout, -1)), cpu+e.cpu
	}
	return float64(loops) / cpu.Seconds()
}
