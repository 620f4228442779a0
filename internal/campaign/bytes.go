package campaign

import (
	"context"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

// BytesWorker judges the inputs of Go's fuzzer. It never steers, so that a saved
// input gives the same shader again.
type BytesWorker struct{ *Worker }

// NewBytesWorker returns a worker for t. Glance needs no store.
func NewBytesWorker(t target.Target, store *corpus.Store) BytesWorker {
	w := NewWorker(t, store, &cause.Memory{Guess: true}, gen.DefaultPolicy())
	w.Hurry.Each = longestMinimising
	return BytesWorker{w}
}

// Batch returns the cases that data describes.
func (w BytesWorker) Batch(data []byte) Batch {
	src := gen.FromBytes(data)
	return Batch{
		Sources: slices.Repeat([]gen.Source{src}, max(w.info.Pack, 1)),
		Stage:   w.info.Stages[src.IntN(len(w.info.Stages))],
		Turn:    src.IntN(len(w.variants) * shippedEvery),
		Origin:  func() string { return "go test -fuzz" },
	}
}

// Glance runs the cases of data once and confirms nothing. It adds them to totals
// unless they fail, and returns the target with the passes that it ran last. The
// verdict has no test if none could be run.
func (w BytesWorker) Glance(ctx context.Context, data []byte, totals *Totals) (judge.Suspect, target.Target, error) {
	triage := w.Triage
	suspect, made, err := w.run(ctx, w.Batch(data), &triage)
	if !suspect.Verdict.Failed() {
		totals.add(made)
	}
	return suspect, triage.Target, err
}
