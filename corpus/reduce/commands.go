package reduce

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// dropCommands drops whole draws, with what is set for them and their probes,
// and then single commands. A probe always stays, so that even the test of a
// hang or a crash checks the result.
func dropCommands(r *reducer, _ shader.Stage) {
	var draws [][]shader.Command
	for i, c := range r.best.Commands {
		if i == 0 || isProbe(r.best.Commands[i-1]) && !isProbe(c) {
			draws = append(draws, nil)
		}
		draws[len(draws)-1] = append(draws[len(draws)-1], c)
	}
	try := func(commands []shader.Command) bool {
		drawn := slices.IndexFunc(commands, shader.Runs)
		return drawn >= 0 && slices.ContainsFunc(commands[drawn:], isProbe) && r.try(r.best.WithCommands(commands))
	}
	List(draws, func(kept [][]shader.Command) bool { return try(slices.Concat(kept...)) })
	List(r.best.Commands, try)
}

func isProbe(c shader.Command) bool {
	_, ok := c.(*shader.Probe)
	return ok
}

// shrinkSurface draws one pixel, and runs one invocation of a compute shader.
func shrinkSurface(r *reducer, stage shader.Stage) {
	t := r.best
	if stage == shader.Compute {
		alone := *t.Stage(stage)
		if alone.LocalSize != [3]int{1, 1, 1} {
			alone.LocalSize = [3]int{1, 1, 1}
			r.accept(t.WithStage(&alone))
		}
		return
	}
	small := t.WithCommands(slices.Clone(t.Commands))
	small.Surface.Width, small.Surface.Height = 1, 1
	for i, c := range small.Commands {
		switch c.(type) {
		case *shader.Draw:
			small.Commands[i] = shader.FullDraw
		case *shader.Probe:
			small.Commands[i] = &shader.Probe{Area: small.Surface.Bounds()}
		}
	}
	r.try(small)
}

// shrinkInputs makes each value that a command sets simpler.
func shrinkInputs(r *reducer, _ shader.Stage) {
	for at, c := range r.best.Commands {
		set, ok := c.(*shader.Set)
		if !ok {
			continue
		}
		for i := range set.Values {
			kind := r.best.Uniform(set.Name).Type.KindAt(set.Offset + i)
			tryValue := func(value scalar.Bits) bool {
				changed := *r.best.Commands[at].(*shader.Set)
				changed.Values = slices.Clone(changed.Values)
				changed.Values[i] = value
				commands := slices.Clone(r.best.Commands)
				commands[at] = &changed
				return r.try(r.best.WithCommands(commands))
			}
			for shrunk := true; shrunk; {
				shrunk = slices.ContainsFunc(simplerNumbers(kind, r.best.Commands[at].(*shader.Set).Values[i]), tryValue)
			}
		}
	}
}

// avoidBlankResult starts some variable at one if the test expects only zeros,
// which a shader that did not run at all would give too.
func avoidBlankResult(r *reducer) {
	expectsZeros := func(t *shader.Test) bool {
		for _, probe := range t.Probes() {
			if probe.Want != (shader.Pixel{}) {
				return false
			}
		}
		return true
	}
	for _, s := range r.best.Stages {
		for _, d := range declarations(s) {
			if d.Init == nil || !expectsZeros(r.best) {
				continue
			}
			candidate := r.best.WithStage(replaceStmt(s, d, &shader.Decl{Var: d.Var, Init: filled(d.Var.Type, 1)}))
			if candidate.Check() != nil {
				continue
			}
			if filledIn, err := interp.Expect(candidate, r.Reference); err == nil && !expectsZeros(filledIn) {
				r.accept(candidate)
			}
		}
	}
}
