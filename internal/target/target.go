// Package target holds the compilers under test, behind one interface. Judging,
// minimising and exporting do not know which they have.
package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/gl"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

// Target runs tests through a compiler. One goroutine uses it at a time.
//
// An error means that the target could not do its job. A failure of the compiler
// is no error, but part of the Result.
type Target interface {
	Info() Info
	Run(ctx context.Context, t *shader.Test) (Result, error)
	// Confirm is Run from a clean start, and with far more patience for a hang.
	Confirm(ctx context.Context, t *shader.Test) (Result, error)
	Close()
}

// Pipeline is a target that runs a list of passes, any of which can be left out.
type Pipeline interface {
	Target
	// With returns the target with other passes. The two share their workers, and
	// closing either ends them.
	With(passes []string) Target
}

// With returns t with other passes, if it runs any.
func With(t Target, passes []string) Target {
	if p, ok := t.(Pipeline); ok {
		return p.With(passes)
	}
	return t
}

// InHaste returns t set for speed, or else as it ships. In haste Run may differ
// from the real thing, so what it says is only a suspicion. Confirm never is in
// haste. The two share their workers.
func InHaste(t Target, haste bool) Target {
	if h, ok := t.(interface{ inHaste(bool) Target }); ok {
		return h.inHaste(haste)
	}
	return t
}

// Variants returns t with each of its lists of passes, or t alone.
func Variants(t Target) []Target {
	var variants []Target
	for _, passes := range t.Info().PassLists {
		variants = append(variants, With(t, passes))
	}
	if len(variants) == 0 {
		return []Target{t}
	}
	return variants
}

// Info is what a target says of itself.
type Info struct {
	Name    string // as --target spells it
	Driver  string // the software driver, as --driver spells it
	Device  string // the hardware
	Version string
	// Exact is set if the target must match IEEE bit for bit. Others are held only
	// to what GLSL promises.
	Exact bool
	// Interpreted is set if we run the target's output, and so see where that stops.
	Interpreted bool

	// Passes are those that a Pipeline runs now. PassLists are the ones to fuzz:
	// in turn, or if EveryList is set, all on each case.
	Passes    []string
	PassLists [][]string
	EveryList bool
	// PassesAreBugs is set if each pass is one mistake, so that blame tells bugs apart.
	PassesAreBugs bool

	// Stages are those to generate for, and Pack is how many cases to put in a
	// shader. With a Pack of zero, each case is run as it is.
	Stages []shader.Stage
	Pack   int
	// Suit, if not nil, confines a policy to the loops that the target works on.
	Suit func(*gen.Policy)
	// GLSL is the highest version that the target has, or zero if that is not known.
	GLSL shader.Version
	// MaxDrawTrips is how many trips the target allows a draw in all, or zero.
	MaxDrawTrips int
	// Guarded is set if each loop gets a guard, which keeps hardware from hanging.
	Guarded bool

	guardTrips int
}

// Compiler returns what a corpus records of the target.
func (i Info) Compiler() corpus.Compiler {
	return corpus.Compiler{Target: i.Name, Driver: i.Driver, Device: i.Device, TargetVersion: i.Version}
}

// AsRun returns the test that the target really runs when it is given t.
func (i Info) AsRun(t *shader.Test) *shader.Test {
	if i.Guarded {
		return guarded(t, i.guardTrips)
	}
	return t
}

func (i Info) supports(t *shader.Test) error {
	for _, s := range t.Stages {
		switch {
		case s.Version > i.GLSL:
			return &Unsupported{fmt.Sprintf("the test needs GLSL %s, and %s has %s", s.Version, i.Name, i.GLSL)}
		case !slices.Contains(i.Stages, s.Stage):
			return &Unsupported{fmt.Sprintf("%s has no %s shaders", i.Name, s.Stage)}
		case (s.Stage == shader.Compute) != (t.Surface.Format == shader.Words):
			return &Unsupported{"a compute shader must come alone, and with a buffer"}
		}
	}
	return nil
}

