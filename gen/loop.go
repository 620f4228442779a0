package gen

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// loopPlan is the choices for one loop, made before its code is written.
type loopPlan struct {
	*counter
	test      loopTest
	form      Feature
	stepPlace Feature
	inLane    bool
	postfix   bool // a step in the test yields the old value
	rival     bool // the bound is a second counter
}

func (g *generator) loopOrIf(b shader.Block) shader.Block {
	if !g.maybe(WithLoopUnderIf) {
		return g.loop(b)
	}
	return append(b, &shader.If{Cond: g.inputCondition(), Then: g.loop(nil)})
}

// loop appends a loop, with what sets up its counter and what reads it afterwards.
func (g *generator) loop(b shader.Block) shader.Block {
	// What was chosen since the last loop at this level, such as an if around this one, counts for it.
	outer, traits := g.traits, LoopTraits{Trips: Varying}
	if g.depth == 0 {
		traits.Features, outer.Features = outer.Features, FeatureSet{}
	}
	g.loops, g.traits = append(g.loops, traits), &traits
	l := &shader.Loop{Number: len(g.loops)}
	g.depth++
	b = g.loopOfForm(b, l, g.pick(FormFor, FormWhile, FormDoWhile, FormForever, FormRunOnce, FormEndless, FormFlagged, FormGated))
	g.depth--
	g.loops[l.Number-1], g.traits = traits, outer
	return b
}

func (g *generator) loopOfForm(b shader.Block, l *shader.Loop, form Feature) shader.Block {
	switch form {
	case FormRunOnce:
		l.Form, l.Cond, g.traits.Trips = shader.DoWhile, shader.BoolLiteral(false), 1
		l.Body = g.body(nil)
		return append(b, l)
	case FormEndless: // The search keeps the inputs that do not get here.
		l.Body = g.work(nil)
		return append(b, &shader.If{Cond: g.compare(shader.OpEqual, g.input(shader.KindInt), shader.IntLiteral(g.between(50, 99))), Then: shader.Block{l}})
	}
	p := g.planLoop(form)
	start, bound := g.limits(p)
	readAfter := g.maybe(WithCounterReadAfter)
	init := g.declareCounter(p, start, readAfter)
	if form == FormFor {
		l.Init = init
	} else {
		b = append(b, init)
	}
	var rivalStep *shader.Expr
	if p.rival {
		rival := g.shader.NewVar(g.fresh("end"), bound.Type, shader.Local)
		b = append(b, &shader.Decl{Var: rival, Init: bound})
		bound, rivalStep = rival.Ref(), shader.New(increment(opposite(p.op), true), rival.Ref())
	}
	g.chooseAmount(p)
	b = append(b, g.assemble(l, p, bound, rivalStep)...)
	if b = append(b, l); !p.varies && !p.rival {
		g.traits.Trips = p.trips + int(scalar.FromBool(form == FormDoWhile))
	}
	if readAfter {
		b = append(b, g.mix(p.place))
		if p.small {
			g.earlier = append(g.earlier, p.place)
		}
	}
	return b
}

func opposite(op shader.Op) shader.Op {
	if op == shader.OpAdd {
		return shader.OpSub
	}
	return shader.OpAdd
}

