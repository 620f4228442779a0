package interp

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// The lowerer is the shader.Machine whose words are registers.

func (l *lowerer) Constant(value scalar.Bits) reg {
	l.image = append(l.image, value)
	return reg(len(l.image) - 1)
}

func (l *lowerer) temp() reg { return l.Constant(0) }

func (l *lowerer) Apply(op scalar.Op, a, b reg) reg {
	dst := l.temp()
	l.emit(instr{op: opcode(op), dst: dst, a: a, b: b})
	return dst
}

func (l *lowerer) Select(cond, ifTrue, ifFalse reg) reg {
	dst := l.temp()
	l.emit(instr{op: opSelect, dst: dst, a: cond, b: ifTrue, c: ifFalse})
	return dst
}

func (l *lowerer) Require(cond reg, otherwise string) {
	l.emit(instr{op: opRequire, a: cond, b: reg(len(l.texts))})
	l.texts = append(l.texts, otherwise)
}

// regs returns room for a value, which lasts until the next statement.
func (l *lowerer) regs(n int) []reg {
	start := len(l.scratch)
	l.scratch = slices.Grow(l.scratch, n)[:start+n]
	return l.scratch[start : start+n : start+n]
}

func (l *lowerer) span(base reg, n int) []reg {
	value := l.regs(n)
	for i := range value {
		value[i] = base + reg(i)
	}
	return value
}

func (l *lowerer) move(dst, src reg) {
	l.emit(instr{op: opcode(scalar.Copy), dst: dst, a: src, b: src})
}

func (l *lowerer) copyTo(base reg, value []reg) {
	for i, src := range value {
		l.move(base+reg(i), src)
	}
}

// snapshot copies a value to new, consecutive registers. Otherwise a value names
// the registers of the variables that it came from, and changes with them.
func (l *lowerer) snapshot(value []reg) []reg {
	base := l.alloc(len(value))
	l.copyTo(base, value)
	return l.span(base, len(value))
}

// unordered makes it undefined to get here if the order of exprs matters.
// Compilers disagree on that order.
func (l *lowerer) unordered(pos shader.Pos, exprs []*shader.Expr) {
	if l.effects.Interfere(exprs) {
		l.at(pos)
		l.Require(l.Constant(0), "the result depends on the order of evaluation")
	}
}

// scalar is value for an expression of one component, with short cuts for the commonest.
func (l *lowerer) scalar(e *shader.Expr) reg {
	switch {
	case e.Op == shader.OpLiteral:
		return l.Constant(e.Bits)
	case e.Op == shader.OpVar:
		return l.regOf[e.Var.ID]
	case e.Scalar == scalar.None || e.Impure:
		return l.general(e)[0]
	}
	a := l.scalar(e.Args[0])
	b := a
	if len(e.Args) > 1 {
		b = l.scalar(e.Args[1])
	}
	l.at(e.Pos)
	return l.Apply(e.Scalar, a, b)
}

// value returns the registers that hold the scalars of e.
func (l *lowerer) value(e *shader.Expr) []reg {
	if e.Type.IsScalar() {
		return l.span(l.scalar(e), 1)
	}
	return l.general(e)
}

// effect lowers e where nothing reads its value.
func (l *lowerer) effect(e *shader.Expr) {
	if e.Op.Stores() {
		l.update(e)
	} else {
		l.value(e)
	}
}

func (l *lowerer) general(e *shader.Expr) []reg {
	switch e.Op {
	case shader.OpVar, shader.OpSwizzle, shader.OpIndex, shader.OpField:
		return l.load(l.place(e))
	case shader.OpAssign, shader.OpPreInc, shader.OpPreDec:
		return l.snapshot(l.update(e))
	case shader.OpPostInc, shader.OpPostDec:
		target := l.place(e.Args[0])
		old := l.snapshot(l.load(target))
		l.combine(e, target)
		return old
	case shader.OpComma:
		l.effect(e.Args[0])
		return l.value(e.Args[1])
	case shader.OpAnd:
		return l.choose(e.Pos, e.Args[0], e.Args[1], shader.BoolLiteral(false))
	case shader.OpOr:
		return l.choose(e.Pos, e.Args[0], shader.BoolLiteral(true), e.Args[1])
	case shader.OpSelect:
		return l.choose(e.Pos, e.Args[0], e.Args[1], e.Args[2])
	case shader.OpCall:
		return l.call(e)
	}
	if e.Impure {
		l.unordered(e.Pos, e.Args)
	}
	first := len(l.operands)
	for _, arg := range e.Args {
		value := l.value(arg)
		l.operands = append(l.operands, value)
	}
	args := l.operands[first:]
	l.operands = l.operands[:first]
	return l.expand(e.Pos, e, args)
}

