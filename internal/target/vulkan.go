package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/prometheus/procfs"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/amber"
	"github.com/unrollfuzz/unrollfuzz/internal/vk"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

const vulkanPackages = "libvulkan1 mesa-vulkan-drivers"

type vulkanHost = host[vk.Request, vk.Reply]

// vulkan is a Vulkan driver in a worker process, fed by glslang and spirv-opt.
type vulkan struct {
	shipped, hasty *vulkanHost
	haste          bool
	tools          *toolchain
	info           Info
}

func openVulkan(ctx context.Context, spec, manifest string, o Options) (Target, error) {
	if o.Driver != "" {
		return nil, errors.New("--driver goes with gl; vulkan:ICD.json picks a Vulkan driver")
	}
	h, err := hostFor(manifest, vk.Open{Device: o.Device})
	if err != nil {
		return nil, err
	}
	reply, err := h.open(ctx)
	if err != nil {
		why := fmt.Sprintf("cannot start %s: %v", spec, err)
		if manifest == "" && o.Device == "" {
			why += " (Debian: " + vulkanPackages + ")"
		}
		return nil, &Unavailable{why}
	}
	v := &vulkan{shipped: h, hasty: h.with(hastyEnv...), info: Info{
		Name: spec, Version: reply.Driver.String(), EveryList: true,
		Stages: []shader.Stage{shader.Compute}, Pack: glPack, GLSL: highestGLSL, MaxDrawTrips: llvmpipeTrips,
	}}
	if o.Device != "" {
		v.info.Device, v.info.MaxDrawTrips, v.info.Guarded, v.info.guardTrips = reply.Driver.Device, 0, !o.Unguarded, o.guardTrips()
	}
	if v.tools, err = openToolchain("", GlslangForVulkan, o.packTrips(glPack)); err != nil {
		h.Close()
		return nil, err
	}
	lists, err := v.tools.passLists(ctx, cmp.Or(o.Passes, "-O"))
	if err != nil {
		v.Close()
		return nil, err
	}
	v.info.PassLists = [][]string{nil, lists[0]}
	return tried(ctx, v)
}

// hostFor confines the loader to one driver's manifest, which may be given as the
// prefix that Mesa is installed under. With none, software means the system's lavapipe.
func hostFor(manifest string, open vk.Open) (*vulkanHost, error) {
	h := &vulkanHost{role: vk.Role, hello: vk.Request{Open: &open}, env: []string{
		"MESA_SHADER_CACHE_DISABLE=true", "__GL_SHADER_DISK_CACHE=0", "LP_NUM_THREADS=0", "NODEVICE_SELECT=1", "VK_LOADER_LAYERS_DISABLE=~implicit~",
	}}
	if manifest == "" && (open.Device != "" || open.ListDevices) {
		return h, nil
	}
	arch := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]
	path, prefix := manifest, cmp.Or(manifest, "/usr")
	for _, name := range []string{"lvp_icd.json", "lvp_icd." + arch + ".json"} {
		if under := filepath.Join(prefix, "share/vulkan/icd.d", name); exists(under) {
			path = under
		}
	}
	switch {
	case path == "": // The loader may know of one elsewhere.
		return h, nil
	case filepath.Ext(path) != ".json" || !exists(path):
		return nil, &Unavailable{manifest + " is neither a driver's manifest, nor a prefix with lavapipe's"}
	}
	path, err := filepath.Abs(path)
	h.env = append(h.env, "VK_DRIVER_FILES="+path, "VK_ICD_FILENAMES="+path)
	return h, err
}

func (v *vulkan) With(passes []string) Target {
	other := *v
	other.info.Passes = passes
	return &other
}

func (v *vulkan) inHaste(haste bool) Target {
	other := *v
	other.haste = haste && v.info.Device == ""
	return &other
}

func (v *vulkan) Info() Info { return v.info }

func (v *vulkan) Close() {
	v.shipped.Close()
	v.hasty.Close()
	v.tools.Close()
}

func (v *vulkan) Run(ctx context.Context, t *shader.Test) (Result, error) {
	return v.run(ctx, t, false)
}

func (v *vulkan) Confirm(ctx context.Context, t *shader.Test) (Result, error) {
	v.shipped.Close()
	return v.run(ctx, t, true)
}

