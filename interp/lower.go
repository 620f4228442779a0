package interp

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// lowerer turns a checked tree into a program. It keeps its buffers from one
// shader to the next.
type lowerer struct {
	program
	tracing  bool
	effects  *shader.Effects
	regOf    []reg   // by Var.ID
	scratch  []reg   // backs the values of the statement being lowered
	operands [][]reg // a stack of the arguments that wait for their operation
	lastVar  reg     // the last register of the newest variable
	current  blockID
	funcs    map[*shader.Signature]function
	fn       function
	jumps    jumpTargets
}

// function is where a lowered function starts and what it hands back.
type function struct {
	entry    blockID
	returnTo reg
	result   reg
}

type jumpTargets struct {
	breakTo, continueTo blockID
	inLoop              bool
	breakLeavesLoop     bool
}

func (l *lowerer) reset(s *shader.Shader, tracing bool) {
	l.program = program{
		shader: s, code: l.code[:0], blocks: l.blocks[:0], image: l.image[:0],
		inputs: l.inputs[:0], outs: l.outs[:0], notes: l.notes[:0], texts: l.texts[:0],
	}
	l.tracing, l.regOf = tracing, slices.Grow(l.regOf[:0], s.NumVars)[:s.NumVars]
}

func (l *lowerer) lower(s *shader.Shader, tracing bool) *program {
	l.reset(s, tracing)
	l.effects = shader.NewEffects(s)
	if l.funcs == nil {
		l.funcs = map[*shader.Signature]function{}
	}
	clear(l.funcs)

	l.begin(l.newBlock())
	l.globals(s)
	start := l.newBlock()
	l.end(block{exit: exitGoto, next: start})
	for _, f := range s.Funcs {
		if f.Name == "main" {
			l.function(f, function{entry: start})
			continue
		}
		fn := function{entry: l.newBlock(), returnTo: l.alloc(1), result: l.alloc(f.Result.Size)}
		l.funcs[f.Signature] = fn
		l.function(f, fn)
	}
	return &l.program
}

func (l *lowerer) globals(s *shader.Shader) {
	for _, d := range s.Globals {
		if d.Var.IsInput() {
			l.inputs = append(l.inputs, binding{d.Var, l.declare(d.Var)})
		}
	}
	var initial shader.Constants
	for _, d := range s.Globals {
		switch v := d.Var; {
		case v.Storage == shader.Buffer:
			l.outs = append(l.outs, binding{v, l.declare(v)})
		case !v.IsInput():
			l.stmt(d)
			if v.Storage == shader.Out {
				l.outs = append(l.outs, binding{v, l.regOf[v.ID]})
			}
		case d.Init != nil:
			if initial == nil {
				initial = s.InitialValues()
			}
			copy(l.image[l.regOf[v.ID]:], initial[v])
		}
	}
}

func (l *lowerer) function(f *shader.Func, fn function) {
	l.fn = fn
	l.begin(fn.entry)
	l.at(f.Pos)
	for _, param := range f.Params {
		if base := l.declare(param); param.Storage == shader.ParamOut {
			l.unset(base, param.Type.Size)
		}
	}
	l.unset(fn.result, f.Result.Size)
	l.block(f.Body)
	l.leaveFunction(f.Pos)
}

func (l *lowerer) leaveFunction(pos shader.Pos) {
	if l.fn.returnTo == l.fn.result { // Only main has neither.
		l.end(block{exit: exitFinish, pos: pos})
	} else {
		l.end(block{exit: exitReturn, cond: l.fn.returnTo})
	}
}

func (l *lowerer) alloc(n int) reg {
	base := reg(len(l.image))
	l.image = append(l.image, make([]scalar.Bits, n)...)
	return base
}

func (l *lowerer) declare(v *shader.Var) reg {
	l.regOf[v.ID] = l.alloc(v.Type.Size)
	l.lastVar = reg(len(l.image) - 1)
	return l.regOf[v.ID]
}

func (l *lowerer) emit(in instr) { l.code = append(l.code, in) }

func (l *lowerer) unset(base reg, n int) {
	if n > 0 {
		l.emit(instr{op: opUnset, dst: base, b: reg(n)})
	}
}

func (l *lowerer) at(pos shader.Pos) {
	if pos.Line > 0 {
		l.notes = append(l.notes, note{len(l.code), pos})
	}
}

func (l *lowerer) newBlock() blockID {
	l.blocks = append(l.blocks, block{})
	return blockID(len(l.blocks) - 1)
}

func (l *lowerer) begin(id blockID) {
	l.current = id
	l.blocks[id].first = int32(len(l.code))
}

// end closes the current block with the jump in b.
func (l *lowerer) end(b block) {
	b.first, b.end = l.blocks[l.current].first, int32(len(l.code))
	l.blocks[l.current] = b
}

// fallInto ends the current block with a jump to next, and goes on there.
func (l *lowerer) fallInto(next blockID) {
	l.end(block{exit: exitGoto, next: next})
	l.begin(next)
}

// branch ends the current block, and goes on where cond holds.
func (l *lowerer) branch(cond reg, otherwise blockID, pos shader.Pos) {
	next := l.newBlock()
	l.end(block{exit: exitBranch, cond: cond, next: next, other: otherwise, pos: pos})
	l.begin(next)
}

