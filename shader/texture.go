package shader

import "github.com/unrollfuzz/unrollfuzz/shader/scalar"

// Texture is four quadrants of solid colour, which is what piglit's patterns
// are. It has one level, and is sampled at the nearest texel.
type Texture struct {
	Quadrants [4]Pixel // bottom left, bottom right, top left, top right
	// Bordered textures are red outside, as piglit's checkerboards are. The others
	// go on as at their edge.
	Bordered bool
}

// BorderColor is what lies outside a bordered texture.
var BorderColor = [4]float32{1, 0, 0, 1}

// TextureSize is the number of scalars in a sampler's value.
const TextureSize = 17

// Scalars returns the value of a sampler that reads t.
func (t Texture) Scalars() (values [TextureSize]scalar.Bits) {
	for i, color := range t.Quadrants {
		copy(values[4*i:], color[:])
	}
	values[TextureSize-1] = scalar.FromBool(t.Bordered)
	return values
}

// sample reads a Texture. With one level, a bias or a level changes nothing.
func sample(b builder, args [][]Word, out []Word) {
	texels, s, t := args[0], args[1][0], args[1][1]
	atLeast := func(coordinate Word, edge float32) Word { return b.Apply(scalar.FGe, coordinate, b.float(edge)) }
	within := func(coordinate Word) Word { return b.Apply(scalar.Xor, atLeast(coordinate, 0), atLeast(coordinate, 1)) }
	right, top, inside := atLeast(s, 0.5), atLeast(t, 0.5), b.Apply(scalar.And, within(s), within(t))
	for c, border := range BorderColor {
		texel := b.Select(top, b.Select(right, texels[12+c], texels[8+c]), b.Select(right, texels[4+c], texels[c]))
		out[c] = b.Select(inside, texel, b.Select(texels[TextureSize-1], b.float(border), texel))
	}
}
