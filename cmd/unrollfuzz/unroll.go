package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll"
	"github.com/unrollfuzz/unrollfuzz/unroll/fault"
)

func unrollCommand() *cli.Command {
	return &cli.Command{
		Name:      "unroll",
		Usage:     "print a shader or a shader_test with its loops unrolled",
		ArgsUsage: "FILE",
		Before:    argumentCount(1),
		Action:    unrollFile,
		Flags: []cli.Flag{
			targetFlag(), stageFlag(),
			&cli.BoolFlag{Name: "explain", Usage: "say in a comment what was done with each loop, or why not"},
		},
	}
}

func unrollFile(c *cli.Context) error {
	t, err := openTarget(c, c.String("target"))
	if err != nil {
		return err
	}
	defer t.Close()
	builtin, ok := t.(*target.Builtin)
	if !ok {
		return errors.New("only a builtin target can print what it unrolled")
	}
	file, err := loadFile(c, c.Args().First())
	if err != nil {
		return err
	}
	result := builtin.Transform(file.Test)
	if result.Kind != "" {
		fmt.Fprintf(os.Stderr, "%s on %s: %s\n", result.Kind, c.String("target"), result.Detail)
		return exitStatus(exitFinding)
	}
	out := *result.Transformed
	if c.Bool("explain") {
		out.Comment = strings.TrimSpace(out.Comment + "\n\n" + explanation(result.Loops))
	}
	if file.Bare {
		fmt.Print(withComment(out.Stages[0], out.Comment))
	} else {
		fmt.Print(piglit.Format(&out))
	}
	return nil
}

func explanation(decisions []unroll.Decision) string {
	if len(decisions) == 0 {
		return "There is no loop."
	}
	slices.SortStableFunc(decisions, func(a, b unroll.Decision) int { return int(a.Loop.Pos.Line - b.Loop.Pos.Line) })
	lines := make([]string, len(decisions))
	for i, d := range decisions {
		lines[i] = fmt.Sprintf("Loop at line %d: %s", d.Loop.Pos.Line, d)
	}
	return strings.Join(lines, "\n")
}

// withComment prints s with a comment after its #version, which GLSL ES wants first.
func withComment(s *shader.Shader, comment string) string {
	version, rest, _ := strings.Cut(s.String(), "\n")
	var b strings.Builder
	for line := range strings.Lines(comment) {
		// A backslash at the end would continue the comment into the code.
		b.WriteString(strings.TrimRight("// "+line, "\\ \n") + "\n")
	}
	return version + "\n" + b.String() + rest
}

func faultsCommand() *cli.Command {
	return &cli.Command{
		Name:   "faults",
		Usage:  "list the mistakes that builtin:FAULT can make",
		Before: argumentCount(0),
		Flags:  []cli.Flag{jsonFlag()},
		Action: func(c *cli.Context) error {
			if c.Bool("json") {
				return printJSON(fault.All())
			}
			for _, f := range fault.All() {
				fmt.Printf("%s (%s)\n    Mistake: %s\n    Symptom: %s\n", f.Name, strings.TrimSuffix(string(f.Basis)+", "+f.Reference, ", "), f.Mistake, f.Symptom)
			}
			return nil
		},
	}
}
