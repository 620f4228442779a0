package piglit

import (
	"image"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// An areaReader returns the area of a probe, and how many arguments gave it.
type areaReader func(s shader.Surface, a arguments) (image.Rectangle, int)

func sized(x, y, w, h int) image.Rectangle {
	return image.Rectangle{Min: image.Pt(x, y), Max: image.Pt(x+w, y+h)}
}

func wholeArea(s shader.Surface, _ arguments) (image.Rectangle, int) { return s.Bounds(), 0 }

func pixelArea(_ shader.Surface, a arguments) (image.Rectangle, int) {
	return sized(int(a.float(0)), int(a.float(1)), 1, 1), 2
}

func rectArea(_ shader.Surface, a arguments) (image.Rectangle, int) {
	return sized(a.int(0), a.int(1), a.int(2), a.int(3)), 4
}

func scaled(a arguments, i, side int) int { return int(a.float(i) * float32(side)) }

func relativePixelArea(s shader.Surface, a arguments) (image.Rectangle, int) {
	return sized(min(scaled(a, 0, s.Width), s.Width-1), min(scaled(a, 1, s.Height), s.Height-1), 1, 1), 2
}

func relativeRectArea(s shader.Surface, a arguments) (image.Rectangle, int) {
	return sized(scaled(a, 0, s.Width), scaled(a, 1, s.Height), scaled(a, 2, s.Width), scaled(a, 3, s.Height)), 4
}

func probeOf(readArea areaReader, channels int) func(*commandReader, arguments) error {
	return func(r *commandReader, a arguments) error {
		surface := r.test.Surface
		area, used := readArea(surface, a)
		switch {
		case surface.Format == shader.Words || area.Empty() || !area.In(surface.Bounds()):
			return a.unsupported("a probe that is empty or outside the surface")
		case slices.Contains(a.line.words(), "int") != (surface.Format == shader.Int32):
			return a.errorf("the probe and the surface are not both of ints or both of floats")
		}
		probe := &shader.Probe{Area: area}
		if surface.Format != shader.Int32 {
			probe.Tolerance = r.tolerance
		}
		if copy(probe.Want[:], a.values[used:]); channels < 4 {
			probe.Tolerance[3] = shader.Unchecked
		}
		r.painted = true
		return r.add(probe)
	}
}

// probeBuffer joins probes of neighbouring words into one of a pixel.
func (r *commandReader) probeBuffer(a arguments) error {
	area, channel := sized(a.int(1)/pixelBytes, 0, 1, 1), a.int(1)%pixelBytes/4
	if r.test.Surface.Format != shader.Words || a.int(0) != 0 || a.words[2] != "==" || a.int(1) < 0 || !area.In(r.test.Surface.Bounds()) {
		return a.unsupported("a buffer probe, other than == within buffer 0,")
	}
	var probe *shader.Probe
	if n := len(r.test.Commands); n > 0 {
		probe, _ = r.test.Commands[n-1].(*shader.Probe)
	}
	if probe == nil || probe.Area != area || probe.Tolerance[channel] != shader.Unchecked {
		probe = &shader.Probe{Area: area, Tolerance: [4]float32{shader.Unchecked, shader.Unchecked, shader.Unchecked, shader.Unchecked}}
		r.test.Commands = append(r.test.Commands, probe)
	}
	probe.Want[channel], probe.Tolerance[channel] = a.values[3], 0
	return nil
}