func (g *generator) planLoop(form Feature) *loopPlan {
	p := &loopPlan{form: form, stepPlace: g.pick(StepLast, StepFirst, StepInTest, StepInBranches)}
	kind := shader.KindInt
	switch g.pick(CounterInt, CounterUint, CounterFloat, CounterLane) {
	case CounterUint:
		kind = shader.KindUint
	case CounterFloat:
		kind = shader.KindFloat
	case CounterLane:
		p.inLane = true
	}
	trips, shape := g.plannedTrips(), g.propose(TestBare, TestOffset, TestConverted, TestTwoCounters, TestArithmetic)
	equality := g.maybe(WithEqualityTest)
	for chosen := g.traits.Features; ; g.traits.Features = chosen {
		p.counter = g.planCounter(kind, trips)
		p.postfix = p.stepPlace == StepInTest && p.by == shader.Number(kind, 1) && p.regular && g.coin()
		p.test = loopTest{kind: kind, equality: equality}
		if p.stepsBeforeTest() {
			p.test.lead = 1
		}
		switch {
		case shape == TestOffset:
			p.test.view = g.offsetView(kind)
		case shape == TestArithmetic:
			p.test.view = g.arithmeticView(kind)
		case shape == TestConverted && kind != shader.KindFloat && p.small && p.regular:
			p.test.kind = oneOf(g, shader.KindInt, shader.KindUint, shader.KindFloat)
		}
		if g.planTest(p.counter, &p.test, trips) && (p.small || kind != shader.KindFloat || !g.Portable) {
			break
		}
		trips = max(0, trips/2) // Any counter can make no trips.
	}
	p.ordered = p.test.faces(p.counter)
	p.rival = shape == TestTwoCounters && p.ordered && p.regular && p.small && kind != shader.KindUint
	if !p.rival && p.test.view == (view{}) && p.test.kind == kind {
		shape = TestBare
	}
	g.use(shape)
	p.canContinue = p.stepPlace != StepLast || form == FormFor || form == FormGated
	return p
}

func (p *loopPlan) stepsBeforeTest() bool {
	if p.stepPlace == StepInTest {
		return !p.postfix
	}
	return p.form == FormDoWhile || p.form == FormForever && p.stepPlace != StepLast
}

// limits returns the expressions for the counter's start and for its bound.
func (g *generator) limits(p *loopPlan) (start, bound *shader.Expr) {
	start, bound = shader.Literal(p.kind, p.start), shader.Literal(p.test.kind, p.test.bound)
	if !p.ordered || !p.regular || !p.small {
		g.use(LimitsConstant)
		return start, bound
	}
	switch g.pick(LimitsConstant, BoundVaries, StartVaries) {
	case BoundVaries:
		bound, p.varies = g.varying(p.kind, p.test.bound), true
	case StartVaries:
		start, p.varies = g.varying(p.kind, p.start), true
	}
	return start, bound
}

// declareCounter makes the counter's variable, and returns the statement that starts it.
func (g *generator) declareCounter(p *loopPlan, start *shader.Expr, outlivesLoop bool) shader.Stmt {
	name := g.fresh([...]string{shader.KindInt: "i", shader.KindUint: "u", shader.KindFloat: "t"}[p.kind])
	switch {
	case p.inLane:
		vector := g.local(name, g.constant(shader.Vector(p.kind, g.between(2, 4))))
		p.place = shader.Swizzle(vector, uint8(g.src.IntN(vector.Type.Rows)))
	case outlivesLoop && g.maybe(WithGlobalCounter):
		p.place = g.global(name, start.Type, shader.Global, shader.Literal(p.kind, 0))
	case outlivesLoop:
		p.place = g.local(name, shader.Literal(p.kind, 0))
	default:
		v := g.shader.NewVar(name, start.Type, shader.Local)
		p.place = v.Ref()
		return &shader.Decl{Var: v, Init: start}
	}
	return shader.Assign(p.place, start)
}

// stepInBranches steps in both arms of an if. Where the loop would still end,
// the arms may step by different amounts.
func (g *generator) stepInBranches(p *loopPlan) *shader.If {
	steps := [2]*shader.Expr{g.step(p.counter, p.place), g.step(p.counter, p.place)}
	if p.mayHurry() && g.coin() {
		amounts := g.local(g.fresh("steps"), shader.Construct(shader.Vector(p.kind, 2),
			shader.Literal(p.kind, p.by), shader.Literal(p.kind, shader.Number(p.kind, g.between(1, 3)))))
		for i := range steps {
			steps[i] = shader.AssignWith(p.op, p.place, shader.Swizzle(amounts, uint8(g.src.IntN(2))))
		}
		p.varies = true
	}
	return &shader.If{Cond: g.condition(), Then: shader.Block{steps[0]}, Else: append(g.work(nil), steps[1])}
}
