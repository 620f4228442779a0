// Package spirv reads SPIR-V modules, as far as running them and comparing their
// interfaces needs, and puts a Test in the GLSL that glslang turns into them.
package spirv

import "github.com/unrollfuzz/unrollfuzz/shader"

// ID names a type, a value, a block or a function. Literals share its type, as
// an instruction's operands are a mix of the two.
type ID = uint32

// Inst is an instruction. One of the GLSL.std.450 set has its own Op, and its
// operands are laid out as a core instruction's are.
type Inst struct {
	Op   Op
	Args []ID // with the result's type and ID first, if it has them
}

// Arg returns operand i, or zero, which names nothing, if there are too few.
func (in Inst) Arg(i int) ID {
	if i < len(in.Args) {
		return in.Args[i]
	}
	return 0
}

// From returns the operands from number i on.
func (in Inst) From(i int) []ID { return in.Args[min(i, len(in.Args)):] }

// Module is a parsed module. It is immutable, and has not been validated.
type Module struct {
	Entry     ID     // the function of the first entry point
	Globals   []Inst // constants, undefined values and variables
	Functions map[ID][]Inst

	code      []Inst // all the functions, each from its OpFunction to before its end
	types     map[ID]*Type
	constants map[ID]uint32 // the scalar ones
	notes     map[target]*notes
}

// Pair is one stage of a Test as SPIR-V.
type Pair struct {
	// Before is what glslang made of the stage. Its names say where each of the
	// Test's variables is bound.
	Before *Module
	// After is the module to run. It may be Before.
	After *Module
}

// Type is a type of value, or a pointer to one.
type Type struct {
	*shader.Type // of a pointer, what it points at
	Pointer      bool

	id    ID      // under which its decorations are
	parts []*Type // a struct's members, or an array's element
}

// Type returns the type of that ID, or nil.
func (m *Module) Type(id ID) *Type { return m.types[id] }

// Constant returns the value of a scalar constant, or false if id is not one.
func (m *Module) Constant(id ID) (uint32, bool) {
	value, ok := m.constants[id]
	return value, ok
}

// Part returns the type of a member, element, column or component of t, and the
// number of scalars before it. The type is nil if t has no such part.
func Part(t *shader.Type, index uint32) (part *shader.Type, offset int) {
	if element, n := t.Indexed(); index < uint32(n) {
		return element, int(index) * element.Size
	}
	if index < uint32(len(t.Fields)) {
		return t.Fields[index].Type, t.Fields[index].Offset
	}
	return nil, 0
}

// The bits of a loop control.
const (
	controlUnroll     = 1
	controlDontUnroll = 2
)

// Loops returns the number of loops.
func (m *Module) Loops() int { return m.loopsWith(0) }

// HintedLoops returns the number of loops that have the Unroll control.
func (m *Module) HintedLoops() int { return m.loopsWith(controlUnroll) }

// PartlyUnrolledLoops returns the number of loops that have the DontUnroll
// control, which spirv-opt puts on a loop that it unrolls in part. HintedLoops
// need not fall then, as the loop for the remaining trips keeps its hint.
func (m *Module) PartlyUnrolledLoops() int { return m.loopsWith(controlDontUnroll) }

func (m *Module) loopsWith(control uint32) int {
	n := 0
	for _, in := range m.code {
		if in.Op == OpLoopMerge && in.Arg(2)&control == control {
			n++
		}
	}
	return n
}
