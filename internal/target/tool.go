package target

import (
	"context"
	"errors"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// tool is a program that turns GLSL into GLSL. Its output is interpreted.
type tool struct {
	*command
	info     Info
	maxTrips int
}

func openTool(ctx context.Context, spec, line string, o Options) (Target, error) {
	c, err := newCommand(line)
	if err != nil {
		return nil, err
	}
	return tried(ctx, &tool{c, Info{Name: spec, Interpreted: true, Stages: fragmentOnly, Pack: glPack}, o.packTrips(glPack)})
}

func (t *tool) Info() Info { return t.info }

func (t *tool) Run(ctx context.Context, test *shader.Test) (Result, error) {
	return t.transformAndRun(ctx, test, false)
}

func (t *tool) Confirm(ctx context.Context, test *shader.Test) (Result, error) {
	return t.transformAndRun(ctx, test, true)
}

var extensions = [...]string{shader.Fragment: ".frag", shader.Vertex: ".vert", shader.Compute: ".comp"}

func (t *tool) transformAndRun(ctx context.Context, test *shader.Test, patient bool) (Result, error) {
	for _, s := range test.Stages {
		text := s.String()
		reply, err := t.run(ctx, text, extensions[s.Stage], compiling.limits(len(text), patient))
		if err != nil {
			return compiling.failure(err, commandCrashSite)
		}
		if reply.Failed {
			return rejection(reply.Stderr + "\n" + strings.ReplaceAll(reply.Stdout, t.dir, "")), nil
		}
		out, err := shader.Parse(shader.Source{File: "its output", Text: reply.Stdout, Stage: s.Stage})
		if problem, ok := errors.AsType[*shader.Error](err); ok && problem.Unsupported {
			return Result{}, &Unsupported{problem.Error()}
		} else if ok {
			return Result{Kind: corpus.InvalidOutput, Detail: problem.Error()}, nil
		}
		if change := shader.InterfaceChange(s, out); change != "" {
			return Result{Kind: corpus.InterfaceChanged, Detail: change}, nil
		}
		test = test.WithStage(out)
	}
	// The tool may have dropped a uniform, or made it shorter.
	test = test.WithoutStraySets()
	return interpret(Result{Transformed: test}, test, interp.Options{MaxTrips: t.maxTrips}, patient)
}
