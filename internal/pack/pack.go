// Package pack puts many cases into one shader. That spreads a driver's cost for
// each shader over them, and gives each case neighbours, which some bugs need.
package pack

import (
	"image"
	"slices"
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/corpus/reduce"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// lanes is how many invocations a draw has, each with inputs of its own.
const lanes = 4

// Pack is the recipe for a test. Its shader runs every case in turn and mixes
// their results, so that a change in any one shows.
type Pack struct {
	Cases []Case
	Stage shader.Stage
	// GLSL is the highest version that the target has.
	GLSL shader.Version
}

// Case is a generated fragment shader, with its inputs.
type Case struct {
	shader *shader.Shader
	inputs [][]*shader.Set // for each draw
	// perLane names the uniforms that differ between the invocations of a draw.
	perLane []string
}

// NewCase takes a test from package gen.
func NewCase(t *shader.Test) Case {
	c := Case{shader: t.Stages[0]}
	var sets []*shader.Set
	for _, command := range t.Commands {
		switch command := command.(type) {
		case *shader.Set:
			sets = append(sets, command)
		case *shader.Draw:
			c.inputs, sets = append(c.inputs, sets), nil
		}
	}
	return c
}

// Diverging returns c with some of its inputs different in each invocation.
func (c Case) Diverging(choices interp.Rand, o interp.Options) Case {
	t := &shader.Test{Stages: []*shader.Shader{c.shader}, Surface: shader.Surface{Width: 1, Height: 1, Format: shader.Int32}}
	for _, set := range c.inputs[0] {
		if t.Uniform(set.Name).Type.IsScalar() && choices.IntN(3) == 0 {
			c.perLane = append(c.perLane, set.Name)
		}
	}
	// Mixing the values of two inputs makes a third, which may be undefined.
	var mixed []shader.Command
	for draw := range c.inputs {
		for lane := 1; lane < lanes && len(c.perLane) > 0; lane++ {
			for i := range c.inputs[draw] {
				mixed = append(mixed, c.setting(draw, lane, i))
			}
			mixed = append(mixed, shader.FullDraw)
		}
	}
	if _, err := interp.Run(t.WithCommands(mixed), o); err != nil {
		c.perLane = nil
	}
	return c
}

// setting returns setting number i of an invocation.
func (c Case) setting(draw, lane, i int) *shader.Set {
	if !slices.Contains(c.perLane, c.inputs[0][i].Name) {
		lane = 0
	}
	return c.inputs[(draw+lane)%len(c.inputs)][i]
}

func (p Pack) diverges() bool {
	return slices.ContainsFunc(p.Cases, func(c Case) bool { return len(c.perLane) > 0 })
}

// Test builds the test, and computes its expected values.
func (p Pack) Test(o interp.Options) (*shader.Test, error) {
	t := &shader.Test{Stages: p.shaders(), Surface: shader.Surface{Width: 1, Height: 1, Format: shader.Int32}}
	probes := []image.Point{{}}
	var run shader.Command = shader.FullDraw
	switch {
	case p.Stage == shader.Compute:
		t.Surface, run = shader.Surface{Width: lanes, Height: 1, Format: shader.Words}, &shader.Dispatch{Groups: [3]int{1, 1, 1}}
		probes = []image.Point{{0, 0}, {1, 0}, {2, 0}, {3, 0}}
	case p.Stage == shader.Vertex && p.diverges(): // Each triangle shows its last corner.
		t.Surface.Width, t.Surface.Height, probes = 2, 2, []image.Point{{0, 0}, {1, 1}}
	case p.diverges():
		t.Surface.Width, t.Surface.Height, probes = 2, 2, []image.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}}
	}
	draws := 0
	for _, c := range p.Cases {
		draws = max(draws, len(c.inputs))
	}
	for draw := range draws {
		for n, c := range p.Cases {
			t.Commands = c.appendSets(t.Commands, prefix(n), draw)
		}
		t.Commands = append(t.Commands, run)
		for _, at := range probes {
			t.Commands = append(t.Commands, &shader.Probe{Area: image.Rectangle{Min: at}})
		}
	}
	return interp.Expect(t, o)
}

func prefix(n int) string { return "c" + strconv.Itoa(n) + "_" }

func (c Case) appendSets(commands []shader.Command, prefix string, draw int) []shader.Command {
	for i, first := range c.inputs[0] {
		if !slices.Contains(c.perLane, first.Name) {
			commands = append(commands, &shader.Set{Name: prefix + first.Name, Offset: first.Offset, Values: c.setting(draw, 0, i).Values})
			continue
		}
		var values []scalar.Bits
		for lane := range lanes {
			values = append(values, c.setting(draw, lane, i).Values[0])
		}
		commands = append(commands, &shader.Set{Name: prefix + first.Name + laneSuffix, Values: values})
	}
	return commands
}

// Simplify returns a smaller recipe whose test still fails: fewer cases, the
// fragment stage, fewer inputs for each lane. It is far quicker than leaving all
// that to the minimiser, and keeps any neighbours that the failure needs.
func (p Pack) Simplify(fails func(Pack) bool) Pack {
	try := func(change func(*Pack)) bool {
		simpler := p
		simpler.Cases = slices.Clone(p.Cases)
		if change(&simpler); len(simpler.Cases) == 0 || !fails(simpler) {
			return false
		}
		p = simpler
		return true
	}
	reduce.List(p.Cases, func(kept []Case) bool { return try(func(q *Pack) { q.Cases = kept }) })
	asFragment := func() {
		if p.Stage != shader.Fragment {
			try(func(q *Pack) { q.Stage = shader.Fragment })
		}
	}
	diverged := p.diverges()
	asFragment()
	for i := range p.Cases {
		if len(p.Cases[i].perLane) == 0 {
			continue
		}
		// With no divergence, the inputs that the lanes had need draws of their own.
		if !try(func(q *Pack) { q.Cases[i] = q.Cases[i].lanesAsDraws() }) {
			reduce.List(p.Cases[i].perLane, func(kept []string) bool { return try(func(q *Pack) { q.Cases[i].perLane = kept }) })
		}
	}
	if diverged && !p.diverges() { // A target may run only such fragment shaders.
		asFragment()
	}
	return p
}

func (c Case) lanesAsDraws() Case {
	flat := Case{shader: c.shader}
	for lane := range lanes {
		for draw := range c.inputs {
			sets := make([]*shader.Set, len(c.inputs[0]))
			for i := range sets {
				sets[i] = c.setting(draw, lane, i)
			}
			flat.inputs = append(flat.inputs, sets)
		}
	}
	return flat
}
