package judge_test

import (
	"context"
	"slices"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func firstFailure(t *testing.T, j judge.Judge, test *shader.Test) judge.Verdict {
	t.Helper()
	trials, err := judge.Trials(test, j.Reference(), nil)
	if err != nil {
		t.Fatal(err)
	}
	a, err := judge.FirstFailure(t.Context(), []judge.Judge{j}, trials)
	if err != nil {
		t.Fatal(err)
	}
	return a.Verdict
}

// dying stands for a driver that crashes once an input is not zero, and so returns no pixels.
type dying struct{ target.Target }

func (dying) Info() target.Info { return target.Info{Exact: true} }

func (d dying) Run(ctx context.Context, t *shader.Test) (target.Result, error) {
	if slices.ContainsFunc(t.Commands, func(c shader.Command) bool { set, ok := c.(*shader.Set); return ok && set.Values[0] != 0 }) {
		return target.Result{Kind: corpus.Crash}, nil
	}
	return d.Target.Run(ctx, t)
}

func (d dying) Confirm(ctx context.Context, t *shader.Test) (target.Result, error) {
	return d.Run(ctx, t)
}

func TestACrashOnALaterInputIsNotLost(t *testing.T) {
	j := triageOn(t, "builtin").Judge
	j.Target = dying{j.Target}
	test := &shader.Test{Stages: []*shader.Shader{shadertest.Parse(t, "gl_FragColor = vec4(n);")}}
	if v := firstFailure(t, j, test); v.Kind != corpus.Crash {
		t.Errorf("got %+v", v.Result)
	}
}

func TestAProbeOverPixelsThatDifferIsNoFinding(t *testing.T) {
	test, err := piglit.Read("f", `[fragment shader]
void main() { gl_FragColor = gl_FragCoord * 0.001; }
[test]
texture storage 0 2D GL_RGBA32F (1 2 2)
fb tex 2d 0
draw rect -1 -1 2 2
probe all rgba 0 0 0 0`)
	if err != nil {
		t.Fatal(err)
	}
	if v := firstFailure(t, triageOn(t, "builtin").Judge, test); v.Failed() {
		t.Errorf("got %+v", v.Result)
	}
}
