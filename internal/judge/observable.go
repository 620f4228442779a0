package judge

import (
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Observable returns fragment shaders with the code of s that a Test can feed and
// read: every input is a uniform, and there is one for each output that s
// writes, which goes to the surface.
func Observable(s *shader.Shader) []*shader.Shader {
	wasFragment := s.Stage == shader.Fragment
	s = s.Redeclare(func(v *shader.Var) bool {
		switch v.Storage {
		case shader.In:
			v.Name, v.Storage, v.Flat, v.Layout = ordinaryName(s, v.Name), shader.Uniform, false, nil
		case shader.Buffer:
			v.Storage, v.Layout = shader.Out, nil
		default:
			return false
		}
		return true
	})
	if !wasFragment {
		s.Stage, s.Extensions = shader.Fragment, nil
	}
	outputs := writtenOutputs(s)
	if wasFragment && (len(outputs) == 0 || len(outputs) == 1 && outputs[0].Var == s.Color() && fitsSurface(outputs[0].Type)) {
		return []*shader.Shader{s}
	}
	variants := make([]*shader.Shader, len(outputs))
	for i := range outputs {
		variants[i] = showing(s, i)
	}
	return variants
}

func fitsSurface(t *shader.Type) bool {
	return t == shader.Vec4 || t == shader.Vector(shader.KindInt, 4)
}

// ordinaryName frees a built-in variable's name of the prefix that GLSL reserves.
func ordinaryName(s *shader.Shader, name string) string {
	name, wasBuiltin := strings.CutPrefix(name, "gl_")
	for wasBuiltin && s.Global(name) != nil {
		name += "0"
	}
	return name
}

// mostElements bounds the variants for one array of outputs.
const mostElements = 16

// writtenOutputs lists the outputs that s stores to, an array by its elements.
func writtenOutputs(s *shader.Shader) []*shader.Expr {
	var outputs []*shader.Expr
	add := func(e *shader.Expr) {
		if !slices.ContainsFunc(outputs, e.Same) {
			outputs = append(outputs, e)
		}
	}
	s.WalkExprs(func(e *shader.Expr) {
		for i, place := range e.Args {
			v := place.Root()
			if !e.StoresTo(i) || v.Storage != shader.Out {
				continue
			}
			elem, n := v.Type.Indexed()
			if v.Type.Cols == 1 {
				add(v.Ref())
			}
			if v.Type.Cols == 1 || n == 0 || elem.Cols != 1 {
				continue
			}
			for place.Op.IsAccess() && place.Args[0].Op != shader.OpVar {
				place = place.Args[0]
			}
			for i := range min(n, mostElements) {
				if place.Op != shader.OpIndex || place.Args[1].Op != shader.OpLiteral || int(place.Args[1].Bits) == i {
					add(shader.New(shader.OpIndex, v.Ref(), shader.IntLiteral(i)))
				}
			}
		}
	})
	return outputs
}

// showing returns s with its outputs made ordinary variables, and a new one that
// gets written output number n whenever main ends.
func showing(s *shader.Shader, n int) *shader.Shader {
	output := writtenOutputs(s)[n]
	name := ordinaryName(s, output.Root().Name)
	out := s.Redeclare(func(v *shader.Var) bool {
		wasOutput := v.Storage == shader.Out
		v.Name, v.Storage, v.Flat, v.Layout = ordinaryName(s, v.Name), shader.Global, false, nil
		return wasOutput
	})
	value := out.Global(name).Ref()
	if output.Op == shader.OpIndex {
		value = output.WithArgs(value, output.Args[1])
	}
	var color *shader.Var
	if value.Type.Kind == shader.KindFloat {
		color = out.Builtin("gl_FragColor")
	} else {
		color = out.AddGlobal(shader.Var{Name: ordinaryName(out, "gl_result"), Type: shader.Vector(shader.KindInt, 4), Storage: shader.Out})
	}
	padded := []*shader.Expr{value}
	for range 4 - value.Type.Size {
		padded = append(padded, shader.IntLiteral(0))
	}
	show := func() shader.Stmt { return shader.Assign(color.Ref(), shader.Construct(color.Type, padded...)) }
	r := shader.Rewriter{Stmt: func(stmt shader.Stmt) (shader.Block, bool) {
		jump, ok := stmt.(*shader.Jump)
		return shader.Block{show(), stmt}, ok && jump.Kind == shader.Return
	}}
	out.SetMain(slices.Concat(r.RewriteBlock(out.Main().Body), shader.Block{show()}))
	out.Version = max(out.Version, out.LowestVersion())
	return out
}
