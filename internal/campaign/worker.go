package campaign

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Worker generates cases and judges them on one target.
type Worker struct {
	judge.Triage
	Policy gen.Policy
	// Seeds, if there are any, are mutated in place of generating from nothing.
	Seeds []*shader.Shader
	// Steering, if not nil, leans cases towards rare features and away from common bugs.
	Steering *gen.Steering
	Stats    gen.Stats

	info     target.Info
	variants []target.Target
	spent    []time.Duration // on each of those
}

// NewWorker returns a worker that keeps its findings in store, and their groups in memory.
func NewWorker(t target.Target, store *corpus.Store, memory *cause.Memory, policy gen.Policy) *Worker {
	info := t.Info()
	policy.Portable = !info.Exact
	j := judge.Judge{Target: t, MaxTrips: gen.MaxTrips * max(info.Pack, 1)}
	w := &Worker{Triage: judge.Triage{Judge: j, Store: store, Memory: memory}, Policy: policy, info: info, variants: target.Variants(t)}
	w.spent = make([]time.Duration, len(w.variants))
	return w
}

// Batch is the cases of one shader.
type Batch struct {
	Sources []gen.Source // one for each case
	Stage   shader.Stage
	Turn    int // picks the list of passes, if the target takes them in turn
	Origin  func() string
}

// Try makes the cases, judges them and adds them to totals. It returns nil
// unless they fail, and that is recognised or confirmed.
func (w *Worker) Try(ctx context.Context, b Batch, totals *Totals) (failure *judge.Investigation, err error) {
	began, triage := time.Now(), w.Triage
	suspect, made, err := w.run(ctx, b, &triage)
	if err != nil {
		return nil, err
	}
	spent, repeatOf := time.Since(began), ""
	if made.CaseSeconds = spent.Seconds(); suspect.Verdict.Failed() {
		suspect.Origin = b.Origin()
		failure, err = triage.Investigate(ctx, suspect)
		if _, skipped := errors.AsType[*target.Unsupported](err); skipped {
			err = nil
		} else if failure != nil {
			repeatOf = failure.Group()
		}
		made.FailureSeconds = (time.Since(began) - spent).Seconds()
	}
	totals.add(made)
	if w.Steering != nil {
		if w.Memory.Spend(time.Since(began), repeatOf); failure == nil || failure.Finding == nil {
			spent = time.Since(began) // Only what tells us something new is free.
		}
		w.spent[w.listFor(b)] += spent
	}
	return failure, err
}

// shippedEvery is how often a batch meets the driver as it ships, and not in haste.
const shippedEvery = 16

// run leaves the target that it ran last in triage.
func (w *Worker) run(ctx context.Context, b Batch, triage *judge.Triage) (s judge.Suspect, made Totals, err error) {
	variants := w.variants
	if !w.info.EveryList {
		variants = variants[w.listFor(b):][:1]
	}
	test, recipe, made := w.generate(b, variants[len(variants)-1].Info())
	var refusal *target.Unsupported
	judged := false
	for i := 0; test != nil && i < len(variants) && !s.Verdict.Failed(); i++ {
		triage.Target = target.InHaste(variants[i], b.Turn%shippedEvery > 0)
		v, err := triage.Run(ctx, test)
		if errors.As(err, &refusal) {
			made.Unsupported = map[string]int{refusal.Why: made.Cases}
			continue
		} else if err != nil {
			return s, made, err
		}
		s, made.Unrolled, judged = judge.Suspect{Verdict: v, Pack: recipe}, v.Unrolled, true
	}
	if !judged {
		made.Discarded, made.Loops = made.Cases, 0
	}
	return s, made, nil
}

// listFor returns the number of the batch's list of passes. When it steers, the
// lists share the time and not the turns, or those with common bugs would take it all.
func (w *Worker) listFor(b Batch) int {
	if w.Steering == nil {
		return b.Turn % len(w.variants)
	}
	return slices.Index(w.spent, slices.Min(w.spent))
}

// avoided returns the traits to keep out of a batch's cases.
func (w *Worker) avoided(b Batch, passes []string) []cause.Traits {
	// Some batches are left alone, since a rare bug may need all that a common one does.
	const unsteered = 8
	if w.Steering == nil || b.Sources[0].IntN(unsteered) == 0 {
		return nil
	}
	return w.Memory.Costly(passes)
}

// generate returns no test if no case can be judged.
func (w *Worker) generate(b Batch, on target.Info) (t *shader.Test, recipe *pack.Pack, made Totals) {
	policy, avoid := w.Policy, w.avoided(b, on.Passes)
	if b.Stage != shader.Fragment {
		policy.Weights[gen.JumpDiscard] = 0
	}
	var packed []pack.Case
	for _, src := range b.Sources {
		policy := policy
		const unsuited = 5 // A compiler must also know which loops to leave alone.
		if on.Suit != nil && src.IntN(unsuited) > 0 {
			on.Suit(&policy)
		}
		c, err := w.newCase(src, policy, avoid, &made)
		if made.Cases++; err != nil {
			made.Discarded++
			continue
		}
		if made.Loops += len(c.Loops); w.info.Pack == 0 {
			return c.Test, nil, made
		}
		one := pack.NewCase(c.Test)
		if !w.info.Interpreted { // The interpreter has no lanes to get wrong.
			one = one.Diverging(src, interp.Options{MaxTrips: gen.MaxTrips, Portable: true})
		}
		packed = append(packed, one)
	}
	if len(packed) > 0 {
		recipe = &pack.Pack{Cases: packed, Stage: b.Stage, GLSL: w.info.GLSL}
		t, _ = recipe.Test(w.Reference())
	}
	return t, recipe, made
}

func (w *Worker) newCase(src gen.Source, policy gen.Policy, avoid []cause.Traits, made *Totals) (c gen.Case, err error) {
	const mostTries = 8
	if w.Steering != nil {
		w.Steering.Steer(&policy, src)
	}
	for tries := 1; ; tries++ {
		if len(w.Seeds) > 0 {
			c, err = gen.Mutate(src, &policy, w.Seeds)
		} else {
			c, err = gen.New(src, &policy)
		}
		if err != nil {
			return c, err
		}
		if len(avoid) == 0 || tries == mostTries || !slices.ContainsFunc(avoid, cause.TraitsOf(c.Test).Covers) {
			break
		}
		made.Avoided++
	}
	for _, l := range c.Loops {
		if w.Stats.Add(l); w.Steering != nil {
			w.Steering.Observe(l)
		}
	}
	return c, nil
}
