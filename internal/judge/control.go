package judge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus/reduce"
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// control runs a test that fails on a foreign target once more: without the
// passes if there are any, and otherwise as its twin.
func (j Judge) control(ctx context.Context, t *shader.Test) string {
	info, twin := j.Target.Info(), cause.Twin(t)
	what := "its twin, with the loops' constants hidden so that they cannot be unrolled,"
	switch _, isPipeline := j.Target.(target.Pipeline); {
	case info.Exact:
		return ""
	case len(info.Passes) > 0:
		j, twin, what = j.with(nil), t, "the same module without the passes"
	case isPipeline && info.Interpreted:
		return "it fails with no pass at all, so the fault is in glslang's output"
	case twin == t:
		return ""
	}
	switch v, err := j.Run(ctx, twin); {
	case err != nil:
		return ""
	case v.Failed():
		return what + " fails too"
	}
	return what + " is compiled correctly"
}

// avoidingConfig returns an -Oconfig file with as many of the target's passes as
// get all the tests right, or "" if none do.
func (j Judge) avoidingConfig(ctx context.Context, blamed string, tests ...*shader.Test) string {
	all := j.Target.Info().Passes
	avoids := func(dropped []int) bool {
		var kept []string
		for i, pass := range all {
			if !slices.Contains(dropped, i) {
				kept = append(kept, pass)
			}
		}
		return !slices.ContainsFunc(tests, func(t *shader.Test) bool { return !j.with(kept).passes(ctx, t) })
	}
	var every, dropped []int
	for i, pass := range all {
		if every = append(every, i); cause.PassName(pass) == blamed {
			dropped = append(dropped, i)
		}
	}
	if !avoids(dropped) { // Another pass does the same harm.
		if dropped = every; !avoids(dropped) {
			return ""
		}
	}
	dropped = reduce.List(dropped, avoids)

	var config strings.Builder
	config.WriteString("# For spirv-opt -Oconfig=FILE: the passes that avoid this failure.\n")
	for i, pass := range all {
		if slices.Contains(dropped, i) {
			fmt.Fprintf(&config, "# left out: pass %d of %d\n", i+1, len(all))
		} else {
			config.WriteString(pass + "\n")
		}
	}
	return config.String()
}
