// Package amber turns a Test into one that Vulkan can run, and writes that as
// AmberScript, the format of the Vulkan conformance tests.
package amber

import (
	"errors"
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// The bindings of what AsCompute makes, both in descriptor set 0.
const (
	ResultBinding  = 0
	UniformBinding = 1
)

// KeepProbes is the limit on trips for a test whose probes are right already, so that
// nothing is interpreted.
const KeepProbes = -1

// AsCompute returns t as a compute test that glslang compiles for Vulkan, with all
// its uniforms in one std140 block. Its probes match those of t one for one, and
// read the same bits.
//
// A compute test keeps its code and its probes. A fragment test of one pixel
// becomes one invocation that stores the colour. Its probes are first worked out
// again, to allow just what GLSL does, unless maxTrips is KeepProbes; if GLSL does
// not promise the results, the error is an *interp.Stop. A buffer is probed bit for
// bit, so the new probes leave unchecked a float that may be inexact or a zero:
// judge the pixels by the probes of t.
func AsCompute(t *shader.Test, maxTrips int) (*shader.Test, error) {
	t, err := prepared(t, maxTrips)
	if err != nil {
		return nil, err
	}
	return converted(t)
}

// prepared checks that t can be converted, and gives it its final probes.
func prepared(t *shader.Test, maxTrips int) (*shader.Test, error) {
	if len(t.Stages) != 1 || t.Stages[0].Stage == shader.Vertex {
		return nil, errors.New("a vertex stage cannot run as a compute shader")
	}
	s, err := withoutGraphicsInputs(t.Stages[0])
	if err != nil {
		return nil, err
	}
	s.ES, s.Extensions = 0, nil
	s.Version = max(430, s.LowestVersion())
	if t = t.WithStage(s).WithoutStraySets(); s.Stage == shader.Compute {
		return t, checkCompute(t)
	}
	if err := checkFragment(t); err != nil || maxTrips == KeepProbes {
		return t, err
	}
	return interp.Expect(t, interp.Options{MaxTrips: maxTrips, Portable: true})
}

func converted(t *shader.Test) (*shader.Test, error) {
	if t.Stage(shader.Fragment) != nil {
		var err error
		if t, err = fromFragment(t); err != nil {
			return nil, err
		}
	}
	return inOneBlock(t), nil
}

// withoutGraphicsInputs drops the samplers and fragment inputs that s only
// declares. One that it uses is an error.
func withoutGraphicsInputs(s *shader.Shader) (*shader.Shader, error) {
	cause := func(v *shader.Var) string {
		switch {
		case v.Storage == shader.Uniform && v.Type.KindAt(0) == shader.KindSampler:
			return "the sampler "
		case v.Storage == shader.In && s.Stage == shader.Fragment:
			return "the fragment input "
		}
		return ""
	}
	var err error
	s.WalkExprs(func(e *shader.Expr) {
		if err == nil && e.Op == shader.OpVar && cause(e.Var) != "" {
			err = errors.New(cause(e.Var) + e.Var.Name + " has no place in a compute test")
		}
	})
	s = s.Derive()
	s.Globals = slices.DeleteFunc(s.Globals, func(d *shader.Decl) bool { return cause(d.Var) != "" })
	return s, err
}

func checkCompute(t *shader.Test) error {
	if t.Surface.Format != shader.Words || t.Surface.Width == 0 {
		return errors.New("a compute test needs a buffer")
	}
	if slices.ContainsFunc(t.Commands, func(c shader.Command) bool { _, ok := c.(*shader.Draw); return ok }) {
		return errors.New("a compute test cannot draw")
	}
	members := t.Stages[0].BufferMembers()
	for _, m := range members {
		if m.Var.Layout.Binding != ResultBinding || m.Var.Block() != members[0].Var.Block() {
			return fmt.Errorf("%s is a buffer other than number %d", m.Var.Block(), ResultBinding)
		}
		if slices.Max(m.Words) >= t.Surface.Width*len(shader.Pixel{}) {
			return fmt.Errorf("the buffer is smaller than its block %s", m.Var.Block())
		}
	}
	return nil
}

func inOneBlock(t *shader.Test) *shader.Test {
	layout := &shader.Layout{Block: freeName(t.Stages[0], "Inputs"), Binding: UniformBinding, Location: shader.NoLocation}
	s := t.Stages[0].Redeclare(func(v *shader.Var) bool {
		v.Layout = layout
		return v.Storage == shader.Uniform
	})
	for i, d := range s.Globals {
		if d.Var.Storage == shader.Uniform {
			s.Globals[i] = &shader.Decl{Pos: d.Pos, Var: d.Var}
		}
	}
	commands := slices.DeleteFunc(append(piglit.Initialisers(t), t.Commands...), func(c shader.Command) bool {
		_, isTexture := c.(*shader.SetTexture)
		return isTexture
	})
	return t.WithStage(s).WithCommands(commands)
}

// freeName returns name, lengthened until nothing at the top of s has it.
func freeName(s *shader.Shader, name string) string {
	for slices.ContainsFunc(s.Globals, func(d *shader.Decl) bool { return d.Var.Name == name || d.Var.Block() == name }) ||
		slices.ContainsFunc(s.Funcs, func(f *shader.Func) bool { return f.Name == name }) ||
		slices.ContainsFunc(s.Structs, func(t *shader.Type) bool { return t.Name == name }) {
		name += "0"
	}
	return name
}
