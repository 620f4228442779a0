package gen

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// loopTest is the plan of a loop's own test: go on while "view(counter) op bound".
type loopTest struct {
	op    shader.Op
	bound scalar.Bits
	kind  shader.Kind // of the comparison; the counter is converted if it has another
	view  view        // applies before that
	// equality lets the comparison be == or !=.
	equality bool
	// lead is 1 if the counter has stepped before the first test, and otherwise 0.
	lead int
}

var comparisons = []shader.Op{
	shader.OpLess, shader.OpLessEqual, shader.OpGreater, shader.OpGreaterEqual, shader.OpNotEqual, shader.OpEqual,
}

// seen returns what the test compares on a trip.
func (t *loopTest) seen(c *counter, trip int) scalar.Bits {
	c.extend(trip + t.lead + 1)
	value := t.view.of(c.kind, c.values[trip+t.lead])
	if t.kind != c.kind {
		value = shader.Evaluate(shader.Convert(t.kind, shader.Literal(c.kind, value)), nil)[0]
	}
	return value
}

// passes counts how often the test holds before it first fails, up to most.
func (t *loopTest) passes(c *counter, most int) int {
	for trip := range most {
		if holds, _ := scalar.Eval(t.op.Scalar(t.kind), t.seen(c, trip), t.bound); holds == 0 {
			return trip
		}
	}
	return most
}

// planTest looks for a comparison and a bound that hold about trips times. It
// draws them and checks by running, so every comparison that can end the loop
// does, through wrapping and rounding too. It reports false if none was found.
func (g *generator) planTest(c *counter, t *loopTest, trips int) bool {
	for range 8 {
		near, most := trips-g.between(0, 1), trips+2
		if trips == anyTrips {
			near, most = g.between(0, 5), longestPlan
		}
		t.bound = g.nudged(t.kind, t.seen(c, max(near, 0)))
		if trips == anyTrips && g.coin() {
			t.bound = g.blindBound(t.kind, c)
		}
		if t.kind == shader.KindFloat && !t.bound.IsFinite() {
			continue
		}
		ops := comparisons
		if !t.equality {
			ops = ops[:4]
		}
		first := g.src.IntN(len(ops))
		for i := range ops {
			t.op = ops[(first+i)%len(ops)]
			if passes := t.passes(c, most); passes < most && passes >= trips {
				c.trips = passes
				c.extend(passes + 1 + beyondExit)
				return true
			}
		}
	}
	return false
}

// nudged returns the value, or sometimes one that the counter steps over.
func (g *generator) nudged(kind shader.Kind, value scalar.Bits) scalar.Bits {
	if g.src.IntN(4) > 0 || kind == shader.KindFloat && !isSmall(kind, value) {
		return value
	}
	if kind == shader.KindFloat {
		return scalar.FromFloat(float32(int64(value.Float()*4)+int64(g.between(-1, 1))) / 4)
	}
	return value + scalar.Bits(oneOf(g, -1, 1))
}

func (g *generator) blindBound(kind shader.Kind, c *counter) scalar.Bits {
	if c.small {
		return g.smallValue(kind)
	}
	return g.extremeValue(kind)
}

// faces reports whether the counter runs towards the bound of an inequality.
func (t *loopTest) faces(c *counter) bool {
	up := t.op == shader.OpLess || t.op == shader.OpLessEqual
	down := t.op == shader.OpGreater || t.op == shader.OpGreaterEqual
	return t.kind == c.kind && (t.view.op == shader.OpNone || t.view.op == shader.OpAdd) && (up && c.op == shader.OpAdd || down && c.op == shader.OpSub)
}

// side returns the counter's side of the comparison.
func (t *loopTest) side(value *shader.Expr) *shader.Expr {
	return shader.Convert(t.kind, t.view.expr(value))
}

// varying returns an expression that depends on the inputs, and is near planned for some.
func (g *generator) varying(kind shader.Kind, planned scalar.Bits) *shader.Expr {
	input, near := g.input(kind), shader.Literal(kind, planned)
	other := func() *shader.Expr {
		value, _ := scalar.Eval(shader.OpAdd.Scalar(kind), planned, shader.Number(kind, g.between(1, 4)))
		return shader.Literal(kind, value)
	}
	if g.maybe(WithNestedBound) {
		input = g.commuted(oneOf(g, shader.OpMin, shader.OpMax), input, other())
	}
	switch g.pick(VariesUniform, VariesMin, VariesMax, VariesClamp, VariesMask, VariesSelect, VariesEarlier, VariesOffset, VariesConverted) {
	case VariesOffset:
		return g.offsetView(kind).expr(g.commuted(oneOf(g, shader.OpMin, shader.OpMax), input, near))
	case VariesConverted:
		from := shader.KindInt
		if kind == shader.KindInt {
			from = shader.KindUint
		}
		limit := shader.Literal(from, scalar.Bits(g.between(-2, 6)))
		return shader.Convert(kind, g.commuted(oneOf(g, shader.OpMin, shader.OpMax), g.input(from), limit))
	case VariesMin:
		return g.commuted(shader.OpMin, input, near)
	case VariesMax:
		return g.commuted(shader.OpMax, input, near)
	case VariesClamp:
		return shader.New(shader.OpClamp, input, near, other())
	case VariesMask:
		if kind != shader.KindFloat {
			return shader.New(shader.OpBitAnd, input, shader.Literal(kind, oneOf[scalar.Bits](g, 1, 3, 7, 15)))
		}
	case VariesSelect:
		return shader.New(shader.OpSelect, g.inputCondition(), near, other())
	case VariesEarlier:
		for _, e := range g.earlier {
			if e.Type.Kind == kind {
				return e
			}
		}
		for _, c := range g.counters {
			if c.kind == kind && c.small {
				return c.place
			}
		}
		limit := g.local(g.fresh("limit"), near)
		g.decls = append(g.decls, &shader.If{Cond: g.inputCondition(), Then: shader.Block{shader.Assign(limit, other())}})
		return limit
	}
	return input
}

func (g *generator) commuted(op shader.Op, a, b *shader.Expr) *shader.Expr {
	if g.maybe(WithOperandsSwapped) {
		a, b = b, a
	}
	return shader.New(op, a, b)
}

// compare returns "a op b", or the same with its operands swapped.
func (g *generator) compare(op shader.Op, a, b *shader.Expr) *shader.Expr {
	if g.maybe(WithOperandsSwapped) {
		return shader.New(op.Mirrored(), b, a)
	}
	return shader.New(op, a, b)
}
