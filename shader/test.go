package shader

import (
	"image"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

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

// Command is a *Set, *SetTexture, *Clear, *Draw, *Dispatch or *Probe.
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
	// Tex is the same four numbers for the texture coordinates.
	Tex [4]float32
}

// PositionInput is the vertex input that gets the corners of a Draw, as gl_Vertex does.
const PositionInput = "piglit_vertex"

// TexCoordInput gets the texture coordinates of a Draw, as gl_MultiTexCoord0 does.
const TexCoordInput = "piglit_texcoord"

// FullDraw covers the whole surface.
var FullDraw = &Draw{X: -1, Y: -1, Width: 2, Height: 2}

// Dispatch runs so many work groups of the compute shader.
type Dispatch struct {
	Groups [3]int
}

// Runs reports whether c runs the shaders.
func Runs(c Command) bool {
	switch c.(type) {
	case *Draw, *Dispatch:
		return true
	}
	return false
}

// Probe expects every pixel of an area to hold a value.
type Probe struct {
	Area      image.Rectangle
	Want      Pixel
	Tolerance [4]float32 // of float channels; Unchecked for a channel that may hold anything
}

// Unchecked is the tolerance of a channel that a probe does not look at.
var Unchecked = float32(math.Inf(1))

func (*Set) isCommand()        {}
func (*SetTexture) isCommand() {}
func (*Clear) isCommand()      {}
func (*Draw) isCommand()       {}
func (*Dispatch) isCommand()   {}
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

// WithoutStraySets returns t less the commands that fit no uniform.
func (t *Test) WithoutStraySets() *Test {
	return t.WithCommands(slices.DeleteFunc(slices.Clone(t.Commands), func(c Command) bool {
		set, ok := c.(*Set)
		if !ok {
			return false
		}
		v := t.Uniform(set.Name)
		return v == nil || set.Offset+len(set.Values) > v.Type.Size
	}))
}

// LowestVersion returns the first GLSL version that serves every stage.
func (t *Test) LowestVersion() (lowest Version) {
	for _, s := range t.Stages {
		lowest = max(lowest, s.LowestVersion())
	}
	return lowest
}

// AtVersion returns t with every stage at that version of desktop GLSL.
func (t *Test) AtVersion(version Version) *Test {
	for _, s := range t.Stages {
		if s.Version != version || s.ES != 0 {
			changed := *s
			changed.Version, changed.ES = version, 0
			t = t.WithStage(&changed)
		}
	}
	return t
}

// Desktop returns t in desktop GLSL, if it is in GLSL ES.
func (t *Test) Desktop() *Test {
	if !slices.ContainsFunc(t.Stages, func(s *Shader) bool { return s.ES != 0 }) {
		return t
	}
	return t.AtVersion(max(t.Stages[0].Version, t.Stages[len(t.Stages)-1].Version))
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
	return t.checkLink()
}

// checkLink checks what a linker would: that the stages agree on what they share.
func (t *Test) checkLink() error {
	vertex, fragment := t.Stage(Vertex), t.Stage(Fragment)
	if vertex == nil || fragment == nil {
		return nil
	}
	for _, d := range fragment.Globals {
		v, other := d.Var, vertex.Global(d.Var.Name)
		problem := ""
		switch {
		case v.IsBuiltin() || !v.IsInput():
		case v.Storage == In && v.Type.KindAt(0) != KindFloat && !v.Flat:
			problem = " is an integer input, so it must be flat"
		case other != nil && (other.Storage == Uniform || other.Storage == Out) && other.Type.Size != v.Type.Size && v.Layout == nil && v.Type.Kind != KindArray:
			problem = " has another type in the vertex shader"
		}
		if problem != "" {
			return &Error{File: fragment.File, Pos: d.Pos, Msg: v.Name + problem}
		}
	}
	return nil
}

// Accepts reports whether a pixel passes the probe as piglit would judge it: -0
// equals +0, and floats may be off by the tolerance. Unlike piglit, it does not
// let a NaN pass for a number.
func (p *Probe) Accepts(format PixelFormat, got Pixel) bool {
	for c, want := range p.Want {
		if got[c] == want || p.Tolerance[c] == Unchecked {
			continue
		}
		if format.IsInteger() {
			return false
		}
		g, w, tolerance := float64(got[c].Float()), float64(want.Float()), float64(p.Tolerance[c])
		if format == Unorm8 {
			g, w, tolerance = math.Round(g*255), math.Round(w*255), math.Ceil(tolerance*255)
		}
		if !(math.Abs(g-w) <= tolerance) && got[c].Canonical() != want.Canonical() {
			return false
		}
	}
	return true
}

// PathOf returns the name of what a command sets, such as "lights[2].color".
func (t *Test) PathOf(set *Set) string {
	_, suffix := t.Uniform(set.Name).Type.LeafAt(set.Offset)
	return set.Name + suffix
}

// Locate finds the part of a uniform that a name such as "lights[2].color" selects. It
// returns a command for it with no values yet, and its type, or nil.
func (t *Test) Locate(path string) (*Set, *Type) {
	parts := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("[].", r) })
	if len(parts) == 0 || t.Uniform(parts[0]) == nil {
		return nil, nil
	}
	set, typ := &Set{Name: parts[0]}, t.Uniform(parts[0]).Type
	for _, part := range parts[1:] {
		field := slices.IndexFunc(typ.Fields, func(f Field) bool { return f.Name == part })
		switch index, err := strconv.Atoi(part); {
		case field >= 0:
			set.Offset, typ = set.Offset+typ.Fields[field].Offset, typ.Fields[field].Type
		case err == nil && index >= 0 && index < typ.Len:
			set.Offset, typ = set.Offset+index*typ.Elem.Size, typ.Elem
		default:
			return nil, nil
		}
	}
	leaf, _ := typ.LeafAt(0)
	return set, leaf
}
