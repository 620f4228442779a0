package judge

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/reduce"
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// minimise goes on from m, whose failure v confirms. It returns the minimiser at
// the smallest test that fails so, and whether there was time to finish.
func (tr Triage) minimise(ctx context.Context, m *minimiser, v Verdict, recipe *pack.Pack) (_ *minimiser, finished bool) {
	shrinking, stop := tr.Hurry.apply(ctx)
	defer stop()
	// A quick run can take a slow shader for a hang, or depend on what the worker
	// ran before. If that misled the minimiser, go again with every step confirmed.
	for _, careful := range []bool{false, true} {
		if careful {
			m = &minimiser{Judge: tr.Judge, last: v, recipe: recipe, careful: true}
		} else if !v.sameAs(m.last) || m.last.Test == v.Test && !m.stillFails(ctx, v.Test) && ctx.Err() == nil {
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
	careful  bool
	// packingHides is set once the best so far has passed among others.
	packingHides bool
	err          error // of the target
}

// blame leaves out the passes that the failure does not need. It then fails after
// the last one and not before, so that one is to blame.
func (m *minimiser) blame(ctx context.Context) {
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
	if m.careful {
		m.blame(ctx)
	}
	m.isolate(ctx)
	m.isolated = m.last.Test
	o := reduce.Options{Reference: m.Reference(), Fails: func(t *shader.Test) bool { return m.stillFails(ctx, t) }}
	if !m.careful && m.Target.Info().Pack > 0 && m.last.Kind == corpus.WrongResult {
		o.Screen = func(candidates []*shader.Test) []bool { return m.screen(ctx, candidates) }
	}
	// A smaller shader may need fewer passes, and with fewer it may get smaller still.
	for passes := -1; passes != len(m.Target.Info().Passes); m.blame(ctx) {
		passes = len(m.Target.Info().Passes)
		reduce.Test(ctx, m.last.Test, o)
	}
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

func (m *minimiser) stillFails(ctx context.Context, candidate *shader.Test) bool {
	if m.err != nil || ctx.Err() != nil {
		return false
	}
	run := m.Run
	if m.careful {
		run = m.Confirm
	}
	got, err := run(ctx, candidate)
	if m.note(ctx, err); err != nil || !m.last.sameAs(got) || m.last.showsInPiglit() && !got.showsInPiglit() {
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
