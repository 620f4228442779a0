package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"
)

// Run is the latest fuzzing of one compiler, or one shard of that.
type Run struct {
	Compiler
	Shard   Shard     `json:"shard,omitzero"`
	Seed    uint64    `json:"seed"`
	Started time.Time `json:"started"`

	// The rest is zero until the run ends.
	Seconds float64 `json:"seconds"`
	Cases   int     `json:"cases"`
	Loops   int     `json:"loops"`
	Spread  Spread  `json:"spread,omitzero"`
}

// follows also holds for the record of a run's end against that of its start.
func (r Run) follows(old Run) bool {
	return cmp.Or(r.Started.Compare(old.Started), cmp.Compare(r.Seconds, old.Seconds)) > 0
}

// Shard is one of Count disjoint parts of the cases. The zero Shard is all of them.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Spread counts the generated loops that have each feature, and each planned number of trips.
type Spread struct {
	Loops    int     `json:"loops"`
	Features []Tally `json:"features"`
	Trips    []Tally `json:"trips"`
}

// Tally is how many loops have some trait.
type Tally struct {
	Name  string `json:"name"`
	Loops int    `json:"loops"`
}

type runsFile struct {
	Format int   `json:"format"`
	Runs   []Run `json:"runs"`
}

func (s Store) runs() ([]Run, error) {
	var file runsFile
	if err := readJSON(filepath.Join(s.Dir, runsName), &file, &file.Format); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return file.Runs, nil
}

// NoteRuns records runs, each in place of the earlier ones that it follows.
func (s Store) NoteRuns(added ...Run) error {
	return s.change(func(c changer) error {
		runs, err := s.runs() // If they are damaged, these start them afresh.
		if _, newer := errors.AsType[*NewerFormat](err); newer {
			return err
		}
		for _, run := range added {
			rival := func(old Run) bool {
				return old.Is(run.Compiler) && (old.Shard == run.Shard || old.Shard.Count != run.Shard.Count)
			}
			if !slices.ContainsFunc(runs, func(old Run) bool { return rival(old) && !run.follows(old) }) {
				runs = append(slices.DeleteFunc(runs, rival), run)
			}
		}
		return writeJSON(c, filepath.Join(s.Dir, runsName), runsFile{Format, runs})
	})
}

// Status is how much of a reader's attention a finding wants, most first.
type Status uint8

// The statuses.
const (
	New   Status = iota // first seen since the latest run on its compiler began
	Old                 // seen before that
	Known               // marked so, with a link
)

func (s Status) String() string { return [...]string{"new", "old", "known"}[s] }

// MarshalText implements encoding.TextMarshaler.
func (s Status) MarshalText() ([]byte, error) { return fmt.Append(nil, s), nil }

// StatusOf returns the status of one of the findings.
func (c Contents) StatusOf(f *Finding) Status {
	if f.Known != "" {
		return Known
	}
	status := New
	for _, run := range c.Runs {
		if !run.Is(f.Compiler) {
			continue
		}
		if !f.FirstSeen.Before(run.Started) {
			return New
		}
		status = Old
	}
	return status
}
