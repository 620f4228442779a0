package gl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/internal/worker"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// leastGLSL is the first version with integer outputs, which exact probes need.
const leastGLSL shader.Version = 130

// SoftwareDrivers are the Mesa drivers that are safe to hang.
var SoftwareDrivers = []string{"llvmpipe", "softpipe"}

// Serve answers requests for ever if this process is a GL worker, and otherwise returns.
func Serve() {
	var s server
	worker.Serve(Role, func(request Request, reply func(Reply)) {
		var result Reply
		var err error
		if request.Open != nil {
			result, err = s.open(request.Open)
		} else {
			result, err = s.contextFor(request.Job).run(request.Job, func() { reply(Reply{}) })
		}
		if err != nil {
			result.Error = err.Error()
		}
		reply(result)
	})
}

// server has one context. An old Mesa gets a second, as there only a core
// context has GLSL past 1.30, and only a compatibility one has the rest.
type server struct {
	compatible, core, current *context
}

func (s *server) contextFor(job *Job) *context {
	c := s.compatible
	if s.core != nil && (job.Version > c.GLSL || job.Sources[shader.Compute] != "") {
		c = s.core
	}
	if c != s.current {
		c.makeCurrent()
		s.current = c
	}
	return c
}

func (s *server) open(o *Open) (Reply, error) {
	p, err := openPlatform(o)
	if err != nil {
		return Reply{}, err
	}
	if o.ListDevices {
		var names []string
		for _, d := range p.(*egl).hardware() {
			names = append(names, d.name)
		}
		return Reply{Devices: names}, nil
	}
	if s.compatible = newContext(p, false); s.compatible == nil {
		return Reply{}, errors.New("the driver gives no OpenGL context")
	}
	driver := s.compatible.Driver
	if driver.GLSL < leastGLSL || driver.Version < "3" {
		return Reply{}, fmt.Errorf("%s has OpenGL %s and GLSL %s; 3.0 and %s are needed", driver.Renderer, driver.Version, driver.GLSL, leastGLSL)
	}
	if o.Device == "" && !slices.ContainsFunc(SoftwareDrivers, func(name string) bool { return strings.Contains(driver.Renderer, name) }) {
		return Reply{}, fmt.Errorf("%s is not a software driver; hardware runs only with --device", driver.Renderer)
	}
	s.compatible.prepare()
	driver = s.compatible.Driver
	if driver.GLSL < 330 {
		if s.core = newContext(p, true); s.core != nil {
			s.core.prepare()
			driver = s.core.Driver
			driver.CoreOnly = true
		}
	}
	return Reply{Driver: driver}, nil
}

func openPlatform(o *Open) (platform, error) {
	if o.OSMesa {
		return openOSMesa(o.Library)
	}
	e, err := openEGL(o.Library)
	if err != nil || o.ListDevices {
		return e, err
	}
	return e, e.choose(o.Device)
}
