package vk_test

import (
	"bytes"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus/amber"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/internal/vk"
	"github.com/unrollfuzz/unrollfuzz/internal/vk/vktest"
	"github.com/unrollfuzz/unrollfuzz/internal/worker"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// answers says what the stand-in returns for a module that has a variable of that name.
var answers = map[string]vk.Result{"incomplete": vk.Incomplete, "exhausted": vk.ErrorOutOfDeviceMemory, "unplugged": vk.ErrorDeviceLost}

func TestMain(m *testing.M) {
	vk.ServeWith(vktest.FailPipelines(func(module []byte) vk.Result {
		for name, result := range answers {
			if bytes.Contains(module, []byte(name)) {
				return result
			}
		}
		return vk.Success
	}))
	os.Exit(m.Run())
}

type driver struct {
	testing.TB
	*worker.Process[vk.Request, vk.Reply]
}

func start(t testing.TB, o vk.Open) (driver, vk.Reply) {
	t.Helper()
	icds, _ := filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd*.json")
	if len(icds) == 0 {
		shadertest.Missing(t, "lavapipe (Debian: libvulkan1 mesa-vulkan-drivers)")
	}
	p, err := worker.Start[vk.Request, vk.Reply](vk.Role, []string{"VK_ICD_FILENAMES=" + icds[0], "LP_NUM_THREADS=0", "MESA_SHADER_CACHE_DISABLE=true"}, false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	d := driver{t, p}
	d.Send(vk.Request{Open: &o})
	return d, d.next()
}

func lavapipe(t testing.TB) driver {
	t.Helper()
	d, reply := start(t, vk.Open{})
	if reply.Error != "" || !strings.HasPrefix(reply.Driver.Device, "llvmpipe") || !strings.HasPrefix(reply.Driver.Version, "Mesa") {
		t.Fatalf("opening gave %+v", reply)
	}
	return d
}

func (d driver) next() vk.Reply {
	d.Helper()
	reply, err := d.Receive(d.Context(), worker.Limits{CPU: time.Minute, Idle: time.Minute, Memory: 2 << 30})
	if err != nil {
		d.Fatal(err)
	}
	return reply
}

// run returns the last reply to a job.
func (d driver) run(job *vk.Job) vk.Reply {
	d.Helper()
	d.Send(vk.Request{Job: job})
	if reply := d.next(); reply.Error != "" || reply.Unsupported != "" || reply.Failure != nil {
		return reply
	}
	return d.next()
}

// passes judges the driver by the test's own probes.
func (d driver) passes(test *shader.Test) {
	d.Helper()
	reply := d.run(newJob(d, test))
	for i, probe := range test.Probes() {
		if i >= len(reply.Pixels) || !probe.Accepts(test.Surface.Format, reply.Pixels[i]) {
			d.Fatalf("probe %d wants %v of %+v\n%s", i, probe.Want, reply, test.Stages[0])
		}
	}
}

func newJob(t testing.TB, test *shader.Test) *vk.Job {
	t.Helper()
	compute, err := amber.AsCompute(test, amber.KeepProbes)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := exec.LookPath("glslangValidator"); err != nil {
		shadertest.Missing(t, "glslangValidator (Debian: glslang-tools)")
	}
	path := filepath.Join(t.TempDir(), "t.spv")
	cmd := exec.CommandContext(t.Context(), "glslangValidator", "-V", "--stdin", "-S", "comp", "-o", path)
	cmd.Stdin = strings.NewReader(compute.Stages[0].String())
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s\n%s", out, compute.Stages[0])
	}
	module, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return vk.NewJob(compute, module)
}

func expected(t testing.TB, test *shader.Test) *shader.Test {
	t.Helper()
	test, err := interp.Expect(test, interp.Options{Portable: true})
	if err != nil {
		t.Fatal(err)
	}
	return test
}

func setInt(name string, value int) *shader.Set {
	return &shader.Set{Name: name, Values: []scalar.Bits{scalar.Bits(value)}}
}

func TestGeneratedCases(t *testing.T) {
	d := lavapipe(t)
	p := pack.Pack{Stage: shader.Compute, GLSL: 330}
	o, choices := interp.Options{Portable: true}, rand.New(rand.NewPCG(1, 1))
	for c := range shadertest.Cases(t, 4, true) {
		if d.passes(c.Test); len(p.Cases) < 4 && !strings.Contains(c.Test.Stages[0].String(), "discard") {
			p.Cases = append(p.Cases, pack.NewCase(c.Test).Diverging(choices, o))
		}
	}
	packed, err := p.Test(o)
	if err != nil {
		t.Fatal(err)
	}
	d.passes(packed)
}

// Each scalar gets its own value and is read back alone, so glslang's offsets check ours.
func TestUniformLayout(t *testing.T) {
	s := shadertest.Parse(t, `#version 330
		struct S { float f; vec3 v; int i[2]; };
		uniform float a; uniform vec3 b; uniform float c; uniform vec2 d; uniform mat3x2 m; uniform S s[2]; uniform bool p;
		layout(std140) uniform Other { uint u; };
		uniform int which; uniform float started = 2.5;
		void main() {
			float all[14] = float[](a, b.x, b.z, c, d.y, m[0].y, m[2].x, s[0].f, s[0].v.z, s[1].v.x, float(s[1].i[1]), float(p), float(u), started);
			gl_FragColor = vec4(all[which]);
		}`)
	test := shadertest.OnePixel(s)
	runAndProbe, n := test.Commands, 2
	test.Commands = nil
	for _, path := range strings.Fields("a b c d m s[0].f s[0].v s[1].v s[1].i[1] p u") {
		set, typ := test.Locate(path)
		for range typ.Size {
			n++
			set.Values = append(set.Values, shader.Number(typ.Kind, n))
		}
		test.Commands = append(test.Commands, set)
	}
	for which := range 14 {
		test.Commands = append(append(test.Commands, setInt("which", which)), runAndProbe...)
	}
	lavapipe(t).passes(expected(t, test))
}

func TestBufferCarriesOverAndGrows(t *testing.T) {
	s, err := shader.Parse(shader.Source{File: "t.comp", Stage: shader.Compute, Text: `#version 430
		layout(local_size_x = 2) in;
		layout(std430) buffer B { ivec4 sums[4]; };
		void main() { sums[gl_GlobalInvocationID.x] += int(gl_GlobalInvocationID.x) + 1; }`})
	if err != nil {
		t.Fatal(err)
	}
	d := lavapipe(t)
	dispatch, probe := &shader.Dispatch{Groups: [3]int{2, 1, 1}}, &shader.Probe{Area: image.Rect(3, 0, 4, 1)}
	for _, width := range []int{4, 1 << 14, 4} {
		d.passes(expected(t, &shader.Test{
			Stages: []*shader.Shader{s}, Surface: shader.Surface{Width: width, Height: 1, Format: shader.Words},
			Commands: []shader.Command{probe, dispatch, dispatch, probe, &shader.Clear{Color: shader.Pixel{1, 2, 3, 4}}, probe, dispatch, probe},
		}))
	}
}

func TestFailuresAreNamed(t *testing.T) {
	d := lavapipe(t)
	using := func(name string) *shader.Test {
		return expected(t, shadertest.OnePixel(shadertest.Parse(t, "int "+name+" = n; gl_FragColor = vec4("+name+");"), setInt("n", 3)))
	}
	for name, want := range map[string]string{"incomplete": "VK_INCOMPLETE", "exhausted": "VK_ERROR_OUT_OF_DEVICE_MEMORY", "unplugged": "VK_ERROR_DEVICE_LOST"} {
		f := d.run(newJob(t, using(name))).Failure
		if f == nil || f.Error() != "vkCreateComputePipelines returned "+want || f.OutOfMemory() != (name == "exhausted") || f.DeviceLost() != (name == "unplugged") {
			t.Errorf("%s gave %v", name, f)
		}
	}
	job := newJob(t, using("fine"))
	if reply := d.run(job); len(reply.Pixels) != 1 || reply.Pixels[0][0].Float() != 3 {
		t.Errorf("the job after the failures gave %+v", reply)
	}
	job.Steps = append(job.Steps, vk.Step{Dispatch: &shader.Dispatch{Groups: [3]int{1, 1 << 30, 1}}})
	if reply := d.run(job); !strings.Contains(reply.Unsupported, "work groups") {
		t.Errorf("a huge dispatch gave %+v", reply)
	}
}

func TestSoftwareIsNotHardware(t *testing.T) {
	if _, reply := start(t, vk.Open{ListDevices: true}); reply.Error != "" || slices.ContainsFunc(reply.Devices, func(name string) bool { return strings.Contains(name, "llvmpipe") }) {
		t.Errorf("listing gave %+v", reply)
	}
	if _, reply := start(t, vk.Open{Device: "llvmpipe"}); !strings.Contains(reply.Error, "no hardware device matches") {
		t.Errorf("naming lavapipe gave %+v", reply)
	}
}
