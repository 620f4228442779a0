package report

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// comparison is two texts side by side.
type comparison struct {
	Left, Right string // the headings
	Note        string
	Rows        []row
}

// row is a line of each text, or stands for Skipped rows.
type row struct {
	Left, Right line
	Differs     bool
	Skipped     int
}

// line has Number 0 where only the other text has one.
type line struct {
	Number int
	Text   string
}

// compare pays no heed to indentation, which unrolling changes throughout.
func compare(left, right string) []row {
	a, b := linesOf(left), linesOf(right)
	var rows []row
	i, j := 0, 0
	upTo := func(aEnd, bEnd int, differs bool) {
		for i < aEnd || j < bEnd {
			r := row{Differs: differs}
			if i < aEnd {
				r.Left = line{i + 1, clipLine(a[i])}
				i++
			}
			if j < bEnd {
				r.Right = line{j + 1, clipLine(b[j])}
				j++
			}
			rows = append(rows, r)
		}
	}
	for _, d := range lcs.DiffLines(unindented(a), unindented(b)) {
		upTo(d.Start, d.ReplStart, false)
		upTo(d.End, d.ReplEnd, true)
	}
	upTo(len(a), len(b), false)
	if len(rows) > mostLines {
		return aroundDifferences(rows)
	}
	return rows
}

func unindented(lines []string) []string {
	trimmed := make([]string, len(lines))
	for i, text := range lines {
		trimmed[i] = strings.TrimSpace(text)
	}
	return trimmed
}

// aroundDifferences keeps the first rows that differ, and a few on each side.
func aroundDifferences(rows []row) []row {
	const context = 4
	var kept []row
	for i, r := range rows {
		near := i < context
		for _, other := range rows[max(i-context, 0):min(i+context+1, len(rows))] {
			near = near || other.Differs
		}
		switch last := len(kept) - 1; {
		case near && len(kept) < mostLines:
			kept = append(kept, r)
		case kept[last].Skipped > 0:
			kept[last].Skipped++
		default:
			kept = append(kept, row{Skipped: 1})
		}
	}
	return kept
}
