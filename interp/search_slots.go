package interp

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// slot is one scalar that the search may choose: part of a uniform, or one
// channel of a texture of solid colour.
type slot struct {
	binding
	offset int
	kind   shader.Kind
	pinned bool
	value  scalar.Bits // if pinned
}

func (s slot) regs() []reg {
	r := s.base + reg(s.offset)
	if s.kind == shader.KindSampler {
		return []reg{r, r + 4, r + 8, r + 12}
	}
	return []reg{r}
}

// findSlots makes slots of the inputs that the code reads, and of their
// neighbours in the same vector or matrix, which a command sets together.
func (s *searcher) findSlots() {
	if len(s.inputs) == 0 {
		return
	}
	last := s.inputs[len(s.inputs)-1]
	read := s.registersRead(int(last.base) + last.v.Type.Size)
	for _, in := range s.inputs {
		if in.v.Type == shader.Sampler2D {
			for i, value := range solid(shader.Pixel{}).Scalars() {
				s.set(in.base+reg(i), value)
			}
		}
		for offset := 0; offset < in.v.Type.Size; {
			leaf, _ := in.v.Type.LeafAt(offset)
			if slices.Contains(read[int(in.base)+offset:][:leaf.Size], true) {
				for i := range min(leaf.Size, slotsIn(leaf)) {
					s.slots = append(s.slots, s.newSlot(in, offset+i, leaf.Kind))
				}
			}
			offset += leaf.Size
		}
	}
}

func (s *searcher) newSlot(in binding, offset int, kind shader.Kind) slot {
	made := slot{binding: in, offset: offset, kind: kind}
	for _, pin := range s.Pinned {
		if i := offset - pin.Offset; pin.Name == in.v.Name && i >= 0 && i < len(pin.Values) {
			if made.pinned, made.value = true, pin.Values[i]; kind == shader.KindSampler {
				made.value = shader.Unorm8.Store(shader.Pixel{made.value})[0]
			}
		}
	}
	return made
}

// solid returns the only texture of one chosen colour that piglit can make.
func solid(color shader.Pixel) shader.Texture {
	return shader.Texture{Quadrants: [4]shader.Pixel{color, color, color, color}, Bordered: true}
}

func slotsIn(leaf *shader.Type) int {
	if leaf.Kind == shader.KindSampler {
		return len(shader.Pixel{})
	}
	return leaf.Size
}

// registersRead reports which of the first n registers the code may read.
func (p *program) registersRead(n int) []bool {
	read := make([]bool, n)
	mark := func(r reg) {
		if int(r) < n {
			read[r] = true
		}
	}
	for _, in := range p.code {
		switch in.op {
		case opUnset:
			continue
		case opIndex, opRequire, opTrace:
		case opLoad:
			for r := in.b; r < in.b+in.c && int(r) < n; r++ {
				mark(r)
			}
		case opSelect:
			mark(in.c)
			fallthrough
		default:
			mark(in.b)
		}
		mark(in.a)
	}
	for _, b := range p.blocks {
		if b.exit == exitBranch {
			mark(b.cond)
		}
	}
	return read
}

// appendSets appends the commands that give the slots their values, which they keep.
func (s *searcher) appendSets(commands []shader.Command, values input) []shader.Command {
	sets := make([]shader.Set, 0, len(values)) // one allocation for all
	unit := 0
	for i := 0; i < len(values); {
		first := s.slots[i]
		leaf, _ := first.v.Type.LeafAt(first.offset)
		own := values[i:][:slotsIn(leaf):slotsIn(leaf)]
		if i += len(own); leaf.Kind == shader.KindSampler {
			commands = append(commands, &shader.SetTexture{Unit: unit, Texture: solid(shader.Pixel(own))})
			own = []scalar.Bits{scalar.Bits(unit)}
			unit++
		}
		sets = append(sets, shader.Set{Name: first.v.Name, Offset: first.offset, Values: own})
		commands = append(commands, &sets[len(sets)-1])
	}
	return commands
}
