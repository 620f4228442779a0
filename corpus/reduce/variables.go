package reduce

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

func lacksValue(d *shader.Decl) bool { return d.Init == nil && d.Var.Storage <= shader.Global }

// initialiseVariables comes before stores are dropped. Reading a variable that
// has no value is harmless if it decides nothing, but a reader will doubt the test.
func initialiseVariables(r *reducer, stage shader.Stage) {
	const largest = 16 // A larger array waits until it has been made shorter.
	s := r.best.Stage(stage)
	r.tryStage(rewritten(s, shader.Rewriter{Stmt: func(stmt shader.Stmt) (shader.Block, bool) {
		d, ok := stmt.(*shader.Decl)
		if !ok || !lacksValue(d) || d.Var.Type.Size > largest {
			return nil, false
		}
		return shader.Block{&shader.Decl{Pos: d.Pos, Var: d.Var, Init: filled(d.Var.Type, 0)}}, true
	}}))
}

// dropVariables replaces a variable everywhere with a value, or with another
// variable, or else gives it a shorter life.
func dropVariables(r *reducer, stage shader.Stage) {
	eachSite(r, stage, declarations, func(s *shader.Shader, _ int, d *shader.Decl) bool {
		v := d.Var
		if v.Storage == shader.Out || v.Storage == shader.Buffer {
			return false
		}
		for _, value := range valuesOf(r.best, s, d) {
			if value != nil && r.tryStage(withoutUnused(rewritten(s, substitution(v.Ref(), value)))) {
				return true
			}
		}
		for _, other := range declarations(s) {
			if other == d {
				break
			}
			if other.Var.Type.Equal(v.Type) && other.Var.IsInput() == v.IsInput() && r.tryStage(merged(s, d, other.Var)) {
				return true
			}
		}
		return !v.IsInput() && slices.ContainsFunc(append(joinedWithFirstStore(s, d), movedIntoMain(s, d)), r.tryStage)
	})
}

// valuesOf returns expressions that a variable holds at some time, then zero.
func valuesOf(t *shader.Test, s *shader.Shader, d *shader.Decl) []*shader.Expr {
	const most = 3
	values := []*shader.Expr{d.Init}
	for _, c := range t.Commands {
		if set, ok := c.(*shader.Set); ok && d.Var.IsInput() && set.Name == d.Var.Name && len(set.Values) == d.Var.Type.Size {
			values = append(values, shader.Constant(d.Var.Type, set.Values))
		}
	}
	s.WalkExprs(func(e *shader.Expr) {
		if e.Op == shader.OpAssign && e.Args[0].Var == d.Var && e.Args[1].Type.Equal(d.Var.Type) {
			values = append(values, e.Args[1])
		}
	})
	return append(values[:min(len(values), most)], filled(d.Var.Type, 0))
}

func merged(s *shader.Shader, d *shader.Decl, into *shader.Var) *shader.Shader {
	r := substitution(d.Var.Ref(), into.Ref())
	r.Stmt = func(stmt shader.Stmt) (shader.Block, bool) { return nil, stmt == shader.Stmt(d) }
	return rewritten(s, r)
}

// joinedWithFirstStore turns "int i; for (i = 1; ..." into "for (int i = 1; ...", and
// into "int i = 1; for (; ...".
func joinedWithFirstStore(s *shader.Shader, d *shader.Decl) []*shader.Shader {
	for _, stmt := range statements(s) {
		if e, ok := stmt.(*shader.Expr); ok && e.Op == shader.OpAssign && e.With == shader.OpNone && e.Args[0].Var == d.Var {
			joined := &shader.Decl{Var: d.Var, Init: e.Args[1]}
			return []*shader.Shader{replaceStmt(replaceStmt(s, d), e, joined), replaceStmt(replaceStmt(s, e), d, joined)}
		}
	}
	return nil
}

func movedIntoMain(s *shader.Shader, d *shader.Decl) *shader.Shader {
	if !d.Var.IsGlobal() {
		return s
	}
	s = s.Derive()
	local := s.NewVar(d.Var.Name, d.Var.Type, shader.Local)
	s = merged(s, d, local)
	s.SetMain(slices.Concat(shader.Block{&shader.Decl{Var: local, Init: d.Init}}, s.Main().Body))
	return s
}

// narrowVariables gives a variable a simpler type: a shorter array, one element,
// one component, or int.
func narrowVariables(r *reducer, stage shader.Stage) {
	eachSite(r, stage, declarations, func(s *shader.Shader, _ int, d *shader.Decl) bool {
		if d.Var.IsGlobal() && d.Var.Storage != shader.Uniform && d.Var.Storage != shader.Global {
			return false
		}
		return slices.ContainsFunc(narrowerTypes(d.Var.Type), func(t *shader.Type) bool { return narrow(r, s, d, t) })
	})
}

func narrowerTypes(t *shader.Type) []*shader.Type {
	switch {
	case t.Kind == shader.KindArray && t.Len > 1:
		return []*shader.Type{t.Elem, shader.ArrayOf(t.Elem, (t.Len+1)/2), shader.ArrayOf(t.Elem, t.Len-1)}
	case t.Kind == shader.KindArray:
		return []*shader.Type{t.Elem}
	case t.Kind == shader.KindStruct:
		return []*shader.Type{t.Fields[0].Type, t.Fields[len(t.Fields)-1].Type}
	case t.Size > 1 && t.IsBasic():
		return []*shader.Type{shader.Vector(t.Kind, 1)}
	case t == shader.Uint, t == shader.Float:
		return []*shader.Type{shader.Int}
	}
	return nil
}

