package target

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// The names of the guard. A shader that has them is guarded already.
const (
	guardUniform = "guard_trips"
	guardCounter = "guard_left"
)

// guarded returns t with a guard in each loop, which ends it once the
// invocation has made more trips than a uniform allows:
//
//	for (init; ; step) { if (guard_left <= 0) break; guard_left--; if (!cond) break; body }
//
// The guard comes before the loop's own test, where a rewrite that moves the
// rest of the body under that test cannot swallow it.
func guarded(t *shader.Test, trips int) *shader.Test {
	if t.Uniform(guardUniform) != nil {
		return t
	}
	for _, s := range t.Stages {
		if len(s.Loops()) > 0 {
			t = t.WithStage(guardedShader(s))
		}
	}
	if t.Uniform(guardUniform) == nil {
		return t
	}
	set := &shader.Set{Name: guardUniform, Values: []scalar.Bits{scalar.Bits(trips)}}
	return t.WithCommands(slices.Concat([]shader.Command{set}, t.Commands))
}

func guardedShader(s *shader.Shader) *shader.Shader {
	s = s.Derive()
	allowed, left := s.NewVar(guardUniform, shader.Int, shader.Uniform), s.NewVar(guardCounter, shader.Int, shader.Global)
	leaveIf := func(cond *shader.Expr) shader.Stmt {
		return &shader.If{Cond: cond, Then: shader.Block{&shader.Jump{Kind: shader.Break}}}
	}
	var r shader.Rewriter
	r.Stmt = func(stmt shader.Stmt) (shader.Block, bool) {
		old, ok := stmt.(*shader.Loop)
		if !ok {
			return nil, false
		}
		l := *old
		guard := shader.Block{leaveIf(shader.New(shader.OpLessEqual, left.Ref(), shader.IntLiteral(0))), shader.New(shader.OpPostDec, left.Ref())}
		if l.Form != shader.DoWhile && l.Cond != nil && l.Cond.Op != shader.OpLiteral {
			guard, l.Form, l.Cond = append(guard, leaveIf(shader.Not(l.Cond))), shader.For, nil
		}
		l.Body = append(guard, r.RewriteBlock(l.Body)...)
		return shader.Block{&l}, true
	}
	r.Rewrite(s)
	s.Globals = append(s.Globals, &shader.Decl{Var: allowed}, &shader.Decl{Var: left})
	s.SetMain(slices.Concat(shader.Block{shader.Assign(left.Ref(), allowed.Ref())}, s.Main().Body))
	return s
}
