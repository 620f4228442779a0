package bench

import (
	"slices"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
)

// BenchmarkDriver gives each foreign target's throughput on new cases alone, and
// as a timed run gets it while it also confirms and minimises failures.
func BenchmarkDriver(b *testing.B) {
	b.Run("llvmpipe", func(b *testing.B) {
		var runner float64
		once(b, "shader_runner", func(b *testing.B) {
			runner = shaderRunnerRate(b, scaled(5*time.Second))
			b.ReportMetric(runner, throughput)
		})
		timeDriver(b, runner, "--target", "gl", "--driver", "llvmpipe")
	})
	b.Run("softpipe", func(b *testing.B) { timeDriver(b, 0, "--target", "gl", "--driver", "softpipe") })
	b.Run("vulkan", func(b *testing.B) { timeDriver(b, 0, "--target", "vulkan") })
	b.Run("spirv-opt", func(b *testing.B) { timeDriver(b, 0, "--target", "spirv-opt", "--passes=--loop-unroll") })
}

func timeDriver(b *testing.B, runner float64, flags ...string) {
	report := func(b *testing.B, f fuzzed, rate float64) {
		b.ReportMetric(rate, throughput)
		beside(b, rate, runner, "shader_runner", throughput)
		b.ReportMetric(float64(f.Loops), "loops")
		b.ReportMetric(100*f.inChildren.Seconds()/f.cpu.Seconds(), "%CPU-in-workers")
		b.ReportMetric(100*f.onNewCases(), "%time-on-new-cases")
		if f.Unrolled > 0 { // A driver does not say.
			b.ReportMetric(100*float64(f.Unrolled)/float64(f.Loops), "%unrolled")
		}
	}
	var alone float64
	once(b, "new-cases", func(b *testing.B) {
		f := fuzz(b, seed(), scaled(6*time.Second), slices.Concat(flags, []string{"--no-reduce"})...)
		// Failures are still confirmed. With one job, their share of the time stands for their share of the CPU.
		alone = f.loopsPerCPUSecond() / f.onNewCases()
		report(b, f, alone)
	})
	once(b, "default", func(b *testing.B) {
		f := fuzz(b, seed(), scaled(15*time.Second), flags...)
		report(b, f, f.loopsPerCPUSecond())
		beside(b, f.loopsPerCPUSecond(), alone, "new-cases", throughput)
	})
}

// shaderRunnerRate starts one process a case. Making the cases is not charged to it.
func shaderRunnerRate(b *testing.B, limit time.Duration) float64 {
	shadertest.PiglitDir(b)
	loops, cpu := 0, time.Duration(0)
	for _, path := range generate(b, b.TempDir(), scaled(200)) {
		if cpu >= limit {
			break
		}
		file := readTest(b, path)
		_, before := cpuSoFar(b)
		result, _ := shadertest.ShaderRunner(b, file.text)
		_, after := cpuSoFar(b)
		if cpu += after - before; result == "pass" || result == "fail" {
			loops += len(file.fragment().Loops())
		}
	}
	if loops == 0 {
		b.Fatal("shader_runner judged no case")
	}
	return float64(loops) / cpu.Seconds()
}
