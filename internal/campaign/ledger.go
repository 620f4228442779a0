package campaign

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
)

// Totals counts the work done.
type Totals struct {
	Cases int `json:"cases"`
	// Discarded counts the cases that were undefined or unending on every input tried.
	Discarded int `json:"discarded"`
	// Loops counts the source loops of the cases that were judged.
	Loops int `json:"loops"`
	// Unrolled counts those that the target says it unrolled in full.
	Unrolled int `json:"unrolled"`
}

func (t *Totals) add(u Totals) {
	*t = Totals{t.Cases + u.Cases, t.Discarded + u.Discarded, t.Loops + u.Loops, t.Unrolled + u.Unrolled}
}

// Group is the failures of a run that look like one bug.
type Group struct {
	ID      string      `json:"id"`
	Kind    corpus.Kind `json:"kind"`
	Count   int         `json:"count"`
	Seconds float64     `json:"seconds"` // when it was first seen
	Path    string      `json:"path"`
	Shape   string      `json:"shape"`
	New     bool        `json:"new"` // the corpus did not have it before
}

// Summary is the result of a campaign.
type Summary struct {
	Totals
	Seconds  float64 `json:"seconds"`
	Findings []Group `json:"findings"`
}

// stretch is the result of some consecutive cases, of which only the last may have failed.
type stretch struct {
	Totals
	from, to int
	failure  *judge.Investigation
}

// ledger takes stretches in any order, and books them in the order of the cases.
type ledger struct {
	store       corpus.Store
	maxFindings int
	found       func(Group)
	stop        func()
	start       time.Time

	mu      sync.Mutex
	waiting map[int]stretch // by from
	next    int
	totals  Totals
	groups  []Group
	byID    map[string]int
}

func newLedger(c Config) *ledger {
	return &ledger{store: c.Store, maxFindings: c.MaxFindings, found: c.Found, start: time.Now(), waiting: map[int]stretch{}, byID: map[string]int{}}
}

// Summary returns the results so far. Any goroutine may call it.
func (l *ledger) Summary() Summary {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Summary{l.totals, time.Since(l.start).Seconds(), append([]Group{}, l.groups...)}
}

func (l *ledger) enter(s stretch) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.to > s.from {
		l.waiting[s.from] = s
	}
	for s, ok := l.waiting[l.next]; ok; s, ok = l.waiting[l.next] {
		l.next = s.to
		if err := l.book(s); err != nil {
			return err
		}
	}
	return nil
}

// flush books what waits behind cases that were never run.
func (l *ledger) flush() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, from := range slices.Sorted(maps.Keys(l.waiting)) {
		err = errors.Join(err, l.book(l.waiting[from]))
	}
	return err
}

func (l *ledger) isFull() bool { return l.maxFindings > 0 && len(l.groups) >= l.maxFindings }

func (l *ledger) book(s stretch) error {
	delete(l.waiting, s.from)
	switch {
	case l.isFull() && s.failure != nil: // With one job, this case would not have been run.
		return s.failure.Drop()
	case l.isFull():
		return nil
	}
	if l.totals.add(s.Totals); s.failure == nil {
		return nil
	}
	isNew, err := s.failure.File()
	if err != nil {
		return err
	}
	f := s.failure
	if i, seen := l.byID[f.ID]; seen {
		l.groups[i].Count++
		return nil
	}
	group := Group{f.ID, f.Kind, 1, f.Began.Sub(l.start).Seconds(), l.store.Path(f.ID), f.Shape, isNew}
	l.byID[f.ID], l.groups = len(l.groups), append(l.groups, group)
	if l.found != nil {
		l.found(group)
	}
	if l.isFull() {
		l.stop()
	}
	return nil
}
