package target

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/version"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll"
	"github.com/unrollfuzz/unrollfuzz/unroll/fault"
)

// A transformed shader is suspected of hanging past suspectFactor times the
// iteration limit. To be confirmed it must repeat a state, or outrun
// confirmFactor times the limit.
const (
	suspectFactor = 8
	confirmFactor = 1024
)

var fragmentOnly = []shader.Stage{shader.Fragment}

// Builtin is our own unroller, with any faults switched on. Its output is interpreted.
type Builtin struct {
	name     string
	steps    *unroll.Steps
	maxTrips int
}

func openBuiltin(spec, faults string, o Options) (Target, error) {
	var names []string
	if strings.Contains(spec, ":") {
		names = strings.Split(faults, "+")
	}
	steps, err := fault.Steps(names...)
	return &Builtin{spec, steps, o.MaxTrips}, err
}

// Interpreter returns the target that runs tests as they are.
func Interpreter(maxTrips int) Target { return &Builtin{name: "the interpreter", maxTrips: maxTrips} }

// Info implements Target.
func (b *Builtin) Info() Info {
	return Info{Name: b.name, Version: version.String(), Exact: true, Stages: fragmentOnly}
}

// Close implements Target.
func (b *Builtin) Close() {}

// Transform unrolls t and does not run it.
func (b *Builtin) Transform(t *shader.Test) (r Result) {
	defer func() {
		if cause := recover(); cause != nil {
			r = Result{Kind: corpus.Crash, Detail: fmt.Sprint(cause), Site: gist(fmt.Sprint(cause))}
		}
	}()
	if b.steps == nil {
		return Result{Transformed: t}
	}
	for _, s := range t.Stages {
		unrolled, decisions := b.steps.Shader(s)
		t, r.Loops = t.WithStage(unrolled), append(decisions, r.Loops...)
	}
	r.Transformed = t
	if err, invalid := errors.AsType[*shader.Error](t.Check()); invalid {
		r.Kind, r.Detail = corpus.InvalidOutput, err.Msg
	}
	return r
}

// Run implements Target.
func (b *Builtin) Run(_ context.Context, t *shader.Test) (Result, error) {
	return interpret(b.Transform(t), b.maxTrips, false)
}

// Confirm implements Target.
func (b *Builtin) Confirm(_ context.Context, t *shader.Test) (Result, error) {
	return interpret(b.Transform(t), b.maxTrips, true)
}

// interpret fills in r by running its transformed program. The long run that
// confirms a hang is the faster engine's job.
func interpret(r Result, maxTrips int, patient bool) (Result, error) {
	if r.Kind != "" {
		return r, nil
	}
	result, err := interp.Run(r.Transformed, interp.Options{MaxTrips: suspectFactor * maxTrips})
	stop, stopped := errors.AsType[*interp.Stop](err)
	if patient && stopped && stop.Reason == interp.OutOfTrips {
		result, err = interp.Run(r.Transformed, interp.Options{Engine: interp.WebAssembly, MaxTrips: confirmFactor * maxTrips})
		stop, stopped = errors.AsType[*interp.Stop](err)
	}
	r.Pixels = make([]shader.Pixel, len(result.Readings))
	for i, reading := range result.Readings {
		r.Pixels[i] = reading.Pixel
	}
	switch {
	case !stopped:
		return r, err
	case stop.Reason == interp.Unsupported:
		return r, &Unsupported{stop.Msg}
	case stop.NeverEnds():
		r.Kind, r.Detail = corpus.NonTermination, stop.Msg
	default:
		r.Kind, r.Detail = corpus.WrongResult, "undefined: "+stop.Msg
	}
	return r, nil
}
