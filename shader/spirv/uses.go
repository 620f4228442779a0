package spirv

import "github.com/unrollfuzz/unrollfuzz/shader"

// reach is the part of a global variable that a pointer stays within.
type reach struct {
	*shader.Type
	variable ID
	first    int  // scalar
	exact    bool // the pointer is to the whole of that part
}

// uses lists the parts of each global variable that the code may read or write.
func (m *Module) uses() map[ID][]reach {
	pointers, uses, seen := map[ID]reach{}, map[ID][]reach{}, map[reach]bool{}
	for _, in := range m.Globals {
		if in.Op == OpVariable {
			pointers[in.Arg(1)] = reach{m.types[in.Arg(0)].Type, in.Arg(1), 0, true}
		}
	}
	use := func(ids ...ID) {
		for _, id := range ids {
			if r, ok := pointers[id]; ok && !seen[r] {
				seen[r], uses[r.variable] = true, append(uses[r.variable], r)
			}
		}
	}
	for _, in := range m.code {
		switch in.Op {
		case OpAccessChain, OpInBoundsAccessChain, OpCopyObject:
			if r, ok := pointers[in.Arg(2)]; ok {
				pointers[in.Arg(1)] = m.narrow(r, in.From(3))
			}
		case OpLoad:
			use(in.Arg(2))
		case OpStore:
			use(in.Arg(0))
		case OpCopyMemory:
			use(in.Arg(0), in.Arg(1))
		case OpFunctionCall:
			use(in.From(3)...)
		}
	}
	return uses
}

// narrow follows indices for as long as they are constants.
func (m *Module) narrow(r reach, indices []ID) reach {
	for _, id := range indices {
		index, constant := m.constants[id]
		part, offset := Part(r.Type, index)
		if r.exact = r.exact && constant && part != nil; r.exact {
			r.Type, r.first = part, r.first+offset
		}
	}
	return r
}
