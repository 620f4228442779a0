package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// How hard the search tries on a user's shader.
const (
	searchRuns = 2000
	searchKeep = 48
)

// Trial is a user's shader with inputs, ready to judge.
type Trial struct {
	Test     *shader.Test
	Coverage interp.Coverage // zero if the inputs are the user's own
}

// Trials returns the tests to judge for a user's file: its own draws, if it has
// any, and then inputs from the search for each output. The search runs the code
// of every stage as a fragment shader. Each pin is a NAME=VALUE that all its
// inputs have. If there are no trials, the error says why the shader could not be run.
func Trials(t *shader.Test, o interp.Options, pins []string) ([]Trial, error) {
	t = t.Desktop()
	var trials []Trial
	var firstErr error
	add := func(trial Trial, err error) {
		if err == nil {
			trials = append(trials, trial)
		} else if firstErr == nil {
			firstErr = err
		}
	}
	if slices.ContainsFunc(t.Commands, shader.Runs) && len(pins) == 0 {
		own, err := interp.Expect(onExactSurface(t), o)
		add(Trial{Test: own}, err)
	}
	for _, s := range Searchable(t) {
		search := interp.SearchOptions{Options: o, Rand: gen.Seeded(0, 0), Runs: searchRuns, Keep: searchKeep}
		for _, text := range pins {
			pin, err := parsePin(s, text)
			if err != nil {
				return nil, err
			}
			search.Pinned = append(search.Pinned, pin)
		}
		searched, coverage, err := interp.Search(s, search)
		add(Trial{searched, coverage}, err)
	}
	if len(trials) == 0 {
		return nil, fmt.Errorf("no input can be judged: %w", firstErr)
	}
	return trials, nil
}

// Searchable returns the observable variants of the stages that have loops, or of the last.
func Searchable(t *shader.Test) []*shader.Shader {
	var variants []*shader.Shader
	for i, s := range t.Stages {
		if len(s.Loops()) > 0 || i == len(t.Stages)-1 && len(variants) == 0 {
			variants = append(variants, observable(s)...)
		}
	}
	return variants
}

// onExactSurface moves a test that draws 8-bit colours to a float surface, of one
// pixel if all are alike.
func onExactSurface(t *shader.Test) *shader.Test {
	out := t.WithCommands(t.Commands)
	if out.Comment = ""; t.Surface.Format != shader.Unorm8 {
		return out
	}
	if out.Surface.Format = shader.Float32; len(t.Stages) > 1 || t.Stages[0].Global("gl_FragCoord") != nil {
		return out
	}
	out.Surface.Width, out.Surface.Height, out.Commands = 1, 1, nil
	for _, c := range t.Commands {
		switch c.(type) {
		case *shader.Draw:
			out.Commands = append(out.Commands, shader.FullDraw, &shader.Probe{})
		case *shader.Probe:
		default:
			out.Commands = append(out.Commands, c)
		}
	}
	return out
}

// TrialsFor is Trials for the target. If that has an interface to keep, the file
// as it was written comes last, since the search changes its inputs and outputs.
func (j Judge) TrialsFor(t *shader.Test, pins []string) ([]Trial, error) {
	trials, err := Trials(t, j.Reference(), pins)
	if info := j.Target.Info(); err == nil && info.Interpreted && !info.Exact {
		asWritten := t.Desktop().WithCommands(nil)
		if asWritten.Comment = ""; asWritten.Surface.Width == 0 {
			asWritten.Surface = shader.Surface{Width: 1, Height: 1, Format: shader.Float32}
		}
		if asWritten, err := interp.Expect(asWritten, j.Reference()); err == nil {
			trials = append(trials, Trial{Test: asWritten, Coverage: trials[len(trials)-1].Coverage})
		}
	}
	return trials, err
}

// FirstFailure has each judge try each trial. It returns the first failure, or
// else the last verdict. It passes over what a target cannot run, unless that is all.
func FirstFailure(ctx context.Context, judges []Judge, trials []Trial) (by Judge, last Verdict, refusal error) {
	for _, j := range judges {
		for _, trial := range trials {
			v, err := j.Run(ctx, trial.Test)
			if err == nil && v.Failed() && !v.Final {
				v, err = j.Confirm(ctx, v.Shortened())
				v.Test = trial.Test
			}
			if _, skipped := errors.AsType[*target.Unsupported](err); skipped {
				refusal = cmp.Or(refusal, err)
			} else if by, last = j, v; err != nil || v.Failed() {
				return by, last, err
			}
		}
	}
	if last.Test == nil {
		return by, last, refusal
	}
	return by, last, nil
}
