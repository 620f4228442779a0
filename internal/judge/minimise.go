package judge

import (
	"context"
	"errors"

	"github.com/unrollfuzz/unrollfuzz/corpus/reduce"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// minimise returns the verdict on the smallest test that fails as v does.
func (j Judge) minimise(ctx context.Context, v Verdict, recipe *pack.Pack) (Verdict, error) {
	// A quick run can take a slow shader for a hang, or depend on what the worker
	// ran before. If that misled the minimiser, go again with every step confirmed.
	for _, careful := range []bool{false, true} {
		m := minimiser{Judge: j, last: v, careful: careful}
		small := m.shrink(ctx, recipe)
		if m.err != nil || ctx.Err() != nil {
			return v, m.err
		}
		if got, err := j.Confirm(ctx, small); ctx.Err() != nil {
			return v, nil
		} else if err != nil || v.sameAs(got) {
			return got, err
		}
	}
	return v, nil
}

type minimiser struct {
	Judge
	last    Verdict // on the best so far
	careful bool
	err     error // of the target
}

func (m *minimiser) shrink(ctx context.Context, recipe *pack.Pack) *shader.Test {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	fails := func(candidate *shader.Test) bool {
		ok, err := m.stillFails(ctx, candidate)
		if _, skipped := errors.AsType[*target.Unsupported](err); err != nil && !skipped && ctx.Err() == nil {
			m.err = err
			giveUp()
		}
		return ok
	}
	if recipe != nil {
		recipe.Simplify(func(p pack.Pack) bool {
			t, err := p.Test(m.Reference())
			return err == nil && fails(t)
		})
	}
	return reduce.Test(ctx, m.last.Test, m.Reference(), fails)
}

func (m *minimiser) stillFails(ctx context.Context, candidate *shader.Test) (bool, error) {
	got, err := m.Run(ctx, candidate)
	if err == nil && m.careful && m.last.sameAs(got) {
		got, err = m.Confirm(ctx, candidate)
	}
	if err != nil || !m.last.sameAs(got) || m.last.showsInPiglit() && !got.showsInPiglit() {
		return false, err
	}
	m.last = got
	return true, nil
}
