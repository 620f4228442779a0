package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkGoFuzz sets FuzzUnroll against a fuzz test that does nothing. They share
// a binary, because Go's cost a call grows with the code that it instruments.
func BenchmarkGoFuzz(b *testing.B) {
	const unit = "execs/s"
	program := buildFuzzTests(b)
	var empty float64
	once(b, "FuzzEmpty", func(b *testing.B) {
		empty = steadyRate(b, program, "FuzzEmpty", 1)
		b.ReportMetric(empty, unit)
	})
	once(b, "FuzzUnroll", func(b *testing.B) {
		rate := steadyRate(b, program, "FuzzUnroll", scaled(3))
		b.ReportMetric(rate, unit)
		beside(b, rate, empty, "empty", unit)
	})
}

// buildFuzzTests adds FuzzEmpty by an overlay, so that "make nightly" never finds it.
func buildFuzzTests(b *testing.B) string {
	dir := b.TempDir()
	program, overlay := filepath.Join(dir, "unroll.test"), filepath.Join(dir, "overlay.json")
	text, err := json.Marshal(struct{ Replace map[string]string }{
		map[string]string{"unroll/empty_test.go": "internal/bench/testdata/empty_test.go"},
	})
	check(b, err)
	check(b, os.WriteFile(overlay, text, 0o666))
	succeed(b, exec.CommandContext(b.Context(), "go", "test", "-c", "-vet=off", "-fuzz", "Fuzz", "-overlay", overlay, "-o", program, "./unroll"))
	return program
}

// steadyRate lets Go print some reports while it warms up, and measures over as many more.
func steadyRate(b *testing.B, program, name string, reports int) float64 {
	const betweenReports = 3 * time.Second
	span := time.Duration(reports) * betweenReports
	cmd := exec.CommandContext(b.Context(), program, "-test.run=^$", "-test.fuzz=^"+name+"$", "-test.parallel=1",
		"-test.fuzzcachedir=cache", "-test.fuzztime="+(2*span+time.Second).String())
	cmd.Dir = b.TempDir()
	cmd.Env = append(os.Environ(), "UNROLLFUZZ_TARGET=builtin", "UNROLLFUZZ_CORPUS="+b.TempDir())
	e, err := execute(cmd)
	check(b, err)
	output := e.stdout + e.stderr
	// Go sometimes takes the end of -fuzztime for a failure.
	if !strings.Contains(output, "s)\n    context deadline exceeded\nFAIL") {
		check(b, e.expect(0))
	}
	execsAt := func(elapsed time.Duration) (n int) {
		_, rest, _ := strings.Cut(output, fmt.Sprintf("elapsed: %v, execs: ", elapsed))
		if _, err := fmt.Sscan(rest, &n); err != nil {
			b.Fatalf("no report at %v in\n%s", elapsed, output)
		}
		return n
	}
	return float64(execsAt(2*span)-execsAt(span)) / span.Seconds()
}
