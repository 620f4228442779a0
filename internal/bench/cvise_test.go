package bench

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

var cviseCap = flag.Duration("cvise", 0, "run BenchmarkCVise, and stop C-Vise after this long")

// packedTrips is the iteration limit for a shader of several cases.
const packedTrips = "4096"

// BenchmarkCVise gives C-Vise and "reduce" the same shader, on which the driver
// computes a wrong result. Neither is told the inputs.
func BenchmarkCVise(b *testing.B) {
	if *cviseCap == 0 {
		b.Skip(`it takes many minutes; "make bench-cvise" runs it`)
	}
	cvise := tool(b, "cvise")
	w := newWorkshop(b)
	w.findFailure(b)
	b.ReportMetric(tokens(readText(b, w.shader)), "original-tokens")

	reduced := filepath.Join(b.TempDir(), corpus.ReducedName)
	ours := unrollfuzz(b, []string{"reduce", w.shader, "--target", *driver, "--max-trips", packedTrips, "--corpus", b.TempDir(), "-o", reduced}, exitFinding)
	ourText := readTest(b, reduced).fragment().String()

	ctx, cancel := context.WithTimeout(b.Context(), *cviseCap)
	defer cancel()
	// With one process it tries nothing in vain, so this is its least CPU time.
	cmd := w.command(ctx, cvise, "--n", "1", "--not-c", "--tidy", "--skip-key-off", "--timeout", "60", w.script, filepath.Base(w.shader))
	// Interrupted, it waits for its children, so their time is counted.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 2*time.Minute
	theirs, err := execute(cmd)
	check(b, err)
	atLeast, soFar := "", ""
	if ctx.Err() != nil {
		atLeast, soFar = "-at-least", "-so-far"
	} else {
		check(b, theirs.expect(0))
	}
	b.ReportMetric(float64(bytesIn(b, w.tries)), "cvise-tries")
	theirText := readText(b, w.shader)
	if !w.isInteresting(b) {
		b.Fatalf("C-Vise's result does not fail:\n%s", theirText)
	}

	b.Logf("reduce:\n%s\nC-Vise:\n%s", ourText, theirText)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.cpu.Seconds(), "CPU-s")
	b.ReportMetric(theirs.cpu.Seconds(), "cvise-CPU-s"+atLeast)
	b.ReportMetric(theirs.cpu.Seconds()/ours.cpu.Seconds(), "x-faster"+atLeast)
	b.ReportMetric(tokens(ourText), "tokens")
	b.ReportMetric(tokens(theirText), "cvise-tokens"+soFar)
	b.ReportMetric(tokens(ourText)/tokens(theirText), "x-cvise-tokens"+soFar)
}

// workshop is a shader with its interestingness test.
type workshop struct {
	shader, script string
	tries          string // a file that grows by a byte with each test
	env            []string
}

func newWorkshop(b *testing.B) workshop {
	root, err := filepath.Abs(checkout)
	check(b, err)
	dir := b.TempDir()
	w := workshop{
		shader: filepath.Join(dir, "failure.frag"), tries: filepath.Join(dir, "tries"),
		script: filepath.Join(root, "internal/bench/testdata/interesting.sh"),
	}
	w.env = append(os.Environ(), "UNROLLFUZZ="+binary(b), "TARGET="+*driver, "MAX_TRIPS="+packedTrips,
		"CHECKOUT="+root, "TRIES="+w.tries, "TMPDIR="+b.TempDir())
	return w
}

func (w workshop) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = filepath.Dir(w.shader), w.env
	return cmd
}

func (w workshop) isInteresting(b *testing.B) bool {
	e, err := execute(w.command(b.Context(), w.script))
	check(b, err)
	return e.code == 0
}

// findFailure writes the first failure that the test accepts. It passes over
// hangs, since each try at one would cost C-Vise a time limit.
func (w workshop) findFailure(b *testing.B) {
	const seeds = 20
	for n := seed(); n < seed()+seeds; n++ {
		f := fuzz(b, n, time.Minute, "--target", *driver, "--stage", "fragment", "--no-reduce", "--max-findings", "1")
		found := f.first(b)
		if found == nil || found.Kind != corpus.WrongResult {
			continue
		}
		original := readTest(b, filepath.Join(f.store.Dir, found.ID, corpus.OriginalName))
		if check(b, os.WriteFile(w.shader, []byte(original.fragment().String()), 0o666)); w.isInteresting(b) {
			b.Logf("the failure is from %s, on %s", found.Origin, found.TargetVersion)
			check(b, os.Remove(w.tries))
			return
		}
	}
	b.Fatalf("no wrong result on %s from %d seeds", *driver, seeds)
}

var token = regexp.MustCompile(`[A-Za-z_]\w*|\.?\d(?:[eE][-+]|[\w.])*|\+\+|--|&&|\|\||\^\^|(?:<<|>>|[-+*/%<>=!&|^])=?|\S`)

func tokens(glsl string) float64 { return float64(len(token.FindAllString(glsl, -1))) }
