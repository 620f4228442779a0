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

// mostForeignInputs bounds the inputs that are judged one by one on a foreign
// target, where each costs a compile, or a time limit.
const mostForeignInputs = 12

// EachInput judges the draws of t one by one, as a failure ends a run of all.
func (j Judge) EachInput(ctx context.Context, t *shader.Test) ([]InputVerdict, error) {
	var verdicts []InputVerdict
	var settings []shader.Command
	for i, c := range t.Commands {
		if !shader.Runs(c) {
			if _, isProbe := c.(*shader.Probe); !isProbe {
				settings = append(slices.DeleteFunc(settings, func(old shader.Command) bool { return setsTheSame(old, c) }), c)
			}
			continue
		}
		end := i + 1
		for ; end < len(t.Commands); end++ {
			if _, isProbe := t.Commands[end].(*shader.Probe); !isProbe {
				break
			}
		}
		alone, err := interp.Expect(t.WithCommands(slices.Concat(settings, t.Commands[i:end])), j.Reference())
		if err != nil || end == i+1 {
			continue
		}
		v, err := j.Run(ctx, alone)
		if err != nil {
			return nil, err
		}
		if verdicts = append(verdicts, InputVerdict{inputOf(v), v.Failed()}); !j.Target.Info().Exact && len(verdicts) == mostForeignInputs {
			break
		}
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
