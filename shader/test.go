package shader

import (
	"image"
	"iter"
	"math"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Test is shaders with the commands that feed them and check what they draw. A
// generated case, a user's file and a reproducer are all Tests. Like a tree, it
// is immutable once built.
type Test struct {
	Comment  string
	Stages   []*Shader // in pipeline order; with no vertex shader, positions pass through
	Surface  Surface
	Commands []Command
}

// Command is a *Set, *SetTexture, *Clear, *Draw or *Probe.
type Command interface{ isCommand() }

// Set gives a value to one uniform, or to one element or member of it. A sampler
// takes the number of a texture unit. Uniforms start as zero.
type Set struct {
	Name   string
	Offset int // in scalars
	Values []scalar.Bits
}

// SetTexture binds a texture to a unit.
type SetTexture struct {
	Unit    int
	Texture Texture
}

// Clear fills the surface.
type Clear struct {
	Color Pixel
}

// Draw draws a rectangle, given in clip coordinates.
type Draw struct {
	X, Y, Width, Height float32
}

// FullDraw covers the whole surface.
var FullDraw = &Draw{-1, -1, 2, 2}

// Probe expects every pixel of an area to hold a value.
type Probe struct {
	Area      image.Rectangle
	Want      Pixel
	Tolerance [4]float32 // of float channels; infinite for one that is not checked
}

func (*Set) isCommand()        {}
func (*SetTexture) isCommand() {}
func (*Clear) isCommand()      {}
func (*Draw) isCommand()       {}
func (*Probe) isCommand()      {}

// Stage returns the shader for that stage, or nil.
func (t *Test) Stage(stage Stage) *Shader {
	for _, s := range t.Stages {
		if s.Stage == stage {
			return s
		}
	}
	return nil
}

// WithStage returns t with s in place of the shader for the same stage.
func (t *Test) WithStage(s *Shader) *Test {
	out := *t
	out.Stages = slices.Clone(t.Stages)
	for i, old := range out.Stages {
		if old.Stage == s.Stage {
			out.Stages[i] = s
		}
	}
	return &out
}

// WithCommands returns t with other commands.
func (t *Test) WithCommands(commands []Command) *Test {
	out := *t
	out.Commands = commands
	return &out
}

// LowestVersion returns the first GLSL version that serves every stage.
func (t *Test) LowestVersion() (lowest Version) {
	for _, s := range t.Stages {
		lowest = max(lowest, s.LowestVersion())
	}
	return lowest
}

// AtVersion returns t with every stage at that GLSL version.
func (t *Test) AtVersion(version Version) *Test {
	for _, s := range t.Stages {
		if s.Version != version {
			changed := *s
			changed.Version = version
			t = t.WithStage(&changed)
		}
	}
	return t
}

// Probes yields the probes in order, each with its number among them.
func (t *Test) Probes() iter.Seq2[int, *Probe] {
	return func(yield func(int, *Probe) bool) {
		n := 0
		for _, c := range t.Commands {
			if probe, ok := c.(*Probe); ok {
				if !yield(n, probe) {
					return
				}
				n++
			}
		}
	}
}

// Uniform returns the uniform of that name from any stage, or nil.
func (t *Test) Uniform(name string) *Var {
	for _, s := range t.Stages {
		if v := s.Global(name); v != nil && v.Storage == Uniform {
			return v
		}
	}
	return nil
}

// Check runs Check on every stage.
func (t *Test) Check() error {
	for _, s := range t.Stages {
		if err := Check(s); err != nil {
			return err
		}
	}
	return nil
}

// Accepts reports whether a pixel passes the probe as piglit would judge it: -0
// equals +0, and floats may be off by the tolerance. Unlike piglit, it does not
// let a NaN pass for a number.
func (p *Probe) Accepts(format PixelFormat, got Pixel) bool {
	for c, want := range p.Want {
		if got[c] == want {
			continue
		}
		if format == Int32 {
			return false
		}
		g, w, tolerance := float64(got[c].Float()), float64(want.Float()), float64(p.Tolerance[c])
		if format == Unorm8 {
			g, w, tolerance = math.Round(g*255), math.Round(w*255), math.Ceil(tolerance*255)
		}
		if !(math.Abs(g-w) <= tolerance) && !math.IsInf(tolerance, 1) && got[c].Canonical() != want.Canonical() {
			return false
		}
	}
	return true
}
