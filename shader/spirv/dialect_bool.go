package spirv

import (
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// withoutBoolUniforms turns the bools in uniforms outside blocks into ints.
// glslang leaves them as bools, which makes a module that spirv-opt refuses.
func withoutBoolUniforms(s *shader.Shader) (*shader.Shader, error) {
	r := retyper{Shader: s.Derive(), types: map[*shader.Type]*shader.Type{}, vars: map[*shader.Var]*shader.Var{}}
	r.Structs = slices.Clone(s.Structs)
	for i, d := range s.Globals {
		model := *d.Var
		if model.Storage != shader.Uniform || model.Block() != "" {
			continue
		}
		if model.Type = r.withInts(model.Type); model.Type == d.Var.Type {
			continue
		}
		r.vars[d.Var] = r.NewVarLike(model)
		r.Globals[i] = &shader.Decl{Pos: d.Pos, Var: r.vars[d.Var]}
		if d.Init != nil {
			r.Globals[i].Init = convert(model.Type, d.Init)
		}
	}
	r.rewriter.Expr = r.read
	r.rewriter.Rewrite(r.Shader)
	return r.Shader, r.err
}

type retyper struct {
	*shader.Shader
	rewriter shader.Rewriter
	types    map[*shader.Type]*shader.Type // for structs
	vars     map[*shader.Var]*shader.Var
	err      error
}

// withInts returns t with ints for its bools, or t itself if it has none.
func (r *retyper) withInts(t *shader.Type) *shader.Type {
	switch {
	case t.Kind == shader.KindBool:
		return shader.Vector(shader.KindInt, t.Rows)
	case t.Kind == shader.KindArray:
		if element := r.withInts(t.Elem); element != t.Elem {
			return shader.ArrayOf(element, t.Len)
		}
	case r.types[t] != nil:
		return r.types[t]
	case t.Kind == shader.KindStruct:
		fields := slices.Clone(t.Fields)
		for i, f := range fields {
			fields[i].Type = r.withInts(f.Type)
		}
		if !slices.Equal(fields, t.Fields) {
			r.types[t] = shader.StructOf(r.FreeName(t.Name+"WithInts"), fields)
			r.Structs = append(r.Structs, r.types[t])
			return r.types[t]
		}
	}
	return t
}

// read rewrites an expression that is a retyped uniform or a part of one.
func (r *retyper) read(e *shader.Expr) *shader.Expr {
	v := r.vars[e.Root()]
	if v == nil {
		return nil
	}
	part := r.access(e, v)
	if e.Impure && !e.Type.IsBasic() && !e.Type.Equal(part.Type) {
		r.err = fmt.Errorf("the uniform %s holds bools and is read through an index with side effects", v.Name)
	}
	return convert(e.Type, part)
}

// access returns the part of v that e is of its own variable.
func (r *retyper) access(e *shader.Expr, v *shader.Var) *shader.Expr {
	switch e.Op {
	case shader.OpVar:
		return v.Ref()
	case shader.OpIndex:
		return e.WithArgs(r.access(e.Args[0], v), r.rewriter.RewriteExpr(e.Args[1]))
	}
	return e.WithArgs(r.access(e.Args[0], v))
}

// convert returns e as type t, which has the same shape.
func convert(t *shader.Type, e *shader.Expr) *shader.Expr {
	if t.Equal(e.Type) {
		return e
	}
	if t.IsBasic() {
		return shader.Construct(t, e)
	}
	var parts []*shader.Expr
	for i := range t.Len {
		parts = append(parts, convert(t.Elem, shader.New(shader.OpIndex, e, shader.IntLiteral(i))))
	}
	for i, f := range t.Fields {
		parts = append(parts, convert(f.Type, shader.Member(e, i)))
	}
	return shader.Construct(t, parts...)
}
