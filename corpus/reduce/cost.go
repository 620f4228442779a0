package reduce

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// cost is how hard a test is to read: first its code, then its numbers.
type cost struct {
	code, numbers int
}

func (c cost) less(d cost) bool {
	return c.code < d.code || c.code == d.code && c.numbers < d.numbers
}

// The weights only have to make each wanted edit a saving.
const (
	literalCost     = 1
	uniformCost     = 2
	variableCost    = 3
	operatorCost    = 3
	statementCost   = 6
	varyingCost     = 20
	unsetCost       = 60
	oddLoopCost     = 30
	functionCost    = 40
	extraScalarCost = 4
)

// oddOperatorCost orders operators that can stand for each other, so that the
// reproducers of one bug meet. It outweighs a change of one in a constant.
var oddOperatorCost = map[shader.Op]int{
	shader.OpGreater: 1, shader.OpLessEqual: 8, shader.OpGreaterEqual: 9, shader.OpEqual: 10, shader.OpNotEqual: 11,
	shader.OpPostDec: 4, shader.OpPreInc: 1, shader.OpPreDec: 5,
}

func costOf(t *shader.Test) cost {
	c := cost{numbers: t.Surface.Width * t.Surface.Height}
	for _, s := range t.Stages {
		c.code += functionCost*(len(s.Funcs)+len(s.Structs)) + len(s.Extensions)
		for _, f := range s.Funcs {
			c.code += statementCost * len(f.Params)
		}
		s.Walk(c.addStatement)
		s.WalkExprs(c.addExpr)
	}
	for _, command := range t.Commands {
		c.numbers += 2
		switch command := command.(type) {
		case *shader.Draw, *shader.Dispatch, *shader.Probe:
			c.code += statementCost
		case *shader.Set:
			if v := t.Uniform(command.Name); v != nil {
				for i, value := range command.Values {
					c.numbers += numberCost(v.Type.KindAt(command.Offset+i), value)
				}
			}
		}
	}
	return c
}

func (c *cost) addStatement(s shader.Stmt) {
	c.code += statementCost
	switch s := s.(type) {
	case *shader.Decl:
		if c.addVariable(s.Var); lacksValue(s) {
			c.code += unsetCost
		}
	case *shader.Jump:
		c.numbers += int(s.Kind) // A break is the plainest.
	case *shader.If:
		if len(s.Else) > 0 {
			c.code += 2
		}
	case *shader.Switch:
		c.code += statementCost * len(s.Cases)
	case *shader.Loop:
		if !isPlain(s) {
			c.code += oddLoopCost + int(s.Form)
		}
	}
}

// addVariable makes a bool uniform free. So a condition whose form does not
// matter becomes one, which reads best and which no compiler can fold.
func (c *cost) addVariable(v *shader.Var) {
	if v.Storage == shader.In {
		c.code += varyingCost
		return
	}
	if v.IsBuiltin() || v.Type == shader.Bool && v.IsInput() {
		c.code -= statementCost
		return
	}
	c.code += extraScalarCost * (v.Type.Size - 1)
	if v.IsGlobal() {
		c.code++
	}
	if v.Type.KindAt(0) != shader.KindInt {
		c.numbers++
	}
}

func (c *cost) addExpr(e *shader.Expr) {
	switch {
	case e.Op == shader.OpLiteral:
		c.code += literalCost
		c.numbers += numberCost(e.Type.Kind, e.Bits)
	case e.Op == shader.OpVar && e.Var.IsInput():
		c.code += uniformCost
	case e.Op == shader.OpVar:
		c.code += variableCost
	default:
		c.code += operatorCost
		if c.numbers += oddOperatorCost[e.Op]; e.Op.IsComparison() && e.Args[0].Op == shader.OpLiteral {
			c.numbers += 2
		}
	}
}

// numberCost grows with a number's size, and is higher for one that is negative or not whole.
func numberCost(kind shader.Kind, value scalar.Bits) int {
	size, negative, extra := uint64(value), false, 0
	switch kind {
	case shader.KindInt:
		size, negative = uint64(max(int64(value.Int()), -int64(value.Int()))), value.Int() < 0
	case shader.KindFloat:
		f := math.Abs(float64(value.Float()))
		if !value.IsFinite() {
			return 1000
		}
		size, negative = uint64(min(f, 1<<40)), value.Int() < 0
		if f != math.Floor(f) {
			extra = 30 - bits.TrailingZeros32(uint32(value)|1<<23)
		}
	}
	if negative {
		extra++
	}
	return 2*int(min(size, 40)) + 2*bits.Len64(size) + extra
}

// simplerNumbers returns values that may cost less than value, simplest first.
func simplerNumbers(kind shader.Kind, value scalar.Bits) []scalar.Bits {
	simpler := []scalar.Bits{0, shader.Number(kind, 1)}
	switch kind {
	case shader.KindFloat:
		f := float64(value.Float())
		for _, near := range []float64{2, -1, math.Abs(f), math.Trunc(f / 2), math.Trunc(f), math.Round(f*4) / 4, f - math.Copysign(1, f)} {
			simpler = append(simpler, scalar.FromFloat(float32(near)))
		}
	case shader.KindInt:
		n := value.Int()
		simpler = append(simpler, 2, scalar.FromInt(-1), 3, scalar.FromInt(-n), scalar.FromInt(n/2), scalar.FromInt(n-int32(cmp.Compare(n, 0))))
	case shader.KindUint:
		simpler = append(simpler, 2, 3, value/2, value-1)
	}
	return simpler
}
