package judge

import (
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// observable returns fragment shaders with the code of s that a Test can feed and
// read: every input is a uniform, and there is one for each output that s
// writes, which goes to the surface.
func observable(s *shader.Shader) []*shader.Shader {
	outputs := writtenOutputs(s)
	color := s.Color()
	asItIs := len(outputs) == 1 && outputs[0].Var == color && fitsSurface(outputs[0].Type) &&
		slices.ContainsFunc(storedPlaces(s), func(place *shader.Expr) bool { return place.Root() == color && place.Type == color.Type })
	s = withBuffersAsOutputs(s).Redeclare(func(v *shader.Var) bool {
		wasInput := v.Storage == shader.In || v.Storage == shader.Buffer
		v.Name, v.Storage, v.Flat, v.Layout = ordinaryName(s, v.Name), shader.Uniform, false, nil
		return wasInput
	})
	if s.Stage != shader.Fragment {
		s.Stage, s.Extensions = shader.Fragment, nil
	}
	switch {
	case asItIs:
		return []*shader.Shader{s}
	case len(outputs) == 0: // It can still hang or crash.
		return []*shader.Shader{showing(s, shader.IntLiteral(1))}
	}
	variants := make([]*shader.Shader, len(outputs))
	for i, output := range outputs {
		variants[i] = showing(s, output)
	}
	return variants
}

// withBuffersAsOutputs makes an output of each buffer member that s writes,
// which starts from a uniform.
func withBuffersAsOutputs(s *shader.Shader) *shader.Shader {
	s = s.Derive()
	var start shader.Block
	written := map[int]bool{}
	for _, place := range storedPlaces(s) {
		if v := place.Root(); v.Storage == shader.Buffer && !written[v.ID] {
			written[v.ID] = true
			input := s.AddGlobal(shader.Var{Name: s.FreeName(v.Name + shader.InputSuffix), Type: v.Type, Storage: shader.Uniform})
			start = append(start, shader.Assign(v.Ref(), input.Ref()))
		}
	}
	s.SetMain(slices.Concat(start, s.Main().Body))
	return s.Redeclare(func(v *shader.Var) bool {
		v.Storage, v.Layout = shader.Out, nil
		return written[v.ID]
	})
}

func storedPlaces(s *shader.Shader) []*shader.Expr {
	var places []*shader.Expr
	s.WalkExprs(func(e *shader.Expr) {
		for i, arg := range e.Args {
			if e.StoresTo(i) {
				places = append(places, arg)
			}
		}
	})
	return places
}

func fitsSurface(t *shader.Type) bool {
	return t == shader.Vec4 || t == shader.Vector(shader.KindInt, 4)
}

// ordinaryName frees a built-in variable's name of the prefix that GLSL reserves.
func ordinaryName(s *shader.Shader, name string) string {
	if name, wasBuiltin := strings.CutPrefix(name, "gl_"); wasBuiltin {
		return s.FreeName(name)
	}
	return name
}

// mostParts bounds the variants for one output that is an array or a struct.
const mostParts = 16

// writtenOutputs lists the scalars and vectors within the outputs that s stores
// to. Of an array it takes the elements that a literal index names, if all do.
func writtenOutputs(s *shader.Shader) []*shader.Expr {
	var outputs []*shader.Expr
	for _, place := range storedPlaces(s) {
		if storage := place.Root().Storage; storage != shader.Out && storage != shader.Buffer {
			continue
		}
		for part := place; part.Op.IsAccess(); part = part.Args[0] {
			if part.Args[0].Type.Cols == 1 || part.Op == shader.OpIndex && part.Args[1].Op != shader.OpLiteral {
				place = part.Args[0]
			}
		}
		for _, part := range appendParts(nil, place) {
			if !slices.ContainsFunc(outputs, part.Same) {
				outputs = append(outputs, part)
			}
		}
	}
	return outputs
}

func appendParts(parts []*shader.Expr, e *shader.Expr) []*shader.Expr {
	if e.Type.Cols == 1 {
		return append(parts, e)
	}
	_, n := e.Type.Indexed()
	for i := 0; i < max(n, len(e.Type.Fields)) && len(parts) < mostParts; i++ {
		if n > 0 {
			parts = appendParts(parts, shader.New(shader.OpIndex, e, shader.IntLiteral(i)))
		} else {
			parts = appendParts(parts, shader.Member(e, i))
		}
	}
	return parts
}

// mostZeroed bounds the outputs that start at zero, so that a shader can be
// judged though it leaves some components unwritten.
const mostZeroed = 16

// showing returns s with its outputs made ordinary variables, and a new one that
// gets the value of output whenever main ends.
func showing(s *shader.Shader, output *shader.Expr) *shader.Shader {
	out := s.Redeclare(func(v *shader.Var) bool {
		wasOutput := v.Storage == shader.Out
		v.Name, v.Storage, v.Flat, v.Layout = ordinaryName(s, v.Name), shader.Global, false, nil
		return wasOutput
	})
	for i, d := range out.Globals {
		if was := s.Globals[i].Var; was.Storage == shader.Out && was.Type.Size <= mostZeroed {
			out.Globals[i] = &shader.Decl{Pos: d.Pos, Var: d.Var, Init: shader.Constant(was.Type, make([]scalar.Bits, was.Type.Size))}
		}
	}
	moved := shader.Rewriter{Expr: func(e *shader.Expr) *shader.Expr {
		if e.Op == shader.OpVar {
			return out.Global(ordinaryName(s, e.Var.Name)).Ref()
		}
		return nil
	}}
	value := moved.RewriteExpr(output)
	var color *shader.Var
	if kind := value.Type.Kind; kind == shader.KindFloat && out.Version < 130 {
		color = out.Builtin("gl_FragColor")
	} else {
		if kind != shader.KindFloat {
			kind = shader.KindInt
		}
		color = out.AddGlobal(shader.Var{Name: out.FreeName("result"), Type: shader.Vector(kind, 4), Storage: shader.Out})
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
