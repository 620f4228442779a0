package pack

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Alternatives returns one test that runs each of the given tests in turn, and
// has the probes of all in order. Unlike in a Pack, a draw runs only its own
// test's code. It returns nil unless they are fragment shaders that draw one
// pixel from plain uniforms.
func Alternatives(tests []*shader.Test, o interp.Options) *shader.Test {
	s := &shader.Shader{Stage: shader.Fragment, Version: 130}
	surface := tests[0].Surface
	which := s.AddGlobal(shader.Var{Name: "which", Type: shader.Int, Storage: shader.Uniform})
	result := s.AddGlobal(shader.Var{Name: "result", Type: shader.Vector(surface.Format.Kind(), 4), Storage: shader.Out})
	all := &shader.Test{Stages: []*shader.Shader{s}, Surface: surface}
	var body shader.Block
	for n, t := range tests {
		if t.Surface != surface || !isSimple(t) {
			return nil
		}
		call, color := adopt(s, t.Stages[0], prefix(n), nil)
		body = append(body, &shader.If{
			Cond: shader.New(shader.OpEqual, which.Ref(), shader.IntLiteral(n)),
			Then: shader.Block{call, shader.Assign(result.Ref(), color)},
		})
		all.Commands = append(all.Commands, &shader.Set{Name: which.Name, Values: []scalar.Bits{scalar.Bits(n)}})
		for _, c := range t.Commands {
			if set, ok := c.(*shader.Set); ok {
				c = &shader.Set{Name: prefix(n) + set.Name, Offset: set.Offset, Values: set.Values}
			}
			all.Commands = append(all.Commands, c)
		}
	}
	if s.SetMain(body); all.Check() != nil {
		return nil
	}
	all, _ = interp.Expect(all, o)
	return all
}

func isSimple(t *shader.Test) bool {
	s := t.Stages[0]
	return len(t.Stages) == 1 && s.Color() != nil && t.Surface.Width*t.Surface.Height == 1 &&
		!slices.ContainsFunc(s.Globals, func(d *shader.Decl) bool {
			return d.Var.Storage == shader.In || d.Var.Layout != nil || d.Var.Type == shader.Sampler2D
		})
}
