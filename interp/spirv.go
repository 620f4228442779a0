package interp

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

// spirvLowerer turns a SPIR-V module into a program, with the lowerer's tools.
type spirvLowerer struct {
	*lowerer
	module *spirv.Module
	values map[spirv.ID]spirvValue
	funcs  map[spirv.ID]*spirvFunction
	poison reg // has no value, and its bits are zero
}

// spirvValue is a result: the registers of a value, or where a pointer points.
// Nothing but its own instruction writes a value's registers, so results share them.
type spirvValue struct {
	*shader.Type
	regs    []reg
	pointer bool
	place   place
}

// refusal is the panic that abandons a lowering, with the reason.
type refusal string

func unsupported(op spirv.Op) refusal {
	return refusal((&spirv.Unsupported{Name: op.String()}).Error())
}

// require refuses a module that breaks a rule of SPIR-V on which the lowering relies.
func require(holds bool) {
	if !holds {
		panic(refusal("SPIR-V that is not valid is not supported"))
	}
}

// lowerSPIRV returns a program that has the inputs and outputs of s and the code of pair.After.
func (l *lowerer) lowerSPIRV(s *shader.Shader, pair spirv.Pair) (p *program, stop *Stop) {
	defer func() {
		if r := recover(); r != nil {
			why, refused := r.(refusal)
			if !refused {
				panic(r)
			}
			stop = l.stop(Unsupported, shader.Pos{}, string(why))
		}
	}()
	l.reset(s, false)
	l.speculative, l.scratch = true, l.scratch[:0]
	sl := spirvLowerer{lowerer: l, module: pair.After, values: map[spirv.ID]spirvValue{}, funcs: map[spirv.ID]*spirvFunction{}}

	l.begin(l.newBlock())
	l.interfaceOf(s)
	sl.poison = l.temp()
	l.unset(sl.poison, 1)
	for _, in := range pair.After.Globals {
		sl.instruction(in)
	}
	outputs := sl.bind(pair)
	start, finish := l.newBlock(), l.newBlock()
	l.end(block{exit: exitGoto, next: start})
	l.begin(finish)
	for _, o := range outputs {
		l.move(o.to, o.from)
	}
	l.end(block{exit: exitFinish})
	sl.function(pair.After.Entry, &spirvFunction{function: function{entry: start}, finish: finish})
	return &l.program, nil
}

func (l *spirvLowerer) typeOf(id spirv.ID) *spirv.Type {
	t := l.module.Type(id)
	require(t != nil)
	return t
}

func (l *spirvLowerer) operand(id spirv.ID) spirvValue {
	v := l.values[id]
	require(v.Type != nil && !v.pointer)
	return v
}

func (l *spirvLowerer) scalarOperand(id spirv.ID) reg {
	v := l.operand(id)
	require(v.IsScalar())
	return v.regs[0]
}

// define gives an instruction its result.
func (l *spirvLowerer) define(in spirv.Inst, regs []reg) {
	t := l.typeOf(in.Arg(0))
	if t.Pointer {
		panic(unsupported(in.Op))
	}
	require(len(regs) == t.Size)
	l.record(in.Arg(1), spirvValue{Type: t.Type, regs: regs})
}

func (l *spirvLowerer) record(id spirv.ID, v spirvValue) {
	require(l.values[id].Type == nil)
	if len(l.image)+len(l.scratch)+len(l.code) > shader.MaxStorage {
		panic(refusal("a module this large is not supported"))
	}
	l.values[id] = v
}

// each defines a result scalar by scalar.
func (l *spirvLowerer) each(in spirv.Inst, compute func(i int) reg) {
	regs := l.regs(l.typeOf(in.Arg(0)).Size)
	for i := range regs {
		regs[i] = compute(i)
	}
	l.define(in, regs)
}
