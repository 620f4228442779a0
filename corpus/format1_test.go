package corpus_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/interp"
)

// testdata/format1 was written by fuzz, repro, corpus known and corpus replay. It
// stands for the corpora that users have: never edit it, or write it again.
func TestFormat1OpensWhole(t *testing.T) {
	old, merged := corpus.Store{Dir: "testdata/format1"}, corpus.Store{Dir: t.TempDir()}
	if _, err := merged.MergeFrom(old); err != nil {
		t.Fatal(err)
	}
	for _, store := range []corpus.Store{old, merged} {
		contents, err := store.List()
		if err != nil || len(contents.PassedOver) > 0 || len(contents.Findings) != 3 || len(contents.Runs) != 1 || contents.Runs[0].Spread.Loops == 0 {
			t.Fatalf("got %+v, %v", contents, err)
		}
		for _, record := range contents.Findings {
			f, err := store.Whole(record.ID)
			if err != nil {
				t.Fatal(err)
			}
			requireAllOf(t, f, filepath.Join(old.Dir, f.ID))
		}
	}
}

// requireAllOf checks that f has every field and every text that the folder has.
func requireAllOf(t *testing.T, f *corpus.Finding, dir string) {
	texts := []string{f.Original, f.Reduced, f.Transformed, f.Module, f.Optimised, f.Config}
	for _, variant := range f.Variants {
		texts = append(texts, variant)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		if entry.Name() == corpus.RecordName {
			requireFields(t, f, data)
		} else if !slices.Contains(texts, string(data)) {
			t.Errorf("%s lost %s", f.ID, entry.Name())
		}
		if corpus.IsSource(entry.Name()) && strings.HasSuffix(entry.Name(), ".shader_test") {
			test, err := piglit.Read(entry.Name(), string(data))
			if err == nil {
				_, err = interp.Run(test, interp.Options{})
			}
			if err != nil {
				t.Errorf("%s: %v", f.ID, err)
			}
		}
	}
}

func requireFields(t *testing.T, f *corpus.Finding, record []byte) {
	written, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	var want, got map[string]json.RawMessage
	if json.Unmarshal(record, &want) != nil || json.Unmarshal(written, &got) != nil {
		t.Fatalf("%s is not JSON", f.ID)
	}
	delete(want, "format")
	for name, value := range want {
		if !reflect.DeepEqual(got[name], value) {
			t.Errorf("%s: %s was %s, and is %s", f.ID, name, value, got[name])
		}
	}
}
