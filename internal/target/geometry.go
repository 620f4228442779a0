package target

import (
	"github.com/unrollfuzz/unrollfuzz/internal/gl"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Geometry is a geometry shader and the fragment shader that reads its output.
// Both are text, as the tree has neither that stage nor blocks between stages.
type Geometry struct{ Shader, Fragment string }

// WithGeometry returns a second target like on, which runs g in place of each
// test's fragment shader. The caller closes both. If on has no geometry stage,
// the error is an *Unsupported.
func WithGeometry(on Target, g *Geometry) (Target, error) {
	d, ok := on.(*driver)
	if !ok {
		return nil, &Unsupported{"only gl runs geometry shaders"}
	}
	other := newDriver(d.shipped.with())
	other.info, other.facts, other.geometry = d.info, d.facts, g
	return other, nil
}

func (g *Geometry) addTo(job *gl.Job) {
	if g != nil {
		job.Geometry, job.Sources[shader.Fragment] = g.Shader, g.Fragment
	}
}
