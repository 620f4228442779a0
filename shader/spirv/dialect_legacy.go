package spirv

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// The varyings that stand in for built-in ones. An output and the input that it feeds get one name.
const (
	texCoord       = "legacy_tex_coord"
	color          = "legacy_color"
	secondaryColor = "legacy_secondary_color"
)

// vertexColor stands in for the colour that fixed-function GL gives each vertex, which is white.
const vertexColor = "legacy_vertex_color"

// standIns names the variables that replace the built-in ones that SPIR-V lacks.
var standIns = [shader.Compute + 1]map[string]string{
	shader.Vertex: {
		"gl_Vertex": shader.PositionInput, "gl_MultiTexCoord0": shader.TexCoordInput, "gl_Color": vertexColor,
		"gl_TexCoord": texCoord, "gl_FrontColor": color, "gl_FrontSecondaryColor": secondaryColor, "gl_BackColor": "legacy_back_color",
	},
	shader.Fragment: {
		"gl_TexCoord": texCoord, "gl_Color": color, "gl_SecondaryColor": secondaryColor,
		"gl_FragColor": "legacy_frag_color", "gl_FragData": "legacy_frag_data",
	},
}

// withoutLegacy returns a new shader that declares what was built in.
func withoutLegacy(t *shader.Test, s *shader.Shader) (*shader.Shader, error) {
	var err error
	out := s.Redeclare(func(v *shader.Var) bool {
		name := standIns[s.Stage][v.Name]
		switch {
		case name == "":
			return false
		case s.Global(name) != nil || t.Uniform(name) != nil:
			err = cmp.Or(err, fmt.Errorf("SPIR-V has no %s, and the name %s is taken", v.Name, name))
		case v.Storage == shader.In && s.Stage == shader.Fragment && t.Stage(shader.Vertex) == nil:
			err = cmp.Or(err, fmt.Errorf("SPIR-V has no %s, and there is no vertex shader to supply it", v.Name))
		case name == vertexColor:
			v.Storage = shader.Global
		}
		v.Name = name
		return true
	})
	zero, one := shader.Literal(shader.KindFloat, 0), shader.Literal(shader.KindFloat, shader.Number(shader.KindFloat, 1))
	var clamps shader.Block
	for i, d := range out.Globals {
		switch v := d.Var; {
		case s.Global(v.Name) != nil:
		case v.Name == vertexColor:
			out.Globals[i] = &shader.Decl{Pos: d.Pos, Var: v, Init: shader.Construct(v.Type, one)}
		case v.Storage == shader.Out && (v.Name == color || v.Name == secondaryColor):
			clamps = append(clamps, shader.Assign(v.Ref(), shader.New(shader.OpClamp, v.Ref(), zero, one)))
		}
	}
	if clamps != nil {
		runAfterMain(out, clamps)
	}
	return out, err
}

// runAfterMain adds statements that run however main returns. s must come from
// Redeclare, which makes signatures that are ours to change.
func runAfterMain(s *shader.Shader, after shader.Block) {
	old, name := s.Main(), s.FreeName("legacy_main")
	for slices.ContainsFunc(s.Funcs, func(f *shader.Func) bool { return f.Name == name }) {
		name = s.FreeName(name + "0")
	}
	old.Name = name
	s.SetMain(append(shader.Block{shader.Call(old.Signature)}, after...))
}
