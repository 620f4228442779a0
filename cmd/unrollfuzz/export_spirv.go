package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/amber"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

// isStored reports whether the export is of a finding, for the target and passes that it has.
func (e exported) isStored() bool { return e.found != nil && !e.IsSet("target") && !e.IsSet("passes") }

// family returns the kind of target that the export is for, or "" if any will do.
func (e exported) family() string {
	switch {
	case e.IsSet("target"):
		return target.Family(e.String("target"))
	case e.found != nil && (target.TakesPasses(e.found.Target) || !e.IsSet("passes")):
		return target.Family(e.found.Target)
	case e.IsSet("passes"):
		return target.SpirvOpt
	}
	return ""
}

// openTools returns a target that makes SPIR-V, with the export's passes.
func (e exported) openTools() (target.Target, error) {
	flags := targetFlags{e.String("target"), targetOptions(e.Context, e.Int("max-trips"))}
	if flags.spec == "" {
		if flags.spec = e.family(); !target.TakesPasses(flags.spec) {
			flags.spec = target.SpirvOpt
		}
	}
	if !target.TakesPasses(flags.spec) {
		return nil, fmt.Errorf("%s makes no SPIR-V; use spirv-opt or vulkan", flags.spec)
	}
	flags.options.Passes = cmp.Or(flags.options.Passes, "-O")
	on, err := flags.open(e.Context)
	if err != nil {
		return nil, err
	}
	if e.found != nil && target.TakesPasses(e.found.Target) && !e.IsSet("passes") {
		return target.With(on, e.found.Passes), nil
	}
	variants := target.Variants(on)
	return variants[len(variants)-1], nil
}

// passes returns those of spirv-opt that the export is for.
func (e exported) passes() ([]string, error) {
	switch {
	case !target.TakesPasses(e.family()):
		return nil, nil
	case e.isStored():
		return e.found.Passes, nil
	}
	on, err := e.openTools()
	if err != nil {
		return nil, err
	}
	defer on.Close()
	return on.Info().Passes, nil
}

// glsl returns the shader that holds the loops, as its target's compiler gets it.
func (e exported) glsl() (string, error) {
	passes, err := e.passes()
	if err != nil {
		return "", err
	}
	test, comment := e.file.Test, e.file.Test.Comment
	var flags []string
	switch e.family() {
	case target.SpirvOpt:
		flags = target.GlslangForOpenGL
		test, err = spirv.Dialect(test)
	case target.Vulkan:
		flags = target.GlslangForVulkan
		if test, err = e.test(); err == nil {
			test, err = amber.AsCompute(test, amber.KeepProbes)
		}
	}
	if err != nil {
		return "", err
	}
	most := slices.MaxFunc(test.Stages, func(a, b *shader.Shader) int { return len(a.Loops()) - len(b.Loops()) })
	if flags != nil {
		comment = strings.TrimSpace(comment + "\n\n" + strings.Join(target.Recipe(flags, most.Stage, passes), "\n"))
	}
	return withComment(most, comment), nil
}

func (e exported) spvasm() (text string, err error) {
	for line := range strings.Lines(e.file.Test.Comment) {
		text += strings.TrimSpace("; "+line) + "\n"
	}
	if e.isStored() && e.found.Module != "" {
		return text + e.found.Module, nil
	}
	test := e.file.Test.Desktop().WithCommands(nil)
	if e.family() == target.Vulkan { // It needs a buffer, and uniforms for inputs.
		if test, err = e.test(); err != nil {
			return "", err
		}
	}
	on, err := e.openTools()
	if err != nil {
		return "", err
	}
	defer on.Close()
	result, err := on.Run(e.Context.Context, test.WithCommands(nil))
	if result.Listings == nil {
		return "", cmp.Or(err, errors.New(result.Detail))
	}
	module, _ := result.Listings(e.Context.Context)
	return text + module, nil
}

func (e exported) amber() (string, error) {
	if e.found != nil && e.found.Kind == corpus.InterfaceChanged {
		return "", errors.New("AmberScript has its own interface, and cannot show a change of one; use glsl or spvasm")
	}
	o := amber.Options{MaxTrips: e.Int("max-trips")}
	test, err := e.test()
	switch {
	case err != nil:
	case e.isStored() && e.family() == target.Vulkan && e.found.Module != "": // The very module that the driver got.
		o.Assembly = cmp.Or(e.found.Optimised, e.found.Module)
	default:
		if o.Passes, err = e.passes(); err == nil && e.family() == target.SpirvOpt {
			test, err = spirv.Dialect(test)
		}
	}
	if err != nil {
		return "", err
	}
	return amber.Format(test, o)
}
