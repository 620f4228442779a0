package spirv

import (
	"slices"
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// The storage classes of the interface.
const (
	classUniformConstant = 0
	classInput           = 1
	classUniform         = 2
	classOutput          = 3
	classStorageBuffer   = 12
)

// Slot is a part of a module's interface.
type Slot struct {
	shader.Slot
	// It starts at scalar number First of Variable.
	Variable ID
	First    int
	// In the source it starts at scalar number SourceFirst of the variable named
	// Source, which is a member of Variable if that is a block with no name.
	Source      string
	SourceFirst int
}

// Scalar returns a place that is that of scalar number i alone.
func (s *Slot) Scalar(i int) shader.Place {
	p := s.Place
	switch {
	case p.InBlock && s.Type.IsMatrix():
		p.Offset += i/s.Type.Rows*p.ColumnStride + i%s.Type.Rows*p.RowStride
		p.ColumnStride, p.RowStride = 0, 0
	case p.InBlock:
		p.Offset += 4 * i
	case p.Storage == shader.Uniform || !s.Type.IsMatrix():
		p.Component += i
	default:
		p.Location, p.Component = p.Location+i/s.Type.Rows, p.Component+i%s.Type.Rows
	}
	return p
}

// InterfaceChange says how after differs from before in what an application
// relies on, or returns "". What after no longer uses may change freely.
func InterfaceChange(before, after *Module) string {
	plain := func(m *Module) (slots []shader.Slot) {
		for _, s := range m.Slots() {
			slots = append(slots, s.Slot)
		}
		return slots
	}
	return shader.SlotChange(plain(before), plain(after))
}

// Slots returns the parts of the interface, in the order of their declarations.
func (m *Module) Slots() []Slot {
	f := flattener{Module: m, used: m.uses()}
	for _, in := range m.Globals {
		if in.Op == OpVariable {
			f.variable(in)
		}
	}
	return f.slots
}

// flattener takes variables apart into slots.
type flattener struct {
	*Module
	used     map[ID][]reach
	slots    []Slot
	root     *Type // of the variable
	location int   // of the next slot
}

func (f *flattener) variable(in Inst) {
	t, own := f.types[in.Arg(0)], f.notes[target{in.Arg(1), whole}]
	s := Slot{Variable: in.Arg(1), Source: own.text()}
	s.Name = s.Source
	switch class := in.Arg(2); class {
	case classInput:
		s.Storage = shader.In
	case classOutput:
		s.Storage = shader.Out
	case classUniformConstant:
		s.Storage = shader.Uniform
	case classUniform, classStorageBuffer:
		s.Storage, s.InBlock = shader.Uniform, true
		if _, isBuffer := f.notes[target{t.id, whole}].find(decorBufferBlock); isBuffer || class == classStorageBuffer {
			s.Storage = shader.Buffer
		}
	default:
		return
	}
	// Some versions of glslang give every uniform a binding, which means nothing for the rest.
	if s.InBlock || t.Type == shader.Sampler2D || t.Elem == shader.Sampler2D {
		s.Set, _ = own.find(decorSet)
		s.Binding, _ = own.find(decorBinding)
	}
	f.root, f.location = t, shader.NoLocation
	f.flatten(t, f.decorated(s, own))
}

// decorated returns s as the decorations of a variable or a member place it.
func (f *flattener) decorated(s Slot, n *notes) Slot {
	if builtIn, ok := n.find(decorBuiltIn); ok {
		s.BuiltIn, f.location = builtIn+1, 0
	}
	if location, ok := n.find(decorLocation); ok && !s.InBlock {
		f.location = location
	}
	if component, ok := n.find(decorComponent); ok {
		s.Component = component
	}
	if offset, ok := n.find(decorOffset); ok && s.InBlock {
		s.Offset += offset
	}
	if stride, ok := n.find(decorMatrixStride); ok && s.InBlock {
		s.ColumnStride, s.RowStride = stride, 4
		if _, byRows := n.find(decorRowMajor); byRows {
			s.ColumnStride, s.RowStride = 4, stride
		}
	}
	return s
}

// flatten adds the slots of a value of type t, which starts where s does.
func (f *flattener) flatten(t *Type, s Slot) {
	switch {
	case t.Size == 0:
	case t.Kind == shader.KindArray:
		stride, _ := f.notes[target{t.id, whole}].find(decorArrayStride)
		for i := range t.Len {
			element := s.part("["+strconv.Itoa(i)+"]", i*t.Elem.Size)
			if s.InBlock {
				element.Offset += i * stride
			}
			f.flatten(t.parts[0], element)
		}
	case t.Kind == shader.KindStruct:
		for i, field := range t.Fields {
			member := s.part("."+field.Name, field.Offset)
			if field.Name == "" {
				member.Name = ""
			} else if s.Source == "" && t == f.root {
				member.Name, member.Source, member.SourceFirst = field.Name, field.Name, 0
			}
			f.flatten(t.parts[i], f.decorated(member, f.notes[target{t.id, i}]))
		}
	default:
		s.Type, s.Location = t.Type, f.location
		s.Used = slices.ContainsFunc(f.used[s.Variable], func(r reach) bool { return r.first < s.First+t.Size && s.First < r.first+r.Size })
		if f.slots = append(f.slots, s); f.location != shader.NoLocation {
			f.location += shader.Locations(s.Storage, t.Type)
		}
	}
}

// part returns the slot for a member or an element that starts so many scalars into s.
func (s Slot) part(suffix string, scalars int) Slot {
	if s.Name != "" {
		s.Name += suffix
	}
	s.First, s.SourceFirst = s.First+scalars, s.SourceFirst+scalars
	return s
}
