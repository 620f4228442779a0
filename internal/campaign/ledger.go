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
	// Discarded counts the cases that could not be judged. Unsupported says why, of
	// those that the target could not run.
	Discarded   int            `json:"discarded"`
	Unsupported map[string]int `json:"unsupported,omitempty"`
	// Avoided counts further cases that were not run, as they looked like a common bug.
	Avoided int `json:"avoided"`
	// Loops counts the source loops of the cases that were judged.
	Loops int `json:"loops"`
	// Unrolled counts those that the target says it unrolled.
	Unrolled int `json:"unrolled"`
	// The time of all jobs, on new cases and on failures.
	CaseSeconds    float64 `json:"case_seconds"`
	FailureSeconds float64 `json:"failure_seconds"`
}

// mostReasons bounds Unsupported, as a tool's messages may all differ.
const mostReasons = 20

func (t *Totals) add(u Totals) {
	t.Cases, t.Discarded, t.Avoided = t.Cases+u.Cases, t.Discarded+u.Discarded, t.Avoided+u.Avoided
	t.Loops, t.Unrolled = t.Loops+u.Loops, t.Unrolled+u.Unrolled
	t.CaseSeconds, t.FailureSeconds = t.CaseSeconds+u.CaseSeconds, t.FailureSeconds+u.FailureSeconds
	for why, n := range u.Unsupported {
		if t.Unsupported == nil {
			t.Unsupported = map[string]int{}
		}
		if t.Unsupported[why] == 0 && len(t.Unsupported) >= mostReasons {
			why = "other reasons"
		}
		t.Unsupported[why] += n
	}
}

// Group is the failures of a run that look like one bug.
type Group struct {
	ID      string      `json:"id"`
	Kind    corpus.Kind `json:"kind"`
	Count   int         `json:"count"`
	Seconds float64     `json:"seconds"` // when it was first seen
	Path    string      `json:"path"`
	Shape   string      `json:"shape"`
	Passes  []string    `json:"passes,omitempty"`
	Blamed  string      `json:"blamed,omitempty"`
	Size    int         `json:"size"`
	New     bool        `json:"new"` // the corpus did not have it before
	Known   string      `json:"known,omitempty"`
}

// GroupOf returns the row for the first failure of a stored finding in a run.
func GroupOf(f *corpus.Finding, store corpus.Store, after time.Duration, isNew bool) Group {
	return Group{f.ID, f.Kind, 1, max(after, 0).Seconds(), store.Path(f.ID), f.Shape, f.Passes, f.Blamed, f.Size, isNew, f.Known}
}

// Status says whether the run found the group first, and whether it is known.
func (g Group) Status() corpus.Status {
	switch {
	case g.Known != "":
		return corpus.Known
	case g.New:
		return corpus.New
	}
	return corpus.Old
}

// Summary is the result of a campaign.
type Summary struct {
	Totals
	Seconds  float64 `json:"seconds"`
	Findings []Group `json:"findings"`
}

// Unknown counts the findings that are not marked as known. Those fail a run.
func (s Summary) Unknown() (n int) {
	for _, g := range s.Findings {
		if g.Known == "" {
			n++
		}
	}
	return n
}

// stretch is the result of some consecutive cases, of which only the last may have failed.
type stretch struct {
	Totals
	from, to int
	failure  *judge.Investigation
}

// Ledger files the failures of a run, and sums it up. Any goroutine may use it.
type Ledger struct {
	store       corpus.Store
	maxFindings int
	found       func(Group)
	stop        func()
	start       time.Time
	// ordered makes it book stretches in the order of their cases, however they come.
	ordered bool

	mu      sync.Mutex
	waiting map[int]stretch // by from
	next    int
	summary Summary
	full    bool
	byID    map[string]int
	unsaved map[string]int // repeats that the store has not counted yet
	saved   time.Time
}

// NewLedger returns a ledger for the store, the limit on findings and the callback of c.
func NewLedger(c Config) *Ledger {
	return &Ledger{
		store: c.Store, maxFindings: c.MaxFindings, found: c.Found, start: time.Now(), ordered: c.Cases > 0 || c.MaxFindings > 0,
		waiting: map[int]stretch{}, byID: map[string]int{}, unsaved: map[string]int{},
	}
}

// Summary returns the results so far.
func (l *Ledger) Summary() Summary {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.summary
	s.Seconds, s.Findings, s.Unsupported = time.Since(l.start).Seconds(), append([]Group{}, s.Findings...), maps.Clone(s.Unsupported)
	return s
}

// File books one failure at once, and returns its group.
func (l *Ledger) File(failure *judge.Investigation) (Group, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.book(stretch{failure: failure}); err != nil || len(l.summary.Findings) == 0 {
		return Group{}, err
	}
	return l.summary.Findings[l.byID[failure.Group()]], nil
}

func (l *Ledger) enter(s stretch) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.ordered {
		return l.book(s)
	}
	if s.to > s.from {
		l.waiting[s.from] = s
	}
	for s, ok := l.waiting[l.next]; ok; s, ok = l.waiting[l.next] {
		delete(l.waiting, s.from)
		l.next = s.to
		if err := l.book(s); err != nil {
			return err
		}
	}
	return nil
}

// Flush books what waits behind cases that were never run, and saves all counts.
func (l *Ledger) Flush() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, from := range slices.Sorted(maps.Keys(l.waiting)) {
		err = errors.Join(err, l.book(l.waiting[from]))
	}
	clear(l.waiting)
	return errors.Join(err, l.saveCounts())
}

// saveInterval keeps a common bug from costing a write to disk each time.
const saveInterval = 5 * time.Second

func (l *Ledger) saveCounts() error {
	l.saved = time.Now()
	for id, n := range l.unsaved {
		// Its owner may have deleted it since.
		if delete(l.unsaved, id); l.store.Has(id) {
			if err := l.store.AddRepeats(id, n); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Ledger) book(s stretch) (err error) {
	switch {
	case l.full && s.failure != nil: // With one job, this case would not have been run.
		return s.failure.Drop()
	case l.full:
		return nil
	}
	if l.summary.add(s.Totals); s.failure == nil {
		return nil
	}
	id, isNew := s.failure.Group(), false
	if s.failure.Finding != nil {
		isNew, err = s.failure.File()
	} else if err = s.failure.Drop(); err == nil {
		if l.unsaved[id]++; time.Since(l.saved) > saveInterval {
			err = l.saveCounts()
		}
	}
	if i, seen := l.byID[id]; err != nil {
		return err
	} else if seen {
		l.summary.Findings[i].Count++
		return nil
	}
	f, err := l.store.Record(id)
	if err != nil {
		return err
	}
	group := GroupOf(f, l.store, s.failure.Began.Sub(l.start), isNew)
	l.byID[id], l.summary.Findings = len(l.summary.Findings), append(l.summary.Findings, group)
	if l.found != nil {
		l.found(group)
	}
	if l.full = l.maxFindings > 0 && l.summary.Unknown() >= l.maxFindings; l.full {
		l.stop()
	}
	return nil
}
