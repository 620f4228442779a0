package judge

import (
	"context"
	"errors"
	"fmt"
	"image"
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

// TrialsFor is Trials for the target. The search changes a shader's inputs, outputs
// and stage, so last comes the file as it was written, if the target can take that.
func (j Judge) TrialsFor(t *shader.Test, pins []string) ([]Trial, error) {
	trials, err := Trials(t, j.Reference(), pins)
	if err != nil || j.Target.Info().Exact {
		return trials, err
	}
	for _, candidate := range asWritten(t.Desktop(), j.Target.Info().Interpreted) {
		if candidate, err := interp.Expect(candidate, j.Reference()); err == nil {
			return append(trials, Trial{candidate, trials[len(trials)-1].Coverage}), nil
		}
	}
	return trials, nil
}

// mostProbed bounds the part of a buffer that is read back, in pixels.
const mostProbed = 256

// asWritten returns tests of the shaders of t as they are, the most telling first.
// A compute shader runs as one workgroup on zeros. Other stages are only compiled,
// and only by a tool, since a driver would have to link them.
func asWritten(t *shader.Test, isTool bool) []*shader.Test {
	compiled, s := &shader.Test{Stages: t.Stages, Surface: shader.Surface{Width: 1, Height: 1, Format: shader.Float32}}, t.Stage(shader.Compute)
	if s == nil && isTool {
		return []*shader.Test{compiled}
	} else if s == nil || slices.ContainsFunc(t.Commands, shader.Runs) {
		return nil
	}
	compiled.Surface.Format = shader.Words
	blocks := map[string]bool{}
	for _, m := range s.BufferMembers() {
		blocks[m.Var.Block()], compiled.Surface.Width = true, max(compiled.Surface.Width, slices.Max(m.Words)/len(shader.Pixel{})+1)
	}
	if len(blocks) == 1 && !isTool { // A test's one buffer is number 0.
		compiled = compiled.WithStage(s.Redeclare(func(v *shader.Var) bool {
			if v.Storage == shader.Buffer {
				layout := *v.Layout
				layout.Binding, v.Layout = 0, &layout
			}
			return v.Storage == shader.Buffer
		}))
	}
	commands := []shader.Command{&shader.Dispatch{Groups: [3]int{1, 1, 1}}}
	for x := range min(compiled.Surface.Width, mostProbed) {
		commands = append(commands, &shader.Probe{Area: image.Rect(x, 0, x+1, 1)})
	}
	return []*shader.Test{compiled.WithCommands(commands), compiled}
}

// Attempt is what came of trials.
type Attempt struct {
	// Verdict is the first failure, or else the last verdict, and By is its judge.
	Verdict Verdict
	By      Judge
	// Refusals say, once each, why the target could not run some of them.
	Refusals []error
	// Idle is set if one of the judges could run none.
	Idle bool
}

// FirstFailure has each judge try each trial, up to the first that fails. If none
// could be run, the error says why.
func FirstFailure(ctx context.Context, judges []Judge, trials []Trial) (a Attempt, err error) {
	for _, j := range judges {
		ran := false
		for _, trial := range trials {
			v, err := j.Run(ctx, trial.Test)
			if err == nil && v.Failed() && !v.Final {
				v, err = j.Confirm(ctx, v.Shortened())
				v.Test = trial.Test
			}
			if _, skipped := errors.AsType[*target.Unsupported](err); !skipped {
				if a.By, a.Verdict, ran = j, v, true; err != nil || v.Failed() {
					return a, err
				}
			} else if !slices.ContainsFunc(a.Refusals, func(old error) bool { return old.Error() == err.Error() }) {
				a.Refusals = append(a.Refusals, err)
			}
		}
		a.Idle = a.Idle || !ran
	}
	if a.Verdict.Test == nil {
		return a, a.Refusals[0]
	}
	return a, nil
}
