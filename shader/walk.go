package shader

// Walk calls visit on e and then on everything inside it. e may be nil.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Parts calls expr on each expression and block on each block that s holds
// directly, in source order. A loop's Init is given as a block.
func Parts(s Stmt, expr func(*Expr), block func(Block)) {
	optional := func(e *Expr) {
		if e != nil {
			expr(e)
		}
	}
	switch s := s.(type) {
	case *Expr:
		expr(s)
	case *Decl:
		optional(s.Init)
	case *Jump:
		optional(s.Value)
	case *If:
		expr(s.Cond)
		block(s.Then)
		block(s.Else)
	case *Loop:
		if s.Init != nil {
			block(Block{s.Init})
		}
		optional(s.Cond)
		optional(s.Step)
		block(s.Body)
	case *Switch:
		expr(s.Value)
		for _, c := range s.Cases {
			block(c.Body)
		}
	}
}

// Walk calls visit on each statement of b, and then on those inside it.
func (b Block) Walk(visit func(Stmt)) {
	for _, s := range b {
		visit(s)
		if _, isExpr := s.(*Expr); !isExpr { // Most are, and hold no statement.
			Parts(s, func(*Expr) {}, func(inner Block) { inner.Walk(visit) })
		}
	}
}

// WalkExprs calls visit on every expression in b, at any depth.
func (b Block) WalkExprs(visit func(*Expr)) {
	for _, s := range b {
		Parts(s, func(e *Expr) { e.Walk(visit) }, func(inner Block) { inner.WalkExprs(visit) })
	}
}

// Walk calls visit on every global declaration and every statement of s.
func (s *Shader) Walk(visit func(Stmt)) {
	for _, d := range s.Globals {
		visit(d)
	}
	for _, f := range s.Funcs {
		f.Body.Walk(visit)
	}
}

// WalkExprs calls visit on every expression in s.
func (s *Shader) WalkExprs(visit func(*Expr)) {
	for _, d := range s.Globals {
		d.Init.Walk(visit)
	}
	for _, f := range s.Funcs {
		f.Body.WalkExprs(visit)
	}
}

// Loops returns the loops of s in source order.
func (s *Shader) Loops() []*Loop {
	var loops []*Loop
	s.Walk(func(stmt Stmt) {
		if loop, ok := stmt.(*Loop); ok {
			loops = append(loops, loop)
		}
	})
	return loops
}

// WalkJumps calls visit on each jump that leaves b, with the number of ifs and
// switches around it. Jumps that an inner loop or switch catches are left out.
func (b Block) WalkJumps(visit func(jump *Jump, depth int)) { b.walkJumps(Break, 0, visit) }

// walkJumps leaves out the kinds below lowest, which something inside catches.
func (b Block) walkJumps(lowest JumpKind, depth int, visit func(*Jump, int)) {
	for _, s := range b {
		switch s := s.(type) {
		case *Jump:
			if s.Kind >= lowest {
				visit(s, depth)
			}
		case *If:
			s.Then.walkJumps(lowest, depth+1, visit)
			s.Else.walkJumps(lowest, depth+1, visit)
		case *Switch:
			for _, c := range s.Cases {
				c.Body.walkJumps(max(lowest, Continue), depth+1, visit)
			}
		case *Loop:
			s.Body.walkJumps(Return, depth, visit)
		}
	}
}

// CountJumps returns the number of jumps of that kind that leave b.
func (b Block) CountJumps(kind JumpKind) int {
	count := 0
	b.WalkJumps(func(jump *Jump, _ int) {
		if jump.Kind == kind {
			count++
		}
	})
	return count
}
