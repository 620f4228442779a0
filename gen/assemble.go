package gen

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// chooseAmount may step the counter by an input, or along with the rest of its vector.
func (g *generator) chooseAmount(p *loopPlan) {
	switch {
	case p.stepPlace == StepInTest || !p.regular:
	case p.inLane && g.maybe(WithVectorStep):
		vector := p.place.Args[0].Type
		steps := make([]scalar.Bits, vector.Size)
		for i := range steps {
			steps[i] = shader.Number(p.kind, g.between(0, 3))
		}
		steps[p.place.Lanes.Index[0]] = p.by
		p.amount = shader.Constant(vector, steps)
	case p.mayHurry() && g.maybe(WithVaryingStep):
		by := shader.Literal(p.kind, p.by)
		p.amount, p.varies = shader.New(shader.OpSelect, g.inputCondition(), by, shader.New(shader.OpAdd, by, by)), true
	}
}

// assemble writes the body, and puts the test and the step where the plan has
// them. It returns what must come just before the loop.
func (g *generator) assemble(l *shader.Loop, p *loopPlan, bound, rivalStep *shader.Expr) (before shader.Block) {
	g.counters = append(g.counters, p.counter)
	defer func() { g.counters = g.counters[:len(g.counters)-1] }()

	var first, last shader.Block
	tested := p.place
	switch {
	case p.stepPlace == StepInTest && p.regular && p.by == shader.Number(p.kind, 1):
		tested = shader.New(increment(p.op, p.postfix), p.place)
	case p.stepPlace == StepInTest && p.reversed:
		tested = g.step(p.counter, p.place)
	case p.stepPlace == StepInTest:
		tested = shader.AssignWith(p.op, p.place, shader.Literal(p.kind, p.by))
	case p.stepPlace == StepFirst:
		first = shader.Block{g.step(p.counter, p.place)}
	case p.stepPlace == StepInBranches:
		first = shader.Block{g.stepInBranches(p)}
	default:
		last = shader.Block{g.step(p.counter, p.place)}
	}
	cond := g.ownTest(p, tested, bound)
	if p.form == FormFor && last != nil {
		l.Step, last = last[0].(*shader.Expr), nil
	}
	if rivalStep != nil && l.Step != nil {
		l.Step = shader.New(shader.OpComma, l.Step, rivalStep)
	} else if rivalStep != nil {
		last = append(last, rivalStep)
	}

	var flag *shader.Expr
	if p.form == FormFlagged || p.form == FormGated {
		v := g.shader.NewVar(g.fresh("go"), shader.Bool, shader.Local)
		flag, before = v.Ref(), shader.Block{&shader.Decl{Var: v, Init: shader.BoolLiteral(p.form == FormFlagged)}}
	}
	l.Form, l.Cond = shader.While, cond
	switch p.form {
	case FormFor:
		l.Form = shader.For
	case FormDoWhile:
		l.Form = shader.DoWhile
	case FormForever:
		l.Cond, first = shader.BoolLiteral(true), append(first, g.guarded(shader.Not(cond), g.jumpArm(shader.Break)))
	case FormGated: // as translators from SPIR-V and WGSL write a for loop
		gate := shader.Block{
			&shader.If{Cond: flag, Then: g.work(last)}, shader.Assign(flag, shader.BoolLiteral(true)),
			g.guarded(shader.Not(cond), g.jumpArm(shader.Break)),
		}
		l.Cond, first, last = shader.BoolLiteral(true), append(gate, first...), nil
	}
	if p.amount != nil && p.amount.Type.IsVector() && p.small {
		first = append(first, g.mix(g.lanes(p.place.Args[0], 1)))
	}
	if l.Body = slices.Concat(first, g.body(p.counter), last); p.form == FormFlagged {
		l.Cond, l.Body = flag, shader.Block{&shader.If{Cond: cond, Then: l.Body, Else: shader.Block{shader.Assign(flag, shader.BoolLiteral(false))}}}
	}
	if g.maybe(WithTrailingBreak) {
		l.Body = append(l.Body, &shader.Jump{Kind: shader.Break})
	}
	return before
}

// ownTest returns the condition on which the loop goes on.
func (g *generator) ownTest(p *loopPlan, tested, bound *shader.Expr) *shader.Expr {
	cond := g.compare(p.test.op, p.test.side(tested), bound)
	if p.small && g.maybe(WithNegatedTest) {
		cond = shader.New(shader.OpNot, shader.New(cond.Op.Inverted(), cond.Args...))
	}
	switch {
	case p.stepPlace == StepInTest:
	case g.maybe(WithCompoundTest):
		return g.commuted(shader.OpAnd, cond, g.condition())
	case p.mayHurry() && g.maybe(WithExtendedTest): // The counter passes that value only once.
		p.varies = true
		return g.commuted(shader.OpOr, cond, g.compare(shader.OpEqual, p.place, shader.Literal(p.kind, g.someValue(p.counter))))
	}
	return cond
}
