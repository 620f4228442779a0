package report

import (
	"fmt"
	"strings"
)

// These keep a report small enough for a browser, and under GitLab's 30 MB for JUnit.
const (
	mostLines     = 200
	mostLineBytes = 500
	mostVariants  = 8
	// Once the details of findings have taken this many bytes, the rest get a line each.
	mostDetailBytes = 6 << 20
)

func linesOf(text string) []string { return strings.Split(strings.TrimRight(text, "\n"), "\n") }

func clipLine(text string) string {
	if len(text) <= mostLineBytes {
		return text
	}
	return strings.ToValidUTF8(text[:mostLineBytes], "") + "…"
}

// clip takes lines from the middle, as a text's verdict tends to be at its end.
func clip(text string) string {
	const tail = 20
	lines := linesOf(text)
	if extra := len(lines) - mostLines; extra > 1 {
		lines = append(append(lines[:mostLines-tail], fmt.Sprintf("… %d lines left out …", extra)), lines[len(lines)-tail:]...)
	}
	for i := range lines {
		lines[i] = clipLine(lines[i])
	}
	return strings.Join(lines, "\n")
}
