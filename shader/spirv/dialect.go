package spirv

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// lowestVersion is the first that glslang makes SPIR-V for OpenGL from.
const lowestVersion = 330

// Dialect returns t in a form that "glslangValidator -G --auto-map-locations
// --auto-map-bindings" accepts stage by stage, with a hint to unroll each loop.
// The commands and what they give stay the same.
func Dialect(t *shader.Test) (*shader.Test, error) {
	for _, s := range t.Stages {
		s, err := withoutLegacy(t, s)
		if err != nil {
			return nil, err
		}
		if s, err = withoutBoolUniforms(s); err != nil {
			return nil, err
		}
		s.UnrollHints, s.Extensions = true, nil
		t = t.WithStage(s)
	}
	t = withoutMixedLocations(t)
	return t.AtVersion(max(t.LowestVersion(), lowestVersion)), nil
}

// standIns names the variables that replace the built-in ones that SPIR-V lacks.
// An output and the input that it feeds get one name.
var standIns = [shader.Compute + 1]map[string]string{
	shader.Vertex:   {"gl_Vertex": shader.PositionInput, "gl_MultiTexCoord0": shader.TexCoordInput, "gl_TexCoord": "legacy_tex_coord"},
	shader.Fragment: {"gl_FragColor": "legacy_frag_color", "gl_FragData": "legacy_frag_data", "gl_TexCoord": "legacy_tex_coord"},
}

// withoutLegacy returns a new shader that declares what was built in.
func withoutLegacy(t *shader.Test, s *shader.Shader) (*shader.Shader, error) {
	var err error
	out := s.Redeclare(func(v *shader.Var) bool {
		name := standIns[s.Stage][v.Name]
		switch {
		case strings.HasSuffix(v.Name, "Color") && v.IsBuiltin() && name == "": // Fixed-function GL sets or clamps these.
			err = cmp.Or(err, fmt.Errorf("SPIR-V has nothing like %s", v.Name))
		case name != "" && (s.Global(name) != nil || t.Uniform(name) != nil):
			err = cmp.Or(err, fmt.Errorf("SPIR-V has no %s, and the name %s is taken", v.Name, name))
		}
		v.Name = name
		return name != ""
	})
	return out, err
}

// locationSpace is a set of variables whose locations must not overlap.
type locationSpace uint8

const (
	noSpace locationSpace = iota
	uniforms
	attributes
	varyings
	colors
)

func spaceOf(stage shader.Stage, v *shader.Var) locationSpace {
	switch {
	case v.IsBuiltin() || v.Block() != "":
	case v.Storage == shader.Uniform:
		return uniforms
	case v.Storage == shader.In && stage == shader.Vertex:
		return attributes
	case v.Storage == shader.Out && stage == shader.Fragment:
		return colors
	case v.Storage == shader.In || v.Storage == shader.Out:
		return varyings
	}
	return noSpace
}

// withoutMixedLocations gives a location to each variable whose neighbours have
// one, as glslang counts from zero whatever is taken.
func withoutMixedLocations(t *shader.Test) *shader.Test {
	type key struct {
		space locationSpace
		name  string
	}
	var free [colors + 1]int
	given, sizes := map[key]*shader.Layout{}, map[key]int{}
	for _, s := range t.Stages {
		for _, d := range s.Globals {
			v, k := d.Var, key{spaceOf(s.Stage, d.Var), d.Var.Name}
			sizes[k] = max(sizes[k], shader.Locations(v.Storage, v.Type))
			if k.space != noSpace && v.Layout != nil {
				given[k], free[k.space] = v.Layout, max(free[k.space], v.Layout.Location+sizes[k])
			}
		}
	}
	for _, s := range t.Stages {
		if color := s.Color(); color != nil && color.Layout == nil && free[colors] > 0 {
			given[key{colors, color.Name}] = &shader.Layout{}
			free[colors] = max(free[colors], sizes[key{colors, color.Name}])
		}
		t = t.WithStage(s.Redeclare(func(v *shader.Var) bool {
			k := key{spaceOf(s.Stage, v), v.Name}
			if free[k.space] == 0 || v.Layout != nil {
				return false
			}
			if given[k] == nil {
				given[k] = &shader.Layout{Location: free[k.space]}
				free[k.space] += sizes[k]
			}
			v.Layout = given[k]
			return true
		}))
	}
	return t
}
