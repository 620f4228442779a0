package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/worker"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

// The flags that make glslang compile for each API.
var (
	GlslangForOpenGL = []string{"-G", "--auto-map-locations", "--auto-map-bindings"}
	GlslangForVulkan = []string{"-V"}
)

// toolchain is glslang and the SPIR-V tools.
type toolchain struct {
	bench
	glslang, opt, val, dis string
	api                    []string
	maxTrips               int
	// Blame runs one shader under many lists of passes, and glslang is slow to start.
	last [shader.Compute + 1]build
}

// build is what was last made of a stage.
type build struct {
	source        string
	before, after string // SPIR-V
	passes        []string
	pair          spirv.Pair // After is nil until the passes have given a valid module
}

const spirvPackages = "Debian: glslang-tools spirv-tools"

// openToolchain takes spirv-opt from path, which is the program or a folder that it
// is installed under, and the other SPIR-V tools from beside it if they are there.
func openToolchain(path string, api []string, maxTrips int) (*toolchain, error) {
	tc := &toolchain{api: api, maxTrips: maxTrips}
	tc.env = []string{"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216"} // It halves glslang's page faults.
	candidates := []string{"spirv-opt"}
	if path != "" {
		candidates = []string{path, filepath.Join(path, "spirv-opt"), filepath.Join(path, "bin", "spirv-opt")}
	}
	if tc.opt = firstProgram(candidates...); tc.opt == "" {
		return nil, &Unavailable{fmt.Sprintf("cannot find %s (%s)", candidates[0], spirvPackages)}
	}
	beside := func(name string) string { return filepath.Join(filepath.Dir(tc.opt), name) }
	tc.glslang = firstProgram("glslangValidator", "glslang", beside("glslangValidator"), beside("glslang"))
	tc.val, tc.dis = firstProgram(beside("spirv-val"), "spirv-val"), firstProgram(beside("spirv-dis"), "spirv-dis")
	for _, tool := range [][2]string{{"glslang", tc.glslang}, {"spirv-val", tc.val}, {"spirv-dis", tc.dis}} {
		if tool[1] == "" {
			return nil, &Unavailable{fmt.Sprintf("cannot find %s (%s)", tool[0], spirvPackages)}
		}
	}
	return tc, tc.makeDir()
}

func firstProgram(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			path, _ = filepath.Abs(path)
			return path
		}
	}
	return ""
}

// passLists reads each list, and checks that spirv-opt can run it on a shader with
// no loop. A mistake in the list would otherwise make a finding of every case.
func (tc *toolchain) passLists(ctx context.Context, texts ...string) (lists [][]string, err error) {
	for _, text := range texts {
		passes, err := tc.readPasses(ctx, text)
		if err == nil && len(passes) == 0 {
			err = errors.New("it names no pass")
		}
		if err != nil {
			return nil, fmt.Errorf("--passes: %w", err)
		}
		lists = append(lists, passes)
	}
	s, _ := shader.Parse(shader.Source{Text: "#version 330\nout vec4 result; void main() { result = vec4(1); }"})
	b, err := tc.compile(ctx, s, GlslangForOpenGL)
	if err != nil {
		return nil, &Unavailable{fmt.Sprintf("%s fails on a shader with no loop: %v", tc.glslang, err)}
	}
	run := func(passes []string) string {
		reply, err := tc.filter(ctx, tc.optimising(passes), b.before, ".spv", tc.limits(0, true))
		if err != nil || !reply.Failed && strings.HasPrefix(reply.Stdout, b.before[:4]) { // A crash is for a run to find.
			return ""
		}
		return firstLine(cmp.Or(reply.Stderr, "it wrote no module"))
	}
	switch complaint := run(slices.Concat(lists...)); {
	case complaint == "":
		return lists, nil
	case run(nil) != "" || len(lists) > 1:
		return nil, &Unavailable{fmt.Sprintf("%s does not work as spirv-opt: %s", tc.opt, complaint)}
	default:
		return nil, fmt.Errorf("--passes: spirv-opt says: %s", complaint)
	}
}

func (tc *toolchain) optimising(passes []string) []string {
	return slices.Concat([]string{tc.opt}, passes, []string{inPlaceholder, "-o", outPlaceholder})
}

func (tc *toolchain) limits(size int, patient bool) worker.Limits {
	limits := compiling.limits(size, patient)
	limits.CPU += compiling.base // for a process to start
	return limits
}

