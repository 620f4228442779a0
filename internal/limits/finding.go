package limits

import (
	"context"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Origin is that of every finding made here.
const Origin = "unrollfuzz limits"

// finding makes a finding of a failure, and says in a line how it failed.
func (f Family) finding(ctx context.Context, j judge.Judge, size int, v judge.Verdict) (found *corpus.Finding, detail string) {
	shape := f.Name
	if f.Unit != "" {
		shape = fmt.Sprintf("%s: %d %s", f.Name, size, f.Unit)
	}
	found = j.Record(ctx, v, shape)
	flags := append(found.Flags(), "--family", f.Name)
	if len(found.Passes) > 0 && target.ArePasses(found.Passes) {
		flags = append(flags, "--passes="+strings.Join(found.Passes, ","))
	}
	found.Origin, found.Command = Origin, Origin+" "+shellescape.QuoteCommand(flags)
	found.ID = corpus.NewID(found.Command, string(v.Kind), shape)
	if g := f.geometry; g != nil {
		const header = "[fragment shader]\n"
		found.Reduced = strings.Replace(found.Reduced, header+v.Test.Stage(shader.Fragment).String(), "[geometry shader]\n"+g.Shader+"\n"+header+g.Fragment, 1)
	}
	if found.Original, detail = found.Reduced, v.Detail; v.Probe < len(v.Pixels) {
		detail = fmt.Sprintf("expected %s, got %s", found.Expected, found.Actual)
	}
	return found, detail
}
