package shader

import "github.com/unrollfuzz/unrollfuzz/shader/scalar"

// UniformBlock is the memory of a std140 block that holds all of a shader's uniforms.
type UniformBlock struct {
	// Words starts as zeros. It is empty if the shader has no uniform.
	Words  []scalar.Bits
	places map[string][]int
}

// NewUniformBlock lays out the uniforms of s in the order of their declarations.
func NewUniformBlock(s *Shader) *UniformBlock {
	var layout bufferLayout
	places := map[string][]int{}
	for _, d := range s.Globals {
		if d.Var.Storage == Uniform {
			places[d.Var.Name] = layout.place(d.Var.Type, nil)
		}
	}
	layout.align(4)
	return &UniformBlock{make([]scalar.Bits, layout.end), places}
}

// Apply carries out a command, which must fit one of the uniforms.
func (b *UniformBlock) Apply(set *Set) {
	places := b.places[set.Name][set.Offset:]
	for i, value := range set.Values {
		b.Words[places[i]] = value
	}
}
