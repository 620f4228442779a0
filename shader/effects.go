package shader

import "slices"

// Effects works out which variables code reads and writes, through calls too.
type Effects struct {
	shader  *Shader
	callees map[*Signature]*globalUse
}

// globalUse is what a function and its callees do to the world outside them.
type globalUse struct {
	reads, writes []*Var
}

// NewEffects returns the analysis for code that calls the functions of s.
func NewEffects(s *Shader) *Effects { return &Effects{shader: s} }

// Writes calls visit for each place that e may store to, perhaps more than once.
// A place is a variable or a part of one.
func (fx *Effects) Writes(e *Expr, visit func(place *Expr)) {
	if e == nil || !e.Impure {
		return
	}
	if e.Op == OpCall {
		for _, v := range fx.use(e.Func).writes {
			visit(v.Ref())
		}
	}
	for i, arg := range e.Args {
		if e.StoresTo(i) {
			visit(arg)
		}
		if arg.Impure {
			fx.Writes(arg, visit)
		}
	}
}

// StmtWrites calls visit for each place that s may store to or declares.
func (fx *Effects) StmtWrites(s Stmt, visit func(place *Expr)) {
	switch s := s.(type) {
	case *Expr:
		fx.Writes(s, visit)
		return
	case *Decl:
		visit(s.Var.Ref())
	}
	Parts(s, func(e *Expr) { fx.Writes(e, visit) }, func(b Block) {
		for _, inner := range b {
			fx.StmtWrites(inner, visit)
		}
	})
}

// Mentions calls visit for each variable that e names, or that its callees do.
func (fx *Effects) Mentions(e *Expr, visit func(*Var)) {
	e.Walk(func(e *Expr) {
		switch e.Op {
		case OpVar:
			visit(e.Var)
		case OpCall:
			for _, v := range fx.use(e.Func).reads {
				visit(v)
			}
		}
	})
}

// Interfere reports whether the order in which exprs are evaluated could
// matter: one of them writes a variable that another mentions.
func (fx *Effects) Interfere(exprs []*Expr) bool {
	found := false
	for i, writer := range exprs {
		fx.Writes(writer, func(place *Expr) {
			for j, other := range exprs {
				if i != j {
					fx.Mentions(other, func(v *Var) { found = found || v == place.Root() })
				}
			}
		})
	}
	return found
}

func (fx *Effects) use(f *Signature) *globalUse {
	if use := fx.callees[f]; use != nil {
		return use
	}
	if fx.callees == nil {
		fx.callees = map[*Signature]*globalUse{}
	}
	use := &globalUse{}
	fx.callees[f] = use
	note := func(list *[]*Var, v *Var) {
		if v.IsGlobal() && !slices.Contains(*list, v) {
			*list = append(*list, v)
		}
	}
	body := fx.shader.Func(f).Body
	body.Walk(func(s Stmt) {
		Parts(s, func(e *Expr) {
			fx.Writes(e, func(place *Expr) { note(&use.writes, place.Root()) })
			fx.Mentions(e, func(v *Var) { note(&use.reads, v) })
		}, func(Block) {})
	})
	return use
}
