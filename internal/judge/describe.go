package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/version"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// commentWidth leaves room for "# " in 80 columns.
const commentWidth = 76

// Record makes a finding, with no ID, of a failure as it is.
func (j Judge) Record(ctx context.Context, v Verdict, shape string) *corpus.Finding {
	v.Test = j.Target.Info().AsRun(v.Test)
	return j.describe(ctx, v, cause.Cause{Shape: shape}, false)
}

// describe says what went wrong in a failure. If it is thorough it runs the
// target again, for the control and the map of inputs, and to check the export.
func (j Judge) describe(ctx context.Context, v Verdict, c cause.Cause, thorough bool) *corpus.Finding {
	info, caveat := j.Target.Info(), ""
	f := &corpus.Finding{
		Kind: v.Kind, Count: 1, Shape: c.Shape, Traits: c.Traits.Names(), Passes: info.Passes, Blamed: c.Blamed,
		Compiler: info.Compiler(), ToolVersion: version.String(),
	}
	if thorough {
		f.Control, f.InputMap = j.control(ctx, v.Test), j.inputMap(ctx, v)
		confirmed := v.Detail // The export is run with less patience.
		v, caveat = j.export(ctx, v)
		if v.Detail = confirmed; v.Listings != nil {
			f.Module, f.Optimised = v.Listings(ctx)
		}
	}
	f.Input, f.Expected, f.Actual = inputOf(v), v.expected(), v.actual()
	for _, d := range v.Loops {
		f.Notes = append(f.Notes, nameOf(d.Loop, v.Test)+": "+d.String())
	}
	if v.Transformed != nil {
		f.Parting, f.Transformed = partingOf(v), formatInvalid(v.Transformed)
	}
	for _, s := range v.Test.Stages {
		f.Size += len(s.String())
	}
	exported := *v.Test
	exported.Comment = wordwrap.WrapString(j.comment(f, caveat), commentWidth)
	f.Reduced = piglit.Format(&exported)
	return f
}

// failedProbe returns nil if the failure came after the last probe.
func (v *Verdict) failedProbe() *shader.Probe {
	for i, probe := range v.Test.Probes() {
		if i == v.Probe {
			return probe
		}
	}
	return nil
}

func (v *Verdict) expected() string {
	if outcome, ok := map[corpus.Kind]string{
		corpus.Rejected: "that it compiles", corpus.InvalidOutput: "valid code", corpus.InterfaceChanged: "the same interface",
	}[v.Kind]; ok {
		return outcome
	}
	if probe := v.failedProbe(); probe != nil {
		return v.Test.Surface.Format.Text(probe.Want)
	}
	return "the end of the test"
}

func (v *Verdict) actual() string {
	if v.Probe < len(v.Pixels) {
		return v.Test.Surface.Format.Text(v.Pixels[v.Probe])
	}
	return v.Detail
}

// export returns the verdict on the test as it will be written and read back.
// If a correct compiler may fail that test, or the target pass it, the caveat says so.
func (j Judge) export(ctx context.Context, v Verdict) (exported Verdict, caveat string) {
	v.Test = j.Target.Info().AsRun(v.Test)
	portable, err := piglit.Portable(v.Test, j.MaxTrips)
	if err != nil {
		caveat = "The expected values are IEEE 754's. GLSL promises less, so a correct compiler may fail this test."
	} else if got, ok := j.firstFailing(ctx, v, portable, piglit.InBlock(portable), piglit.InBlock(v.Test)); ok {
		v = got
	} else if got, ok := j.firstFailing(ctx, v, j.withoutRemoved(v)); ok {
		v, caveat = got, "The failure needs the uniforms outside a block. A compiler that removes one fails this test where it is set."
	} else {
		caveat = "The failure did not recur when this file was run as written, so it may depend on chance."
	}
	if !v.showsInPiglit() {
		caveat = "GLSL allows this difference, so the probe does not catch it."
	}
	return v, caveat
}

// withoutRemoved leaves out the commands for uniforms that the target removed.
func (j Judge) withoutRemoved(v Verdict) *shader.Test {
	t := v.Test.WithCommands(slices.DeleteFunc(slices.Clone(v.Test.Commands), func(c shader.Command) bool {
		set, ok := c.(*shader.Set)
		return ok && slices.Contains(v.Removed, v.Test.PathOf(set))
	}))
	if expected, err := interp.Expect(t, j.Reference()); err == nil {
		return expected
	}
	return v.Test
}

