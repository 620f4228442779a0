package judge_test

import (
	"slices"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func triageOn(t *testing.T, spec string) judge.Triage {
	t.Helper()
	on, err := target.Open(t.Context(), spec, target.Options{MaxTrips: gen.MaxTrips})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(on.Close)
	return judge.Triage{Judge: judge.Judge{Target: on, MaxTrips: gen.MaxTrips}}
}

// checkInPiglit requires that the real shader_runner passes a test, and fails it
// once one bit of an expected value is changed.
func checkInPiglit(t *testing.T, text string, channel int) {
	t.Helper()
	if result, output := shadertest.ShaderRunner(t, text); result != "pass" {
		t.Fatalf("%s\n%s", output, text)
	}
	test, err := piglit.Read("export", text)
	if err != nil {
		t.Fatal(err)
	}
	commands := slices.Clone(test.Commands)
	probe := *commands[len(commands)-1].(*shader.Probe)
	if probe.Tolerance[channel] > 0 {
		return
	}
	probe.Want[channel] ^= 1
	commands[len(commands)-1] = &probe
	if result, _ := shadertest.ShaderRunner(t, piglit.Format(test.WithCommands(commands))); result != "fail" {
		t.Fatalf("with one bit changed the result is %s:\n%s", result, text)
	}
}

func TestReproducersFailOnTheirTargetAndPassInPiglit(t *testing.T) {
	shadertest.PiglitDir(t)
	triage, found := triageOn(t, "builtin:mesa-105670+mesa-105670-nir"), 0
	for c := range shadertest.Cases(t, 2000, false) {
		verdict, err := triage.Run(t.Context(), c.Test)
		if err != nil || !verdict.Failed() {
			continue
		}
		finding, err := triage.Investigate(t.Context(), judge.Suspect{Verdict: verdict})
		if err != nil {
			t.Fatal(err)
		}
		reread, err := piglit.Read("export", finding.Reduced)
		if err != nil {
			t.Fatal(err)
		}
		if outcome, _, err := judge.AsPiglit(t.Context(), triage.Target, reread, 0); err != nil || outcome == judge.Pass || outcome == judge.Skip {
			t.Errorf("the target gives %s, %v on\n%s", outcome, err, finding.Reduced)
		}
		checkInPiglit(t, finding.Reduced, found%4)
		if found++; found == 10 {
			return
		}
	}
	t.Errorf("only %d findings", found)
}

func TestExportsPassInPiglit(t *testing.T) {
	example, err := load.Path("../../examples/nested-break.frag", load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	tests := []*shader.Test{example.Test}
	for _, text := range []string{
		"gl_FragColor = vec4(x * 0.1 + y, n * m, p ? m * 0 : 3, q);",
		"#version 130\nuniform uvec2 u[2]; uniform bvec2 b; uniform mat2 k; out uint a; void main() { a = b.y ? u[1].x - 9u : uint(k[1][0] > 0.0); }",
		"#version 430\nuniform float x; out float c; void main() { float a[2][1]; a[1][0] = x; c = a[1][0]; }",
		"#version 430 compatibility\nuniform float x; void main() { float a[2][1]; a[1][0] = x; gl_FragColor = vec4(a[1][0]); }",
		"#version 130\nuniform int Inputs, dead; void main() { gl_FragColor.rgb = vec3(Inputs + dead * 0); }",
		"varying vec2 v; void main() { if (v.x > 2.0) discard; gl_FragData[1] = vec4(v, gl_FragCoord.xy); }",
	} {
		tests = append(tests, &shader.Test{Stages: []*shader.Shader{shadertest.Parse(t, text)}})
	}
	for _, test := range tests {
		trials, err := judge.Trials(test, interp.Options{Portable: true}, nil)
		if err != nil {
			t.Fatal(err)
		}
		portable, err := piglit.Portable(trials[0].Test, 0)
		if err != nil {
			t.Fatal(err)
		}
		checkInPiglit(t, piglit.Format(portable), 3)
	}
}
