package judge

import (
	"context"
	"errors"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus/reduce"
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// care is how a step of minimising is judged.
type care uint8

const (
	inHaste       care = iota
	thenConfirmed      // if a quick run on the target as it ships fails
	onlyConfirmed
)

// minimise goes on from m, whose failure v confirms. It returns the minimiser at
// the smallest test that fails so, and whether there was time to finish.
func (tr Triage) minimise(ctx context.Context, m *minimiser, v Verdict, recipe *pack.Pack) (_ *minimiser, finished bool) {
	shrinking, stop := tr.Hurry.apply(ctx)
	defer stop()
	// A quick run can be in haste, take a slow shader for a hang, or depend on what
	// the worker ran before. If that misleads the minimiser, go again with more care.
	for care := range onlyConfirmed + 1 {
		if care > inHaste || !v.sameAs(m.last) {
			m = &minimiser{Judge: tr.Judge, last: v, recipe: recipe}
		}
		m.Target, m.care = target.InHaste(m.Target, care == inHaste), care
		if care < onlyConfirmed && !m.stillFails(ctx, m.last.Test) && m.err == nil && ctx.Err() == nil {
			continue
		}
		if m.shrink(shrinking); m.err != nil || ctx.Err() != nil {
			return m, false
		}
		got, err := m.Confirm(ctx, m.last.Test)
		if err == nil && v.sameAs(got) {
			m.last = got
			return m, shrinking.Err() == nil
		}
		if m.note(ctx, err); m.err != nil || ctx.Err() != nil {
			return m, false
		}
	}
	return &minimiser{Judge: tr.Judge, last: v}, false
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

// minimiser holds the smallest failure so far. Its Judge has the fewest passes so far.
type minimiser struct {
	Judge
	last     Verdict
	recipe   *pack.Pack   // of last, until that has been isolated
	isolated *shader.Test // what was left then
	blamed   *shader.Test // the test for which the passes are the fewest
	care     care
	// packingHides is set once the best so far has passed among others.
	packingHides bool
	packingTried bool
	err          error // of the target
}

// blame leaves out the passes that the failure does not need. It then fails after
// the last one and not before, so that one is to blame.
func (m *minimiser) blame(ctx context.Context) {
	if m.blamed == m.last.Test {
		return
	}
	defer func() { m.blamed = m.last.Test }()
	reduce.List(m.Target.Info().Passes, func(kept []string) bool {
		before := m.Target
		if m.Target = target.With(before, kept); m.stillFails(ctx, m.last.Test) {
			return true
		}
		m.Target = before
		return false
	})
}

// isolate leaves out the cases that the failure does not need.
func (m *minimiser) isolate(ctx context.Context) {
	if m.recipe == nil {
		return
	}
	m.recipe.Simplify(func(p pack.Pack) bool {
		t, err := p.Test(m.Reference())
		return err == nil && m.stillFails(ctx, t)
	})
	m.recipe = nil
}

func (m *minimiser) shrink(ctx context.Context) {
	m.blame(ctx)
	m.isolate(ctx)
	m.isolated = m.last.Test
	o := reduce.Options{Reference: m.Reference(), Fails: func(t *shader.Test) bool { return m.stillFails(ctx, t) }}
	if m.care < onlyConfirmed && m.Target.Info().Pack > 0 {
		o.Screen = func(candidates []*shader.Test) []bool { return m.screen(ctx, candidates) }
	}
	// A smaller shader may need fewer passes, and with fewer it may get smaller still.
	for passes := -1; passes != len(m.Target.Info().Passes); m.blame(ctx) {
		passes = len(m.Target.Info().Passes)
		reduce.Test(ctx, m.last.Test, o)
	}
}

func (m *minimiser) stillFails(ctx context.Context, candidate *shader.Test) bool {
	if m.err != nil || ctx.Err() != nil {
		return false
	}
	var got Verdict
	fails := func(run func(context.Context, *shader.Test) (Verdict, error)) bool {
		var err error
		got, err = run(ctx, candidate)
		m.note(ctx, err)
		return err == nil && m.last.sameAs(got) && (got.showsInPiglit() || !m.last.showsInPiglit())
	}
	if m.care < onlyConfirmed && !fails(m.Run) || m.care > inHaste && !fails(m.Confirm) {
		return false
	}
	m.last = got
	return true
}

// note keeps an error that means that the target can do no more.
func (m *minimiser) note(ctx context.Context, err error) {
	if _, skipped := errors.AsType[*target.Unsupported](err); err != nil && !skipped && ctx.Err() == nil {
		m.err = err
	}
}

func (m *minimiser) symptom() cause.Symptom { return symptomOf(m.last, m.Target.Info()) }
