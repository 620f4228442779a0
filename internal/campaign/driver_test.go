package campaign_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/internal/vk"
	"github.com/unrollfuzz/unrollfuzz/internal/vk/vktest"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func TestMain(m *testing.M) {
	vk.ServeWith(vktest.FailPipelines(likeAdreno))
	target.ServeWorker()
	m.Run()
}

func driverConfig(t testing.TB, spec, driver string, cases int) campaign.Config {
	t.Helper()
	return foreignConfig(t, spec, target.Options{Driver: driver}, cases)
}

func foreignConfig(t testing.TB, spec string, o target.Options, cases int) campaign.Config {
	t.Helper()
	c := config(t, spec, cases)
	o.MaxTrips = gen.MaxTrips
	c.Open = func(ctx context.Context) (target.Target, error) { return target.Open(ctx, spec, o) }
	on, err := c.Open(t.Context())
	if err != nil {
		shadertest.Missing(t, err.Error())
	}
	on.Close()
	return c
}

// Whatever bugs the installed Mesa has, nearly all cases must pass in every
// stage. A fault of ours in packing, in the worker or in the reference would fail most.
func TestDriversAgreeWithTheReference(t *testing.T) {
	const cases = 32
	for _, driver := range []string{"llvmpipe", "softpipe"} {
		for stage := range shader.Compute + 1 {
			c := driverConfig(t, "gl", driver, cases)
			c.Stages, c.NoReduce = []shader.Stage{stage}, true
			summary, _ := run(t.Context(), t, c)
			if summary.Cases != cases || summary.Discarded > cases/10 || len(summary.Findings) > 3 {
				t.Errorf("%s, %s: %+v", driver, stage, summary)
			}
		}
	}
}

func TestADriversFindingFailsInPiglitToo(t *testing.T) {
	c := driverConfig(t, "gl", "llvmpipe", 800)
	c.MaxFindings = 1
	summary, stored := run(t.Context(), t, c)
	if len(summary.Findings) == 0 {
		t.Skip("this Mesa got 800 cases right")
	}
	f, err := c.Store.Get(summary.Findings[0].ID)
	if err != nil || f.Kind != corpus.WrongResult || f.Control == "" || !f.Minimised {
		t.Fatalf("got %+v, %v", f, err)
	}
	if result, output := shadertest.ShaderRunner(t, stored[f.ID]); result != "fail" || !strings.Contains(output, "Expected") {
		t.Errorf("%s\n%s", output, stored[f.ID])
	}
}

func TestShaderRunnerAsATarget(t *testing.T) {
	t.Setenv("PIGLIT_PLATFORM", "surfaceless_egl")
	direct := driverConfig(t, "gl", "softpipe", 48)
	through := driverConfig(t, "piglit:"+filepath.Join(shadertest.PiglitDir(t), "bin", "shader_runner"), "softpipe", 48)
	var failures [2]int
	for i, c := range []campaign.Config{direct, through} {
		c.Stages, c.NoReduce = []shader.Stage{shader.Fragment, shader.Vertex}, true
		summary, _ := run(t.Context(), t, c)
		if failures[i] = len(summary.Findings); summary.Discarded > 8 {
			t.Errorf("got %+v", summary)
		}
	}
	if failures[0] != failures[1] {
		t.Errorf("%d failures directly, and %d through shader_runner", failures[0], failures[1])
	}
}

func TestAToolsMistakeIsFoundAndMinimised(t *testing.T) {
	c := driverConfig(t, "cmd:sed s/continue/break/", "", 400)
	c.MaxFindings = 1
	summary, stored := run(t.Context(), t, c)
	if len(summary.Findings) != 1 {
		t.Fatalf("got %+v", summary)
	}
	if glsl := report.Shaders(stored[summary.Findings[0].ID]); !strings.Contains(glsl, "continue") || strings.Count(glsl, "\n") > 15 {
		t.Errorf("got\n%s", glsl)
	}
}
