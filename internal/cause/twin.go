package cause

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Twin returns t with a uniform, which is zero, added to the constants that
// start, step and end its loops. It computes the same, with no known trip count.
func Twin(t *shader.Test) *shader.Test {
	for _, s := range t.Stages {
		if loops := s.Loops(); len(loops) > 0 {
			h := newHider(s)
			t = t.WithStage(h.apply(h.inLoops(loops)))
		}
	}
	return t
}

// hider keeps values from a compiler, behind a uniform that is zero.
type hider struct {
	shader *shader.Shader
	zero   *shader.Var
}

func newHider(s *shader.Shader) hider {
	s = s.Derive()
	return hider{s, s.AddGlobal(shader.Var{Name: s.FreeName("twin_zero"), Type: shader.Int, Storage: shader.Uniform})}
}

func (h hider) apply(r *shader.Rewriter) *shader.Shader {
	for i, f := range h.shader.Funcs {
		h.shader.Funcs[i] = &shader.Func{Signature: f.Signature, Pos: f.Pos, Body: r.RewriteBlock(f.Body)}
	}
	return h.shader
}

func (h hider) hidden(e *shader.Expr) *shader.Expr {
	zero := shader.Convert(e.Type.Kind, h.zero.Ref())
	if e.Type == shader.Bool {
		return shader.New(shader.OpNotEqual, e, zero)
	}
	return shader.New(shader.OpSub, e, zero) // which keeps -0
}

// inLoops hides the constants in the headers of the loops, and in the conditions within them.
func (h hider) inLoops(loops []*shader.Loop) *shader.Rewriter {
	constants := shader.Rewriter{Expr: func(e *shader.Expr) *shader.Expr {
		if e.Type.IsScalar() && (e.Op == shader.OpLiteral || e.Op == shader.OpVar && e.Var.Const) {
			return h.hidden(e)
		}
		return nil
	}}
	r, depth := &shader.Rewriter{}, 0
	r.Stmt = func(stmt shader.Stmt) (shader.Block, bool) {
		switch old := stmt.(type) {
		case *shader.If:
			if depth > 0 {
				return shader.Block{&shader.If{Cond: constants.RewriteExpr(old.Cond), Then: r.RewriteBlock(old.Then), Else: r.RewriteBlock(old.Else)}}, true
			}
		case *shader.Loop:
			if !slices.Contains(loops, old) {
				break
			}
			header := *old
			header.Body = nil
			l := *constants.RewriteBlock(shader.Block{&header})[0].(*shader.Loop)
			depth++
			l.Body = r.RewriteBlock(old.Body)
			depth--
			return shader.Block{&l}, true
		}
		return nil, false
	}
	return r
}

// without returns t with the leading trait of need taken out of the loops that
// may be to blame. If a failure goes with it, that was the bug that needs them.
func without(t *shader.Test, need Traits) *shader.Test {
	for _, s := range t.Stages {
		suspects := slices.DeleteFunc(survey(s), func(l surveyed) bool { return !l.traits.has(need.leading()) })
		if slices.ContainsFunc(suspects, func(l surveyed) bool { return l.traits.Covers(need) }) {
			suspects = slices.DeleteFunc(suspects, func(l surveyed) bool { return !l.traits.Covers(need) })
		}
		if len(suspects) > 0 {
			h := newHider(s)
			t = t.WithStage(h.apply(h.removal(suspects, need.leading())))
		}
	}
	return t
}

// removal drops the statements that a trait consists in, or hides its
// expressions. If it has no such sites, it keeps the loops from being counted.
func (h hider) removal(suspects []surveyed, t trait) *shader.Rewriter {
	var loops []*shader.Loop
	sites := map[shader.Stmt]bool{}
	for _, l := range suspects {
		loops = append(loops, l.loop)
		for _, s := range l.sites {
			if s.trait == t {
				sites[s.at] = true
			}
		}
	}
	switch {
	case len(sites) == 0:
		return h.inLoops(loops)
	case t != clampedBound && t != variableIndex:
		return &shader.Rewriter{Stmt: func(s shader.Stmt) (shader.Block, bool) { return nil, sites[s] }}
	}
	return &shader.Rewriter{Expr: func(e *shader.Expr) *shader.Expr {
		switch {
		case !sites[e]:
			return nil
		case e.Op == shader.OpIndex:
			return e.WithArgs(e.Args[0], h.hidden(e.Args[1]))
		}
		return h.hidden(e)
	}}
}
