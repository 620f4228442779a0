package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write a finding's reproducer, or make a test with exact probes from a shader",
		ArgsUsage: "FILE|ID",
		Before:    argumentCount(1),
		Action:    export,
		Flags: withDriverFlags(
			&cli.StringFlag{Name: "format", Value: "piglit", Usage: "piglit or glsl"},
			outputFlag(), stageFlag(), setFlag(), corpusFlag(), maxTripsFlag(),
			&cli.StringFlag{Name: "target", DefaultText: "builtin", Usage: "for an input that Go's fuzzer saved, the target that FuzzUnroll had"},
		),
	}
}

func export(c *cli.Context) error {
	format := c.String("format")
	if format != "piglit" && format != "glsl" {
		return fmt.Errorf("there is no format %q; use piglit or glsl", format)
	}
	file, found, err := loadArgument(c, func(f corpus.Files) string { return f.Reduced })
	switch {
	case err != nil:
		return err
	case format == "glsl":
		return writeOutput(c, glslOf(file))
	case found != nil:
		return writeOutput(c, found.Reduced)
	}
	reference := interp.Options{MaxTrips: c.Int("max-trips"), Portable: true}
	trials, err := judge.Trials(file.Test, reference, c.StringSlice("set"))
	if err != nil {
		return err
	}
	test, err := piglit.Portable(allOutputs(trials, reference), c.Int("max-trips"))
	if err != nil {
		return err
	}
	test.Comment = file.Test.Comment
	return writeOutput(c, piglit.Format(test))
}

// allOutputs returns the file's own draws if it has any, and otherwise one test
// for all the outputs, if they fit in one.
func allOutputs(trials []judge.Trial, reference interp.Options) *shader.Test {
	if len(trials) == 1 || trials[0].Coverage.Inputs == 0 {
		return trials[0].Test
	}
	var tests []*shader.Test
	for _, trial := range trials {
		tests = append(tests, trial.Test)
	}
	if all := pack.Alternatives(tests, reference); all != nil {
		return all
	}
	fmt.Fprintf(os.Stderr, "The shader's %d outputs do not fit in one test, so only the last is checked.\n", len(tests))
	return tests[len(tests)-1]
}

// glslOf returns the shader that holds the loops, under the test's comment.
func glslOf(file load.File) string {
	most := file.Test.Stages[0]
	for _, s := range file.Test.Stages {
		if len(s.Loops()) > len(most.Loops()) {
			most = s
		}
	}
	return withComment(most, file.Test.Comment)
}
