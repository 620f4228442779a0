package corpus

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"
	"github.com/rogpeppe/go-internal/lockedfile"
)

// DefaultDir is where findings go unless the user says otherwise.
const DefaultDir = "unrollfuzz-corpus"

// The files of a finding.
const (
	RecordName      = "finding.json"
	OriginalName    = "original.shader_test"
	ReducedName     = "reduced.shader_test"
	ModuleName      = "reduced.spvasm"
	ConfigName      = "avoid.config"
	variantPrefix   = "variant-"
	variantSuffix   = ".shader_test"
	transformedName = "transformed.shader_test"
	optimisedName   = "optimised.spvasm"
)

// Names that start with a dot are not findings.
const (
	lockName    = ".lock"
	scratchName = ".scratch"
	runsName    = ".runs.json"
)

// mostVariants bounds the disk that a common bug takes in a run. A merge keeps them all.
const mostVariants = 8

func (f *Files) byName() map[string]*string {
	return map[string]*string{
		OriginalName: &f.Original, ReducedName: &f.Reduced, transformedName: &f.Transformed,
		ModuleName: &f.Module, optimisedName: &f.Optimised, ConfigName: &f.Config,
	}
}

// Store is a folder with one folder for each finding. Every change is a rename,
// so a finding is whole or absent whenever the program dies. Several processes
// may share a store.
type Store struct {
	Dir string
}

// thisRun is the name under which this process counts failures.
var thisRun = rand.Text()[:10]

// Now returns the time as the corpus keeps it.
func Now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// Path returns where the reproducer of a finding is.
func (s Store) Path(id string) string { return filepath.Join(s.Dir, id, ReducedName) }

// Create makes the folder if need be, and checks that findings can be written to it.
func (s Store) Create() error {
	return s.change(func(c changer) error { return c.write(filepath.Join(c.scratch, "probe"), []byte{0}) })
}

// changer holds the store's lock, and an empty folder within it.
type changer struct {
	Store
	scratch string
}

func (s Store) change(do func(changer) error) error {
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return fmt.Errorf("cannot make the corpus: %w", err)
	}
	unlock, err := s.lock()
	if err == nil {
		defer unlock()
		c := changer{s, filepath.Join(s.Dir, scratchName)}
		// What is there now was left by a process that died.
		if err = cmp.Or(os.RemoveAll(c.scratch), os.Mkdir(c.scratch, 0o777)); err == nil {
			err = cmp.Or(do(c), os.RemoveAll(c.scratch))
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write to the corpus %s: %w", s.Dir, err)
	}
	return nil
}

func (s Store) lock() (unlock func(), err error) {
	path := filepath.Join(s.Dir, lockName)
	if err := checkPlain(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return lockedfile.MutexAt(path).Lock()
}

func (c changer) write(path string, data []byte) error {
	return renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(c.scratch))
}

func writeJSON[T any](c changer, path string, value T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return c.write(path, text.Bytes())
}

func (c changer) writeRecord(dir string, f Finding) error {
	f.Format, f.Count = Format, 0
	for _, n := range f.Counts {
		f.Count += n
	}
	return writeJSON(c, filepath.Join(dir, RecordName), f)
}

// Add stores f. If the store has a finding with its ID, that one stays, and
// takes in f's count and variants, and f's reproducer if that is another variant.
// Add reports whether f is new.
func (s Store) Add(f *Finding) (isNew bool, err error) {
	added := *f
	added.Counts, added.FirstSeen = map[string]int{thisRun: f.Count}, Now()
	return s.put(&added, mostVariants, func(old *Finding) { old.Counts[thisRun] += f.Count })
}

// Merge stores a finding from another corpus, and reports whether it is new here.
func (s Store) Merge(f *Finding) (isNew bool, err error) {
	return s.put(f, math.MaxInt, func(old *Finding) {
		for run, n := range f.Counts {
			old.Counts[run] = max(old.Counts[run], n)
		}
		for _, r := range f.Replays {
			old.NoteReplay(r)
		}
		if old.Known = cmp.Or(old.Known, f.Known); f.FirstSeen.Before(old.FirstSeen) {
			old.FirstSeen = f.FirstSeen
		}
	})
}

var errInTheWay = errors.New("mend or remove this finding")

func (s Store) put(f *Finding, variantLimit int, join func(old *Finding)) (isNew bool, err error) {
	if err := checkID(f.ID); err != nil {
		return false, err
	}
	dir := filepath.Join(s.Dir, f.ID)
	err = s.change(func(c changer) error {
		if isNew = !s.Has(f.ID); isNew {
			return c.publish(f, variantLimit)
		}
		old, err := s.Record(f.ID)
		if err != nil { // Leave what we cannot read for its owner to look at.
			return fmt.Errorf("%w: %w", errInTheWay, err)
		}
		if err := c.addVariants(dir, f.variantsBeside(old), variantLimit); err != nil {
			return err
		}
		join(old)
		return c.writeRecord(dir, *old)
	})
	return isNew, err
}

// variantsBeside returns the reproducers of f whose loops differ from those of kept.
func (f *Finding) variantsBeside(kept *Finding) map[string]string {
	variants := map[string]string{}
	for name, text := range f.Variants {
		variants[variantName(name)] = text
	}
	if f.Variant != "" {
		variants[variantName(f.Variant)] = f.Reduced
	}
	delete(variants, variantName(kept.Variant))
	return variants
}

func (c changer) publish(f *Finding, variantLimit int) error {
	dir := filepath.Join(c.scratch, f.ID)
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for name, text := range f.byName() {
		if *text != "" {
			if err := c.write(filepath.Join(dir, name), []byte(*text)); err != nil {
				return err
			}
		}
	}
	if err := cmp.Or(c.addVariants(dir, f.variantsBeside(f), variantLimit), c.writeRecord(dir, *f)); err != nil {
		return err
	}
	return os.Rename(dir, filepath.Join(c.Dir, f.ID))
}

func (c changer) addVariants(dir string, variants map[string]string, limit int) error {
	have := variantsIn(dir)
	for _, name := range slices.Sorted(maps.Keys(variants)) {
		if len(have) < limit && !slices.Contains(have, name) {
			have = append(have, name)
			if err := c.write(filepath.Join(dir, variantPrefix+name+variantSuffix), []byte(variants[name])); err != nil {
				return err
			}
		}
	}
	return nil
}

// Update edits the record of a finding.
func (s Store) Update(id string, edit func(*Finding)) error {
	return s.change(func(c changer) error {
		f, err := s.Record(id)
		if err != nil {
			return err
		}
		edit(f)
		return c.writeRecord(filepath.Join(s.Dir, id), *f)
	})
}

// AddRepeats counts n more failures in a group.
func (s Store) AddRepeats(id string, n int) error {
	return s.Update(id, func(f *Finding) { f.Counts[thisRun] += n })
}

// Remove deletes a finding, if it is there.
func (s Store) Remove(id string) error {
	if err := checkID(id); err != nil {
		return err
	}
	return s.change(func(c changer) error {
		if err := os.Rename(filepath.Join(s.Dir, id), filepath.Join(c.scratch, id)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}
