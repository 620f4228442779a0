package shader

import "slices"

// MapArgs returns e with f applied to each argument, or e itself if none changes.
func (e *Expr) MapArgs(f func(*Expr) *Expr) *Expr {
	var room [4]*Expr
	args := room[:0]
	changed := false
	for _, arg := range e.Args {
		mapped := f(arg)
		changed = changed || mapped != arg
		args = append(args, mapped)
	}
	if !changed {
		return e
	}
	return e.WithArgs(args...)
}

// MapBlocks returns s with f applied to each of its arms, cases or its loop body.
func MapBlocks(s Stmt, f func(Block) Block) Stmt {
	switch s := s.(type) {
	case *If:
		return &If{s.Pos, s.Cond, f(s.Then), f(s.Else)}
	case *Loop:
		mapped := *s
		mapped.Body = f(s.Body)
		return &mapped
	case *Switch:
		mapped := &Switch{s.Pos, s.Value, slices.Clone(s.Cases)}
		for i, c := range s.Cases {
			mapped.Cases[i].Body = f(c.Body)
		}
		return mapped
	}
	return s
}

// Rewriter derives a tree from another, sharing all that it leaves alone. Each
// hook may be nil. Hooks see nodes in source order, each before its children.
type Rewriter struct {
	// Expr returns a replacement, or nil to go on into the children.
	Expr func(*Expr) *Expr
	// Stmt returns a replacement and true, or false to go on into the children.
	Stmt func(Stmt) (Block, bool)
}

// RewriteExpr rewrites e, which may be nil.
func (r *Rewriter) RewriteExpr(e *Expr) *Expr {
	if e == nil || r.Expr == nil {
		return e
	}
	if replacement := r.Expr(e); replacement != nil {
		return replacement
	}
	return e.MapArgs(r.RewriteExpr)
}

// RewriteBlock rewrites each statement of b.
func (r *Rewriter) RewriteBlock(b Block) Block {
	out := make(Block, 0, len(b))
	for _, s := range b {
		if r.Stmt != nil {
			if replacement, ok := r.Stmt(s); ok {
				out = append(out, replacement...)
				continue
			}
		}
		out = r.appendRewritten(out, s)
	}
	if slices.Equal(out, b) {
		return b
	}
	return out
}

func (r *Rewriter) appendRewritten(out Block, s Stmt) Block {
	switch old := s.(type) {
	case *Expr:
		s = r.RewriteExpr(old)
	case *Decl:
		if init := r.RewriteExpr(old.Init); init != old.Init {
			s = &Decl{old.Pos, old.Var, init}
		}
	case *Jump:
		if value := r.RewriteExpr(old.Value); value != old.Value {
			s = &Jump{old.Pos, old.Kind, value}
		}
	case *If:
		n := If{old.Pos, r.RewriteExpr(old.Cond), r.RewriteBlock(old.Then), r.RewriteBlock(old.Else)}
		if n.Cond != old.Cond || !slices.Equal(n.Then, old.Then) || !slices.Equal(n.Else, old.Else) {
			s = &n
		}
	case *Switch:
		n := &Switch{old.Pos, r.RewriteExpr(old.Value), slices.Clone(old.Cases)}
		for i, c := range n.Cases {
			n.Cases[i].Body = r.RewriteBlock(c.Body)
		}
		s = n
	case *Loop:
		n := *old
		if n.Init != nil {
			if init := r.RewriteBlock(Block{n.Init}); len(init) == 1 {
				n.Init = init[0]
			} else {
				out, n.Init = append(out, init...), nil
			}
		}
		n.Cond, n.Step, n.Body = r.RewriteExpr(n.Cond), r.RewriteExpr(n.Step), r.RewriteBlock(n.Body)
		if n.Init != old.Init || n.Cond != old.Cond || n.Step != old.Step || !slices.Equal(n.Body, old.Body) {
			s = &n
		}
	}
	return append(out, s)
}

// Rewrite rewrites the globals and functions of s in place, so s must come from
// Derive. A global may be replaced only by declarations.
func (r *Rewriter) Rewrite(s *Shader) {
	var globals []*Decl
	for _, d := range s.Globals {
		for _, stmt := range r.RewriteBlock(Block{d}) {
			globals = append(globals, stmt.(*Decl))
		}
	}
	s.Globals = globals
	for i, f := range s.Funcs {
		s.Funcs[i] = &Func{f.Signature, f.Pos, r.RewriteBlock(f.Body)}
	}
}

// Redeclare returns a copy of s in which each variable for which change returns
// true is replaced by one with the changed properties.
func (s *Shader) Redeclare(change func(*Var) bool) *Shader {
	out := s.Derive()
	vars := map[*Var]*Var{}
	renew := func(v *Var) *Var {
		if model := *v; change(&model) {
			vars[v] = out.NewVarLike(model)
			return vars[v]
		}
		return v
	}
	var r Rewriter
	sigs := map[*Signature]*Signature{}
	r.Stmt = func(stmt Stmt) (Block, bool) {
		d, ok := stmt.(*Decl)
		if !ok {
			return nil, false
		}
		init := r.RewriteExpr(d.Init)
		return Block{&Decl{d.Pos, renew(d.Var), init}}, true
	}
	r.Expr = func(e *Expr) *Expr {
		switch {
		case e.Op == OpVar && vars[e.Var] != nil:
			return vars[e.Var].Ref()
		case e.Op == OpCall:
			return Call(sigs[e.Func], e.MapArgs(r.RewriteExpr).Args...)
		}
		return nil
	}
	for i, f := range out.Funcs {
		sig := &Signature{Name: f.Name, Result: f.Result}
		for _, param := range f.Params {
			sig.Params = append(sig.Params, renew(param))
		}
		sigs[f.Signature] = sig
		out.Funcs[i] = &Func{sig, f.Pos, f.Body}
	}
	r.Rewrite(out)
	return out
}
