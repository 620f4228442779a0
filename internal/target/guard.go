package target

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// The names of the guard, unless a shader has them already.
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
	suffix := ""
	for slices.ContainsFunc(t.Stages, func(s *shader.Shader) bool {
		return s.Global(guardUniform+suffix) != nil || s.Global(guardCounter+suffix) != nil
	}) {
		suffix += "2"
	}
	for _, s := range t.Stages {
		if !isGuarded(s) {
			t = t.WithStage(guardedShader(s, suffix))
		}
	}
	if t.Uniform(guardUniform+suffix) == nil {
		return t
	}
	set := &shader.Set{Name: guardUniform + suffix, Values: []scalar.Bits{scalar.Bits(trips)}}
	return t.WithCommands(slices.Concat([]shader.Command{set}, t.Commands))
}

// isGuarded reports whether every loop has a whole guard, as in an export. The
// names alone prove nothing: the minimiser or a user may have cut a guard out.
func isGuarded(s *shader.Shader) bool {
	loops, left := s.Loops(), s.Global(guardCounter)
	if len(loops) == 0 || left == nil {
		return len(loops) == 0
	}
	stores := 0
	s.WalkExprs(func(e *shader.Expr) {
		for i, arg := range e.Args {
			if e.StoresTo(i) && arg.Root() == left {
				stores++
			}
		}
	})
	return stores == len(loops)+1 && !slices.ContainsFunc(loops, func(l *shader.Loop) bool { return !startsWithGuard(l, left) })
}

func startsWithGuard(l *shader.Loop, left *shader.Var) bool {
	if len(l.Body) < 2 || hasOwnTestFirst(l) {
		return false
	}
	exit, isIf := l.Body[0].(*shader.If)
	step, isExpr := l.Body[1].(*shader.Expr)
	return isIf && isExpr && exit.Cond.Same(spent(left)) && len(exit.Then) == 1 && exit.Then.EndsWith(shader.Break) &&
		len(exit.Else) == 0 && step.Same(shader.New(shader.OpPostDec, left.Ref()))
}

func hasOwnTestFirst(l *shader.Loop) bool {
	return l.Form != shader.DoWhile && l.Cond != nil && l.Cond.Op != shader.OpLiteral
}

func spent(left *shader.Var) *shader.Expr {
	return shader.New(shader.OpLessEqual, left.Ref(), shader.IntLiteral(0))
}

func guardedShader(s *shader.Shader, suffix string) *shader.Shader {
	s = s.Derive()
	allowed, left := s.NewVar(guardUniform+suffix, shader.Int, shader.Uniform), s.NewVar(guardCounter+suffix, shader.Int, shader.Global)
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
		guard := shader.Block{leaveIf(spent(left)), shader.New(shader.OpPostDec, left.Ref())}
		if hasOwnTestFirst(old) {
			guard, l.Form, l.Cond = append(guard, leaveIf(shader.Not(l.Cond))), shader.For, nil
		}
		l.Body = slices.Concat(guard, r.RewriteBlock(l.Body))
		return shader.Block{&l}, true
	}
	r.Rewrite(s)
	s.Globals = append(s.Globals, &shader.Decl{Var: allowed}, &shader.Decl{Var: left})
	s.SetMain(slices.Concat(shader.Block{shader.Assign(left.Ref(), allowed.Ref())}, s.Main().Body))
	return s
}
