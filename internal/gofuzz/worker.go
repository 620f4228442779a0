package gofuzz

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

// worker answers Go's calls in time, whatever the target does.
type worker struct {
	settings
	*bench
	coordinator *os.Process
	inProcess   bool // the target, so that one run of it is always quick
	hasKnown    bool
	busy        *job // one that has outlasted its call, or nil
	ended       bool // the run has its failure, and needs no other
	trouble     error
}

// job is the judging of one input.
type job struct {
	confirmed atomic.Bool
	done      chan struct{}
	failure   string
	err       error
}

func (s settings) work(ctx context.Context, f *testing.F) {
	defer s.enter(f)()
	coordinator, err := os.FindProcess(os.Getppid())
	check(f, err)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	b, err := s.open(ctx)
	if err != nil && ctx.Err() == nil {
		check(f, note{Trouble: err.Error()}.leave())
	}
	check(f, err)
	defer b.Target.Close()

	w := &worker{settings: s, bench: b, coordinator: coordinator, inProcess: b.Target.Info().Exact}
	w.hasKnown = slices.ContainsFunc(b.stored, func(f *corpus.Finding) bool { return f.Known != "" })
	f.Fuzz(func(t *testing.T, data []byte) {
		if failure := w.call(ctx, data); failure != "" {
			w.ended = true
			t.Error(failure)
		}
	})

	if cancel(); w.busy != nil { // It now files the best so far, for the coordinator to finish.
		<-w.busy.done
		w.trouble = errors.Join(w.trouble, w.busy.err)
	}
	n := note{Totals: b.totals}
	if err := errors.Join(w.trouble, b.ledger.Flush()); err != nil {
		n.Trouble = err.Error()
	}
	check(f, n.leave())
}

// call returns why the call must fail, or "". Go saves the input of such a call,
// so none fails for what an earlier input did.
func (w *worker) call(ctx context.Context, data []byte) string {
	deadline := time.Now().Add(w.patience)
	if w.busy != nil && !w.catchUp(ctx, deadline) || w.ended || ctx.Err() != nil {
		return ""
	}
	if w.inProcess {
		if suspect, _, err := w.Glance(ctx, data, &w.totals); err == nil && !suspect.Verdict.Failed() {
			return ""
		}
	}
	j := w.start(ctx, bytes.Clone(data)) // Go changes data in place for the next call.
	switch {
	case !j.wait(deadline):
		if w.busy = j; j.confirmed.Load() && !w.hasKnown && !w.keepGoing {
			return "This input fails, and is in the corpus. Its path follows when it has been minimised."
		}
	case j.err != nil:
		return j.err.Error()
	case !w.keepGoing:
		return j.failure
	}
	return ""
}

// catchUp waits for the job of an earlier call, and reports whether it is done.
func (w *worker) catchUp(ctx context.Context, deadline time.Time) bool {
	j := w.busy
	if w.ended || !j.wait(deadline) {
		return false
	}
	w.busy, w.trouble = nil, j.err
	if w.ended = j.err != nil || j.failure != "" && !w.keepGoing; w.ended && ctx.Err() == nil {
		// Nothing else ends a run without blaming an input.
		w.trouble = errors.Join(w.trouble, w.coordinator.Signal(os.Interrupt))
	}
	return true
}

func (w *worker) start(ctx context.Context, data []byte) *job {
	j := &job{done: make(chan struct{})}
	w.Confirmed = func() { j.confirmed.Store(true) }
	go func() {
		defer close(j.done)
		j.failure, j.err = w.judge(ctx, data)
	}()
	return j
}

func (j *job) wait(deadline time.Time) (done bool) {
	select {
	case <-j.done:
		return true
	case <-time.After(time.Until(deadline)):
		return false
	}
}
