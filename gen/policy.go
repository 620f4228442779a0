package gen

// Feature is one thing that the generator may choose to write.
type Feature uint8

// The features. Those in one paragraph are alternatives, picked by weight. A
// name that starts with With is an extra, and its weight is a chance in 100.
const (
	FormFor Feature = iota
	FormWhile
	FormDoWhile
	FormForever
	FormRunOnce
	FormEndless
	FormFlagged
	FormGated

	CounterInt
	CounterUint
	CounterFloat
	CounterLane

	StepOne
	StepSmall
	StepHuge
	StepZero
	StepMultiply
	StepDivide
	StepShiftLeft
	StepShiftRight
	StepReversed

	StepLast
	StepFirst
	StepInTest
	StepInBranches

	TripsNone
	TripsOne
	TripsTwo
	TripsFew
	TripsSome
	TripsNearLimit
	TripsMany
	TripsAny

	StartZero
	StartSmall
	StartExtreme

	LimitsConstant
	BoundVaries
	StartVaries

	VariesUniform
	VariesMin
	VariesMax
	VariesClamp
	VariesMask
	VariesSelect
	VariesEarlier
	VariesOffset
	VariesConverted

	TestBare
	TestOffset
	TestConverted
	TestTwoCounters
	TestArithmetic

	StmtWork
	StmtExit
	StmtIf
	StmtLoop
	StmtSwitch
	StmtCall

	JumpBreak
	JumpContinue
	JumpReturn
	JumpDiscard

	CondCounterConstant
	CondCounterInput
	CondInput
	CondState
	CondFloat
	CondNonzero
	CondFlag
	CondCounterArithmetic
	CondSecondCounter
	CondNot
	CondAnd
	CondOr
	CondSelect

	WorkChecksum
	WorkInt
	WorkFloat
	WorkCarry
	WorkLocal
	WorkArray
	WorkVector
	WorkStruct
	WorkRegister
	WorkMoveCounter

	CallWithLoop
	CallInout
	CallGlobal

	WithDeeperIf
	WithWorkBetweenIfs
	WithWorkBeforeJump
	WithWorkInOtherArm
	WithJumpInElse
	WithCountingDown
	WithOperandsSwapped
	WithCompoundTest
	WithCounterReadAfter
	WithTrailingBreak
	WithLoopUnderIf
	WithAnotherLoop
	WithUnknownChecksum
	WithUniformArray
	WithGuardedIndex
	WithFallThrough
	WithGlobalCounter
	WithReturnedParameter
	WithEqualityTest
	WithNegatedTest
	WithExtendedTest
	WithVaryingStep
	WithVectorStep
	WithJumpInBothArms
	WithComputedIndex
	WithIndexedVector
	WithNestedBound

	featureCount
)

