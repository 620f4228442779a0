package interp

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

// transfer is a copy between a register of the test's variables and one of the module's.
type transfer struct{ from, to reg }

// interfaceOf declares the variables of s that commands and other stages reach.
func (l *lowerer) interfaceOf(s *shader.Shader) {
	initial := s.InitialValues()
	for _, d := range s.Globals {
		if v := d.Var; v.IsInput() {
			l.inputs = append(l.inputs, binding{v, l.declare(v)})
			copy(l.image[l.regOf[v.ID]:], initial[v])
		}
	}
	for _, d := range s.Globals {
		if v := d.Var; v.Storage == shader.Out || v.Storage == shader.Buffer {
			if l.outs = append(l.outs, binding{v, l.declare(v)}); v.Storage == shader.Out {
				l.unset(l.regOf[v.ID], v.Type.Size)
			}
		}
	}
}

// bind copies the test's inputs to whatever pair.After has in their places, as an
// API would, and returns the copies that bring its outputs back.
func (l *spirvLowerer) bind(pair spirv.Pair) (outputs []transfer) {
	bound := l.places(pair.Before)
	for _, slot := range pair.After.Slots() {
		if !slot.Used {
			continue
		}
		for i := range slot.Type.Size {
			theirs := l.values[slot.Variable].place.base + reg(slot.First+i)
			ours, found := bound[slot.Scalar(i)]
			if found && slot.Storage != shader.Out {
				l.move(theirs, ours)
			}
			if found && (slot.Storage == shader.Out || slot.Storage == shader.Buffer) {
				outputs = append(outputs, transfer{theirs, ours})
			}
		}
	}
	return outputs
}

// places says which register of the test's variables is at each place of m.
func (l *spirvLowerer) places(m *spirv.Module) map[shader.Place]reg {
	bound := map[shader.Place]reg{}
	for _, slot := range m.Slots() {
		v := l.shader.Global(slot.Source)
		if v == nil || v.Storage != slot.Storage || slot.SourceFirst+slot.Type.Size > v.Type.Size {
			if slot.Used {
				panic(refusal("a module with a variable that its source lacks is not supported"))
			}
			continue
		}
		for i := range slot.Type.Size {
			if _, taken := bound[slot.Scalar(i)]; taken {
				panic(refusal("two variables in one place are not supported"))
			}
			bound[slot.Scalar(i)] = l.regOf[v.ID] + reg(slot.SourceFirst+i)
		}
	}
	return bound
}
