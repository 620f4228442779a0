package piglit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Format returns t as a shader_test.
func Format(t *shader.Test) string {
	w := &writer{test: t, tolerance: newCommandReader(t).tolerance}
	if t.Comment != "" {
		for text := range strings.Lines(strings.ReplaceAll(t.Comment, "\r", "\n") + "\n") {
			w.line(strings.TrimSpace("# " + text))
		}
		w.line()
	}
	w.requirements()
	if t.Stage(shader.Vertex) == nil && t.Stage(shader.Compute) == nil {
		w.line("\n[vertex shader passthrough]")
	}
	for _, s := range t.Stages {
		fmt.Fprintf(w, "\n[%s shader]\n%s", s.Stage, s)
	}
	w.line("\n[test]")
	w.surface()
	for i, c := range t.Commands {
		if i > 0 && isProbe(t.Commands[i-1]) && !isProbe(c) {
			w.line()
		}
		w.command(c)
	}
	return w.String()
}

func isProbe(c shader.Command) bool {
	_, ok := c.(*shader.Probe)
	return ok
}

type writer struct {
	strings.Builder
	test      *shader.Test
	tolerance [4]float32
}

func (w *writer) line(words ...string) { w.WriteString(strings.Join(words, " ") + "\n") }

func (w *writer) requirements() {
	var version shader.Version
	for _, s := range w.test.Stages {
		version = max(version, s.Version)
	}
	w.line("[require]")
	if w.test.Surface.Format != shader.Unorm8 && version < 130 {
		w.line("GL >= 3.0")
	}
	if slices.ContainsFunc(w.test.Stages, (*shader.Shader).NeedsCompatibility) {
		w.line("GL COMPAT >= 3.2")
	}
	if es := w.test.Stages[0].ES; es != 0 {
		fmt.Fprintf(w, "GL ES >= %s\nGLSL ES >= %s\n", max(es, 200).String()[:3], es)
	} else {
		w.line("GLSL >=", version.String())
	}
	if compute := w.test.Stage(shader.Compute); compute != nil && version < 430 {
		w.line(strings.Join(shader.ComputeExtensions, "\n"))
	}
	surface := w.test.Surface
	if surface.Format == shader.Float32 {
		w.line("GL_ARB_texture_storage")
	}
	if surface.Bounds() != window.Bounds() && (surface.Format == shader.Unorm8 || needsViewport(w.test) || !surface.Bounds().In(window.Bounds())) && surface.Format != shader.Words {
		fmt.Fprintf(w, "SIZE %d %d\n", surface.Width, surface.Height)
	}
}

// needsViewport reports whether it matters to t that the viewport fits the
// surface. shader_runner keeps the window's viewport when it draws on a texture.
func needsViewport(t *shader.Test) bool {
	return t.Stage(shader.Vertex) != nil || slices.ContainsFunc(t.Commands, func(c shader.Command) bool {
		d, ok := c.(*shader.Draw)
		return ok && *d != *shader.FullDraw
	})
}

// surface draws on a texture of 32-bit channels, on a unit that no sampler reads.
func (w *writer) surface() {
	surface, unit := w.test.Surface, 0
	for _, s := range w.test.Stages {
		if slices.ContainsFunc(s.Globals, func(d *shader.Decl) bool { return d.Var.Type == shader.Sampler2D }) {
			unit = 1
		}
	}
	for _, c := range w.test.Commands {
		switch c := c.(type) {
		case *shader.SetTexture:
			unit = max(unit, c.Unit+1)
		case *shader.Set:
			if w.test.Uniform(c.Name).Type == shader.Sampler2D {
				unit = max(unit, int(c.Values[0])+1)
			}
		}
	}
	switch surface.Format {
	case shader.Float32:
		fmt.Fprintf(w, "texture storage %d 2D GL_RGBA32F (1 %d %d)\nfb tex 2d %[1]d\nclear color 0.0 0.0 0.0 0.0\nclear\n\n", unit, surface.Width, surface.Height)
	case shader.Words:
		fmt.Fprintf(w, "ssbo 0 %d\n\n", surface.Width*pixelBytes)
	case shader.Int32:
		fmt.Fprintf(w, "texture integer %d (%d, %d) (0, 0) GL_RGBA32I\nfb tex 2d %[1]d\n\n", unit, surface.Width, surface.Height)
	}
}

