package spirv

import (
	"strconv"
	"strings"
)

// Op is an opcode. Those of the GLSL.std.450 set follow the core ones.
type Op uint32

// The opcodes that code refers to, from section 3 of the SPIR-V specification.
const (
	OpNop                        Op = 0
	OpUndef                      Op = 1
	OpName                       Op = 5
	OpMemberName                 Op = 6
	OpLine                       Op = 8
	OpExtInstImport              Op = 11
	OpExtInst                    Op = 12
	OpEntryPoint                 Op = 15
	OpTypeVoid                   Op = 19
	OpTypeBool                   Op = 20
	OpTypeInt                    Op = 21
	OpTypeFloat                  Op = 22
	OpTypeVector                 Op = 23
	OpTypeMatrix                 Op = 24
	OpTypeImage                  Op = 25
	OpTypeSampledImage           Op = 27
	OpTypeArray                  Op = 28
	OpTypeStruct                 Op = 30
	OpTypePointer                Op = 32
	OpTypeFunction               Op = 33
	OpConstantTrue               Op = 41
	OpConstantFalse              Op = 42
	OpConstant                   Op = 43
	OpConstantComposite          Op = 44
	OpConstantNull               Op = 46
	OpFunction                   Op = 54
	OpFunctionParameter          Op = 55
	OpFunctionEnd                Op = 56
	OpFunctionCall               Op = 57
	OpVariable                   Op = 59
	OpLoad                       Op = 61
	OpStore                      Op = 62
	OpCopyMemory                 Op = 63
	OpAccessChain                Op = 65
	OpInBoundsAccessChain        Op = 66
	OpDecorate                   Op = 71
	OpMemberDecorate             Op = 72
	OpVectorExtractDynamic       Op = 77
	OpVectorInsertDynamic        Op = 78
	OpVectorShuffle              Op = 79
	OpCompositeConstruct         Op = 80
	OpCompositeExtract           Op = 81
	OpCompositeInsert            Op = 82
	OpCopyObject                 Op = 83
	OpImageSampleImplicitLod     Op = 87
	OpImageSampleExplicitLod     Op = 88
	OpImageSampleProjImplicitLod Op = 91
	OpImageSampleProjExplicitLod Op = 92
	OpBitcast                    Op = 124
	OpLogicalOr                  Op = 166
	OpLogicalAnd                 Op = 167
	OpSelect                     Op = 169
	OpPhi                        Op = 245
	OpLoopMerge                  Op = 246
	OpSelectionMerge             Op = 247
	OpLabel                      Op = 248
	OpBranch                     Op = 249
	OpBranchConditional          Op = 250
	OpSwitch                     Op = 251
	OpKill                       Op = 252
	OpReturn                     Op = 253
	OpReturnValue                Op = 254
	OpUnreachable                Op = 255
	OpNoLine                     Op = 317
	OpCopyLogical                Op = 400
	OpTerminateInvocation        Op = 4416

	// glsl is added to the number of an instruction in the GLSL.std.450 set.
	glsl Op = 1 << 16
)

// names holds runs of consecutive opcodes, each under its first: those that a
// module could be refused for.
var names = map[Op]string{
	12:  "ExtInst",
	21:  "TypeInt TypeFloat TypeVector TypeMatrix TypeImage TypeSampler TypeSampledImage TypeArray TypeRuntimeArray TypeStruct",
	48:  "SpecConstantTrue SpecConstantFalse SpecConstant SpecConstantComposite SpecConstantOp",
	59:  "Variable ImageTexelPointer Load Store CopyMemory CopyMemorySized AccessChain InBoundsAccessChain PtrAccessChain ArrayLength",
	73:  "DecorationGroup GroupDecorate GroupMemberDecorate",
	86:  "SampledImage ImageSampleImplicitLod ImageSampleExplicitLod ImageSampleDrefImplicitLod ImageSampleDrefExplicitLod",
	91:  "ImageSampleProjImplicitLod ImageSampleProjExplicitLod ImageSampleProjDrefImplicitLod ImageSampleProjDrefExplicitLod",
	95:  "ImageFetch ImageGather ImageDrefGather ImageRead ImageWrite Image",
	103: "ImageQuerySizeLod ImageQuerySize ImageQueryLod ImageQueryLevels ImageQuerySamples",
	113: "UConvert SConvert FConvert QuantizeToF16",
	138: "SRem SMod FRem",
	149: "IAddCarry ISubBorrow UMulExtended SMulExtended",
	169: "Select",
	204: "BitReverse",
	207: "DPdx DPdy Fwidth",
	224: "ControlBarrier MemoryBarrier",
	227: "AtomicLoad AtomicStore AtomicExchange AtomicCompareExchange",
	234: "AtomicIAdd AtomicISub AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor",
	245: "Phi",

	5380: "DemoteToHelperInvocation",

	glsl + 35: "Modf ModfStruct",
	glsl + 51: "Frexp FrexpStruct Ldexp PackSnorm4x8 PackUnorm4x8 PackSnorm2x16 PackUnorm2x16 PackHalf2x16 PackDouble2x32",
	glsl + 60: "UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16 UnpackSnorm4x8 UnpackUnorm4x8 UnpackDouble2x32",
	glsl + 76: "InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset NMin NMax NClamp",
}

// String returns the name of an opcode that cannot always be run, and otherwise its number.
func (op Op) String() string {
	prefix, unnamed := "Op", "opcode "
	if op >= glsl {
		prefix, unnamed = "GLSL.std.450 ", "GLSL.std.450 "
	}
	for first, run := range names {
		if words := strings.Fields(run); op-first < Op(len(words)) {
			return prefix + words[op-first]
		}
	}
	return unnamed + strconv.Itoa(int(op%glsl))
}

// Unsupported is the error for valid SPIR-V that cannot be read or run.
type Unsupported struct {
	Name string // of the opcode, such as "OpImageFetch" or "GLSL.std.450 Ldexp"
}

func (u *Unsupported) Error() string { return u.Name + " is not supported" }
