package interp

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

// arithmetic lowers an opcode that does what an operator or a function of GLSL does.
func (l *spirvLowerer) arithmetic(in spirv.Inst) {
	meaning, known := in.Op.Meaning()
	if !known {
		panic(unsupported(in.Op))
	}
	ids := in.From(2)
	require(len(ids) > 0)
	if meaning.Lanes != scalar.None {
		l.each(in, func(i int) reg {
			a, b := l.lane(ids[0], i), l.lane(ids[len(ids)-1], i)
			result := l.Apply(meaning.Lanes, a, b)
			if meaning.Or != scalar.None {
				result = l.Apply(scalar.Or, result, l.Apply(meaning.Or, a, b))
			}
			if meaning.Negated {
				result = l.Apply(scalar.IsZero, result, result)
			}
			return result
		})
		return
	}
	operands := make([]spirvValue, len(ids))
	for i, id := range ids {
		operands[i] = l.operand(id)
		kind := meaning.Kind
		if meaning.Expr == shader.OpBitfieldExtract && i > 0 {
			kind = shader.KindInt
		}
		if kind != shader.KindVoid && operands[i].IsInteger() {
			operands[i].Type = shader.Vector(kind, operands[i].Rows)
		}
	}
	l.builtin(in, meaning.Expr, operands...)
}

func (l *spirvLowerer) builtin(in spirv.Inst, op shader.Op, operands ...spirvValue) {
	exprs, args := make([]*shader.Expr, len(operands)), make([][]reg, len(operands))
	for i, v := range operands {
		exprs[i], args[i] = &shader.Expr{Op: shader.OpLiteral, Type: v.Type}, v.regs
	}
	e := shader.New(op, exprs...)
	require(e.Type != nil)
	m, out := &speculator{lowerer: l.lowerer}, l.regs(e.Type.Size)
	shader.Expand(m, e, args, out)
	// There is a condition for each component, or one for all.
	for i := 0; i < len(out) && len(m.required) > 0; i++ {
		out[i] = l.Select(m.required[min(i, len(m.required)-1)], out[i], l.poison)
	}
	l.define(in, out)
}

// speculator is a shader.Machine that notes what an operation requires, and does not stop for it.
type speculator struct {
	*lowerer
	required []reg
}

func (s *speculator) Require(cond reg, _ string) { s.required = append(s.required, cond) }
