package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// tried returns on if it gets a shader with no loop right. A target that does
// not would otherwise make a finding of every case.
func tried(ctx context.Context, on Target) (Target, error) {
	if err := tryPlain(ctx, With(on, nil).Confirm); err != nil {
		on.Close()
		return nil, &Unavailable{fmt.Sprintf("%s fails on a shader with no loop: %v", on.Info().Name, err)}
	}
	return on, nil
}

func tryPlain(ctx context.Context, run func(context.Context, *shader.Test) (Result, error)) error {
	s, _ := shader.Parse(shader.Source{Text: "#version 130\nuniform int n; out ivec4 result; void main() { result = ivec4(n); }"})
	surface := shader.Surface{Width: 1, Height: 1, Format: shader.Int32}
	probe := &shader.Probe{Area: surface.Bounds(), Want: shader.Pixel{7, 7, 7, 7}}
	result, err := run(ctx, &shader.Test{
		Stages: []*shader.Shader{s}, Surface: surface,
		Commands: []shader.Command{&shader.Set{Name: "n", Values: probe.Want[:1]}, shader.FullDraw, probe},
	})
	if err == nil && (result.Kind != "" || !slices.Equal(result.Pixels, []shader.Pixel{probe.Want})) {
		return errors.New(cmp.Or(result.Detail, "a wrong result"))
	}
	return err
}