// test is branch for an expression. Each operand of && and || gets a branch of
// its own, for the search to aim at.
func (l *lowerer) test(cond *shader.Expr, otherwise blockID, leaves ways, pos shader.Pos) {
	next := l.newBlock()
	l.decide(cond, next, otherwise, leaves, pos)
	l.begin(next)
}

func (l *lowerer) decide(cond *shader.Expr, ifTrue, ifFalse blockID, leaves ways, pos shader.Pos) {
	switch cond.Op {
	case shader.OpNot:
		l.decide(cond.Args[0], ifFalse, ifTrue, leaves>>1|leaves&wayFalse<<1, pos)
		return
	case shader.OpAnd:
		second := l.newBlock()
		l.decide(cond.Args[0], second, ifFalse, leaves&wayFalse, pos)
		l.begin(second)
	case shader.OpOr:
		second := l.newBlock()
		l.decide(cond.Args[0], ifTrue, second, leaves&wayTrue, pos)
		l.begin(second)
	default:
		l.end(block{exit: exitBranch, cond: l.scalar(cond), next: ifTrue, other: ifFalse, leaves: leaves, pos: pos})
		return
	}
	l.decide(cond.Args[1], ifTrue, ifFalse, leaves, pos)
}

func (l *lowerer) block(b shader.Block) {
	for _, s := range b {
		l.stmt(s)
	}
}

func (l *lowerer) stmt(s shader.Stmt) {
	l.scratch = l.scratch[:0]
	switch s := s.(type) {
	case *shader.Expr:
		l.effect(s)
	case *shader.Decl:
		l.at(s.Pos)
		if base := l.declare(s.Var); s.Init == nil {
			l.unset(base, s.Var.Type.Size)
		} else {
			l.assign(s.Var.Ref(), s.Init)
		}
	case *shader.If:
		l.ifStmt(s)
	case *shader.Loop:
		l.loop(s)
	case *shader.Switch:
		l.switchStmt(s)
	case *shader.Jump:
		l.jump(s)
	}
}

// leavesLoop returns way if arm ends by leaving a loop.
func (l *lowerer) leavesLoop(arm shader.Block, way ways) ways {
	jump := arm.LastJump()
	if jump == nil || !l.jumps.inLoop || jump.Kind == shader.Continue || jump.Kind == shader.Break && !l.jumps.breakLeavesLoop {
		return 0
	}
	return way
}

func (l *lowerer) ifStmt(s *shader.If) {
	otherwise := l.newBlock()
	l.test(s.Cond, otherwise, l.leavesLoop(s.Then, wayTrue)|l.leavesLoop(s.Else, wayFalse), s.Pos)
	l.block(s.Then)
	if len(s.Else) == 0 {
		l.fallInto(otherwise)
		return
	}
	after := l.newBlock()
	l.end(block{exit: exitGoto, next: after})
	l.begin(otherwise)
	l.block(s.Else)
	l.fallInto(after)
}

func (l *lowerer) loop(s *shader.Loop) {
	if s.Init != nil {
		l.stmt(s.Init)
	}
	top, latch, after := l.newBlock(), l.newBlock(), l.newBlock()
	test := func() {
		if s.Cond != nil {
			l.test(s.Cond, after, 0, s.Pos)
		}
	}
	l.trace(event{kind: loopEntered, loop: s}, 0)
	l.fallInto(top)
	l.trace(event{kind: tripStarted, loop: s}, 0)
	if s.Form != shader.DoWhile {
		test()
	}
	outer := l.jumps
	l.jumps = jumpTargets{breakTo: after, continueTo: latch, inLoop: true, breakLeavesLoop: true}
	l.block(s.Body)
	l.jumps = outer
	l.fallInto(latch)
	if s.Step != nil {
		l.effect(s.Step)
	}
	if s.Form == shader.DoWhile {
		test()
	}
	l.end(block{exit: exitRepeat, next: top, pos: s.Pos})
	l.begin(after)
	l.trace(event{kind: loopLeft, loop: s}, 0)
}

func (l *lowerer) switchStmt(s *shader.Switch) {
	value, after := l.scalar(s.Value), l.newBlock()
	noMatch := after
	bodies := make([]blockID, len(s.Cases))
	for i, c := range s.Cases {
		if bodies[i] = l.newBlock(); c.Label == nil {
			noMatch = bodies[i]
		} else {
			l.branch(l.Apply(scalar.INe, value, l.Constant(c.Label.Bits)), bodies[i], s.Pos)
		}
	}
	outer := l.jumps
	l.jumps.breakTo, l.jumps.breakLeavesLoop = after, false
	next := noMatch
	for i, c := range s.Cases {
		if i > 0 {
			next = bodies[i]
		}
		l.end(block{exit: exitGoto, next: next})
		l.begin(bodies[i])
		l.block(c.Body)
	}
	l.jumps = outer
	l.fallInto(after)
}

func (l *lowerer) jump(s *shader.Jump) {
	switch s.Kind {
	case shader.Break:
		l.end(block{exit: exitGoto, next: l.jumps.breakTo})
	case shader.Continue:
		l.end(block{exit: exitGoto, next: l.jumps.continueTo})
	case shader.Discard:
		l.end(block{exit: exitDiscard})
	case shader.Return:
		if s.Value != nil {
			l.copyTo(l.fn.result, l.value(s.Value))
		}
		l.leaveFunction(s.Pos)
	}
	l.begin(l.newBlock())
}
