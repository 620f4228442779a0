package reduce

import (
	"slices"
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// simplifyExpressions replaces each expression with a constant, a part of
// itself, or a uniform.
func simplifyExpressions(r *reducer, stage shader.Stage) {
	eachSite(r, stage, expressions, func(s *shader.Shader, site int, e *shader.Expr) bool {
		try := func(simpler *shader.Expr) bool {
			return simpler != nil && simpler.Type != nil && r.tryStage(replaceExpr(s, site, simpler))
		}
		if e.Op.Stores() {
			return slices.ContainsFunc(plainerStores(e), try)
		}
		if slices.ContainsFunc(constantsFor(e), try) || e.Type == shader.Bool && hideBehindUniform(r, s, site, e) {
			return true
		}
		return slices.ContainsFunc(simplerExpressions(s, e), try) || hideBehindUniform(r, s, site, e)
	})
}

func constantsFor(e *shader.Expr) []*shader.Expr {
	var constants []*shader.Expr
	if e.Op == shader.OpLiteral {
		for _, value := range simplerNumbers(e.Type.Kind, e.Bits) {
			constants = append(constants, shader.Literal(e.Type.Kind, value))
		}
		return constants
	}
	if value := shader.Evaluate(e, nil); value != nil {
		constants = append(constants, shader.Constant(e.Type, value))
	}
	return append(constants, filled(e.Type, 0), filled(e.Type, 1))
}

func simplerExpressions(s *shader.Shader, e *shader.Expr) []*shader.Expr {
	var simpler []*shader.Expr
	switch {
	case e.Op == shader.OpNot:
		simpler = append(simpler, shader.Not(e.Args[0]))
	case e.Op == shader.OpClamp:
		simpler = append(simpler, shader.New(shader.OpMax, e.Args[0], e.Args[1]), shader.New(shader.OpMin, e.Args[0], e.Args[2]))
	case e.Op.IsComparison() && e.Args[0].Type.IsScalar() && e.Args[0].Type.IsNumeric():
		simpler = plainerComparisons(e)
	}
	for _, part := range partsOf(e) {
		simpler = append(simpler, as(e.Type, part))
	}
	for _, d := range s.Globals {
		if d.Var.IsInput() && d.Var.Type.Equal(e.Type) && e.Type != shader.Bool {
			simpler = append(simpler, d.Var.Ref())
		}
	}
	return simpler
}

// partsOf returns the arguments of e and theirs, and the variables at any depth.
func partsOf(e *shader.Expr) []*shader.Expr {
	var parts []*shader.Expr
	for _, arg := range e.Args {
		arg.Walk(func(part *shader.Expr) {
			if part.Op == shader.OpVar && !slices.ContainsFunc(parts, part.Same) {
				parts = append(parts, part)
			}
		})
	}
	parts = append(parts[:min(len(parts), 6)], e.Args...)
	for _, arg := range e.Args {
		parts = append(parts, arg.Args...)
	}
	return slices.DeleteFunc(parts, func(part *shader.Expr) bool { return part.Op == shader.OpLiteral })
}

// hideBehindUniform replaces a scalar with a new uniform. That cuts off all that
// computed it, and still leaves the compiler unable to fold it.
func hideBehindUniform(r *reducer, s *shader.Shader, site int, e *shader.Expr) bool {
	if !e.Type.IsScalar() || e.Op == shader.OpLiteral || e.Impure {
		return false
	}
	s = s.Derive()
	name := "u" + strconv.Itoa(s.NumVars)
	if r.best.Uniform(name) != nil || s.Global(name) != nil {
		return false
	}
	v := s.NewVar(name, e.Type, shader.Uniform)
	out := replaceExpr(s, site, v.Ref())
	out.Globals = append([]*shader.Decl{{Var: v}}, out.Globals...)
	out = withoutUnused(out)
	one := &shader.Set{Name: name, Values: []scalar.Bits{shader.Number(e.Type.Kind, 1)}}
	return r.tryStage(out) || r.try(withStage(r.best.WithCommands(append([]shader.Command{one}, r.best.Commands...)), out))
}

func plainerStores(e *shader.Expr) []*shader.Expr {
	return []*shader.Expr{shader.New(shader.OpPostInc, e.Args[0]), shader.New(shader.OpPostDec, e.Args[0])}
}

// plainerComparisons put the constant on the right, drop a conversion of the
// other side, and are strict.
func plainerComparisons(e *shader.Expr) []*shader.Expr {
	op, left, right := e.Op, e.Args[0], e.Args[1]
	if left.Op == shader.OpLiteral {
		op, left, right = op.Mirrored(), right, left
	}
	plainer := []*shader.Expr{shader.New(op, left, right)}
	if right.Op != shader.OpLiteral {
		return append(plainer, shader.New(shader.OpLess, left, right), shader.New(shader.OpGreater, left, right))
	}
	if left.Op == shader.OpConstruct && left.Args[0].Type.IsScalar() && as(left.Args[0].Type, right) != nil {
		plainer = append(plainer, shader.New(op, left.Args[0], as(left.Args[0].Type, right)))
	}
	moved := func(by int) *shader.Expr {
		kind := right.Type.Kind
		value, _ := scalar.Eval(shader.OpAdd.Scalar(kind), right.Bits, shader.Number(kind, by))
		return shader.Literal(kind, value)
	}
	switch op {
	case shader.OpNotEqual:
		plainer = append(plainer, shader.New(shader.OpLess, left, right), shader.New(shader.OpGreater, left, right))
	case shader.OpLessEqual, shader.OpGreaterEqual, shader.OpEqual:
		plainer = append(plainer, shader.New(shader.OpLess, left, moved(1)), shader.New(shader.OpGreater, left, moved(-1)))
	}
	return plainer
}