// Unavailable is the error of a target that cannot be started.
type Unavailable struct{ Why string }

func (e *Unavailable) Error() string { return e.Why }

// Unsupported is the error of a target that cannot run one test.
type Unsupported struct{ Why string }

func (e *Unsupported) Error() string { return e.Why }

// Result is what a target did with a test.
type Result struct {
	// Pixels has one entry for each probe that was reached.
	Pixels []shader.Pixel
	// Kind is set if the target failed before the test's end, and Detail says how.
	Kind   corpus.Kind
	Detail string
	// Site tells apart the causes of a crash, a rejection or an invalid output. It
	// is empty if the target gives nothing to tell them by.
	Site string
	// Final is set if the test hung guarded hardware. It must not be run again.
	Final bool
	// Removed names, as piglit does, uniforms that the test set and the compiled program lacks.
	Removed []string

	// Transformed is the program that the target made, if it shows that.
	Transformed *shader.Test
	// Loops says what it did with each source loop, if it shows that.
	Loops []unroll.Decision
	// Unrolled is how many loops it unrolled, if it shows that.
	Unrolled int
	// Listings, if not nil, gives SPIR-V assembly from before and after the passes.
	Listings func(context.Context) (before, after string)
}

// Options are the settings that targets share.
type Options struct {
	// MaxTrips is the iteration limit within which the tests are known to finish.
	MaxTrips int
	// Driver picks a software driver. Device picks hardware, and Unguarded leaves
	// out its guard.
	Driver, Device string
	Unguarded      bool
	// Passes are spirv-opt's, as the user wrote them.
	Passes string
}

// packTrips is the iteration limit for a test, which may be a pack of n generated cases.
func (o Options) packTrips(n int) int { return max(o.MaxTrips, n*gen.MaxTrips) }

// guardTrips is enough for any run within the limit. A guard also counts the
// test that ends a loop, and a loop that makes no trip has one of those.
func (o Options) guardTrips() int { return min(4*glPack*o.MaxTrips, math.MaxInt32) }

// The families of target that other packages tell apart.
const (
	Default  = "builtin" // of a command that names none
	SpirvOpt = "spirv-opt"
	Vulkan   = "vulkan"
)

// Open starts the target that spec names. If it is named well but cannot be
// started, the error is an *Unavailable.
func Open(ctx context.Context, spec string, o Options) (Target, error) {
	o.MaxTrips = cmp.Or(o.MaxTrips, interp.DefaultMaxTrips)
	switch {
	case o.Driver != "" && (o.Device != "" || !slices.Contains(gl.SoftwareDrivers, o.Driver)):
		return nil, errors.New("--driver is llvmpipe or softpipe, and does not go with --device")
	case o.Unguarded && o.Device == "":
		return nil, errors.New("--unguarded goes only with --device")
	}
	family, argument, _ := strings.Cut(spec, ":")
	open := map[string]func(context.Context, string, string, Options) (Target, error){
		Default: openBuiltin, "gl": openGL, Vulkan: openVulkan, SpirvOpt: openOptimiser, "cmd": openTool, "piglit": openRunner,
	}[family]
	switch {
	case open == nil:
		return nil, fmt.Errorf("there is no target %q; \"unrollfuzz targets\" lists them", spec)
	case o.Passes != "" && !TakesPasses(spec):
		return nil, fmt.Errorf("--passes goes with spirv-opt or vulkan, not with %s", spec)
	}
	return open(ctx, spec, argument, o)
}

// Family returns the kind of target that spec names, such as "gl".
func Family(spec string) string {
	family, _, _ := strings.Cut(spec, ":")
	return family
}

// TakesPasses reports whether spec names a target that runs spirv-opt.
func TakesPasses(spec string) bool { return Family(spec) == SpirvOpt || Family(spec) == Vulkan }
