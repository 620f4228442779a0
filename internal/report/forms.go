package report

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

// forms are the ways in which the page shows a finding's code.
type forms struct {
	Alone       string // the shader, if no comparison has it
	Comparisons []comparison
	Folded      []listing
}

type listing struct{ Title, Text string }

func formsOf(f *corpus.Finding, unroller *target.Builtin) (out forms) {
	glsl := glslOf(f.Reduced)
	switch {
	case f.Transformed != "":
		out.Comparisons = append(out.Comparisons, comparison{Left: "Reproducer", Right: "What " + f.Name() + " made of it", Rows: compare(glsl, glslOf(f.Transformed))})
	case f.Optimised != "" || target.Family(f.Target) == target.SpirvOpt:
		out.Alone = glsl
	default:
		if unrolled := unrolledBy(unroller, f.Reduced); unrolled == "" || unrolled == glsl {
			out.Alone = glsl
		} else {
			out.Comparisons = append(out.Comparisons, comparison{
				Left: "Reproducer", Right: "A correct unrolling, by unrollfuzz", Rows: compare(glsl, unrolled),
				Note: f.Name() + " does not show what it made. The right side is our own unroller's output, and does not hold the bug.",
			})
		}
	}
	if f.Optimised != "" {
		out.Comparisons = append(out.Comparisons, comparison{Left: "As SPIR-V", Right: "After the passes", Rows: compare(leadingComments.ReplaceAllString(f.Module, ""), f.Optimised)})
	} else if f.Module != "" {
		out.Folded = append(out.Folded, listing{"As SPIR-V", f.Module})
	}
	out.Folded = append(out.Folded, listing{"The whole test, " + corpus.ReducedName, f.Reduced})
	if f.Config != "" {
		out.Folded = append(out.Folded, listing{"Passes that avoid the failure, " + corpus.ConfigName, f.Config})
	}
	names := slices.Sorted(maps.Keys(f.Variants))
	for i, name := range names[:min(len(names), mostVariants)] {
		out.Folded = append(out.Folded, listing{fmt.Sprintf("Variant %d of %d, with other loops: %s", i+1, len(names), name), glslOf(f.Variants[name])})
	}
	return out
}

// leadingComments are the commands at the top of a module's listing.
var leadingComments = regexp.MustCompile(`^(;.*\n)+`)

func glslOf(test string) string { return cmp.Or(Shaders(test), test) }

// unrolledBy returns "" for a test that cannot be read or unrolled.
func unrolledBy(unroller *target.Builtin, text string) string {
	test, err := piglit.Read(corpus.ReducedName, text)
	if err != nil {
		return ""
	}
	result := unroller.Transform(test)
	if result.Kind != "" {
		return ""
	}
	return Shaders(piglit.Format(result.Transformed))
}