// features gives each feature its name and its default weight.
var features = [featureCount]struct {
	name   string
	weight int32
}{
	FormFor: {"form: for", 60}, FormWhile: {"form: while", 14}, FormDoWhile: {"form: do-while", 12},
	FormForever: {"form: while (true)", 12}, FormRunOnce: {"form: do-while (false)", 3}, FormEndless: {"form: no jump at all", 1},
	FormFlagged: {"form: until a flag is set", 3}, FormGated: {"form: step skipped on the first trip", 3},

	CounterInt: {"counter: int", 66}, CounterUint: {"counter: uint", 12},
	CounterFloat: {"counter: float", 16}, CounterLane: {"counter: vector lane", 6},

	StepOne: {"step: 1", 56}, StepSmall: {"step: small", 26}, StepHuge: {"step: huge", 4}, StepZero: {"step: 0", 2},
	StepMultiply: {"step: *", 4}, StepDivide: {"step: /", 2}, StepShiftLeft: {"step: <<", 3}, StepShiftRight: {"step: >>", 3},
	StepReversed: {"step: counter on the right", 2},

	StepLast: {"step place: last", 70}, StepFirst: {"step place: first", 16},
	StepInTest: {"step place: in the test", 8}, StepInBranches: {"step place: in branches", 6},

	TripsNone: {"trips: 0", 4}, TripsOne: {"trips: 1", 10}, TripsTwo: {"trips: 2", 16}, TripsFew: {"trips: 3-6", 52},
	TripsSome: {"trips: 7-17", 7}, TripsNearLimit: {"trips: 31-33", 2}, TripsMany: {"trips: 34-70", 3}, TripsAny: {"trips: unplanned", 6},

	StartZero: {"start: 0", 45}, StartSmall: {"start: small", 48}, StartExtreme: {"start: extreme", 7},

	LimitsConstant: {"limits: constant", 76}, BoundVaries: {"limits: bound varies", 18}, StartVaries: {"limits: start varies", 6},

	VariesUniform: {"varies: input", 32}, VariesMin: {"varies: min", 18}, VariesMax: {"varies: max", 12},
	VariesClamp: {"varies: clamp", 8}, VariesMask: {"varies: mask", 10}, VariesSelect: {"varies: select", 10},
	VariesEarlier: {"varies: earlier control flow", 10}, VariesOffset: {"varies: offset", 8}, VariesConverted: {"varies: conversion", 8},

	TestBare: {"test: bare counter", 82}, TestOffset: {"test: offset", 8},
	TestConverted: {"test: conversion", 5}, TestTwoCounters: {"test: two counters", 5}, TestArithmetic: {"test: arithmetic", 7},

	StmtWork: {"statement: work", 34}, StmtExit: {"statement: exit", 42}, StmtIf: {"statement: if", 8},
	StmtLoop: {"statement: inner loop", 9}, StmtSwitch: {"statement: switch", 4}, StmtCall: {"statement: call", 4},

	JumpBreak: {"jump: break", 76}, JumpContinue: {"jump: continue", 14}, JumpReturn: {"jump: return", 8}, JumpDiscard: {"jump: discard", 2},

	CondCounterConstant: {"condition: counter and constant", 24}, CondCounterInput: {"condition: counter and input", 24},
	CondInput: {"condition: input", 10}, CondState: {"condition: checksum", 8}, CondFloat: {"condition: floats", 9},
	CondNonzero: {"condition: x != -x", 8}, CondFlag: {"condition: bool variable", 4}, CondNot: {"condition: !", 4},
	CondAnd: {"condition: &&", 4}, CondOr: {"condition: ||", 3}, CondSelect: {"condition: ?:", 2},
	CondCounterArithmetic: {"condition: arithmetic on the counter", 6}, CondSecondCounter: {"condition: second counter", 5},

	WorkChecksum: {"work: checksum", 36}, WorkInt: {"work: int", 18}, WorkFloat: {"work: float", 12}, WorkCarry: {"work: carried copy", 5},
	WorkLocal: {"work: local", 4}, WorkArray: {"work: array", 12}, WorkVector: {"work: vector", 3}, WorkStruct: {"work: struct", 2},
	WorkRegister: {"work: Wine register", 3}, WorkMoveCounter: {"work: move a counter", 3},

	CallWithLoop: {"call: holds a loop", 40}, CallInout: {"call: inout or out", 40}, CallGlobal: {"call: writes a global", 20},

	WithDeeperIf: {"jump under one more if", 36}, WithWorkBetweenIfs: {"work between the ifs", 60},
	WithWorkBeforeJump: {"work before the jump", 36}, WithWorkInOtherArm: {"work in the staying arm", 20},
	WithJumpInElse: {"jump in the else arm", 18}, WithCountingDown: {"counting down", 30},
	WithOperandsSwapped: {"operands swapped", 22}, WithCompoundTest: {"second condition in the test", 8},
	WithCounterReadAfter: {"counter read after the loop", 30}, WithTrailingBreak: {"trailing break", 2},
	WithLoopUnderIf: {"loop under an if", 10}, WithAnotherLoop: {"loop after a loop", 36},
	WithUnknownChecksum: {"checksum starts from an input", 30}, WithUniformArray: {"uniform array", 25},
	WithGuardedIndex: {"guarded index", 30}, WithFallThrough: {"switch falls through", 30},
	WithGlobalCounter: {"global counter", 20}, WithReturnedParameter: {"loop in a function with out or inout", 40},
	WithEqualityTest: {"== or != allowed in the test", 80}, WithNegatedTest: {"negated test", 5}, WithExtendedTest: {"|| in the test", 4},
	WithVaryingStep: {"step from an input", 4}, WithVectorStep: {"whole vector stepped", 50}, WithJumpInBothArms: {"jumps in both arms", 8},
	WithComputedIndex: {"computed index", 20}, WithIndexedVector: {"indexed vector", 12}, WithNestedBound: {"bound within a bound", 15},
}

func (f Feature) String() string { return features[f].name }

// Policy holds every weight and size limit of the generator.
type Policy struct {
	Weights [featureCount]int32
	// MaxLoops limits the loops in a case, and MaxLoopDepth their nesting.
	MaxLoops, MaxLoopDepth int
	// MaxIfDepth limits the ifs and switches around a statement, within its loop.
	MaxIfDepth int
	// MaxStatements limits the statements drawn for a loop's body.
	MaxStatements int
	// Portable keeps to what GLSL promises of every compiler. Otherwise cases use
	// all of IEEE: rounding, NaN, infinities, denormals and the sign of zero.
	Portable bool
}

// DefaultPolicy returns the policy that the commands use.
func DefaultPolicy() Policy {
	p := Policy{MaxLoops: 4, MaxLoopDepth: 3, MaxIfDepth: 8, MaxStatements: 3}
	for f := range p.Weights {
		p.Weights[f] = features[f].weight
	}
	return p
}

// reshuffle scales each weight for one case. Features that are rare on average
// then crowd some cases, and are absent from others where they might mask a bug.
func (p *Policy) reshuffle(src Source) {
	eighths := [16]int32{0, 2, 4, 4, 8, 8, 8, 8, 8, 8, 8, 8, 8, 12, 16, 24}
	const perDraw = 7
	var draw int
	for f := range p.Weights {
		if f%perDraw == 0 {
			draw = src.IntN(1 << (4 * perDraw))
		}
		p.Weights[f] = (p.Weights[f]*eighths[draw&15] + 7) / 8
		draw >>= 4
	}
}
