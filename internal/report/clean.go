package report

import (
	"cmp"
	"fmt"
	"regexp"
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

var allZero = regexp.MustCompile(`^uniform \S+ \S+( 0(\.0)?)+$`)

// Inputs says how many inputs fail, and shows the first few that do and that do
// not, less the uniforms that are zero.
func Inputs(verdicts []judge.InputVerdict) string {
	const shown, widest = 3, 200
	var b strings.Builder
	for _, failed := range []bool{true, false} {
		alike := slices.DeleteFunc(slices.Clone(verdicts), func(v judge.InputVerdict) bool { return v.Failed != failed })
		fmt.Fprintf(&b, "Inputs that %s: %d of %d\n", map[bool]string{true: "fail", false: "do not fail"}[failed], len(alike), len(verdicts))
		for _, v := range alike[:min(len(alike), shown)] {
			text := cmp.Or(strings.ReplaceAll(strings.Join(slices.DeleteFunc(slices.Clone(v.Input), allZero.MatchString), "; "), "uniform ", ""), "all zero")
			if len(text) > widest {
				text = text[:widest] + "... (--json has the rest)"
			}
			fmt.Fprintf(&b, "    %s\n", text)
		}
	}
	return b.String()
}
