package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/rogpeppe/go-internal/lockedfile"
)

// DefaultDir is where findings go unless the user says otherwise.
const DefaultDir = "unrollfuzz-corpus"

const (
	recordName  = "finding.json"
	reducedName = "reduced.shader_test"
	// Names that start with a dot are not findings.
	lockName      = ".lock"
	scratchPrefix = ".scratch-"
)

func (f *Files) byName() map[string]*string {
	return map[string]*string{"original.shader_test": &f.Original, reducedName: &f.Reduced, "transformed.shader_test": &f.Transformed}
}

// Store is a folder with one folder for each finding. A finding appears and
// disappears by a rename, so it is whole or absent whenever the program dies.
// Several processes may share a store.
type Store struct {
	Dir string
}

// Path returns where the reproducer of a finding is.
func (s Store) Path(id string) string { return filepath.Join(s.Dir, id, reducedName) }

// Create makes the folder if need be, and checks that findings can be written to it.
func (s Store) Create() error { return s.locked(func() error { return nil }) }

func (s Store) locked(change func() error) error {
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return fmt.Errorf("cannot make the corpus: %w", err)
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(s.Dir, lockName)).Lock()
	if err == nil {
		defer unlock()
		err = change()
	}
	if err != nil {
		return fmt.Errorf("cannot write to the corpus: %w", err)
	}
	return nil
}

// Add stores f. If the store has a finding with its ID, that one stays and its
// count goes up. Add reports whether f is new.
func (s Store) Add(f *Finding) (isNew bool, err error) {
	err = s.locked(func() error {
		old, err := s.record(f.ID)
		if err == nil {
			old.Count += f.Count
			return writeRecord(filepath.Join(s.Dir, f.ID), old)
		}
		if _, statErr := os.Stat(filepath.Join(s.Dir, f.ID)); statErr == nil {
			return err // Leave what we cannot read for its owner to look at.
		}
		isNew = true
		return s.withScratch(func(scratch string) error { return s.publish(scratch, f) })
	})
	return isNew, err
}

// withScratch lends a path in the store. The lock is held, so anything there was
// left by a process that died.
func (s Store) withScratch(use func(path string) error) error {
	scratch := filepath.Join(s.Dir, scratchPrefix+"finding")
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	return errors.Join(use(scratch), os.RemoveAll(scratch))
}

func (s Store) publish(scratch string, f *Finding) error {
	if err := os.Mkdir(scratch, 0o777); err != nil {
		return err
	}
	for name, text := range f.byName() {
		if *text != "" {
			if err := renameio.WriteFile(filepath.Join(scratch, name), []byte(*text), 0o666); err != nil {
				return err
			}
		}
	}
	if err := writeRecord(scratch, f); err != nil {
		return err
	}
	return os.Rename(scratch, filepath.Join(s.Dir, f.ID))
}

func writeRecord(dir string, f *Finding) error {
	record := *f
	record.Format = Format
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(record); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, recordName), []byte(text.String()), 0o666)
}

// Remove deletes a finding, if it is there.
func (s Store) Remove(id string) error {
	return s.locked(func() error {
		return s.withScratch(func(scratch string) error {
			if err := os.Rename(filepath.Join(s.Dir, id), scratch); !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return nil
		})
	})
}

// record reads a finding without its files.
func (s Store) record(id string) (*Finding, error) {
	path := filepath.Join(s.Dir, id, recordName)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var f Finding
	switch err := json.Unmarshal(data, &f); {
	case f.Format > Format:
		return nil, fmt.Errorf("%s has format %d, and this release reads up to %d", path, f.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	case f.Format < 1 || f.Kind == "":
		return nil, fmt.Errorf("%s is damaged: it has no format or no kind", path)
	}
	f.ID = id
	return &f, nil
}

func (s Store) ids() ([]string, error) {
	entries, err := os.ReadDir(s.Dir)
	var ids []string
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

// List returns the findings by ID, without their files, and an error for each
// one that it had to pass over.
func (s Store) List() (findings []*Finding, passedOver []error, err error) {
	ids, err := s.ids()
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the corpus: %w", err)
	}
	for _, id := range ids {
		if f, err := s.record(id); err != nil {
			passedOver = append(passedOver, err)
		} else {
			findings = append(findings, f)
		}
	}
	return findings, passedOver, nil
}

// ErrNotFound is the error of Get when no ID starts as asked.
var ErrNotFound = errors.New("no such finding")

// Get returns the one finding whose ID starts with prefix.
func (s Store) Get(prefix string) (*Finding, error) {
	ids, _ := s.ids()
	ids = slices.DeleteFunc(ids, func(id string) bool { return prefix == "" || !strings.HasPrefix(id, prefix) })
	switch {
	case len(ids) == 0:
		return nil, fmt.Errorf("%w in %s: %s", ErrNotFound, s.Dir, prefix)
	case len(ids) > 1:
		return nil, fmt.Errorf("%s starts several findings: %s", prefix, strings.Join(ids, ", "))
	}
	f, err := s.record(ids[0])
	if err != nil {
		return nil, err
	}
	for name, text := range f.byName() {
		data, err := os.ReadFile(filepath.Join(s.Dir, f.ID, name))
		if err != nil && text != &f.Transformed {
			return nil, fmt.Errorf("the finding is damaged: %w", err)
		}
		*text = string(data)
	}
	return f, nil
}
