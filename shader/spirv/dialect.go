package spirv

import "github.com/unrollfuzz/unrollfuzz/shader"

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