// compile returns the stage's build with glslang's output. It is not under test
// by itself, so what it cannot do is no finding.
func (tc *toolchain) compile(ctx context.Context, s *shader.Shader, api []string) (*build, error) {
	b, source := &tc.last[s.Stage], s.String()
	if b.source == source {
		return b, nil
	}
	words := slices.Concat([]string{tc.glslang}, api, []string{inPlaceholder, "-o", outPlaceholder})
	reply, err := tc.filter(ctx, words, source, extensions[s.Stage], tc.limits(len(source), true))
	if _, died := errors.AsType[*worker.Death](err); died {
		return nil, &Unsupported{"glslang crashes or hangs on it"}
	} else if err != nil {
		return nil, err
	} else if reply.Failed {
		return nil, &Unsupported{"glslang rejects it: " + rejection(strings.ReplaceAll(reply.Stdout, tc.dir, "")+reply.Stderr).Detail}
	}
	*b = build{source: source, before: reply.Stdout}
	return b, nil
}

// needsAnotherPass matches how a pass says that it was run out of order, which is no bug.
var needsAnotherPass = regexp.MustCompile(`(?i)Run .* before `)

// optimise fills in the rest of a build. The result has a Kind if that fails.
func (tc *toolchain) optimise(ctx context.Context, b *build, passes []string, patient bool) (Result, error) {
	if b.pair.After != nil && slices.Equal(b.passes, passes) && !patient {
		return Result{}, nil
	}
	if !ArePasses(passes) {
		return Result{}, &Unsupported{"its passes are not those of spirv-opt"}
	}
	b.after, b.passes, b.pair.After = b.before, passes, nil
	limits := tc.limits(len(b.source), patient)
	if len(passes) > 0 {
		words := tc.optimising(passes)
		if !patient { // Confirming checks that its input is valid.
			words = append(words, "--skip-validation")
		}
		reply, err := tc.filter(ctx, words, b.before, ".spv", limits)
		switch b.after = reply.Stdout; {
		case err != nil:
			return compiling.failure(err, commandCrashSite)
		case reply.Failed && needsAnotherPass.MatchString(reply.Stderr):
			return Result{}, &Unsupported{firstLine(reply.Stderr)}
		case reply.Failed:
			return rejection(reply.Stderr), nil
		}
	}
	validating := []string{tc.val, inPlaceholder}
	if slices.Equal(tc.api, GlslangForVulkan) {
		validating = append(validating, "--target-env", "vulkan1.0")
	}
	if reply, err := tc.filter(ctx, validating, b.after, ".spv", limits); err != nil {
		return compiling.failure(err, commandCrashSite)
	} else if reply.Failed {
		invalid := rejection(reply.Stderr)
		invalid.Kind = corpus.InvalidOutput
		return invalid, nil
	}
	return b.parse()
}

func (b *build) parse() (r Result, err error) {
	if b.pair.Before == nil {
		b.pair.Before, err = spirv.Parse([]byte(b.before))
	}
	var after *spirv.Module
	if err == nil {
		after, err = spirv.Parse([]byte(b.after))
	}
	if err != nil {
		return r, &Unsupported{err.Error()}
	}
	if r.Detail = spirv.InterfaceChange(b.pair.Before, after); r.Detail != "" {
		r.Kind = corpus.InterfaceChanged
	} else {
		b.pair.After = after
	}
	return r, nil
}

// run compiles t, applies the passes, checks what they give and interprets it.
func (tc *toolchain) run(ctx context.Context, t *shader.Test, passes []string, patient bool) (r Result, err error) {
	o, unrolled := interp.Options{MaxTrips: tc.maxTrips}, 0
	for _, s := range t.Stages {
		b, err := tc.compile(ctx, s, tc.api)
		if err != nil {
			return Result{}, err
		}
		listings := r.Listings
		if r, err = tc.optimise(ctx, b, passes, patient); err != nil {
			return Result{}, err
		}
		if r.Listings = listings; listings == nil || r.Kind != "" || len(s.Loops()) > 0 {
			r.Listings = tc.listings(*b)
		}
		if r.Kind != "" {
			return r, nil
		}
		o.Compiled[s.Stage] = b.pair
		unrolled += max(0, b.pair.Before.Loops()-b.pair.After.Loops()) + b.pair.After.PartlyUnrolledLoops()
	}
	if unrolls(passes) {
		r.Unrolled = unrolled
	}
	return interpret(r, t, o, patient)
}
