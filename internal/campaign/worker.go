package campaign

import (
	"context"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

// Worker generates cases and judges them on one target.
type Worker struct {
	judge.Triage
	Policy gen.Policy
}

// NewWorker returns a worker that keeps its findings in store.
func NewWorker(t target.Target, store *corpus.Store, policy gen.Policy) *Worker {
	policy.Portable = !t.Info().Exact
	return &Worker{judge.Triage{Judge: judge.Judge{Target: t, MaxTrips: gen.MaxTrips}, Store: store}, policy}
}

// Try makes one case from src, judges it and adds it to totals. It returns nil
// unless the case fails and that is confirmed.
func (w *Worker) Try(ctx context.Context, src gen.Source, totals *Totals, origin func() string) (*judge.Investigation, error) {
	c, err := gen.New(src, &w.Policy)
	if totals.Cases++; err != nil {
		totals.Discarded++
		return nil, nil
	}
	verdict, err := w.Run(ctx, c.Test)
	if err != nil {
		return nil, err
	}
	totals.Loops += c.Loops
	for _, d := range verdict.Loops {
		if d.Outcome == unroll.Unrolled {
			totals.Unrolled++
		}
	}
	if !verdict.Failed() {
		return nil, nil
	}
	return w.Investigate(ctx, c.Test, origin())
}
