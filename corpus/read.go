package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewerFormat is the error of a file that a later release wrote.
type NewerFormat struct {
	Path   string
	Format int
}

func (e *NewerFormat) Error() string {
	return fmt.Sprintf("%s has format %d, and this release reads up to %d", e.Path, e.Format, Format)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readText undoes what an editor or a checkout on Windows does to a file.
func readText(path string) (string, error) {
	if err := checkPlain(path); err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return Printable(lineEnds.Replace(string(data))), err
}

// readJSON fills in value, whose format number format points at.
func readJSON[T any](path string, value *T, format *int) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	switch err := json.Unmarshal([]byte(printableEscapes(text)), value); {
	case *format > Format: // Its fields need not fit ours.
		return &NewerFormat{path, *format}
	case err != nil:
		return fmt.Errorf("%s is damaged: %w", path, err)
	case *format < 1:
		return fmt.Errorf("%s is damaged: it has no format", path)
	}
	return nil
}

// Has reports whether the store has anything under that ID, whole or not.
func (s Store) Has(id string) bool {
	_, err := os.Lstat(filepath.Join(s.Dir, id))
	return err == nil
}

// Record reads a finding without its files.
func (s Store) Record(id string) (*Finding, error) {
	if err := checkID(id); err != nil {
		return nil, fmt.Errorf("in %s, %w", s.Dir, err)
	}
	if err := checkPlain(filepath.Join(s.Dir, id)); err != nil {
		return nil, err
	}
	f, path := &Finding{}, filepath.Join(s.Dir, id, RecordName)
	if err := readJSON(path, f, &f.Format); err != nil {
		return nil, err
	}
	if f.Kind == "" {
		return nil, fmt.Errorf("%s is damaged: it has no kind", path)
	}
	if info, err := os.Lstat(s.Path(id)); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, fmt.Errorf("%s is damaged: its %s is missing, empty or not a plain file", filepath.Dir(path), ReducedName)
	}
	if f.ID = id; len(f.Counts) == 0 {
		f.Counts = map[string]int{id: f.Count}
	}
	return f, nil
}

func (s Store) ids() ([]string, error) {
	entries, err := os.ReadDir(s.Dir)
	var ids []string
	for _, entry := range entries {
		if (entry.IsDir() || entry.Type() == fs.ModeSymlink) && !strings.HasPrefix(entry.Name(), ".") {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

// Contents is all that a store holds, but for the files of its findings.
type Contents struct {
	// Findings are in the order for reading: the new, the old and the known, each smallest first.
	Findings []*Finding
	Runs     []Run
	// PassedOver has an error for each thing that could not be read.
	PassedOver []error
}

// List reads the store.
func (s Store) List() (c Contents, err error) {
	ids, err := s.ids()
	if err != nil {
		return c, fmt.Errorf("cannot read the corpus: %w", err)
	}
	findings, problems := make([]*Finding, len(ids)), make([]error, len(ids)+1)
	var readers sync.WaitGroup
	for first, n := 0, runtime.GOMAXPROCS(0); first < n; first++ {
		readers.Go(func() {
			for i := first; i < len(ids); i += n {
				// Another run may have just removed a draft.
				if findings[i], problems[i] = s.Record(ids[i]); problems[i] != nil && !s.Has(ids[i]) {
					problems[i] = nil
				}
			}
		})
	}
	c.Runs, problems[len(ids)] = s.runs()
	readers.Wait()
	c.Findings = slices.DeleteFunc(findings, func(f *Finding) bool { return f == nil })
	c.PassedOver = slices.DeleteFunc(problems, func(err error) bool { return err == nil })
	status := map[*Finding]Status{} // It takes a pass over the runs, of which there may be thousands.
	for _, f := range c.Findings {
		status[f] = c.StatusOf(f)
	}
	slices.SortStableFunc(c.Findings, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(status[a], status[b]), cmp.Compare(a.Size, b.Size))
	})
	return c, nil
}

// TooNew returns the error of the first thing in a format that this release lacks, or nil.
func (c Contents) TooNew() error {
	if newer, ok := errors.AsType[*NewerFormat](errors.Join(c.PassedOver...)); ok {
		return newer
	}
	return nil
}

// ErrNotFound is the error of Get when no ID starts as asked.
var ErrNotFound = errors.New("no such finding")

// Get returns the one finding whose ID starts with prefix, with its files.
func (s Store) Get(prefix string) (*Finding, error) {
	ids, _ := s.ids()
	ids = slices.DeleteFunc(ids, func(id string) bool { return prefix == "" || !strings.HasPrefix(id, prefix) })
	switch {
	case len(ids) == 0:
		return nil, fmt.Errorf("%w in %s: %s", ErrNotFound, s.Dir, prefix)
	case len(ids) > 1 && ids[0] != prefix:
		return nil, fmt.Errorf("%s starts several findings: %s", prefix, Printable(strings.Join(ids, ", ")))
	}
	return s.Whole(ids[0])
}

// Whole returns the finding with exactly that ID, with its files.
func (s Store) Whole(id string) (*Finding, error) {
	f, err := s.Record(id)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(s.Dir, id)
	for name, text := range f.byName() {
		*text, err = readText(filepath.Join(dir, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s is damaged: %w", dir, err)
		}
	}
	if f.Original == "" {
		return nil, fmt.Errorf("%s is damaged: its %s is missing or empty", dir, OriginalName)
	}
	f.Variants = map[string]string{}
	for _, name := range variantsIn(dir) {
		if f.Variants[name], err = readText(filepath.Join(dir, variantPrefix+name+variantSuffix)); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w", dir, err)
		}
	}
	return f, nil
}

func variantsIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		name, hasPrefix := strings.CutPrefix(entry.Name(), variantPrefix)
		if name, hasSuffix := strings.CutSuffix(name, variantSuffix); hasPrefix && hasSuffix && checkID(entry.Name()) == nil {
			names = append(names, name)
		}
	}
	return names
}

// IsSource reports whether a file of that name is one to start fuzzing from,
// which a finding's record and its target's output are not.
func IsSource(name string) bool {
	return !slices.Contains([]string{RecordName, transformedName, ModuleName, optimisedName, ConfigName}, name)
}
