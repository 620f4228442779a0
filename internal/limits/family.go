package limits

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Family is one shader at every size from 1 to Most.
type Family struct {
	Name string
	Unit string // what the size counts, or "" if the shader is fixed
	Most int

	// build returns a test whose probes are still to be filled in.
	build func(on target.Info, size int) (*shader.Test, error)
	// geometry draws what the test's own fragment shader would, so the interpreter
	// gives the expected values without it.
	geometry *target.Geometry
}

// kernel is GLSL that fits any stage. It reads the uniforms n and one, and
// leaves its result in the int sum.
type kernel struct {
	version shader.Version // the least that it needs
	globals string
	body    string
	sets    []shader.Command
	runs    []int // the value of n for each run
}

// scaled builds a kernel for the first of the stages that the target has.
func scaled(of func(size int) kernel, workgroup int, stages ...shader.Stage) func(target.Info, int) (*shader.Test, error) {
	return func(on target.Info, size int) (*shader.Test, error) {
		switch i := slices.IndexFunc(stages, func(s shader.Stage) bool { return slices.Contains(on.Stages, s) }); {
		case i < 0:
			return nil, &target.Unsupported{Why: fmt.Sprintf("the target has no %s shaders", stages[0])}
		case stages[i] == shader.Compute:
			return of(size).compute(on.GLSL, workgroup)
		default:
			return of(size).fragment()
		}
	}
}

var onePixel = shader.Surface{Width: 1, Height: 1, Format: shader.Int32}

func (k kernel) fragment() (*shader.Test, error) {
	text := fmt.Sprintf(`#version %d
		uniform int n, one;
		%s
		out ivec4 result;
		void main() {
			int sum = one;
			%s
			result = ivec4(sum, n, 0, 0);
		}`, max(k.version, 130), k.globals, k.body)
	return k.test(onePixel, shader.FullDraw, shader.Source{Stage: shader.Fragment, Text: text})
}

// compute gives the work to the first and the last four invocations only. A driver
// must still find room for them all, and the interpreter is spared the rest. With
// less than four, softpipe stores at the index of an idle invocation, at any size.
func (k kernel) compute(has shader.Version, workgroup int) (*shader.Test, error) {
	header := "#version 430\n"
	if has != 0 && has < 430 {
		header = "#version 330\n#extension " + strings.Join(shader.ComputeExtensions, " : require\n#extension ") + " : require\n"
	}
	text := header + fmt.Sprintf(`layout(local_size_x = %d) in;
		uniform int n, one;
		%s
		layout(std430) buffer Results { int results[8]; };
		void main() {
			int lane = int(gl_LocalInvocationIndex);
			if (lane < 4 || lane >= %[1]d - 4) {
				int sum = one + lane;
				%[3]s
				results[lane < 4 ? lane : 4 + (lane & 3)] = sum;
			}
		}`, workgroup, k.globals, k.body)
	return k.test(shader.Surface{Width: 2, Height: 1, Format: shader.Words}, &shader.Dispatch{Groups: [3]int{1, 1, 1}}, shader.Source{Stage: shader.Compute, Text: text})
}

func (k kernel) test(surface shader.Surface, run shader.Command, sources ...shader.Source) (*shader.Test, error) {
	t := &shader.Test{Surface: surface, Commands: append([]shader.Command{set("one", 0, 1)}, k.sets...)}
	for _, source := range sources {
		s, err := shader.Parse(source)
		if err != nil {
			return nil, err
		}
		t.Stages = append(t.Stages, s)
	}
	for _, n := range k.runs {
		t.Commands = append(t.Commands, set("n", 0, n), run)
		for x := range surface.Width {
			t.Commands = append(t.Commands, &shader.Probe{Area: image.Rect(x, 0, x+1, 1)})
		}
	}
	return t, nil
}

func set(name string, offset int, values ...int) *shader.Set {
	s := &shader.Set{Name: name, Offset: offset}
	for _, value := range values {
		s.Values = append(s.Values, scalar.Bits(value))
	}
	return s
}
