package interp

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// place is a variable or a part of one: some registers, moved up by offset if
// it is reached through an index that is not a literal.
type place struct {
	root    *shader.Var // nil for part of a temporary
	base    reg
	size    int
	lanes   shader.Lanes // if set, picks from the registers at base
	dynamic bool
	offset  reg
	reach   int // how many registers the offset ranges over
}

func (p *place) at(i int) reg {
	if p.lanes.Len > 0 {
		return p.base + reg(p.lanes.Index[i])
	}
	return p.base + reg(i)
}

func (l *lowerer) place(e *shader.Expr) place {
	if e.Op == shader.OpVar {
		return place{root: e.Var, base: l.regOf[e.Var.ID], size: e.Type.Size}
	}
	if !e.Op.IsAccess() {
		return l.temporary(l.value(e))
	}
	p := l.place(e.Args[0])
	switch e.Op {
	case shader.OpField:
		p.base += reg(e.Args[0].Type.Fields[e.Bits].Offset)
	case shader.OpSwizzle:
		lanes := e.Lanes
		for i, lane := range lanes.All() {
			lanes.Index[i] = uint8(p.at(int(lane)) - p.base)
		}
		p.lanes = lanes
	case shader.OpIndex:
		p = l.element(p, e)
	}
	p.size = e.Type.Size
	return p
}

func (l *lowerer) temporary(value []reg) place {
	return place{base: l.snapshot(value)[0], size: len(value)}
}

func (l *lowerer) element(p place, e *shader.Expr) place {
	if p.lanes.Len > 0 {
		p = l.temporary(l.load(p))
	}
	index, stride := e.Args[1], e.Type.Size
	if index.Op == shader.OpLiteral {
		p.base += reg(index.Bits) * reg(stride)
		return p
	}
	if e.Impure {
		l.unordered(e.Pos, e.Args)
	}
	_, n := e.Args[0].Type.Indexed()
	position, offset := l.scalar(index), l.temp()
	l.at(e.Pos)
	l.emit(instr{op: opIndex, dst: offset, a: position, b: reg(n), c: reg(stride)})
	if p.dynamic {
		offset = l.Apply(scalar.IAdd, p.offset, offset)
	}
	p.dynamic, p.offset, p.reach = true, offset, p.reach+(n-1)*stride
	return p
}

func (l *lowerer) load(p place) []reg {
	value := l.regs(p.size)
	for i := range value {
		if value[i] = p.at(i); p.dynamic {
			value[i] = l.temp()
			l.emit(instr{op: opLoad, dst: value[i], a: p.offset, b: p.at(i), c: reg(p.reach + 1)})
		}
	}
	return value
}

// store returns registers that hold the value stored.
func (l *lowerer) store(p place, value []reg) []reg {
	if len(value) > 1 {
		base := l.regOf[p.root.ID]
		if slices.ContainsFunc(value, func(r reg) bool { return r-base < reg(p.root.Type.Size) }) {
			value = l.snapshot(value) // as in v.xy = v.yx
		}
	}
	for i, src := range value {
		switch {
		case p.dynamic:
			l.emit(instr{op: opStore, dst: p.at(i), a: p.offset, b: src})
		case len(value) == 1:
			value[0] = l.put(p.at(0), src)
		default:
			l.move(p.at(i), src)
		}
		if l.tracing {
			l.trace(event{kind: stored, name: p.root.Name, valueKind: p.root.Type.KindAt(int(p.at(i) - l.regOf[p.root.ID]))}, value[i])
		}
	}
	return value
}

// put stores a lone scalar, and returns a register that holds it.
func (l *lowerer) put(dst, src reg) reg {
	if l.justComputed(src) {
		l.code[len(l.code)-1].dst = dst
		return dst
	}
	l.move(dst, src)
	return src
}

// justComputed reports whether r is a temporary that the last instruction made,
// which may then write straight to a variable.
func (l *lowerer) justComputed(r reg) bool {
	last := len(l.code) - 1
	return last >= int(l.blocks[l.current].first) && int(r) == len(l.image)-1 &&
		l.code[last].dst == r && l.code[last].op < opSelect && r != l.lastVar
}

// requireApart makes it undefined for two out arguments to overlap, as GLSL
// leaves open the order in which they are copied back.
func (l *lowerer) requireApart(a, b place) {
	if a.root != b.root {
		return
	}
	address := func(p place, i int) reg {
		if p.dynamic {
			return l.Apply(scalar.IAdd, p.offset, l.Constant(scalar.Bits(p.at(i))))
		}
		return l.Constant(scalar.Bits(p.at(i)))
	}
	// Parts of a variable nest, so if two overlap, one holds a scalar among the other's first four.
	for _, pair := range [][2]place{{a, b}, {b, a}} {
		for i := range pair[0].size {
			for j := range min(pair[1].size, 4) {
				l.Require(l.Apply(scalar.INe, address(pair[0], i), address(pair[1], j)), "two out arguments overlap")
			}
		}
	}
}
