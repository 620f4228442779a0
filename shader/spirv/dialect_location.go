package spirv

import "github.com/unrollfuzz/unrollfuzz/shader"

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
		if first := s.Color(); first != nil && first.Layout == nil && free[colors] > 0 {
			given[key{colors, first.Name}] = &shader.Layout{}
			free[colors] = max(free[colors], sizes[key{colors, first.Name}])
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