func (l *lowerer) expand(pos shader.Pos, e *shader.Expr, args [][]reg) []reg {
	l.at(pos)
	out := l.regs(e.Type.Size)
	shader.Expand(l, e, args, out)
	return out
}

// choose evaluates only the operand that cond picks.
func (l *lowerer) choose(pos shader.Pos, cond, ifTrue, ifFalse *shader.Expr) []reg {
	size := ifTrue.Type.Size
	result, otherwise, after := l.alloc(size), l.newBlock(), l.newBlock()
	picked := l.scalar(cond)
	l.branch(picked, otherwise, pos)
	// A select, where a copy would do, lets the search see the inputs behind cond.
	for i, src := range l.value(ifTrue) {
		l.emit(instr{op: opSelect, dst: result + reg(i), a: picked, b: src, c: src})
	}
	l.end(block{exit: exitGoto, next: after})
	l.begin(otherwise)
	for i, src := range l.value(ifFalse) {
		l.emit(instr{op: opSelect, dst: result + reg(i), a: picked, b: src, c: src})
	}
	l.fallInto(after)
	return l.span(result, size)
}

// update lowers a store and returns the value stored.
func (l *lowerer) update(e *shader.Expr) []reg {
	if e.Op == shader.OpAssign && e.With == shader.OpNone {
		return l.assign(e.Args[0], e.Args[1])
	}
	if e.Op == shader.OpAssign && (e.Args[0].Impure || e.Args[1].Impure) {
		l.unordered(e.Pos, e.Args)
	}
	return l.combine(e, l.place(e.Args[0]))
}

func (l *lowerer) assign(dst, src *shader.Expr) []reg {
	if dst.Impure || src.Impure {
		for part := dst; part.Op.IsAccess(); part = part.Args[0] {
			if part.Op == shader.OpIndex {
				l.unordered(part.Pos, []*shader.Expr{part.Args[1], src})
			}
		}
	}
	if dst.Op == shader.OpVar && dst.Type.IsScalar() && !l.tracing { // By far the commonest case, made quick.
		return l.span(l.put(l.regOf[dst.Var.ID], l.scalar(src)), 1)
	}
	target := l.place(dst)
	return l.store(target, l.value(src))
}

// combine lowers "target op= operand".
func (l *lowerer) combine(e *shader.Expr, target place) []reg {
	op, operand := e.Update()
	right := l.value(operand)
	old := l.load(target)
	if e.Type.IsScalar() {
		l.at(e.Pos)
		return l.store(target, l.span(l.Apply(op.Scalar(e.Type.Kind), old[0], right[0]), 1))
	}
	return l.store(target, l.expand(e.Pos, e.Stored(), [][]reg{old, right}))
}

func (l *lowerer) call(e *shader.Expr) []reg {
	l.unordered(e.Pos, e.Args)
	params := e.Func.Params
	values, places := make([][]reg, len(params)), make([]place, len(params))
	for i, param := range params {
		if !param.IsReturned() {
			values[i] = l.value(e.Args[i])
			continue
		}
		places[i] = l.place(e.Args[i])
		if param.Storage == shader.ParamInOut {
			values[i] = l.load(places[i])
		}
		for _, earlier := range places[:i] {
			l.requireApart(earlier, places[i])
		}
	}
	for i, param := range params {
		l.copyTo(l.regOf[param.ID], values[i])
	}
	callee, after := l.funcs[e.Func], l.newBlock()
	l.end(block{exit: exitCall, next: callee.entry, other: after, cond: callee.returnTo, pos: e.Pos})
	l.begin(after)
	for i, param := range params {
		if param.IsReturned() {
			l.store(places[i], l.span(l.regOf[param.ID], param.Type.Size))
		}
	}
	return l.snapshot(l.span(callee.result, e.Type.Size))
}
