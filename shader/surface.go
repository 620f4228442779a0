package shader

import (
	"image"
	"math"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Pixel is four channels: ints or floats, as its surface has.
type Pixel [4]scalar.Bits

// PixelFormat is how a surface stores each channel.
type PixelFormat uint8

// The formats. The 32-bit ones keep every bit that a shader writes.
const (
	Unorm8 PixelFormat = iota
	Float32
	Int32
	// Words is a compute shader's storage buffer, seen as one row of pixels of four ints.
	Words
)

// IsInteger reports whether the format's channels are ints.
func (f PixelFormat) IsInteger() bool { return f >= Int32 }

// Kind returns the kind of value that the format's channels hold.
func (f PixelFormat) Kind() Kind {
	if f.IsInteger() {
		return KindInt
	}
	return KindFloat
}

// Store returns what reads back after a shader writes p. All NaNs become one.
func (f PixelFormat) Store(p Pixel) Pixel {
	for c, value := range p {
		switch {
		case f == Float32:
			p[c] = value.Canonical()
		case f == Unorm8 && value.Float() > 0:
			p[c] = scalar.FromFloat(float32(math.Round(float64(min(value.Float(), 1))*255) / 255))
		case f == Unorm8:
			p[c] = 0
		}
	}
	return p
}

// Text returns p as "(r, g, b, a)".
func (f PixelFormat) Text(p Pixel) string { return "(" + Join(f.Kind(), p[:], ", ") + ")" }

// Join formats values, with a separator between them.
func Join(kind Kind, values []scalar.Bits, separator string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = Format(kind, value)
	}
	return strings.Join(texts, separator)
}

// Surface is what a test draws on.
type Surface struct {
	Width, Height int
	Format        PixelFormat
}

// Bounds returns the area of the whole surface.
func (s Surface) Bounds() image.Rectangle { return image.Rect(0, 0, s.Width, s.Height) }

// Blank returns the pixels that the surface starts with, bottom row first. They
// are zero, but for Int32, which GL cannot clear: there each holds its x and y,
// as piglit's integer texture does.
func (s Surface) Blank() []Pixel {
	pixels := make([]Pixel, s.Width*s.Height)
	for i := 0; i < len(pixels) && s.Format == Int32; i++ {
		pixels[i] = Pixel{scalar.Bits(i % s.Width), scalar.Bits(i / s.Width)}
	}
	return pixels
}

// Read returns the index of the pixel that speaks for a probe: the first in its
// area that fails it, or else the first.
func (s Surface) Read(pixels []Pixel, probe *Probe) int {
	area := probe.Area
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			// Most pixels are like their neighbour, which has passed.
			if at := y*s.Width + x; (x == area.Min.X || pixels[at] != pixels[at-1]) && !probe.Accepts(s.Format, pixels[at]) {
				return y*s.Width + x
			}
		}
	}
	return area.Min.Y*s.Width + area.Min.X
}
