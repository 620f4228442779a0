package target

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/unrollfuzz/unrollfuzz/internal/gl"
)

// CompilersDir is where "make compilers" installs releases of Mesa and the SPIR-V tools.
const CompilersDir = "compilers"

// Offer is a target that this machine has, or could have.
type Offer struct {
	Flags  string `json:"flags"` // that select it
	Usable bool   `json:"usable"`
	// Detail is the version of a usable target, and otherwise why not and what to install.
	Detail string `json:"detail"`
}

// Offers tries each target that needs no argument, and each release in CompilersDir.
func Offers(ctx context.Context) []Offer {
	offers := []Offer{{"--target builtin", true, "our own unroller; \"unrollfuzz faults\" lists the FAULTs for builtin:FAULT"}}
	try := func(spec string, o Options) Offer {
		offer := Offer{Flags: "--target " + spec}
		if o.Driver != "" {
			offer.Flags += " --driver " + o.Driver
		}
		t, err := Open(ctx, spec, o)
		if err != nil {
			offer.Detail = err.Error()
			return offer
		}
		defer t.Close()
		offer.Usable, offer.Detail = true, fmt.Sprintf("%s; stages %v", t.Info().Version, t.Info().Stages)
		return offer
	}
	for _, driver := range gl.SoftwareDrivers {
		offers = append(offers, try("gl", Options{Driver: driver}))
	}
	prefixes, _ := filepath.Glob(filepath.Join(CompilersDir, "mesa-*"))
	for _, prefix := range prefixes {
		offers = append(offers, try("gl:"+prefix, Options{}))
	}
	if len(prefixes) == 0 {
		offers = append(offers, Offer{"--target gl:PREFIX", false, "needs a Mesa under PREFIX; in a checkout, \"make compilers\" installs three from conda-forge's mesalib"})
	}
	devices := hardwareDevices(ctx)
	for i, name := range devices {
		offers = append(offers, Offer{fmt.Sprintf("--target gl --device %d", i), true, name})
	}
	if len(devices) == 0 {
		offers = append(offers, Offer{"--target gl --device NAME", false, "EGL lists no hardware device; it needs libegl1 and the GPU's own driver"})
	}
	offers = append(offers, try("vulkan", Options{}))
	for _, prefix := range prefixes {
		if offer := try("vulkan:"+prefix, Options{}); offer.Usable { // Old releases have no lavapipe.
			offers = append(offers, offer)
		}
	}
	for i, name := range vulkanDevices(ctx) {
		offers = append(offers, Offer{fmt.Sprintf("--target vulkan --device %d", i), true, name})
	}
	offers = append(offers, try("spirv-opt", Options{}))
	prefixes, _ = filepath.Glob(filepath.Join(CompilersDir, "spirv-tools-*"))
	for _, prefix := range prefixes {
		offers = append(offers, try("spirv-opt:"+prefix, Options{}))
	}
	return append(offers,
		Offer{"--target cmd:COMMAND", true, "any tool from GLSL to GLSL"},
		Offer{"--target piglit:COMMAND", true, "any program that works as shader_runner does (Debian: piglit)"})
}
