package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// Merged is what came of joining corpora.
type Merged struct {
	// Added are the findings that the store lacked, without their files.
	Added []*Finding
	// Joined counts those that it had.
	Joined int
	// PassedOver has an error for each thing in a source that could not be read.
	PassedOver []error
}

// MergeFrom takes in the findings and runs of other corpora. It changes nothing
// if one of them is missing, or if any of them or the store has a newer format.
func (s Store) MergeFrom(sources ...Store) (m Merged, err error) {
	own, err := s.List()
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err = cmp.Or(err, own.TooNew()); err != nil {
		return m, err
	}
	sources = slices.DeleteFunc(slices.Clone(sources), s.isSame)
	contents := make([]Contents, len(sources))
	for i, source := range sources {
		if contents[i], err = source.listToMerge(); err != nil {
			return m, err
		}
	}
	if err := s.Create(); err != nil {
		return m, err
	}
	var blocked error
	for i, source := range sources {
		m.PassedOver = append(m.PassedOver, contents[i].PassedOver...)
		for _, record := range contents[i].Findings {
			f, err := source.Whole(record.ID)
			if err != nil {
				m.PassedOver = append(m.PassedOver, err)
				continue
			}
			isNew, err := s.Merge(f)
			switch {
			case errors.Is(err, errInTheWay):
				blocked = errors.Join(blocked, err)
			case err != nil:
				return m, err
			case isNew:
				m.Added = append(m.Added, record)
			default:
				m.Joined++
			}
		}
		if runs := contents[i].Runs; len(runs) > 0 {
			if err := s.NoteRuns(runs...); err != nil {
				return m, err
			}
		}
	}
	return m, blocked
}

func (s Store) isSame(other Store) bool {
	a, aErr := os.Stat(s.Dir)
	b, bErr := os.Stat(other.Dir)
	return aErr == nil && bErr == nil && os.SameFile(a, b)
}

func (s Store) listToMerge() (Contents, error) {
	c, err := s.List()
	if err = cmp.Or(err, c.TooNew()); err != nil {
		return c, err
	}
	// Such as the folder above the shards, which must not pass for a clean night.
	if len(c.Findings)+len(c.Runs) == 0 && len(c.PassedOver) > 0 {
		return c, fmt.Errorf("%s holds nothing that can be merged: %w", s.Dir, c.PassedOver[0])
	}
	return c, nil
}
