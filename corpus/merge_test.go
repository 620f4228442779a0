package corpus_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// group returns the finding that variant makes.
func group(t *testing.T, s corpus.Store) *corpus.Finding {
	t.Helper()
	f, err := s.Whole("abc")
	must(t, err)
	return f
}

func variant(name string) *corpus.Finding {
	f := finding("abc", "loops "+name)
	f.Variant = name
	return f
}

func TestOnlyOtherLoopsBecomeVariants(t *testing.T) {
	a, b := corpus.Store{Dir: t.TempDir()}, corpus.Store{Dir: t.TempDir()}
	for _, name := range []string{"up", "up", "", "down"} {
		add(t, a, variant(name))
	}
	add(t, b, variant("float"))
	add(t, b, variant("up"))
	_, err := a.MergeFrom(b)
	must(t, err)
	if f := group(t, a); f.Reduced != "loops up" || !maps.Equal(f.Variants, map[string]string{"down": "loops down", "float": "loops float"}) {
		t.Errorf("got %q and %q", f.Reduced, f.Variants)
	}
}

func TestARunBoundsTheVariantsAndAMergeDoesNot(t *testing.T) {
	a, b := corpus.Store{Dir: t.TempDir()}, corpus.Store{Dir: t.TempDir()}
	for i := range 12 {
		add(t, a, variant(fmt.Sprint(i)))
	}
	add(t, b, variant("other"))
	_, err := a.MergeFrom(b)
	must(t, err)
	if got := group(t, a).Variants; len(got) != 9 || got["other"] == "" {
		t.Errorf("got %q", got)
	}
}

func TestTheStartOfARunDoesNotReplaceItsEnd(t *testing.T) {
	s, start := corpus.Store{Dir: t.TempDir()}, corpus.Run{Started: corpus.Now()}
	end := start
	end.Seconds, end.Cases = 1, 7
	must(t, s.NoteRuns(start, end, start))
	if c, err := s.List(); err != nil || len(c.Runs) != 1 || c.Runs[0].Cases != 7 {
		t.Errorf("got %+v, %v", c.Runs, err)
	}
}

func TestAMergeGoesOnPastDamage(t *testing.T) {
	dest, source := corpus.Store{Dir: t.TempDir()}, corpus.Store{Dir: t.TempDir()}
	for _, id := range []string{"blocked", "emptied", "good"} {
		add(t, source, finding(id, "x"))
	}
	must(t, os.Mkdir(filepath.Join(dest.Dir, "blocked"), 0o777))
	must(t, os.Truncate(filepath.Join(source.Dir, "emptied", corpus.OriginalName), 0))
	m, err := dest.MergeFrom(source)
	if err == nil || len(m.PassedOver) != 1 || len(m.Added) != 1 || m.Added[0].ID != "good" {
		t.Errorf("got %+v, %v", m, err)
	}
}
