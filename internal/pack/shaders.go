package pack

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// laneSuffix names the vector that holds an input's value for each lane.
const laneSuffix = "_lanes"

var ivec4 = shader.Vector(shader.KindInt, 4)

// adopt adds the variables and functions of guest to host, under a prefix. It
// returns a call to what was main, and the variable that holds the colour then.
// The uniforms named in asGlobals become ordinary variables.
func adopt(host, guest *shader.Shader, prefix string, asGlobals []string) (call, color *shader.Expr) {
	renumbered := *guest
	renumbered.NumVars = host.NumVars
	guest = renumbered.Redeclare(func(v *shader.Var) bool {
		if !v.IsGlobal() {
			return true
		}
		if v.Storage == shader.Out || slices.Contains(asGlobals, v.Name) {
			v.Storage = shader.Global
		}
		v.Name, v.Layout = prefix+v.Name, nil
		return true
	})
	main := guest.Main()
	for _, f := range guest.Funcs {
		f.Name = prefix + f.Name // Redeclare made this signature, so it is ours to change.
	}
	for _, t := range guest.Structs {
		if !slices.Contains(host.Structs, t) {
			host.Structs = append(host.Structs, t)
		}
	}
	host.NumVars, host.Version = guest.NumVars, max(host.Version, guest.Version)
	host.Globals, host.Funcs = append(host.Globals, guest.Globals...), append(host.Funcs, guest.Funcs...)
	return shader.Call(main.Signature), guest.Global(prefix + renumbered.Color().Name).Ref()
}

func (p Pack) shaders() []*shader.Shader {
	s := &shader.Shader{Stage: p.Stage, Version: 130}
	var body shader.Block
	var lane, total *shader.Expr
	if p.diverges() || p.Stage == shader.Compute {
		v := s.NewVar("lane", shader.Int, shader.Local)
		lane, body = v.Ref(), shader.Block{&shader.Decl{Var: v, Init: laneOf(s)}}
	}
	for n, c := range p.Cases {
		call, color := adopt(s, c.shader, prefix(n), c.perLane)
		for _, name := range c.perLane {
			v := s.Global(prefix(n) + name)
			all := s.AddGlobal(shader.Var{Name: v.Name + laneSuffix, Type: shader.Vector(v.Type.Kind, lanes), Storage: shader.Uniform})
			body = append(body, shader.Assign(v.Ref(), shader.New(shader.OpIndex, all.Ref(), lane)))
		}
		if body = append(body, call); total != nil {
			color = shader.New(shader.OpAdd, shader.New(shader.OpMul, total, shader.IntLiteral(31)), color)
		}
		total = color
	}
	return p.finish(s, body, lane, total)
}

func laneOf(s *shader.Shader) *shader.Expr {
	switch s.Stage {
	case shader.Vertex:
		return s.Builtin("gl_VertexID").Ref()
	case shader.Compute:
		return shader.Convert(shader.KindInt, s.Builtin("gl_LocalInvocationIndex").Ref())
	}
	// Pixels outside the surface run too, and must get a lane that exists.
	bit := func(axis uint8) *shader.Expr {
		coordinate := shader.Swizzle(s.Builtin("gl_FragCoord").Ref(), axis)
		return shader.New(shader.OpBitAnd, shader.Convert(shader.KindInt, coordinate), shader.IntLiteral(1))
	}
	return shader.New(shader.OpAdd, bit(0), shader.New(shader.OpMul, bit(1), shader.IntLiteral(2)))
}

// finish gives s a main that runs body and hands on total as its stage does.
func (p Pack) finish(s *shader.Shader, body shader.Block, lane, total *shader.Expr) []*shader.Shader {
	result := shader.Var{Name: "result", Type: ivec4, Storage: shader.Out}
	switch p.Stage {
	case shader.Compute:
		if s.Version, s.LocalSize = 430, [3]int{lanes, 1, 1}; p.GLSL < 430 {
			s.Version, s.Extensions = 330, shader.ComputeExtensions
		}
		result.Type, result.Storage = shader.ArrayOf(ivec4, lanes), shader.Buffer
		result.Layout = &shader.Layout{Block: "Results", Std430: true, Location: shader.NoLocation}
		s.SetMain(append(body, shader.Assign(shader.New(shader.OpIndex, s.AddGlobal(result).Ref(), lane), total)))
	case shader.Vertex:
		passed := shader.Var{Name: "passed", Type: ivec4, Storage: shader.Out, Flat: true}
		corner := s.AddGlobal(shader.Var{Name: shader.PositionInput, Type: shader.Vec4, Storage: shader.In})
		s.SetMain(append(body, shader.Assign(s.AddGlobal(passed).Ref(), total), shader.Assign(s.Builtin("gl_Position").Ref(), corner.Ref())))

		fragment := &shader.Shader{Stage: shader.Fragment, Version: s.Version}
		passed.Storage = shader.In
		in := fragment.AddGlobal(passed)
		fragment.SetMain(shader.Block{shader.Assign(fragment.AddGlobal(result).Ref(), in.Ref())})
		return []*shader.Shader{s, fragment}
	default:
		s.SetMain(append(body, shader.Assign(s.AddGlobal(result).Ref(), total)))
	}
	return []*shader.Shader{s}
}
