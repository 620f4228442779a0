// Package gl runs tests on an OpenGL driver, through EGL or OSMesa and without
// cgo. It runs only inside a worker process.
package gl

import (
	"github.com/unrollfuzz/unrollfuzz/internal/worker"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Role is the worker role that Serve answers to.
const Role = "gl"

// Request has one of its fields set. The first of a worker is Open.
type Request struct {
	Open *Open
	Job  *Job
}

// Open says how to reach the driver.
type Open struct {
	Library string // the path or name of libEGL or libOSMesa
	OSMesa  bool
	// Device is part of the name of a hardware device, or its number among them.
	// If it is empty the driver must be a software one.
	Device string
	// ListDevices asks for the names of the hardware devices, and opens none.
	ListDevices bool
}

// Driver is what a driver says of itself.
type Driver struct {
	Renderer, Version string
	GLSL              shader.Version
	// CoreOnly is set if versions past 1.30 have no compatibility profile.
	CoreOnly bool
	Compute  bool
}

// Job is a Test in the form that the worker needs.
type Job struct {
	Sources     map[shader.Stage]string
	Geometry    string // the source of a geometry shader, for which the tree has no Stage
	Passthrough bool   // the vertex shader is ours
	Version     shader.Version
	Surface     shader.Surface
	Steps       []Step
}

// Step has one of its fields set.
type Step struct {
	Set      *Uniform
	Texture  *shader.SetTexture
	Clear    *shader.Clear
	Draw     *shader.Draw
	Dispatch *shader.Dispatch
	Probe    *shader.Probe
}

// Uniform is a value for one scalar, vector or matrix uniform.
type Uniform struct {
	Name       string // in full, such as lights[2].color
	Kind       shader.Kind
	Rows, Cols int
	InBlock    bool
	Values     []scalar.Bits
}

// Reply answers a request. A Job gets one when it is compiled, and then, unless
// it was rejected, one when it is done.
type Reply struct {
	worker.Trouble
	Driver  Driver
	Devices []string

	Rejected string // the compiler's log
	Pixels   []shader.Pixel
	Removed  []string // the uniforms that were set, but that the program lacks
}

// NewJob converts t.
func NewJob(t *shader.Test) *Job {
	job := &Job{Sources: map[shader.Stage]string{}, Surface: t.Surface}
	for _, s := range t.Stages {
		job.Sources[s.Stage], job.Version = s.String(), max(job.Version, s.Version)
	}
	if t.Stage(shader.Fragment) != nil && t.Stage(shader.Vertex) == nil {
		job.Sources[shader.Vertex], job.Passthrough = shader.Passthrough(job.Version).String(), true
	}
	for _, c := range t.Commands {
		var step Step
		switch c := c.(type) {
		case *shader.Set:
			v := t.Uniform(c.Name)
			leaf, _ := v.Type.LeafAt(c.Offset)
			step.Set = &Uniform{t.PathOf(c), leaf.Kind, max(leaf.Rows, 1), max(leaf.Cols, 1), v.Block() != "", c.Values}
		case *shader.SetTexture:
			step.Texture = c
		case *shader.Clear:
			step.Clear = c
		case *shader.Draw:
			step.Draw = c
		case *shader.Dispatch:
			step.Dispatch = c
		case *shader.Probe:
			step.Probe = c
		}
		job.Steps = append(job.Steps, step)
	}
	return job
}
