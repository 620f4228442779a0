package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/internal/judge"
)

// Clean says what was covered by trials that a target got right.
func Clean(target string, trials []judge.Trial, last judge.Verdict) string {
	var b strings.Builder
	inputs := 0
	for _, trial := range trials {
		for range trial.Test.Probes() {
			inputs++
		}
	}
	fmt.Fprintf(&b, "No finding on %s. Inputs judged: %d.\n", target, inputs)
	if c := trials[len(trials)-1].Coverage; c.Inputs > 0 {
		fmt.Fprintf(&b, "They took %d of %d ways through branches, and %d of %d early exits.\n", c.WaysTaken, c.Ways, c.ExitsTaken, c.Exits)
		if c.Refused > 0 {
			fmt.Fprintf(&b, "Inputs not judged: %d. The first: %v\n", c.Refused, c.FirstRefusal)
		}
	}
	for _, d := range last.Loops {
		fmt.Fprintf(&b, "Loop at line %d: %s\n", d.Loop.Pos.Line, d)
	}
	return b.String()
}

// Affected lists the targets, and whether each is among those affected.
func Affected(targets, affected []string) string {
	var b strings.Builder
	for _, target := range targets {
		verdict := "not affected"
		if slices.Contains(affected, target) {
			verdict = "affected"
		}
		fmt.Fprintf(&b, "%-12s  %s\n", verdict, target)
	}
	return b.String()
}
