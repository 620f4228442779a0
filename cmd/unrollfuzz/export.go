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
			&cli.StringFlag{Name: "format", Value: "piglit", Usage: "piglit, glsl, spvasm or amber"},
			&cli.StringFlag{Name: "target", Usage: "the spirv-opt or vulkan to write it for, or the target that Go's fuzzer saved FILE for"},
			outputFlag(), stageFlag(), setFlag(), corpusFlag(), maxTripsFlag(),
		),
	}
}

// exported is a file, with the finding that it is the reproducer of, or nil.
type exported struct {
	*cli.Context
	file  load.File
	found *corpus.Finding
}

var formats = map[string]func(exported) (string, error){
	"piglit": exported.piglit, "glsl": exported.glsl, "spvasm": exported.spvasm, "amber": exported.amber,
}

func export(c *cli.Context) error {
	format := formats[c.String("format")]
	if format == nil {
		return fmt.Errorf("there is no format %q; use piglit, glsl, spvasm or amber", c.String("format"))
	}
	file, found, err := loadArgument(c, func(f corpus.Files) string { return f.Reduced })
	if err != nil {
		return err
	}
	text, err := format(exported{c, file, found})
	if err != nil {
		return err
	}
	return writeOutput(c, text)
}

// test returns a finding's reproducer, or a user's file with exact probes.
func (e exported) test() (*shader.Test, error) {
	if e.found != nil {
		return e.file.Test, nil
	}
	reference := interp.Options{MaxTrips: e.Int("max-trips"), Portable: true}
	trials, err := judge.Trials(e.file.Test, reference, e.StringSlice("set"))
	if err != nil {
		return nil, err
	}
	test, err := piglit.Portable(allOutputs(trials, reference), e.Int("max-trips"))
	if err == nil {
		test.Comment = e.file.Test.Comment
	}
	return test, err
}

func (e exported) piglit() (string, error) {
	if e.found != nil {
		return e.found.Reduced, nil
	}
	test, err := e.test()
	if err != nil {
		return "", err
	}
	return piglit.Format(test), nil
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
