package spirv

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

const (
	magic       = 0x07230203
	headerWords = 5
)

// target is what a name or a decoration is for: an ID, or a member of a struct type.
type target struct {
	id     ID
	member int
}

const whole = -1

type decoration uint32

const (
	decorBufferBlock  decoration = 3
	decorRowMajor     decoration = 4
	decorArrayStride  decoration = 6
	decorMatrixStride decoration = 7
	decorBuiltIn      decoration = 11
	decorLocation     decoration = 30
	decorComponent    decoration = 31
	decorBinding      decoration = 33
	decorSet          decoration = 34
	decorOffset       decoration = 35
)

// notes is the name and the decorations of a target.
type notes struct {
	name        []uint32
	decorations [][]uint32 // each its number, and then its operands
}

// Parse reads a little-endian module. The error is an *Unsupported if it
// declares something that GLSL as we read it cannot.
func Parse(data []byte) (*Module, error) {
	if len(data) < 4*headerWords || len(data)%4 != 0 || binary.LittleEndian.Uint32(data) != magic {
		return nil, errors.New("not a SPIR-V module")
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	p := parser{Module: &Module{
		Functions: map[ID][]Inst{}, code: make([]Inst, 0, len(words)/4),
		types: map[ID]*Type{}, constants: map[ID]uint32{}, notes: map[target]*notes{},
	}}
	for at := headerWords; at < len(words); {
		end := at + int(words[at]>>16)
		if end == at || end > len(words) {
			return nil, fmt.Errorf("the SPIR-V instruction at word %d has a bad length", at)
		}
		if err := p.add(Inst{Op(words[at] & 0xffff), words[at+1 : end : end]}); err != nil {
			return nil, err
		}
		at = end
	}
	if p.start != len(p.code) || p.Functions[p.Entry] == nil {
		return nil, errors.New("the SPIR-V module is cut short, or has no entry point")
	}
	return p.Module, nil
}

type parser struct {
	*Module
	glslSet ID
	start   int // in code, of the function being read
	storage int // scalars in the variables so far
}

func (p *parser) add(in Inst) error {
	if in.Op != OpFunction && p.start == len(p.code) {
		return p.declare(in)
	}
	switch {
	case in.Op == OpFunctionEnd:
		p.Functions[p.code[p.start].Arg(1)], p.start = slices.Clip(p.code[p.start:]), len(p.code)
		return nil
	case in.Op == OpExtInst && len(in.Args) > 4 && in.Args[2] == p.glslSet && Op(in.Args[3]) < glsl:
		in.Op = glsl + Op(in.Args[3])
		copy(in.Args[2:], in.Args[:2])
		in.Args = in.Args[2:]
	}
	p.code = append(p.code, in)
	return nil
}

// declare reads an instruction from outside the functions.
func (p *parser) declare(in Inst) error {
	switch in.Op {
	case OpEntryPoint:
		p.Entry = cmp.Or(p.Entry, in.Arg(1))
	case OpExtInstImport:
		if text(in.From(1)) == "GLSL.std.450" {
			p.glslSet = in.Arg(0)
		}
	case OpName:
		p.notesFor(in.Arg(0), whole).name = in.From(1)
	case OpMemberName:
		p.notesFor(in.Arg(0), int(in.Arg(1))).name = in.From(2)
	case OpDecorate:
		p.notesFor(in.Arg(0), whole).decorate(in.From(1))
	case OpMemberDecorate:
		p.notesFor(in.Arg(0), int(in.Arg(1))).decorate(in.From(2))
	case OpConstant, OpConstantTrue, OpConstantFalse, OpConstantComposite, OpConstantNull, OpUndef, OpVariable:
		return p.global(in)
	case OpTypeFunction:
	default:
		// The opcodes in between declare types, other constants and groups of
		// decorations. The rest have no bearing on what a module computes.
		if in.Op >= OpTypeVoid && in.Op < OpVectorExtractDynamic {
			return p.declareType(in)
		}
	}
	return nil
}

func (p *parser) global(in Inst) error {
	t := p.types[in.Arg(0)]
	if t == nil || t.Pointer != (in.Op == OpVariable) && in.Op != OpUndef {
		return errors.New("a SPIR-V constant or variable has a bad type")
	}
	if p.storage += t.Size; p.storage > shader.MaxStorage {
		return errors.New("the SPIR-V module's constants and variables are too large")
	}
	if t.IsScalar() && (in.Op == OpConstant || in.Op == OpConstantNull) {
		p.constants[in.Arg(1)] = in.Arg(2)
	}
	p.Globals = append(p.Globals, in)
	return nil
}

func (m *Module) notesFor(id ID, member int) *notes {
	key := target{id, member}
	if m.notes[key] == nil {
		m.notes[key] = new(notes)
	}
	return m.notes[key]
}

func (n *notes) decorate(words []uint32) {
	if len(words) > 0 {
		n.decorations = append(n.decorations, words)
	}
}

// find returns the operand of a decoration, and whether it is there. n may be nil.
func (n *notes) find(d decoration) (int, bool) {
	if n == nil {
		return 0, false
	}
	for _, words := range n.decorations {
		if decoration(words[0]) == d {
			return int(Inst{Args: words}.Arg(1)), true
		}
	}
	return 0, false
}

func (n *notes) text() string {
	if n == nil {
		return ""
	}
	return text(n.name)
}

// text decodes a literal string.
func text(words []uint32) string {
	bytes := make([]byte, 0, 64)
	for _, word := range words {
		bytes = binary.LittleEndian.AppendUint32(bytes, word)
	}
	if end := slices.Index(bytes, 0); end >= 0 {
		bytes = bytes[:end]
	}
	return string(bytes)
}
