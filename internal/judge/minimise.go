package judge

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/reduce"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// minimise returns the verdict on the smallest test that fails as v does, and
// whether there was time to finish.
func (tr Triage) minimise(ctx context.Context, v Verdict, recipe *pack.Pack) (small Verdict, finished bool, err error) {
	shrinking, stop := tr.Hurry.apply(ctx)
	defer stop()
	// A quick run can take a slow shader for a hang, or depend on what the worker
	// ran before. If that misled the minimiser, go again with every step confirmed.
	for _, careful := range []bool{false, true} {
		m := minimiser{Judge: tr.Judge, last: v, careful: careful}
		if !careful && !tr.Target.Info().Exact {
			if warm, err := tr.Run(ctx, v.Test); err == nil && !v.sameAs(warm) {
				continue
			}
		}
		best := m.shrink(shrinking, recipe)
		if m.err != nil || ctx.Err() != nil || best == v.Test {
			return m.last, shrinking.Err() == nil, m.err
		}
		if got, err := tr.Confirm(ctx, best); ctx.Err() != nil {
			return m.last, false, nil
		} else if err != nil || v.sameAs(got) {
			return got, shrinking.Err() == nil, err
		}
	}
	return v, false, nil
}

// Hurry limits the time for minimising, after which the best so far is kept. The
// zero Hurry sets no limit.
type Hurry struct {
	Each     time.Duration // for one failure
	Deadline time.Time
}

func (h Hurry) apply(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline := h.Deadline
	if each := time.Now().Add(h.Each); h.Each > 0 && (deadline.IsZero() || each.Before(deadline)) {
		deadline = each
	}
	if deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline)
}

type minimiser struct {
	Judge
	last    Verdict // on the best so far
	careful bool
	// packingHides is set once the best so far has passed among others.
	packingHides bool
	err          error // of the target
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
	o := reduce.Options{Reference: m.Reference(), Fails: fails}
	if m.last.Kind == corpus.WrongResult && !m.careful && m.Target.Info().Pack > 0 {
		o.Screen = func(candidates []*shader.Test) []bool { return m.screen(ctx, candidates) }
	}
	return reduce.Test(ctx, m.last.Test, o)
}

// screenableBytes is the size up to which a compile costs little more than its overhead.
const screenableBytes = 1000

// screen compiles the candidates as one shader. The best so far goes in too: if
// it does not fail there, the company of others hides the bug, and nothing is ruled out.
func (m *minimiser) screen(ctx context.Context, candidates []*shader.Test) []bool {
	if m.packingHides || len(m.last.Test.Stages[0].String()) > screenableBytes {
		return nil
	}
	tests := append([]*shader.Test{m.last.Test}, candidates...)
	all := pack.Alternatives(tests, m.Reference())
	if all == nil {
		return nil
	}
	result, err := m.Target.Run(ctx, all)
	if err != nil || result.Kind != "" {
		m.packingHides = true
		return nil
	}
	var owners []int // of each probe
	for n, t := range tests {
		for range t.Probes() {
			owners = append(owners, n)
		}
	}
	passed := slices.Repeat([]bool{true}, len(tests))
	for i, probe := range all.Probes() {
		passed[owners[i]] = passed[owners[i]] && probe.Accepts(all.Surface.Format, result.Pixels[i])
	}
	if m.packingHides = passed[0]; m.packingHides {
		return nil
	}
	return passed[1:]
}

func (m *minimiser) stillFails(ctx context.Context, candidate *shader.Test) (bool, error) {
	run := m.Run
	if m.careful {
		run = m.Confirm
	}
	got, err := run(ctx, candidate)
	if err != nil || !m.last.sameAs(got) || m.last.showsInPiglit() && !got.showsInPiglit() {
		return false, err
	}
	m.last = got
	return true, nil
}