// narrow tries the variable with type t, and a uniform with each value that it had.
func narrow(r *reducer, s *shader.Shader, d *shader.Decl, t *shader.Type) bool {
	s = s.Derive()
	model := *d.Var
	model.Type = t
	n := narrowing{d, s.NewVarLike(model)}
	candidate := r.best.WithStage(rewritten(s, shader.Rewriter{Stmt: n.stmt, Expr: n.expr}))
	if !d.Var.IsInput() || t.Kind == shader.KindArray {
		return r.tryStage(candidate.Stage(s.Stage))
	}
	for first := range 4 {
		commands := slices.Clone(candidate.Commands)
		for i, c := range commands {
			if set, ok := c.(*shader.Set); ok && set.Name == d.Var.Name {
				commands[i] = narrowedSet(set, d.Var.Type, t, first)
			}
		}
		if r.try(candidate.WithCommands(commands)) {
			return true
		}
	}
	return false
}

func narrowedSet(set *shader.Set, from, to *shader.Type, first int) *shader.Set {
	leaf, _ := to.LeafAt(0)
	out := &shader.Set{Name: set.Name, Values: make([]scalar.Bits, leaf.Size)}
	for i := range out.Values {
		value := shader.Literal(from.KindAt(set.Offset), set.Values[(first+i)%len(set.Values)])
		if converted := shader.Evaluate(shader.Convert(leaf.Kind, value), nil); converted != nil {
			out.Values[i] = converted[0]
		}
	}
	return out
}

// narrowing rewrites the uses of a variable for one of a simpler type. What it
// cannot make fit it leaves, for the checker to refuse.
type narrowing struct {
	old *shader.Decl
	new *shader.Var
}

func (n narrowing) stmt(s shader.Stmt) (shader.Block, bool) {
	if s != shader.Stmt(n.old) {
		return nil, false
	}
	init, t := n.old.Init, n.new.Type
	switch {
	case init == nil:
	case t.Kind == shader.KindArray && init.Op == shader.OpConstruct && len(init.Args) > t.Len:
		init = shader.Construct(t, init.Args[:t.Len]...)
	case as(t, init) != nil:
		init = as(t, init)
	default:
		init = filled(t, 0)
	}
	return shader.Block{&shader.Decl{Var: n.new, Init: init}}, true
}

func (n narrowing) expr(e *shader.Expr) *shader.Expr {
	within := shader.Rewriter{Expr: n.expr}
	to, isOld := n.new.Ref(), func(e *shader.Expr) bool { return e.Root() == n.old.Var }
	switch {
	case to.Type.Kind == shader.KindArray && to.Type.Elem.Equal(n.old.Var.Type.Elem):
		if e.Var == n.old.Var {
			return to
		}
	case e.Op.Stores() && isOld(e.Args[0]):
		if len(e.Args) == 1 {
			return e.WithArgs(to)
		}
		if value := within.RewriteExpr(e.Args[1]); value.Type != nil && as(to.Type, value) != nil {
			return e.WithArgs(to, as(to.Type, value))
		}
	case e.Op.IsComparison() && e.Args[0].Type.IsScalar() && to.Type.IsScalar() && slices.ContainsFunc(e.Args, isOld):
		return e.MapArgs(func(arg *shader.Expr) *shader.Expr {
			if isOld(arg) {
				return to
			}
			if arg = within.RewriteExpr(arg); arg.Type != nil {
				return as(to.Type, arg)
			}
			return arg
		})
	case e.Op == shader.OpConstruct && len(e.Args) == 1 && isOld(e.Args[0]) && to.Type.IsScalar(), isOld(e):
		return as(e.Type, to)
	}
	return nil
}

// drawInFloats writes gl_FragColor in place of a declared output, which may
// allow GLSL 1.10.
func drawInFloats(r *reducer, stage shader.Stage) {
	s := r.best.Stage(stage).Derive()
	color := s.Color()
	if stage != shader.Fragment || color == nil || color.Name == "gl_FragColor" {
		return
	}
	builtin := s.Builtin("gl_FragColor").Ref()
	out := rewritten(s, shader.Rewriter{
		Stmt: func(stmt shader.Stmt) (shader.Block, bool) {
			d, ok := stmt.(*shader.Decl)
			return nil, ok && d.Var == color
		},
		Expr: func(e *shader.Expr) *shader.Expr {
			switch {
			case e.Op == shader.OpAssign && e.Args[0].Var == color && e.Args[1].Op == shader.OpConstruct:
				return shader.Assign(builtin, shader.Construct(shader.Vec4, e.Args[1].Args...))
			case e.Root() == color && e.Type == shader.Vec4:
				return builtin
			}
			return nil
		},
	})
	candidate := r.best.WithStage(out)
	candidate.Surface.Format = shader.Float32
	if candidate.Check() == nil && out.LowestVersion() < 130 && hasExactOutputs(candidate, r.Reference) {
		r.try(candidate)
	}
}

// hasExactOutputs reports whether the probes need no tolerance, even where ints have only 16 bits.
func hasExactOutputs(t *shader.Test, o interp.Options) bool {
	o.Portable = true
	result, err := interp.Run(t.AtVersion(120), o)
	return err == nil && !slices.ContainsFunc(result.Readings, func(r interp.Reading) bool { return r.Tolerance != [4]float32{} })
}
