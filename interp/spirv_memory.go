package interp

import (
	"math"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

func (l *spirvLowerer) pointer(id spirv.ID) spirvValue {
	require(l.values[id].pointer)
	return l.values[id]
}

func (l *spirvLowerer) definePointer(in spirv.Inst, p place) {
	t := l.typeOf(in.Arg(0))
	require(t.Pointer && t.Size == p.size)
	l.record(in.Arg(1), spirvValue{Type: t.Type, pointer: true, place: p})
}

func (l *spirvLowerer) variable(in spirv.Inst) {
	size := l.typeOf(in.Arg(0)).Size
	p := place{base: l.alloc(size), size: size}
	if l.definePointer(in, p); in.Arg(3) == 0 {
		l.unset(p.base, size)
	} else {
		l.write(p, l.operand(in.Arg(3)).regs)
	}
}

func (l *spirvLowerer) accessChain(in spirv.Inst) {
	base := l.pointer(in.Arg(2))
	t, p := base.Type, base.place
	for _, id := range in.From(3) {
		index, constant := l.module.Constant(id)
		if part, offset := spirv.Part(t, index); constant && part != nil {
			t, p.base, p.size = part, p.base+reg(offset), part.Size
		} else {
			t, p = l.index(t, p, l.scalarOperand(id))
		}
	}
	l.definePointer(in, p)
}

// index moves p, which holds a t, to one of its elements. An index out of range
// picks the first, but with an offset that has no value, and so neither has a load.
func (l *spirvLowerer) index(t *shader.Type, p place, index reg) (*shader.Type, place) {
	element, n := t.Indexed()
	require(element != nil)
	offset := l.Select(l.Apply(scalar.ULt, index, l.Constant(scalar.Bits(n))), index, l.poison)
	if element.Size != 1 {
		offset = l.Apply(scalar.IMul, offset, l.Constant(scalar.Bits(element.Size)))
	}
	if p.dynamic {
		offset = l.Apply(scalar.IAdd, p.offset, offset)
	}
	p.dynamic, p.offset, p.size = true, offset, element.Size
	return element, p
}

// read returns registers that keep what is at p now.
func (l *spirvLowerer) read(p place) []reg {
	if p.dynamic {
		return l.load(p)
	}
	return l.snapshot(l.load(p))
}

func (l *spirvLowerer) write(p place, value []reg) {
	require(len(value) == p.size)
	if !p.dynamic {
		l.copyTo(p.base, value)
		return
	}
	// The offset is in range, so this only stops a run in which it has no value.
	l.emit(instr{op: opIndex, dst: l.temp(), a: p.offset, b: math.MaxInt32, c: 1})
	for i, src := range value {
		l.emit(instr{op: opStore, dst: p.at(i), a: p.offset, b: src})
	}
}
