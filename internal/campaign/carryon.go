package campaign

import (
	"context"
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
)

// Begin notes a run in the corpus, and takes in the groups that earlier runs left
// there. It returns the findings that they left to minimise.
func (w *Worker) Begin(ctx context.Context, run corpus.Run) ([]*corpus.Finding, error) {
	contents, _ := w.Store.List() // If it cannot be read, it is new or writing fails next.
	if err := contents.TooNew(); err != nil {
		return nil, err
	}
	if err := w.Store.NoteRuns(run); err != nil {
		return nil, err
	}
	return w.Recall(ctx, contents)
}

// Finish minimises and files findings that are unfinished, until more returns false.
func (w *Worker) Finish(ctx context.Context, unfinished []*corpus.Finding, l *Ledger, more func() bool) error {
	for _, f := range unfinished {
		if !more() {
			break
		}
		failure, err := w.Resume(ctx, f)
		if err == nil && failure != nil {
			_, err = l.File(failure)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// SpreadOf names the counts, and leaves out the trips that no loop had.
func SpreadOf(s *gen.Stats) corpus.Spread {
	spread := corpus.Spread{Loops: s.Loops}
	for f, n := range s.Features {
		spread.Features = append(spread.Features, corpus.Tally{Name: gen.Feature(f).String(), Loops: n})
	}
	for trips, n := range s.Trips {
		if n > 0 {
			spread.Trips = append(spread.Trips, corpus.Tally{Name: strconv.Itoa(trips), Loops: n})
		}
	}
	spread.Trips = append(spread.Trips, corpus.Tally{Name: "varying", Loops: s.Varying})
	return spread
}
