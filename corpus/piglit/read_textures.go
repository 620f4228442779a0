package piglit

import (
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

func (r *commandReader) texture(a arguments, bordered bool, level, width, height int, quadrants ...shader.Pixel) error {
	if a.values[0] >= mostUnits {
		return a.unsupported("a texture unit past 31")
	}
	if level != 0 || width%2 != 0 || height%2 != 0 {
		return a.unsupported("a texture that has levels or unequal quadrants")
	}
	c := &shader.SetTexture{Unit: a.int(0), Texture: shader.Texture{Bordered: bordered}}
	for i, color := range quadrants {
		c.Texture.Quadrants[i] = shader.Unorm8.Store(color)
	}
	return r.add(c)
}

func (r *commandReader) rgbwTexture(a arguments) error {
	one := scalar.FromFloat(1)
	return r.texture(a, false, 0, a.int(1), a.int(2),
		shader.Pixel{one, 0, 0, one}, shader.Pixel{0, one, 0, one}, shader.Pixel{0, 0, one, one}, shader.Pixel{one, one, one, one})
}

func (r *commandReader) checkerboardTexture(a arguments) error {
	return r.texture(a, true, a.int(1), a.int(2), a.int(3), a.pixel(4), a.pixel(8), a.pixel(8), a.pixel(4))
}

func (r *commandReader) quadsTexture(a arguments) error {
	if a.int(2) != 2*a.int(4) || a.int(3) != 2*a.int(5) {
		return a.unsupported("a texture that has unequal quadrants")
	}
	return r.texture(a, true, a.int(1), a.int(2), a.int(3), a.pixel(6), a.pixel(10), a.pixel(14), a.pixel(18))
}

func (r *commandReader) floatSurface(a arguments) error {
	if a.words[1] != "2D" || a.words[2] != "GL_RGBA32F" {
		return a.unsupported("texture storage other than 2D GL_RGBA32F")
	}
	return r.offerSurface(a, shader.Float32, a.words[4:])
}

func (r *commandReader) intSurface(a arguments) error {
	if a.words[5] != "GL_RGBA32I" || a.int(3) != 0 || a.int(4) != 0 {
		return a.unsupported("an integer texture other than (0, 0) GL_RGBA32I")
	}
	return r.offerSurface(a, shader.Int32, a.words[1:])
}

func (r *commandReader) offerSurface(a arguments, format shader.PixelFormat, size []string) error {
	surface := shader.Surface{Format: format}
	err := resize(&surface, a.line, size)
	r.surfaces[a.words[0]] = surface
	return err
}

func (r *commandReader) useSurface(a arguments) error {
	surface, offered := r.surfaces[a.words[0]]
	if !offered || r.painted {
		return a.unsupported("drawing on a patterned texture, or on more than one surface,")
	}
	r.test.Surface = surface
	return nil
}

const pixelBytes = 16

func (r *commandReader) useBuffer(a arguments) error {
	if a.int(0) != 0 || r.painted || r.test.Stage(shader.Compute) == nil {
		return a.unsupported("a buffer, other than number 0 of a compute shader,")
	}
	r.test.Surface = shader.Surface{Format: shader.Words}
	return resize(&r.test.Surface, a.line, []string{strconv.Itoa((a.int(1) + pixelBytes - 1) / pixelBytes), "1"})
}
