package report_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func BenchmarkList10000(b *testing.B) {
	const findings = 10000
	s := corpus.Store{Dir: b.TempDir()}
	for i := range findings { // Not by Add, which waits for the disk.
		id := corpus.NewID(fmt.Sprint(i))
		record, err := json.MarshalIndent(corpus.Finding{
			Format: corpus.Format, Kind: corpus.WrongResult, Shape: "a for loop with a break under an if", Size: i % 997,
			Input: []string{"uniform int n 3"}, InputMap: &corpus.InputMap{Rows: make([]string, 16)}, Replays: make([]corpus.Replay, 2),
		}, "", "  ")
		must(b, cmp.Or(err, os.Mkdir(filepath.Join(s.Dir, id), 0o777),
			os.WriteFile(filepath.Join(s.Dir, id, corpus.RecordName), record, 0o666), os.WriteFile(s.Path(id), []byte("x"), 0o666)))
	}
	for b.Loop() {
		contents, err := s.List()
		if must(b, cmp.Or(err, report.List(io.Discard, contents))); len(contents.Findings) != findings {
			b.Fatal(contents.PassedOver[0])
		}
	}
}
