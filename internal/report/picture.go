package report

import "github.com/unrollfuzz/unrollfuzz/corpus"

// picture is an InputMap laid out as a table.
type picture struct {
	Across, Down string
	Columns      []string
	Rows         []pictureRow
	Legend       []mark
	Clipped      bool
}

type pictureRow struct {
	Value string
	Marks []mark
}

// mark has a glyph as well as a class, so that colour is not needed.
type mark struct{ Class, Glyph, Meaning string }

var (
	markFails    = mark{"x", "✕", "fails"}
	markPasses   = mark{"p", "·", "passes"}
	markUnjudged = mark{"u", "?", "not judged: undefined or too long"}
)

func markAt(cells string, column int) mark {
	switch {
	case column < len(cells) && cells[column] == corpus.CellFails:
		return markFails
	case column < len(cells) && cells[column] == corpus.CellPasses:
		return markPasses
	}
	return markUnjudged
}

func pictureOf(m *corpus.InputMap) *picture {
	if m == nil {
		return nil
	}
	const mostValues = 80
	p := &picture{
		Across: m.Across.Name, Down: m.Down.Name, Columns: m.Across.Values[:min(len(m.Across.Values), mostValues)],
		Legend: []mark{markFails, markPasses, markUnjudged}, Clipped: max(len(m.Across.Values), len(m.Rows)) > mostValues,
	}
	for i, cells := range m.Rows[:min(len(m.Rows), mostValues)] {
		var r pictureRow
		if i < len(m.Down.Values) {
			r.Value = m.Down.Values[i]
		}
		for column := range p.Columns {
			r.Marks = append(r.Marks, markAt(cells, column))
		}
		p.Rows = append(p.Rows, r)
	}
	return p
}
