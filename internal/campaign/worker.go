package campaign

import (
	"context"
	"errors"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

// Worker generates cases and judges them on one target.
type Worker struct {
	judge.Triage
	Policy gen.Policy
	// Seeds, if there are any, are mutated in place of generating from nothing.
	Seeds []*shader.Shader
	// Steering and Stats may be nil.
	Steering *gen.Steering
	Stats    *gen.Stats
	info     target.Info
}

// NewWorker returns a worker that keeps its findings in store.
func NewWorker(t target.Target, store *corpus.Store, policy gen.Policy) *Worker {
	info := t.Info()
	policy.Portable = !info.Exact
	maxTrips := gen.MaxTrips * max(info.Pack, 1)
	return &Worker{Triage: judge.Triage{Judge: judge.Judge{Target: t, MaxTrips: maxTrips}, Store: store}, Policy: policy, info: info}
}

// Batch is the cases of one shader.
type Batch struct {
	Sources []gen.Source // one for each case
	Stage   shader.Stage
	Origin  func() string
}

// Try makes the cases, judges them and adds them to totals. It returns nil
// unless they fail and that is confirmed.
func (w *Worker) Try(ctx context.Context, b Batch, totals *Totals) (*judge.Investigation, error) {
	suspect, made := w.generate(b)
	var verdict judge.Verdict
	var err error
	if suspect.Test != nil {
		verdict, err = w.Run(ctx, suspect.Test)
	}
	if _, skipped := errors.AsType[*target.Unsupported](err); skipped || suspect.Test == nil {
		totals.add(Totals{Cases: made.Cases, Discarded: made.Cases})
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, d := range verdict.Loops {
		if d.Outcome == unroll.Unrolled {
			made.Unrolled++
		}
	}
	if totals.add(made); !verdict.Failed() {
		return nil, nil
	}
	suspect.Origin = b.Origin()
	return w.Investigate(ctx, suspect)
}

// generate returns a suspect with no Test if no case can be judged.
func (w *Worker) generate(b Batch) (s judge.Suspect, made Totals) {
	var packed []pack.Case
	for _, src := range b.Sources {
		c, err := w.newCase(src, b.Stage)
		if made.Cases++; err != nil {
			made.Discarded++
			continue
		}
		if made.Loops += len(c.Loops); w.info.Pack == 0 {
			return judge.Suspect{Test: c.Test}, made
		}
		packed = append(packed, pack.NewCase(c.Test, src, interp.Options{MaxTrips: gen.MaxTrips, Portable: true}))
	}
	if len(packed) > 0 {
		s.Pack = &pack.Pack{Cases: packed, Stage: b.Stage, GLSL: w.info.GLSL}
		s.Test, _ = s.Pack.Test(w.Reference())
	}
	return s, made
}

func (w *Worker) newCase(src gen.Source, stage shader.Stage) (gen.Case, error) {
	policy := w.Policy
	if stage != shader.Fragment {
		policy.Weights[gen.JumpDiscard] = 0
	}
	if len(w.Seeds) > 0 {
		return gen.Mutate(src, &policy, w.Seeds)
	}
	if w.Steering != nil {
		w.Steering.Steer(&policy, src)
	}
	c, err := gen.New(src, &policy)
	if err != nil {
		return c, err
	}
	for _, l := range c.Loops {
		if w.Steering != nil {
			w.Steering.Observe(l)
		}
		if w.Stats != nil {
			w.Stats.Add(l)
		}
	}
	return c, nil
}
