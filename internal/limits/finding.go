package limits

import (
	"fmt"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/internal/version"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// finding makes a finding of a failure, and says in a line how it failed.
func (f Family) finding(on target.Info, size int, v judge.Verdict) (found *corpus.Finding, detail string) {
	shape := f.Name
	if f.Unit != "" {
		shape = fmt.Sprintf("%s: %d %s", f.Name, size, f.Unit)
	}
	found = &corpus.Finding{
		ID:   corpus.NewID("limits", on.Name, on.Driver, on.Device, string(v.Kind), shape),
		Kind: v.Kind, Count: 1, Shape: shape, Origin: "unrollfuzz limits",
		Target: on.Name, Driver: on.Driver, Device: on.Device, TargetVersion: on.Version, ToolVersion: version.String(),
		Expected: "the end of the test", Actual: v.Detail,
	}
	detail = v.Detail
	format := v.Test.Surface.Format
	for i, probe := range v.Test.Probes() {
		if i == v.Probe {
			found.Expected = format.Text(probe.Want)
		}
	}
	if v.Probe < len(v.Pixels) {
		found.Actual = format.Text(v.Pixels[v.Probe])
		detail = fmt.Sprintf("expected %s, got %s", found.Expected, found.Actual)
	}

	exported := *on.AsRun(v.Test)
	for _, c := range exported.Commands {
		if input := piglit.FormatInput(&exported, c); input != "" {
			found.Input = append(found.Input, input)
		}
	}
	exported.Comment = fmt.Sprintf("%s\n%s on %s\n%s", shape, v.Kind, strings.TrimSpace(on.Name+" "+on.Version), detail)
	text := piglit.Format(&exported)
	if g := f.geometry; g != nil {
		const header = "[fragment shader]\n"
		text = strings.Replace(text, header+exported.Stage(shader.Fragment).String(), "[geometry shader]\n"+g.Shader+"\n"+header+g.Fragment, 1)
	}
	found.Original, found.Reduced = text, text
	return found, detail
}
