package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/interp"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write a finding's reproducer, or make a test with exact probes from a shader",
		ArgsUsage: "FILE|ID",
		Before:    argumentCount(1),
		Action:    export,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "piglit", Usage: "piglit or glsl"},
			outputFlag(), stageFlag(), setFlag(), corpusFlag(), maxTripsFlag(),
		},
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
	trials, err := judge.Trials(file.Test, interp.Options{MaxTrips: c.Int("max-trips"), Portable: true}, c.StringSlice("set"))
	if err != nil {
		return err
	}
	test, err := piglit.Portable(trials[0].Test, c.Int("max-trips"))
	if err != nil {
		return err
	}
	test.Comment = file.Test.Comment
	return writeOutput(c, piglit.Format(test))
}

// glslOf returns the shader that holds the loops, under the test's comment.
func glslOf(file load.File) string {
	most := file.Test.Stages[0]
	for _, s := range file.Test.Stages {
		if len(s.Loops()) > len(most.Loops()) {
			most = s
		}
	}
	return glslComment(file.Test.Comment) + most.String()
}
