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
	info   target.Info
}

// NewWorker returns a worker that keeps its findings in store.
func NewWorker(t target.Target, store *corpus.Store, policy gen.Policy) *Worker {
	info := t.Info()
	policy.Portable = !info.Exact
	return &Worker{judge.Triage{Judge: judge.Judge{Target: t, MaxTrips: MaxTrips(info)}, Store: store}, policy, info}
}

// MaxTrips is the iteration limit for what a campaign sends to a target.
func MaxTrips(info target.Info) int { return gen.MaxTrips * max(info.Pack, 1) }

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
	policy := &w.Policy
	if b.Stage != shader.Fragment {
		other := w.Policy
		other.Weights[gen.JumpDiscard], policy = 0, &other
	}
	var packed []pack.Case
	for _, src := range b.Sources {
		c, err := gen.New(src, policy)
		if made.Cases++; err != nil {
			made.Discarded++
			continue
		}
		if made.Loops += c.Loops; w.info.Pack == 0 {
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
