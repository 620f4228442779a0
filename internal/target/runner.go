package target

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// runner is a program that runs a shader_test as piglit's shader_runner does.
type runner struct {
	*command
	info Info
}

// From outside, a runner's compiling and running cannot be told apart.
var runningTest = phase{"running the test", corpus.NonTermination, 500 * time.Millisecond, compiling.perByte + running.perByte, compiling.proof}

func openRunner(ctx context.Context, spec, line string, o Options) (Target, error) {
	c, err := newCommand(line, "-auto", "-fbo")
	if err != nil {
		return nil, err
	}
	if c.env = []string{"MESA_SHADER_CACHE_DISABLE=true"}; o.Device == "" {
		c.env = append(c.env, softwareEnv("", o.Driver)...)
	}
	return tried(ctx, &runner{c, Info{
		Name: spec, Driver: o.Driver, Device: o.Device, Stages: []shader.Stage{shader.Fragment, shader.Vertex}, Pack: glPack,
		MaxDrawTrips: llvmpipeTrips, Guarded: o.Device != "" && !o.Unguarded, guardTrips: o.guardTrips(),
	}})
}

func (r *runner) Info() Info { return r.info }

func (r *runner) Run(ctx context.Context, t *shader.Test) (Result, error) {
	return r.runTest(ctx, r.info.AsRun(t), false)
}

func (r *runner) Confirm(ctx context.Context, t *shader.Test) (Result, error) {
	return r.runTest(ctx, r.info.AsRun(t), true)
}

// What shader_runner prints.
var (
	resultLine     = regexp.MustCompile(`(?m)^PIGLIT: \{"result": "(\w+)"`)
	removedUniform = regexp.MustCompile(`cannot get (?:location|index) of uniform "(.*)"`)
	compileFailure = regexp.MustCompile(`(?s)Failed to (?:compile|link)[^:]*:\s*(.*)`)
	failedLine     = regexp.MustCompile(`Test failure on line (\d+)`)
	observedPixel  = regexp.MustCompile(`Observed:((?: \S+){3,4})\n`)
)

func (r *runner) runTest(ctx context.Context, t *shader.Test, patient bool) (Result, error) {
	text := piglit.Format(t)
	reply, err := r.run(ctx, text, ".shader_test", runningTest.limits(len(text), patient))
	if err != nil {
		return runningTest.failure(err, commandCrashSite)
	}
	output := reply.Stdout + reply.Stderr
	outcome := resultLine.FindStringSubmatch(output)
	if outcome == nil {
		return Result{Kind: corpus.Crash, Detail: "it printed no PIGLIT line: " + firstLine(output)}, nil
	}
	if removed := removedUniform.FindStringSubmatch(output); removed != nil && piglit.Format(piglit.InBlock(t)) != text {
		result, err := r.runTest(ctx, piglit.InBlock(t), patient)
		result.Removed = removed[1:]
		return result, err
	}
	switch log := compileFailure.FindStringSubmatch(output); {
	case outcome[1] == "pass" || outcome[1] == "warn":
		return Result{Pixels: wanted(t, len(t.Commands))}, nil
	case outcome[1] == "skip":
		return Result{}, &Unsupported{firstLine(output)}
	case outcome[1] == "timeout":
		return Result{Kind: corpus.NonTermination, Detail: "it reported a timeout"}, nil
	case outcome[1] == "crash":
		return Result{Kind: corpus.Crash, Detail: "it reported a crash"}, nil
	case log != nil:
		return rejection(log[1]), nil
	}
	return failedProbe(t, text, output), nil
}

// wanted returns the values of the first n probes.
func wanted(t *shader.Test, n int) []shader.Pixel {
	var pixels []shader.Pixel
	for i, probe := range t.Probes() {
		if i < n {
			pixels = append(pixels, probe.Want)
		}
	}
	return pixels
}

// failedProbe works out which probe failed and what it saw, as far as the output says.
func failedProbe(t *shader.Test, text, output string) Result {
	result := Result{Kind: corpus.WrongResult, Detail: "the test failed: " + firstLine(output)}
	failed := failedLine.FindStringSubmatch(output)
	if failed == nil {
		return result
	}
	number, _ := strconv.Atoi(failed[1])
	lines := strings.SplitAfter(text, "\n")
	earlier, err := piglit.Read("", strings.Join(lines[:max(0, min(number-1, len(lines)))], ""))
	if err != nil || t.Surface.Format == shader.Words {
		return result
	}
	result.Pixels = wanted(t, len(wanted(earlier, len(earlier.Commands))))
	// Floats are printed with too few digits to stand for the pixel.
	if observed := observedPixel.FindStringSubmatch(output); observed != nil && t.Surface.Format == shader.Int32 {
		var pixel shader.Pixel
		for c, word := range strings.Fields(observed[1]) {
			value, _ := strconv.Atoi(word)
			pixel[c] = scalar.Bits(value)
		}
		result.Pixels = append(result.Pixels, pixel)
	} else if observed != nil {
		result.Detail = "about (" + strings.Join(strings.Fields(observed[1]), ", ") + ")"
	}
	return result
}
