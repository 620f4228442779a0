package amber

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

func checkFragment(t *shader.Test) error {
	s, surface := t.Stages[0], t.Surface
	if surface.Width*surface.Height != 1 || surface.Format != shader.Int32 && surface.Format != shader.Float32 {
		return errors.New("a fragment test runs as a compute shader only if its surface is one pixel of 32-bit channels")
	}
	if len(s.BufferMembers()) > 0 {
		return errors.New("a buffer outside a compute shader is not supported")
	}
	if color, want := s.Color(), shader.Vector(surface.Format.Kind(), 4); color != nil {
		if leaf, _ := color.Type.LeafAt(0); leaf != want {
			return fmt.Errorf("the output %s is not of type %s", color.Name, want)
		}
	}
	for _, c := range t.Commands {
		if draw, ok := c.(*shader.Draw); shader.Runs(c) && (!ok || *draw != *shader.FullDraw) {
			return errors.New("a fragment test runs as a compute shader only if each draw covers the surface")
		}
	}
	return nil
}

func fromFragment(t *shader.Test) (*shader.Test, error) {
	s, err := computeShader(t.Stages[0], t.Surface.Format.Kind())
	if err != nil {
		return nil, err
	}
	commands := slices.Clone(t.Commands)
	for i, c := range commands {
		switch c := c.(type) {
		case *shader.Draw:
			commands[i] = &shader.Dispatch{Groups: [3]int{1, 1, 1}}
		case *shader.Probe:
			commands[i] = bitwise(c, t.Surface.Format)
		}
	}
	return &shader.Test{Comment: t.Comment, Stages: []*shader.Shader{s}, Surface: shader.Surface{Width: 1, Height: 1, Format: shader.Words}, Commands: commands}, nil
}

// bitwise returns a probe of only the channels in which p allows a single bit pattern.
func bitwise(p *shader.Probe, format shader.PixelFormat) *shader.Probe {
	out := *p
	for c, want := range p.Want {
		if !format.IsInteger() && (p.Tolerance[c] > 0 || want.IsZero() || !want.IsFinite()) {
			out.Tolerance[c] = shader.Unchecked
		}
	}
	return &out
}

// computeShader makes the outputs plain globals. A new main calls the old one and
// stores the colour, so that the loops under test touch no buffer.
func computeShader(fragment *shader.Shader, kind shader.Kind) (*shader.Shader, error) {
	nameOf := func(output *shader.Var) string {
		if name, builtin := strings.CutPrefix(output.Name, "gl_"); builtin {
			return freeName(fragment, name)
		}
		return output.Name
	}
	s := fragment.Redeclare(func(v *shader.Var) bool {
		if v.Storage != shader.Out {
			return false
		}
		*v = shader.Var{Name: nameOf(v), Type: v.Type, Storage: shader.Global}
		return true
	})
	s.Stage, s.LocalSize = shader.Compute, [3]int{1, 1, 1}
	discarded, err := lowerDiscards(s)
	if err != nil {
		return nil, err
	}
	shade := s.Main().Signature // Redeclare made it, so it is ours to change.
	shade.Name = freeName(s, "shade")
	body := shader.Block{shader.Call(shade)}
	if discarded != nil {
		body = append(body, returnIf(discarded, shader.Void))
	}
	pixel := s.AddGlobal(shader.Var{
		Name: freeName(s, "pixel"), Type: shader.Vector(kind, 4), Storage: shader.Buffer,
		Layout: &shader.Layout{Block: freeName(s, "Results"), Binding: ResultBinding, Std430: true, Location: shader.NoLocation},
	})
	if output := fragment.Color(); output != nil {
		color := s.Global(nameOf(output)).Ref()
		for color.Type.Kind == shader.KindArray {
			color = shader.New(shader.OpIndex, color, shader.IntLiteral(0))
		}
		body = append(body, shader.Assign(pixel.Ref(), color))
	}
	s.SetMain(body)
	return s, nil
}
