package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/gl"
	"github.com/unrollfuzz/unrollfuzz/internal/worker"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

const (
	// glPack is how many cases share a shader on a driver.
	glPack = 8
	// llvmpipeTrips is half of the budget that llvmpipe before 25.0 has for all the
	// loops and lanes of a shader. The half allows for loops that it enters with no lane on.
	llvmpipeTrips = 65535 / 2
)

// lateCompiling is the time for a draw that was seen to be still in LLVM.
var lateCompiling = phase{"compiling at the first draw", corpus.CompileHang, compiling.base, compiling.perByte, compiling.proof}

// driver is an OpenGL driver in a worker process.
type driver struct {
	// As it ships; in haste; and in haste with no vertex shader compiled either,
	// which takes the compute stage and the later versions away.
	shipped, hasty, hastyFragment *glHost
	haste                         bool
	info                          Info
	facts                         gl.Driver
	geometry                      *Geometry // see WithGeometry
}

type glHost = host[gl.Request, gl.Reply]

func (r glRoute) host() *glHost {
	return &glHost{role: gl.Role, env: r.env, hello: gl.Request{Open: &r.Open}}
}

func newDriver(h *glHost) *driver {
	hasty := h.with(hastyEnv...)
	return &driver{shipped: h, hasty: hasty, hastyFragment: hasty.with("DRAW_USE_LLVM=false")}
}

func openGL(ctx context.Context, spec, prefix string, o Options) (Target, error) {
	if prefix != "" {
		var err error
		if prefix, err = filepath.Abs(prefix); err != nil {
			return nil, err
		}
	}
	routes, err := glRoutes(prefix, o)
	if err != nil {
		return nil, err
	}
	var firstErr error
	for _, route := range routes {
		d := newDriver(route.host())
		reply, err := d.shipped.open(ctx)
		if d.facts = reply.Driver; err == nil && strings.Contains(d.facts.Renderer, o.Driver) {
			d.describe(spec, o)
			return d, nil
		}
		if d.Close(); err == nil {
			err = fmt.Errorf("it has %s and not %s", d.facts.Renderer, o.Driver)
		}
		firstErr = cmp.Or(firstErr, err)
	}
	why := fmt.Sprintf("cannot start %s: %v", spec, firstErr)
	if o.Driver != "" {
		why = fmt.Sprintf("cannot start %s with %s: %v", spec, o.Driver, firstErr)
	}
	if prefix == "" && strings.Contains(why, "cannot load") {
		why += " (Debian: " + glPackages + ")"
	}
	return nil, &Unavailable{why}
}

const glPackages = "libegl1 libegl-mesa0 libgl1-mesa-dri"

func (d *driver) describe(spec string, o Options) {
	d.info = Info{
		Name: spec, Version: d.facts.Renderer + ", OpenGL " + d.facts.Version,
		Stages: []shader.Stage{shader.Fragment, shader.Vertex}, GLSL: d.facts.GLSL,
		Pack: glPack, Guarded: o.Device != "" && !o.Unguarded, guardTrips: o.guardTrips(),
	}
	if d.facts.Compute {
		d.info.Stages = append(d.info.Stages, shader.Compute)
	}
	for _, name := range gl.SoftwareDrivers {
		if strings.Contains(d.facts.Renderer, name) {
			d.info.Driver = name
		}
	}
	if o.Device != "" {
		d.info.Device = d.facts.Renderer
	}
	if d.info.Driver == "llvmpipe" {
		d.info.MaxDrawTrips = llvmpipeTrips
	}
}

func (d *driver) Info() Info { return d.info }

func (d *driver) Close() {
	d.shipped.Close()
	d.hasty.Close()
	d.hastyFragment.Close()
}

func (d *driver) inHaste(haste bool) Target {
	other := *d
	other.haste = haste && d.info.Driver == "llvmpipe"
	return &other
}

func (d *driver) hostFor(job *gl.Job, patient bool) *glHost {
	const mostWithoutLLVM = 140
	switch {
	case patient || !d.haste:
		return d.shipped
	case job.Passthrough && job.Version <= mostWithoutLLVM:
		return d.hastyFragment
	}
	return d.hasty
}

func (d *driver) Run(ctx context.Context, t *shader.Test) (Result, error) {
	return d.run(ctx, t, false)
}

func (d *driver) Confirm(ctx context.Context, t *shader.Test) (Result, error) {
	d.shipped.Close()
	return d.run(ctx, t, true)
}

func (d *driver) run(ctx context.Context, t *shader.Test, patient bool) (Result, error) {
	if err := d.info.supports(t); err != nil {
		return Result{}, err
	}
	if slices.ContainsFunc(t.Commands, func(c shader.Command) bool { draw, ok := c.(*shader.Draw); return ok && draw.Tex != [4]float32{} }) {
		return Result{}, &Unsupported{"draw rect tex is not supported on a driver"}
	}
	if t = t.Desktop(); d.facts.CoreOnly && slices.ContainsFunc(t.Stages, (*shader.Shader).NeedsCompatibility) {
		return Result{}, &Unsupported{d.info.Name + " has no compatibility profile past GLSL 1.30"}
	}
	job := gl.NewJob(d.info.AsRun(t))
	d.geometry.addTo(job)
	result, err := undisturbed(ctx, func() (Result, error) { return d.attempt(ctx, job, runningOn(d.info), patient) })
	if patient && result.Kind == corpus.CompileHang && result.Site == lateCompiling.name {
		return undisturbed(ctx, func() (Result, error) { return d.attempt(ctx, job, lateCompiling, patient) })
	}
	return result, err
}

func (d *driver) attempt(ctx context.Context, job *gl.Job, drawing phase, patient bool) (Result, error) {
	size, h := 0, d.hostFor(job, patient)
	for _, source := range job.Sources {
		size += len(source)
	}
	site, err := h.send(ctx, gl.Request{Job: job})
	if err != nil {
		return Result{}, err
	}
	reply, err := h.receive(ctx, compiling.limits(size, patient))
	if err != nil {
		return compiling.failure(err, site)
	}
	if reply.Rejected != "" {
		return rejection(reply.Rejected), nil
	}
	// Only a vertex shader is still to be compiled. Time to run grows with the pixels.
	if job.Passthrough || job.Sources[shader.Compute] != "" {
		size = 0
	}
	size += job.Surface.Width * job.Surface.Height
	if reply, err = h.receive(ctx, drawing.limits(size, patient)); err != nil {
		if death, ok := errors.AsType[*worker.Death](err); ok && death.Cause == worker.OutOfTime && site.isInLLVM(death) {
			return Result{Kind: corpus.CompileHang, Site: lateCompiling.name, Detail: "a hang while " + lateCompiling.name + ": " + death.How}, nil
		}
		r, err := running.failure(err, site)
		return h.afterRunning(r, d.info, false), err
	}
	return Result{Pixels: reply.Pixels, Removed: reply.Removed}, nil
}

// hardwareDevices lists what --device can name.
func hardwareDevices(ctx context.Context) []string {
	d := glRoute{Open: gl.Open{Library: "libEGL.so.1", ListDevices: true}}.host()
	defer d.Close()
	reply, _ := d.open(ctx)
	return reply.Devices
}
