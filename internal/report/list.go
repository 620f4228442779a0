package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

// List writes a line for each finding. A column that no finding has is left out.
func List(w io.Writer, c corpus.Contents) error {
	out := bufio.NewWriter(w) // A tabwriter writes each cell by itself.
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	for _, f := range c.Findings {
		blamed, replay := "", ""
		if f.Blamed != "" {
			blamed = "after " + f.Blamed
		}
		if r := f.LatestReplay(); r != nil {
			replay = "replay " + replayResult(*r)
			if !r.Is(f.Compiler) {
				replay += " on " + r.Name()
			}
		}
		cells := []string{f.ID, string(f.Kind), fmt.Sprintf("%dx", f.Count), f.Name(), c.StatusOf(f).String() + " " + f.Known, blamed, replay, f.Shape}
		for i, cell := range cells {
			cells[i] = oneLine(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\v"))
	}
	return cmp.Or(table.Flush(), out.Flush())
}

func replayResult(r corpus.Replay) string {
	if r.Fails {
		return "fails"
	}
	return "passes"
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