func (v *vulkan) run(ctx context.Context, t *shader.Test, patient bool) (Result, error) {
	r, failure, err := v.compileAndRun(ctx, t, patient)
	if failure != nil && failure.OutOfMemory() && v.isOutOfMemory(ctx) {
		return Result{}, &Unsupported{"the machine is out of memory: " + failure.Error()}
	}
	return r, err
}

// isOutOfMemory reports whether the machine or the device is short of memory, whatever the shader.
func (v *vulkan) isOutOfMemory(ctx context.Context) bool {
	if fs, err := procfs.NewDefaultFS(); err == nil {
		if memory, err := fs.Meminfo(); err == nil && memory.MemAvailableBytes != nil && *memory.MemAvailableBytes < memoryCap {
			return true
		}
	}
	return tryPlain(ctx, func(ctx context.Context, t *shader.Test) (Result, error) {
		r, _, err := v.compileAndRun(ctx, t, false)
		return r, err
	}) != nil
}

func (v *vulkan) compileAndRun(ctx context.Context, t *shader.Test, patient bool) (r Result, failure *vk.Failure, err error) {
	compute, err := amber.AsCompute(v.info.AsRun(t), amber.KeepProbes)
	if err != nil {
		return r, nil, &Unsupported{err.Error()}
	}
	b, err := v.module(ctx, t, compute, patient)
	if err != nil {
		return r, nil, err
	}
	job := vk.NewJob(compute, []byte(b.after))
	r, err = undisturbed(ctx, func() (r Result, err error) {
		r, failure, err = v.attempt(ctx, job, len(b.source), patient)
		return r, err
	})
	r.Listings = v.tools.listings(b)
	return r, failure, err
}

// module returns the SPIR-V for the driver. What the tools have made is checked
// against the probes of t first, so that no bug of theirs is blamed on the driver.
func (v *vulkan) module(ctx context.Context, t, compute *shader.Test, patient bool) (build, error) {
	b, err := v.tools.compile(ctx, compute.Stages[0], v.tools.api)
	if err != nil {
		return build{}, err
	}
	if len(v.info.Passes) == 0 && !patient { // Confirming checks it.
		return build{source: b.source, before: b.before, after: b.before}, nil
	}
	checked, err := v.tools.run(ctx, compute, v.info.Passes, patient)
	if err != nil {
		return build{}, err
	}
	for i, probe := range t.Probes() {
		if checked.Kind == "" && !probe.Accepts(t.Surface.Format, checked.Pixels[i]) {
			checked.Kind = corpus.WrongResult
		}
	}
	if checked.Kind != "" {
		return build{}, &Unsupported{"the SPIR-V tools fail on it before the driver sees it: " + string(checked.Kind)}
	}
	return *b, nil
}

func (v *vulkan) attempt(ctx context.Context, job *vk.Job, size int, patient bool) (Result, *vk.Failure, error) {
	h := v.shipped
	if v.haste && !patient {
		h = v.hasty
	}
	site, err := h.send(ctx, vk.Request{Job: job})
	if err != nil {
		return Result{}, nil, err
	}
	var reply vk.Reply
	for _, p := range []phase{compiling, runningOn(v.info)} {
		switch reply, err = h.receive(ctx, p.limits(size, patient)); {
		case err != nil:
			r, err := p.failure(err, site)
			return h.afterRunning(r, v.info, false), nil, err
		case reply.Unsupported != "":
			return Result{}, nil, &Unsupported{reply.Unsupported}
		case reply.Failure != nil:
			r := Result{Kind: corpus.Rejected, Site: reply.Failure.Error(), Detail: reply.Failure.Error()}
			if reply.Failure.DeviceLost() || p != compiling {
				r.Kind = corpus.Crash
				h.Close()
			}
			return h.afterRunning(r, v.info, reply.Failure.DeviceLost()), reply.Failure, nil
		}
		size = job.Surface.Width * job.LocalSize[0] * job.LocalSize[1] * job.LocalSize[2]
	}
	return Result{Pixels: reply.Pixels}, nil, nil
}

// vulkanDevices lists what --device can name.
func vulkanDevices(ctx context.Context) []string {
	h, _ := hostFor("", vk.Open{ListDevices: true})
	defer h.Close()
	reply, _ := h.open(ctx)
	return reply.Devices
}
