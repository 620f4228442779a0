package judge

import (
	"context"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// InputVerdict says whether a target gets one input right.
type InputVerdict struct {
	Input  []string `json:"input"` // as piglit commands
	Failed bool     `json:"failed"`
}

// Judging an input by itself costs a compile, and on a foreign target perhaps a time limit.
const (
	mostInputs        = searchKeep
	mostForeignInputs = 12
)

// EachInput judges the first draws of a test that failed one by one, as a failure
// ends a run of all. The draw that failed is among them.
func (j Judge) EachInput(ctx context.Context, failed Verdict) ([]InputVerdict, error) {
	t, draws := failed.Test, 0
	failing := len(upToProbe(failed)) - 1
	var verdicts []InputVerdict
	var settings []shader.Command
	most := mostInputs
	if !j.Target.Info().Exact {
		most = mostForeignInputs
	}
	for i, c := range t.Commands {
		if !shader.Runs(c) {
			if !isProbe(c) && (draws < most || i < failing) {
				settings = append(slices.DeleteFunc(settings, func(old shader.Command) bool { return setsTheSame(old, c) }), c)
			}
			continue
		}
		end := afterProbes(t.Commands, i)
		if draws++; draws > most && (failing < i || failing >= end) {
			continue
		}
		alone, err := interp.Expect(t.WithCommands(slices.Concat(settings, t.Commands[i:end])), j.Reference())
		if err != nil || end == i+1 {
			continue
		}
		v, err := j.Run(ctx, alone)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, InputVerdict{inputOf(v), v.Failed()})
	}
	return verdicts, nil
}

// setsTheSame reports whether both commands set one uniform or one texture unit.
func setsTheSame(a, b shader.Command) bool {
	switch a := a.(type) {
	case *shader.Set:
		b, ok := b.(*shader.Set)
		return ok && a.Name == b.Name && a.Offset == b.Offset
	case *shader.SetTexture:
		b, ok := b.(*shader.SetTexture)
		return ok && a.Unit == b.Unit
	}
	return false
}

func isProbe(c shader.Command) bool {
	_, ok := c.(*shader.Probe)
	return ok
}

// afterProbes returns the index past the probes that follow a draw.
func afterProbes(commands []shader.Command, draw int) int {
	end := draw + 1
	for end < len(commands) && isProbe(commands[end]) {
		end++
	}
	return end
}
