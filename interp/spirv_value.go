package interp

import (
	"math"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

// instruction lowers anything but a phi or the end of a block.
func (l *spirvLowerer) instruction(in spirv.Inst) {
	switch in.Op {
	case spirv.OpNop, spirv.OpLine, spirv.OpNoLine, spirv.OpLoopMerge, spirv.OpSelectionMerge:
	case spirv.OpUndef:
		l.each(in, func(int) reg { return l.poison })
	case spirv.OpConstant, spirv.OpConstantNull, spirv.OpConstantFalse:
		l.each(in, func(int) reg { return l.Constant(scalar.Bits(in.Arg(2))) })
	case spirv.OpConstantTrue:
		l.each(in, func(int) reg { return l.Constant(1) })
	case spirv.OpVariable:
		l.variable(in)
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
		l.accessChain(in)
	case spirv.OpLoad:
		l.define(in, l.read(l.pointer(in.Arg(2)).place))
	case spirv.OpStore:
		l.write(l.pointer(in.Arg(0)).place, l.operand(in.Arg(1)).regs)
	case spirv.OpCopyMemory:
		l.write(l.pointer(in.Arg(0)).place, l.read(l.pointer(in.Arg(1)).place))
	case spirv.OpFunctionCall:
		l.call(in)
	case spirv.OpCopyObject, spirv.OpCopyLogical:
		if v := l.values[in.Arg(2)]; v.pointer {
			l.definePointer(in, v.place)
		} else {
			l.define(in, l.operand(in.Arg(2)).regs)
		}
	case spirv.OpConstantComposite, spirv.OpCompositeConstruct:
		l.define(in, l.joined(in.From(2)...))
	case spirv.OpCompositeExtract:
		whole := l.operand(in.Arg(2))
		l.define(in, partOf(whole.Type, whole.regs, in.From(3)))
	case spirv.OpCompositeInsert:
		regs, inserted := l.joined(in.Arg(3)), l.operand(in.Arg(2)).regs
		part := partOf(l.operand(in.Arg(3)).Type, regs, in.From(4))
		require(copy(part, inserted) == len(part))
		l.define(in, regs)
	case spirv.OpVectorShuffle:
		l.shuffle(in)
	case spirv.OpVectorExtractDynamic:
		vector := l.operand(in.Arg(2))
		require(vector.IsVector())
		_, p := l.index(vector.Type, l.temporary(vector.regs), l.scalarOperand(in.Arg(3)))
		l.define(in, l.read(p))
	case spirv.OpVectorInsertDynamic:
		l.each(in, func(i int) reg {
			picked := l.Apply(scalar.IEq, l.scalarOperand(in.Arg(4)), l.Constant(scalar.Bits(i)))
			return l.Select(picked, l.scalarOperand(in.Arg(3)), l.lane(in.Arg(2), i))
		})
	case spirv.OpSelect:
		l.each(in, func(i int) reg { return l.Select(l.lane(in.Arg(2), i), l.lane(in.Arg(3), i), l.lane(in.Arg(4), i)) })
	case spirv.OpLogicalAnd: // As selects, one operand can settle these when the other has no value.
		l.each(in, func(i int) reg { return l.Select(l.lane(in.Arg(2), i), l.lane(in.Arg(3), i), l.Constant(0)) })
	case spirv.OpLogicalOr:
		l.each(in, func(i int) reg { return l.Select(l.lane(in.Arg(2), i), l.Constant(1), l.lane(in.Arg(3), i)) })
	case spirv.OpBitcast:
		l.bitcast(in)
	case spirv.OpImageSampleImplicitLod, spirv.OpImageSampleExplicitLod:
		l.sample(in, shader.OpTexture, 2)
	case spirv.OpImageSampleProjImplicitLod, spirv.OpImageSampleProjExplicitLod:
		l.sample(in, shader.OpTextureProj, 3)
	default:
		l.arithmetic(in)
	}
}

// lane returns scalar number i of an operand. A scalar stands for every one.
func (l *spirvLowerer) lane(id spirv.ID, i int) reg {
	regs := l.operand(id).regs
	if len(regs) == 1 {
		return regs[0]
	}
	require(i < len(regs))
	return regs[i]
}

// joined returns a new list of the scalars of some operands.
func (l *spirvLowerer) joined(ids ...spirv.ID) []reg {
	size := 0
	for _, id := range ids {
		size += l.operand(id).Size
	}
	require(size <= shader.MaxValueSize)
	regs := l.regs(size)[:0]
	for _, id := range ids {
		regs = append(regs, l.operand(id).regs...)
	}
	return regs
}

func partOf(t *shader.Type, regs []reg, indices []uint32) []reg {
	for _, index := range indices {
		part, offset := spirv.Part(t, index)
		require(part != nil)
		t, regs = part, regs[offset:][:part.Size]
	}
	return regs
}

func (l *spirvLowerer) shuffle(in spirv.Inst) {
	both := l.joined(in.Arg(2), in.Arg(3))
	l.each(in, func(i int) reg {
		picked := in.Arg(4 + i)
		if picked == math.MaxUint32 {
			return l.poison
		}
		require(picked < uint32(len(both)))
		return both[picked]
	})
}

func (l *spirvLowerer) bitcast(in spirv.Inst) {
	op := scalar.Copy
	switch from, to := l.operand(in.Arg(2)).Kind, l.typeOf(in.Arg(0)).Kind; {
	case from == to:
	case from == shader.KindFloat:
		op = scalar.FToBits
	case to == shader.KindFloat:
		op = scalar.BitsToF
	}
	l.each(in, func(i int) reg { return l.Apply(op, l.lane(in.Arg(2), i), l.lane(in.Arg(2), i)) })
}

// sample reads a texture at a point of so many coordinates.
func (l *spirvLowerer) sample(in spirv.Inst, op shader.Op, coordinates int) {
	const biasOrLod = 1 | 2 // With one level, these change nothing.
	if in.Arg(4)&^biasOrLod != 0 {
		panic(unsupported(in.Op))
	}
	point := l.operand(in.Arg(3)).regs
	require(len(point) >= coordinates)
	l.builtin(in, op, l.operand(in.Arg(2)), spirvValue{Type: shader.Vector(shader.KindFloat, coordinates), regs: point[:coordinates]})
}
