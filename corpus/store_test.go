package corpus_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

func finding(id, reduced string) *corpus.Finding {
	return &corpus.Finding{ID: id, Kind: corpus.Crash, Count: 1, Files: corpus.Files{Original: "large", Reduced: reduced}}
}

func add(t *testing.T, s corpus.Store, f *corpus.Finding) bool {
	t.Helper()
	isNew, err := s.Add(f)
	if err != nil {
		t.Error(err)
	}
	return isNew
}

func TestAGroupKeepsItsFirstReproducerAndCountsTheRest(t *testing.T) {
	s := corpus.Store{Dir: filepath.Join(t.TempDir(), "new", "corpus")}
	if !add(t, s, finding("abc", "first")) {
		t.Error("the first is not new")
	}
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			if add(t, s, finding("abc", "later")) {
				t.Error("a repeat is new")
			}
		})
	}
	writers.Wait()
	if f, err := s.Get("ab"); err != nil || f.Count != 21 || f.Reduced != "first" || f.Original != "large" || f.Format != corpus.Format {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestGetAndRemove(t *testing.T) {
	s := corpus.Store{Dir: t.TempDir()}
	add(t, s, finding("abc", "x"))
	add(t, s, finding("abd", "x"))
	if _, err := s.Get("ab"); err == nil || !strings.Contains(err.Error(), "abc, abd") {
		t.Errorf("an ambiguous prefix gave %v", err)
	}
	if err := s.Remove("abc"); err != nil {
		t.Fatal(err)
	}
	for _, id := range []string{"abc", "", "../abd"} {
		if _, err := s.Get(id); !errors.Is(err, corpus.ErrNotFound) {
			t.Errorf("%q gave %v", id, err)
		}
	}
}

func TestDamagedAndNewerFindingsAreNamedAndLeftAlone(t *testing.T) {
	s := corpus.Store{Dir: t.TempDir()}
	for id, record := range map[string]string{"cut": `{"format": 1, "ki`, "good": "", "newer": `{"format": 99}`} {
		if add(t, s, finding(id, "x")); record != "" {
			if err := os.WriteFile(filepath.Join(s.Dir, id, "finding.json"), []byte(record), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	contents, err := s.List()
	findings, passedOver := contents.Findings, contents.PassedOver
	if err != nil || len(findings) != 1 || len(passedOver) != 2 ||
		!strings.Contains(passedOver[0].Error(), "damaged") || !strings.Contains(passedOver[1].Error(), "format 99") {
		t.Errorf("got %v, %v, %v", findings, passedOver, err)
	}
	if _, err := s.Add(finding("newer", "y")); err == nil {
		t.Error("a finding in a newer format was written over")
	}
}
