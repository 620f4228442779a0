package reduce

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// withStage returns t with another shader, less the commands that no longer fit a uniform.
func withStage(t *shader.Test, s *shader.Shader) *shader.Test {
	return t.WithStage(s).WithoutStraySets()
}

func rewritten(s *shader.Shader, r shader.Rewriter) *shader.Shader {
	out := s.Derive()
	r.Rewrite(out)
	return out
}

// replaceStmt returns s with other statements in place of old.
func replaceStmt(s *shader.Shader, old shader.Stmt, replacement ...shader.Stmt) *shader.Shader {
	return rewritten(s, shader.Rewriter{Stmt: func(stmt shader.Stmt) (shader.Block, bool) { return replacement, stmt == old }})
}

// replaceExpr replaces expression number site. Leaves are shared between places,
// so they cannot be told apart by address.
func replaceExpr(s *shader.Shader, site int, replacement *shader.Expr) *shader.Shader {
	n := -1
	return rewritten(s, shader.Rewriter{Expr: func(e *shader.Expr) *shader.Expr {
		if n++; n == site {
			return replacement
		} else if n > site {
			return e
		}
		return nil
	}})
}

// substitution replaces each read of the variable or part old, and deletes the
// statements that store to it.
func substitution(old, value *shader.Expr) shader.Rewriter {
	return shader.Rewriter{
		Stmt: func(s shader.Stmt) (shader.Block, bool) {
			e, ok := s.(*shader.Expr)
			return nil, ok && e.Op.Stores() && (e.Args[0].Same(old) || e.Args[0].Root() == old.Var)
		},
		Expr: func(e *shader.Expr) *shader.Expr {
			if e.Same(old) {
				return value
			}
			return nil
		},
	}
}

// statements lists those inside functions, each before the ones it holds.
func statements(s *shader.Shader) []shader.Stmt {
	var all []shader.Stmt
	for _, f := range s.Funcs {
		f.Body.Walk(func(stmt shader.Stmt) { all = append(all, stmt) })
	}
	return all
}

func declarations(s *shader.Shader) []*shader.Decl {
	var all []*shader.Decl
	s.Walk(func(stmt shader.Stmt) {
		if d, ok := stmt.(*shader.Decl); ok {
			all = append(all, d)
		}
	})
	return all
}

func expressions(s *shader.Shader) []*shader.Expr {
	var all []*shader.Expr
	s.WalkExprs(func(e *shader.Expr) { all = append(all, e) })
	return all
}

// filled returns the constant of type t whose every scalar is n, or nil.
func filled(t *shader.Type, n int) *shader.Expr {
	values := make([]scalar.Bits, t.Size)
	for i := range values {
		values[i] = shader.Number(t.KindAt(i), n)
	}
	return shader.Constant(t, values)
}

// as returns e converted, splatted or cut down to type t, or nil.
func as(t *shader.Type, e *shader.Expr) *shader.Expr {
	switch {
	case e.Type.Equal(t):
		return e
	case e.Op == shader.OpLiteral && t.IsScalar():
		if value := shader.Evaluate(shader.Convert(t.Kind, e), nil); value != nil {
			return shader.Literal(t.Kind, value[0])
		}
	case t == shader.Bool && e.Type.IsScalar():
		return shader.New(shader.OpNotEqual, e, filled(e.Type, 0))
	case e.Op == shader.OpConstruct && e.Args[0].Type.Size <= t.Size && t.Size < e.Type.Size:
		return as(t, e.Args[0])
	case e.Type.IsVector() && t == shader.Vector(e.Type.Kind, 1):
		return shader.Swizzle(e, 0)
	}
	if converted := shader.Construct(t, e); converted.Type != nil {
		return converted
	}
	return nil
}
