package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

func (s size) findings() int { return pick(s, 10, scaled(10_000)) }

func findingID(i int) string { return corpus.NewID(fmt.Sprint(i)) }

var corpora = map[size]string{}

// corpusOf returns a folder with copies of a real finding, each under an ID of its own.
func corpusOf(b *testing.B, s size) string {
	if dir, ok := corpora[s]; ok {
		return dir
	}
	run := fuzz(b, seed(), time.Minute, "--target", faulty, "--max-findings", "1")
	check(b, run.expect(exitFinding))
	found, dir := run.first(b), filepath.Join(scratch, "corpora", string(s))
	files := os.DirFS(filepath.Join(run.store.Dir, found.ID))
	for i := range s.findings() { // Not by Add, which waits for the disk.
		found.ID = findingID(i)
		folder := filepath.Join(dir, found.ID)
		record, err := json.MarshalIndent(found, "", "  ")
		check(b, cmp.Or(err, os.CopyFS(folder, files), os.WriteFile(filepath.Join(folder, corpus.RecordName), record, 0o666)))
	}
	corpora[s] = dir
	return dir
}