// firstFailing returns the verdict on the first of the tests that, written and
// read back, fails as v does.
func (j Judge) firstFailing(ctx context.Context, v Verdict, tests ...*shader.Test) (Verdict, bool) {
	for _, run := range []func(context.Context, *shader.Test) (Verdict, error){j.Run, j.Confirm} {
		for _, t := range tests {
			reread, err := piglit.Read("", piglit.Format(t))
			if err != nil {
				continue
			}
			if got, err := run(ctx, reread); err == nil && v.sameAs(got) && len(got.Removed) == 0 && got.showsInPiglit() == v.showsInPiglit() {
				return got, true
			}
		}
	}
	return v, false
}

// formatInvalid prints a target's output, which may be too broken to print.
func formatInvalid(t *shader.Test) (text string) {
	defer func() { _ = recover() }()
	return piglit.Format(t)
}

// Shortened returns the test without the draws after the one that failed.
func (v *Verdict) Shortened() *shader.Test { return v.Test.WithCommands(upToProbe(*v)) }

// upToProbe returns the commands through the probe that failed. A driver that
// crashes or hangs does not say how far it got, and then that is all of them.
func upToProbe(v Verdict) []shader.Command {
	probe := v.failedProbe()
	if probe == nil || v.Probe >= len(v.Pixels) && !v.interpreted {
		return v.Test.Commands
	}
	return v.Test.Commands[:slices.Index(v.Test.Commands, shader.Command(probe))+1]
}

// inputOf returns the lines that set the inputs of the draw that failed.
func inputOf(v Verdict) []string {
	var latest []shader.Command
	for _, c := range slices.Backward(upToProbe(v)) {
		if setsTheSame(c, c) && !slices.ContainsFunc(latest, func(later shader.Command) bool { return setsTheSame(later, c) }) {
			latest = append(latest, c)
		}
	}
	lines := []string{}
	for _, c := range slices.Backward(latest) {
		lines = append(lines, piglit.FormatInput(v.Test, c))
	}
	return lines
}

func nameOf(l *shader.Loop, t *shader.Test) string {
	var loops []*shader.Loop
	for _, s := range t.Stages {
		loops = append(loops, s.Loops()...)
	}
	if len(loops) == 1 {
		return "the loop"
	}
	return fmt.Sprintf("loop %d", slices.Index(loops, l)+1)
}

func partingOf(v Verdict) string {
	if v.Kind != corpus.WrongResult && v.Kind != corpus.NonTermination {
		return ""
	}
	commands := upToProbe(v)
	p := interp.FirstParting(v.Test.WithCommands(commands), v.Transformed.WithCommands(commands))
	if p == nil {
		return ""
	}
	return fmt.Sprintf("on trip %d of %s: the original %s, and the unrolled code %s", p.Trip, nameOf(p.Loop, v.Test), p.Original, p.Transformed)
}

var symptoms = map[corpus.Kind]string{
	corpus.WrongResult:      "gives a wrong result",
	corpus.NonTermination:   "never finishes",
	corpus.Crash:            "causes a crash",
	corpus.CompileHang:      "hangs the compiler",
	corpus.Rejected:         "is rejected, though it is valid",
	corpus.InvalidOutput:    "is compiled to invalid code",
	corpus.Stall:            "takes very long",
	corpus.InterfaceChanged: "has its interface changed",
}

func (j Judge) comment(f *corpus.Finding, caveat string) string {
	compiler := f.Target
	if !j.Target.Info().Exact {
		compiler = cmp.Or(f.TargetVersion, f.Target)
	}
	if len(f.Passes) > 0 && !j.Target.Info().PassesAreBugs {
		compiler += ", with the passes " + strings.Join(f.Passes, " ") + ","
	}
	seen := fmt.Sprintf("On %s this shader %s. Expected: %s. Actual: %s.", compiler, symptoms[f.Kind], f.Expected, f.Actual)
	if f.Parting != "" {
		seen += " The runs part " + f.Parting + "."
	}
	if f.Control != "" {
		seen += " As a control, " + f.Control + "."
	}
	paragraphs := []string{"Test " + f.Shape + ".", seen, caveat, "Found by unrollfuzz."}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
}
