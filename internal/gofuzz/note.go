package gofuzz

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
)

// notesVariable names the folder in which workers leave their notes.
const notesVariable = "UNROLLFUZZ_NOTES"

// note is a worker's last word to the coordinator. Go discards what a worker prints.
type note struct {
	campaign.Totals
	Trouble string
}

func (n note) leave() error {
	data, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(os.Getenv(notesVariable), strconv.Itoa(os.Getpid())), data, 0o600)
}

// readNotes passes over those of workers that were killed as they wrote.
func readNotes(dir string) ([]note, error) {
	entries, err := os.ReadDir(dir)
	var notes []note
	for _, entry := range entries {
		var n note
		if data, err := os.ReadFile(filepath.Join(dir, entry.Name())); err == nil && json.Unmarshal(data, &n) == nil {
			notes = append(notes, n)
		}
	}
	return notes, err
}
