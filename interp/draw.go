package interp

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// helperBlock is the side of the squares of pixels that drivers shade together,
// those outside the triangle too. A portable run holds all of them to be defined.
const helperBlock = 4

// vertex is what the vertex stage made of one corner.
type vertex struct {
	x, y, z, w float64 // in window coordinates, with 1/w
	values     []varying
}

// varying is one scalar on its way from the vertex stage to a fragment input.
type varying struct {
	value cell
	drift float64
}

// link says which registers of the two stages a scalar passes between.
type link struct {
	from, to      reg
	flat, clamped bool
}

// feeds gives the vertex outputs that reach a fragment input of another name.
var feeds = map[string]string{"gl_Color": "gl_FrontColor", "gl_SecondaryColor": "gl_FrontSecondaryColor"}

// drawing is the state of one draw.
type drawing struct {
	*runner
	fragment *stage
	position *binding // gl_FragCoord, if the shader reads it
	facing   *binding
	links    []link
}

func (r *runner) draw(d *shader.Draw) *Stop {
	dr := drawing{runner: r, fragment: r.byStage[shader.Fragment]}
	if dr.fragment == nil {
		return &Stop{Reason: Unsupported, Msg: "drawing with no fragment shader is not supported"}
	}
	for _, st := range r.stages {
		if slices.ContainsFunc(st.outs, func(b binding) bool { return b.v.Storage == shader.Buffer }) {
			return st.stop(Unsupported, shader.Pos{}, "a buffer outside a compute shader is not supported")
		}
	}
	if stop := dr.linkInputs(); stop != nil {
		return stop
	}
	if *d == *shader.FullDraw && len(r.stages) == 1 && dr.position == nil && dr.facing == nil {
		return dr.shade(r.test.Surface.Bounds())
	}
	var corners [4]vertex
	for i := range corners {
		var stop *Stop
		if corners[i], stop = dr.corner(d, i); stop != nil {
			return stop
		}
	}
	return dr.rasterise(corners)
}

func (dr *drawing) linkInputs() *Stop {
	for i, input := range dr.fragment.inputs {
		switch name := input.v.Name; {
		case input.v.Storage != shader.In:
		case name == "gl_FragCoord":
			dr.position = &dr.fragment.inputs[i]
		case name == "gl_FrontFacing":
			dr.facing = &dr.fragment.inputs[i]
		default:
			var output *binding
			if vertex := dr.byStage[shader.Vertex]; vertex != nil {
				output = vertex.outputFor(input.v)
			}
			if output == nil || output.v.Type.Size < input.v.Type.Size {
				return dr.fragment.stop(Unsupported, shader.Pos{}, "no vertex shader writes the fragment input "+name)
			}
			for c := range reg(input.v.Type.Size) {
				dr.links = append(dr.links, link{output.base + c, input.base + c, input.v.Flat, feeds[name] != ""})
			}
		}
	}
	return nil
}

// outputFor finds the output for a fragment input: by location if both have one, and otherwise by name.
func (p *program) outputFor(input *shader.Var) *binding {
	if input.Layout == nil {
		return findBinding(p.outs, cmp.Or(feeds[input.Name], input.Name))
	}
	for i, output := range p.outs {
		if output.v.Layout != nil && *output.v.Layout == *input.Layout && output.v.Type.Size == input.Type.Size {
			return &p.outs[i]
		}
	}
	return nil
}

// corner runs the vertex stage on corner i, in the order of piglit's triangle strip.
func (dr *drawing) corner(d *shader.Draw, i int) (v vertex, stop *Stop) {
	clip := [4]float32{d.X + float32(i%2)*d.Width, d.Y + float32(i/2)*d.Height, 0, 1}
	if st := dr.byStage[shader.Vertex]; st != nil {
		if clip, stop = dr.runVertex(st, clip, [4]float32{d.Tex[0] + float32(i%2)*d.Tex[2], d.Tex[1] + float32(i/2)*d.Tex[3], 0, 1}, i); stop != nil {
			return v, stop
		}
		for _, l := range dr.links {
			value := st.get(l.from)
			if l.clamped {
				value = value&allMarks | cell(scalar.FromFloat(max(0, min(1, value.bits().Float()))))
			}
			v.values = append(v.values, varying{value, st.drift(l.from)})
		}
	}
	x, y, z, w := float64(clip[0]), float64(clip[1]), float64(clip[2]), float64(clip[3])
	if !(w > 0 && math.Abs(z) <= w && math.Abs(x)+math.Abs(y)+w < math.MaxFloat32) {
		return v, dr.fragment.stop(Unsupported, shader.Pos{}, "a vertex outside the depth range is not supported")
	}
	surface := dr.test.Surface
	v.x, v.y, v.z, v.w = (x/w+1)/2*float64(surface.Width), (y/w+1)/2*float64(surface.Height), (z/w+1)/2, 1/w
	return v, nil
}

func (dr *drawing) runVertex(st *stage, corner, texCoord [4]float32, id int) (clip [4]float32, stop *Stop) {
	for _, input := range st.inputs {
		attribute, isAttribute := map[string][4]float32{
			shader.PositionInput: corner, "gl_Vertex": corner, shader.TexCoordInput: texCoord, "gl_MultiTexCoord0": texCoord, "gl_Color": {1, 1, 1, 1},
		}[input.v.Name]
		if !isAttribute && st.isOnlyAttribute(input.v) { // It gets location 0, where the corners are.
			attribute, isAttribute = corner, true
		}
		switch v := input.v; {
		case v.Storage != shader.In, v.Name == "gl_InstanceID":
		case v.Name == "gl_VertexID":
			st.set(input.base, scalar.Bits(id))
		case isAttribute && v.Type.Kind == shader.KindFloat && v.Type.Cols == 1:
			for c := range v.Type.Size {
				st.set(input.base+reg(c), scalar.FromFloat(attribute[c]))
			}
		default:
			return clip, st.stop(Unsupported, shader.Pos{}, "the vertex input "+v.Name+" is not supported")
		}
	}
	if _, stop := dr.invoke(st); stop != nil {
		return clip, stop
	}
	position := findBinding(st.outs, "gl_Position")
	if position == nil {
		return clip, st.stop(Undefined, st.shader.Main().Pos, "the vertex shader does not write gl_Position")
	}
	for c := range clip {
		value := st.get(position.base + reg(c))
		if clip[c] = value.bits().Float(); value&(markUnset|markUnpromised) != 0 {
			return clip, st.stopOnMarks(value, st.shader.Main().Pos, "gl_Position")
		}
	}
	return clip, nil
}

func (p *program) isOnlyAttribute(v *shader.Var) bool {
	return !slices.ContainsFunc(p.inputs, func(b binding) bool { return b.v.Storage == shader.In && b.v != v && b.v.Name != "gl_VertexID" }) &&
		(v.Layout == nil || v.Layout.Location == 0)
}

// shade runs the fragment shader once, and fills area with its colour.
func (dr *drawing) shade(area image.Rectangle) *Stop {
	end, stop := dr.invoke(dr.fragment)
	if stop != nil || end.discarded || area.Empty() {
		return stop
	}
	reading, stop := dr.fragment.readColor(dr.color, dr.test.Surface.Format)
	if stop == nil {
		dr.fill(area, reading)
	}
	return stop
}
