package gen

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Mutate makes a case by changing one of the seeds in a few places, and splicing
// in statements from other seeds or from a new shader. Seeds are fragment
// shaders whose inputs are all uniforms. Its error is that of New.
func Mutate(src Source, policy *Policy, seeds []*shader.Shader) (Case, error) {
	m := mutator{newGenerator(src, policy), seeds}
	s := oneOf(m.generator, seeds...)
	const mostTries = 12
	for changes, tries := m.between(1, 3), 0; changes > 0 && tries < mostTries; tries++ {
		changed := oneOf(m.generator, m.changeExpr, m.changeExpr, m.nestJump, m.splice, m.splice)(s.Derive())
		if changed != nil && shader.Check(changed) == nil {
			s, changes = changed, changes-1
		}
	}
	s, loops := renumbered(s)
	s.Version = max(s.Version, s.LowestVersion())
	return withInputs(s, slices.Repeat([]LoopTraits{{Trips: Varying}}, loops), src, policy)
}

type mutator struct {
	*generator
	seeds []*shader.Shader
}

// renumbered gives each loop a number of its own.
func renumbered(s *shader.Shader) (_ *shader.Shader, loops int) {
	s = s.Derive()
	var r shader.Rewriter
	r.Stmt = func(stmt shader.Stmt) (shader.Block, bool) {
		if _, ok := stmt.(*shader.Loop); !ok {
			return nil, false
		}
		loops++
		number, l := loops, shader.MapBlocks(stmt, r.RewriteBlock).(*shader.Loop)
		l.Number = number
		return shader.Block{l}, true
	}
	r.Rewrite(s)
	return s, loops
}

// inLoops lists the loops of s and the statements inside them, or if it has no
// loop, the statements of main.
func inLoops(s *shader.Shader) shader.Block {
	var all shader.Block
	for _, l := range s.Loops() {
		all = append(all, l)
		l.Body.Walk(func(stmt shader.Stmt) { all = append(all, stmt) })
	}
	if len(all) == 0 {
		return s.Main().Body
	}
	return all
}

func replace(s *shader.Shader, old shader.Stmt, replacement ...shader.Stmt) *shader.Shader {
	r := shader.Rewriter{Stmt: func(stmt shader.Stmt) (shader.Block, bool) { return replacement, stmt == old }}
	r.Rewrite(s)
	return s
}

// changeExpr changes a constant or a comparison in a loop.
func (m mutator) changeExpr(s *shader.Shader) *shader.Shader {
	sites, changeable := inLoops(s), 0
	if len(sites) == 0 {
		return nil
	}
	site := oneOf(m.generator, sites...)
	canChange := func(e *shader.Expr) bool { return e.Op == shader.OpLiteral || e.Op.IsComparison() }
	shader.Block{site}.WalkExprs(func(e *shader.Expr) { changeable += int(scalar.FromBool(canChange(e))) })
	if changeable == 0 {
		return nil
	}
	countdown := m.src.IntN(changeable)
	r := shader.Rewriter{Expr: func(e *shader.Expr) *shader.Expr {
		if !canChange(e) {
			return nil
		}
		switch countdown--; {
		case countdown != -1:
			return nil
		case e.Op != shader.OpLiteral:
			return m.compare(m.comparison(), e.Args[0], e.Args[1])
		case e.Type == shader.Bool || m.coin():
			return m.constant(e.Type)
		}
		near, _ := scalar.Eval(shader.OpAdd.Scalar(e.Type.Kind), e.Bits, shader.Number(e.Type.Kind, oneOf(m.generator, -1, 1)))
		return shader.Literal(e.Type.Kind, near)
	}}
	return replace(s, site, r.RewriteBlock(shader.Block{site})...)
}

// nestJump puts a statement of a loop under one more if, or adds an exit before it.
func (m mutator) nestJump(s *shader.Shader) *shader.Shader {
	sites := inLoops(s)
	if len(sites) == 0 {
		return nil
	}
	site := oneOf(m.generator, sites...)
	cond := m.newGlobal(s, shader.Bool, shader.Uniform)
	if _, isJump := site.(*shader.Jump); isJump || m.coin() {
		return replace(s, site, &shader.If{Cond: cond, Then: shader.Block{site}})
	}
	jump := &shader.Jump{Kind: oneOf(m.generator, shader.Break, shader.Break, shader.Continue)}
	return replace(s, site, &shader.If{Cond: cond, Then: shader.Block{jump}}, site)
}

func (m mutator) newGlobal(s *shader.Shader, t *shader.Type, storage shader.Storage) *shader.Expr {
	v := s.AddGlobal(shader.Var{Name: s.FreeName(m.fresh("spliced")), Type: t, Storage: storage})
	if storage == shader.Global {
		s.Globals[len(s.Globals)-1].Init = m.constant(t)
	}
	return v.Ref()
}

// splice copies a statement of another shader into s. Where it can, the
// statement works on the variables that s uses at that place.
func (m mutator) splice(s *shader.Shader) *shader.Shader {
	donor := oneOf(m.generator, m.seeds...)
	if m.coin() {
		donor = Shader(m.src, &m.Policy)
	}
	offset := *donor
	offset.NumVars = s.NumVars
	donor = offset.Redeclare(func(*shader.Var) bool { return true })
	s.NumVars = donor.NumVars
	sites, grafts := inLoops(s), inLoops(donor)
	if len(sites) == 0 || len(grafts) == 0 {
		return nil
	}
	site, graft := oneOf(m.generator, sites...), shader.Block{oneOf(m.generator, grafts...)}

	var nearby []*shader.Expr
	shader.Parts(site, func(e *shader.Expr) {
		e.Walk(func(e *shader.Expr) {
			if e.Op == shader.OpVar || e.Op == shader.OpSwizzle && e.Args[0].Op == shader.OpVar {
				nearby = append(nearby, e)
			}
		})
	}, func(shader.Block) {})
	bound, usable := map[*shader.Var]*shader.Expr{}, true
	graft.Walk(func(stmt shader.Stmt) {
		if d, ok := stmt.(*shader.Decl); ok {
			base, _ := d.Var.Type.LeafAt(0)
			bound[d.Var], usable = d.Var.Ref(), usable && (base == d.Var.Type || base == d.Var.Type.Elem)
		}
	})
	r := shader.Rewriter{Expr: func(e *shader.Expr) *shader.Expr {
		if usable = usable && e.Op != shader.OpCall && e.Op != shader.OpField && e.Type.Kind != shader.KindStruct; e.Op != shader.OpVar || !usable {
			return nil
		}
		if bound[e.Var] == nil {
			bound[e.Var] = m.standIn(s, e.Var, nearby)
		}
		return bound[e.Var]
	}}
	if graft = r.RewriteBlock(graft); !usable {
		return nil
	}
	return replace(s, site, append(graft, site)...)
}

// standIn returns what a donor's variable becomes in s.
func (m mutator) standIn(s *shader.Shader, v *shader.Var, nearby []*shader.Expr) *shader.Expr {
	fitting := slices.DeleteFunc(slices.Clone(nearby), func(e *shader.Expr) bool {
		return !e.Type.Equal(v.Type) || e.Root().IsInput() != v.IsInput()
	})
	switch {
	case len(fitting) > 0 && m.src.IntN(4) > 0:
		return oneOf(m.generator, fitting...)
	case v.IsInput():
		return m.newGlobal(s, v.Type, shader.Uniform)
	}
	return m.newGlobal(s, v.Type, shader.Global)
}
