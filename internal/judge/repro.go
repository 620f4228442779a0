package judge

import (
	"context"
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/gen"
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

// FirstFailure judges the trials in turn. It returns the first that fails, or
// else the verdict on the last.
func (j Judge) FirstFailure(ctx context.Context, trials []Trial) (v Verdict, err error) {
	for _, trial := range trials {
		if v, err = j.Run(ctx, trial.Test); err == nil && v.Failed() {
			v, err = j.Confirm(ctx, v.Shortened())
			v.Test = trial.Test
		}
		if err != nil || v.Failed() {
			break
		}
	}
	return v, err
}