func floats(separator string, values ...float32) string {
	bits := make([]scalar.Bits, len(values))
	for i, value := range values {
		bits[i] = scalar.FromFloat(value)
	}
	return shader.Join(shader.KindFloat, bits, separator)
}

func (w *writer) command(c shader.Command) {
	switch c := c.(type) {
	case *shader.Set, *shader.SetTexture:
		w.line(FormatInput(w.test, c))
	case *shader.Clear:
		w.line("clear color", shader.Join(shader.KindFloat, c.Color[:], " "))
		w.line("clear")
	case *shader.Draw:
		if c.Tex == [4]float32{} {
			fmt.Fprintf(w, "draw rect %g %g %g %g\n", c.X, c.Y, c.Width, c.Height)
		} else {
			w.line("draw rect tex", floats(" ", c.X, c.Y, c.Width, c.Height), floats(" ", c.Tex[:]...))
		}
	case *shader.Dispatch:
		fmt.Fprintf(w, "compute %d %d %d\n", c.Groups[0], c.Groups[1], c.Groups[2])
	case *shader.Probe:
		w.probe(c)
	}
}

// FormatInput returns the line for a command that sets a uniform or a texture,
// or "" for any other.
func FormatInput(t *shader.Test, c shader.Command) string {
	switch c := c.(type) {
	case *shader.Set:
		leaf, _ := t.Uniform(c.Name).Type.LeafAt(c.Offset)
		given := commandType(leaf)
		words := []string{"uniform", given.Name, t.PathOf(c)}
		for _, value := range c.Values {
			if given.Kind == shader.KindFloat && !value.IsFinite() {
				words = append(words, fmt.Sprintf("%#08x", uint32(value)))
			} else {
				words = append(words, shader.Format(given.Kind, value))
			}
		}
		return strings.Join(words, " ")
	case *shader.SetTexture:
		quadrants := c.Texture.Quadrants
		text := func(i int) string { return shader.Float32.Text(quadrants[i]) }
		if !c.Texture.Bordered { // piglit has no other such texture.
			return fmt.Sprintf("texture rgbw %d (2, 2)", c.Unit)
		}
		if quadrants[0] == quadrants[3] && quadrants[1] == quadrants[2] {
			return fmt.Sprintf("texture checkerboard %d 0 (2, 2) %s %s", c.Unit, text(0), text(1))
		}
		return fmt.Sprintf("texture quads %d 0 (2, 2) (1, 1) %s %s %s %s", c.Unit, text(0), text(1), text(2), text(3))
	}
	return ""
}

func (w *writer) probe(p *shader.Probe) {
	surface, area := w.test.Surface, p.Area
	if surface.Format == shader.Words {
		for c, want := range p.Want {
			if p.Tolerance[c] != shader.Unchecked {
				fmt.Fprintf(w, "probe ssbo int 0 %d == %d\n", area.Min.X*pixelBytes+4*c, want.Int())
			}
		}
		return
	}
	// piglit multiplies these by the size and truncates, so none may fall short.
	fraction := func(n, of int) float32 {
		f := float32(n) / float32(of)
		if int(f*float32(of)) < n {
			f = math.Nextafter32(f, 2)
		}
		return f
	}
	relative := "(" + floats(", ", fraction(area.Min.X, surface.Width), fraction(area.Min.Y, surface.Height),
		fraction(area.Dx(), surface.Width), fraction(area.Dy(), surface.Height)) + ")"
	if surface.Format == shader.Int32 {
		w.line("relative probe rect rgba int", relative, shader.Int32.Text(p.Want))
		return
	}
	channels, want, tolerance := "rgba", p.Want[:], p.Tolerance
	if tolerance[3] == shader.Unchecked {
		channels, want, tolerance[3] = "rgb", want[:3], w.tolerance[3]
	}
	if tolerance != w.tolerance {
		w.tolerance = tolerance
		w.line("tolerance", floats(" ", tolerance[:]...))
	}
	switch {
	case area == surface.Bounds():
		w.line("probe all", channels, shader.Join(shader.KindFloat, want, " "))
	case area.Dx() == 1 && area.Dy() == 1:
		fmt.Fprintf(w, "probe %s %d %d %s\n", channels, area.Min.X, area.Min.Y, shader.Join(shader.KindFloat, want, " "))
	default:
		w.line("relative probe rect", channels, relative, "("+shader.Join(shader.KindFloat, want, ", ")+")")
	}
}
