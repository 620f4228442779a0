package target

import (
	"context"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Recipe returns the commands that make SPIR-V of a shader as a target does.
func Recipe(glslangFlags []string, stage shader.Stage, passes []string) []string {
	compile := "glslangValidator " + strings.Join(glslangFlags, " ") + " reduced" + extensions[stage] + " -o in.spv"
	return append([]string{compile}, commandsFor(passes)...)
}

func commandsFor(passes []string) []string {
	if len(passes) == 0 || !ArePasses(passes) {
		return nil
	}
	return []string{"spirv-opt " + strings.Join(passes, " ") + " in.spv -o out.spv", "spirv-val out.spv"}
}

// listings keeps the numbers of IDs, so that spirv-as gives back the very module.
func (tc *toolchain) listings(b build) func(context.Context) (before, after string) {
	return func(ctx context.Context) (before, after string) {
		list := func(module string) string {
			words := []string{tc.dis, "--raw-id", "--no-header", inPlaceholder, "-o", outPlaceholder}
			if reply, err := tc.filter(ctx, words, module, ".spv", tc.limits(len(module), true)); err == nil && !reply.Failed {
				return reply.Stdout
			}
			return ""
		}
		if len(b.passes) > 0 {
			after = list(b.after)
		}
		assemble := "spirv-as --preserve-numeric-ids --target-env spv1.0 " + corpus.ModuleName + " -o in.spv"
		commands := "; " + strings.Join(append([]string{assemble}, commandsFor(b.passes)...), "\n; ") + "\n"
		return commands + list(b.before), after
	}
}
