package interp

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

// spirvFunction is a function, lowered or on the way.
type spirvFunction struct {
	function
	finish  blockID // where the entry point goes on return; zero for the others
	size    int     // of the result
	params  []spirvValue
	labels  map[spirv.ID]*spirvBlock
	edges   []spirvEdge
	lowered bool
}

type spirvBlock struct {
	label spirv.ID
	id    blockID
	order int
	phis  []spirv.Inst
}

// spirvEdge is a branch. It has a block of its own, which sets the phis that it leads to.
type spirvEdge struct {
	id       blockID
	from, to *spirvBlock
}

// function lowers a function after those that it calls.
func (l *spirvLowerer) function(id spirv.ID, f *spirvFunction) {
	code := l.module.Functions[id]
	require(code != nil)
	l.funcs[id], f.labels = f, map[spirv.ID]*spirvBlock{}
	for i, in := range code {
		switch in.Op {
		case spirv.OpLabel:
			require(f.labels[in.Arg(0)] == nil)
			f.labels[in.Arg(0)] = &spirvBlock{label: in.Arg(0), id: l.newBlock(), order: i}
		case spirv.OpFunctionCall:
			if l.funcs[in.Arg(2)] == nil {
				l.function(in.Arg(2), &spirvFunction{function: function{entry: l.newBlock(), returnTo: l.temp()}})
			}
			require(l.funcs[in.Arg(2)].lowered) // Otherwise it is recursive.
		}
	}
	f.size = l.typeOf(code[0].Arg(0)).Size
	f.result = l.alloc(f.size)
	for code = code[1:]; len(code) > 0 && code[0].Op != spirv.OpLabel; code = code[1:] {
		if code[0].Op == spirv.OpFunctionParameter {
			f.params = append(f.params, l.parameter(code[0]))
		}
	}
	require(len(code) > 0)
	l.begin(f.entry)
	l.end(block{exit: exitGoto, next: f.labels[code[0].Arg(0)].id})
	for len(code) > 0 {
		code = l.basicBlock(f, code)
	}
	for _, e := range f.edges {
		l.edge(e)
	}
	f.lowered = true
}

// parameter makes room for an argument. A pointer is passed as the number of a register.
func (l *spirvLowerer) parameter(in spirv.Inst) spirvValue {
	if t := l.typeOf(in.Arg(0)); t.Pointer {
		l.definePointer(in, place{size: t.Size, dynamic: true, offset: l.temp()})
	} else {
		l.define(in, l.span(l.alloc(t.Size), t.Size))
	}
	return l.values[in.Arg(1)]
}

// basicBlock lowers the block that code starts with, and returns what follows it.
func (l *spirvLowerer) basicBlock(f *spirvFunction, code []spirv.Inst) []spirv.Inst {
	if code[0].Op == spirv.OpLine || code[0].Op == spirv.OpNoLine {
		return code[1:]
	}
	require(code[0].Op == spirv.OpLabel)
	b := f.labels[code[0].Arg(0)]
	l.begin(b.id)
	for code = code[1:]; ; code = code[1:] {
		require(len(code) > 0 && code[0].Op != spirv.OpLabel)
		switch in := code[0]; {
		case in.Op == spirv.OpPhi:
			l.each(in, func(int) reg { return l.temp() })
			b.phis = append(b.phis, in)
		case in.Op >= spirv.OpBranch && in.Op <= spirv.OpUnreachable, in.Op == spirv.OpTerminateInvocation:
			l.terminator(f, b, in)
			return code[1:]
		default:
			l.instruction(in)
		}
	}
}

func (l *spirvLowerer) terminator(f *spirvFunction, b *spirvBlock, in spirv.Inst) {
	to := func(label spirv.ID) blockID {
		require(f.labels[label] != nil)
		f.edges = append(f.edges, spirvEdge{l.newBlock(), b, f.labels[label]})
		return f.edges[len(f.edges)-1].id
	}
	switch in.Op {
	case spirv.OpBranch:
		l.end(block{exit: exitGoto, next: to(in.Arg(0))})
	case spirv.OpBranchConditional:
		if in.Arg(1) != in.Arg(2) { // Otherwise the condition decides nothing, and need have no value.
			l.branch(l.scalarOperand(in.Arg(0)), to(in.Arg(2)), shader.Pos{})
		}
		l.end(block{exit: exitGoto, next: to(in.Arg(1))})
	case spirv.OpSwitch:
		for i := 2; i < len(in.Args); i += 2 {
			l.branch(l.Apply(scalar.INe, l.scalarOperand(in.Arg(0)), l.Constant(scalar.Bits(in.Arg(i)))), to(in.Arg(i+1)), shader.Pos{})
		}
		l.end(block{exit: exitGoto, next: to(in.Arg(1))})
	case spirv.OpReturnValue:
		require(l.operand(in.Arg(0)).Size == f.size)
		l.copyTo(f.result, l.operand(in.Arg(0)).regs)
		fallthrough
	case spirv.OpReturn:
		if f.finish != 0 {
			l.end(block{exit: exitGoto, next: f.finish})
		} else {
			l.end(block{exit: exitReturn, cond: f.returnTo})
		}
	case spirv.OpUnreachable:
		l.Require(l.Constant(0), "the shader reaches OpUnreachable")
		l.end(block{exit: exitFinish})
	default:
		l.end(block{exit: exitDiscard})
	}
}

// edge lowers a branch. Every cycle has one that goes backwards, so those cost a trip.
func (l *spirvLowerer) edge(e spirvEdge) {
	l.begin(e.id)
	var sources, targets []reg
	for _, phi := range e.to.phis {
		i := 3
		for i < len(phi.Args) && phi.Args[i] != e.from.label {
			i += 2
		}
		require(i < len(phi.Args))
		sources, targets = append(sources, l.operand(phi.Args[i-1]).regs...), append(targets, l.operand(phi.Arg(1)).regs...)
		require(len(sources) == len(targets))
	}
	how := exitGoto
	if e.to.order <= e.from.order {
		how, sources = exitRepeat, l.snapshot(sources) // One phi may read another, and all are set at once.
	}
	for i, target := range targets {
		l.move(target, sources[i])
	}
	l.end(block{exit: how, next: e.to.id})
}

func (l *spirvLowerer) call(in spirv.Inst) {
	callee, args := l.funcs[in.Arg(2)], in.From(3)
	require(len(args) == len(callee.params))
	for i, param := range callee.params {
		arg := l.values[args[i]]
		require(arg.Type != nil && arg.Size == param.Size && arg.pointer == param.pointer)
		if param.pointer {
			address := l.Constant(scalar.Bits(arg.place.base))
			if arg.place.dynamic {
				address = l.Apply(scalar.IAdd, address, arg.place.offset)
			}
			l.move(param.place.offset, address)
		}
		for j, src := range arg.regs {
			l.move(param.regs[j], src)
		}
	}
	after := l.newBlock()
	l.end(block{exit: exitCall, next: callee.entry, other: after, cond: callee.returnTo})
	l.begin(after)
	l.define(in, l.snapshot(l.span(callee.result, callee.size)))
}
