package target

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	info     Info
	faults   []string // as the user named them, which is the order in which they combine
	steps    *unroll.Steps
	maxTrips int
}

func newBuiltin(name string, maxTrips int) *Builtin {
	return &Builtin{maxTrips: maxTrips, info: Info{
		Name: name, Version: version.String(), Exact: true, Interpreted: true, PassesAreBugs: true, Stages: fragmentOnly,
	}}
}

func openBuiltin(_ context.Context, spec, faults string, o Options) (t Target, err error) {
	b := newBuiltin(spec, o.MaxTrips)
	if strings.Contains(spec, ":") {
		b.info.Passes = strings.Split(faults, "+")
	}
	// Blame falls on the first of the faults that fail by themselves, so each gets its turn there.
	for i := range b.info.Passes {
		b.info.PassLists = append(b.info.PassLists, slices.Concat(b.info.Passes[i:], b.info.Passes[:i]))
	}
	b.faults = b.info.Passes
	b.steps, err = fault.Steps(b.faults...)
	return b, err
}

// With implements Pipeline. The passes are faults, and those that b lacks stay off.
func (b *Builtin) With(faults []string) Target {
	other := *b
	other.info.Passes = faults
	other.steps, _ = fault.Steps(slices.DeleteFunc(slices.Clone(b.faults), func(name string) bool { return !slices.Contains(faults, name) })...)
	return &other
}

// Interpreter returns the target that runs tests as they are.
func Interpreter(maxTrips int) Target { return newBuiltin("the interpreter", maxTrips) }

// Info implements Target.
func (b *Builtin) Info() Info { return b.info }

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
	for _, d := range r.Loops {
		if d.Outcome == unroll.Unrolled {
			r.Unrolled++
		}
	}
	r.Transformed = t
	if err, invalid := errors.AsType[*shader.Error](t.Check()); invalid {
		r.Kind, r.Detail = corpus.InvalidOutput, err.Msg
	}
	return r
}

// Run implements Target.
func (b *Builtin) Run(_ context.Context, t *shader.Test) (Result, error) {
	return b.run(t, false)
}

// Confirm implements Target.
func (b *Builtin) Confirm(_ context.Context, t *shader.Test) (Result, error) {
	return b.run(t, true)
}

func (b *Builtin) run(t *shader.Test, patient bool) (Result, error) {
	r := b.Transform(t)
	return interpret(r, r.Transformed, interp.Options{MaxTrips: b.maxTrips}, patient)
}

// interpret fills in r by running a transformed test. The long run that
// confirms a hang is the faster engine's job.
func interpret(r Result, t *shader.Test, o interp.Options, patient bool) (Result, error) {
	if r.Kind != "" {
		return r, nil
	}
	maxTrips := o.MaxTrips
	o.MaxTrips = suspectFactor * maxTrips
	result, err := interp.Run(t, o)
	stop, stopped := errors.AsType[*interp.Stop](err)
	if patient && stopped && stop.Reason == interp.OutOfTrips {
		o.Engine, o.MaxTrips = interp.WebAssembly, confirmFactor*maxTrips
		result, err = interp.Run(t, o)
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
