package target

import (
	"context"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

// spirvPack is how many cases share a shader, and with it the time that glslang takes to start.
const spirvPack = 16

// optimiser is spirv-opt. Its output is interpreted, so that no driver's bug or
// limit is blamed on it.
type optimiser struct {
	*toolchain
	info Info
}

func openOptimiser(ctx context.Context, spec, path string, o Options) (Target, error) {
	tc, err := openToolchain(path, GlslangForOpenGL, o.packTrips(spirvPack))
	if err != nil {
		return nil, err
	}
	texts := loopPasses
	if o.Passes != "" {
		texts = []string{o.Passes}
	}
	lists, err := tc.passLists(ctx, texts...)
	if err != nil {
		tc.Close()
		return nil, err
	}
	reply, _ := tc.filter(ctx, []string{tc.opt, "--version"}, "", "", starting.limits(0, false))
	on := &optimiser{tc, Info{
		Name: spec, Version: firstLine(reply.Stdout + reply.Stderr), Interpreted: true, PassLists: lists,
		Stages: []shader.Stage{shader.Fragment, shader.Compute}, Pack: spirvPack, GLSL: highestGLSL,
	}}
	return tried(ctx, on.With(lists[0]))
}

const highestGLSL shader.Version = 460

func (o *optimiser) With(passes []string) Target {
	other := *o
	if other.info.Passes, other.info.Suit = passes, nil; unrolls(passes) {
		other.info.Suit = suitUnroller
	}
	return &other
}

func (o *optimiser) Info() Info { return o.info }

func (o *optimiser) Run(ctx context.Context, t *shader.Test) (Result, error) {
	return o.optimiseAndRun(ctx, t, false)
}

func (o *optimiser) Confirm(ctx context.Context, t *shader.Test) (Result, error) {
	return o.optimiseAndRun(ctx, t, true)
}

func (o *optimiser) optimiseAndRun(ctx context.Context, t *shader.Test, patient bool) (Result, error) {
	t, err := spirv.Dialect(t)
	if err != nil {
		return Result{}, &Unsupported{err.Error()}
	}
	return o.run(ctx, t, o.info.Passes, patient)
}
