package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/amber"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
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
			&cli.StringFlag{Name: "target", Usage: "the spirv-opt or vulkan whose tools make spvasm of a FILE, or the target that Go's fuzzer saved FILE for"},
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

// isOf reports whether it is a finding on a target of that family.
func (e exported) isOf(family string) bool {
	return e.found != nil && e.found.Module != "" && strings.HasPrefix(e.found.Target, family)
}

// glsl returns the shader that holds the loops, as its target's compiler got it.
func (e exported) glsl() (string, error) {
	test, comment, err := e.file.Test, e.file.Test.Comment, error(nil)
	var flags []string
	switch {
	case e.isOf("spirv-opt"):
		test, err = spirv.Dialect(test)
		flags = target.GlslangForOpenGL
	case e.isOf("vulkan"):
		test, err = amber.AsCompute(test, amber.KeepProbes)
		flags = target.GlslangForVulkan
	}
	if err != nil {
		return "", err
	}
	most := slices.MaxFunc(test.Stages, func(a, b *shader.Shader) int { return len(a.Loops()) - len(b.Loops()) })
	if flags != nil {
		comment += "\n\n" + strings.Join(target.Recipe(flags, most.Stage, e.found.Passes), "\n")
	}
	return withComment(most, comment), nil
}

func (e exported) spvasm() (string, error) {
	if e.found != nil && e.found.Module != "" && !e.IsSet("passes") && !e.IsSet("target") {
		return assemblyComment(e.file.Test.Comment) + e.found.Module, nil
	}
	flags := targetFlags{cmp.Or(e.String("target"), "spirv-opt"), targetOptions(e.Context, e.Int("max-trips"))}
	flags.options.Passes = cmp.Or(flags.options.Passes, "-O")
	on, err := flags.open(e.Context)
	if err != nil {
		return "", err
	}
	defer on.Close()
	variants := target.Variants(on)
	result, err := variants[len(variants)-1].Run(e.Context.Context, e.file.Test.Desktop().WithCommands(nil))
	if result.Listings == nil {
		return "", cmp.Or(err, fmt.Errorf("%s makes no SPIR-V; use spirv-opt or vulkan", flags.spec))
	}
	module, _ := result.Listings(e.Context.Context)
	return assemblyComment(e.file.Test.Comment) + module, nil
}

func assemblyComment(comment string) string {
	var b strings.Builder
	for line := range strings.Lines(comment) {
		b.WriteString(strings.TrimSpace("; "+line) + "\n")
	}
	return b.String()
}

func (e exported) amber() (string, error) {
	test, err := e.test()
	if err != nil {
		return "", err
	}
	o := amber.Options{MaxTrips: e.Int("max-trips")}
	switch {
	case e.isOf("spirv-opt"):
		o.Passes = e.found.Passes
		test, err = spirv.Dialect(test)
	case e.isOf("vulkan"): // The very module that the driver got.
		o.Assembly = cmp.Or(e.found.Optimised, e.found.Module)
	}
	if err != nil {
		return "", err
	}
	return amber.Format(test, o)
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
