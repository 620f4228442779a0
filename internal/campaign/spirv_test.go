package campaign_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/internal/vk"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

const adrenoVariable = "TEST_LIKE_ADRENO"

// likeAdreno stands in for a driver that refuses a loop whose counter is in a phi
// at its head, as it is after --ssa-rewrite and never before.
func likeAdreno(module []byte) vk.Result {
	m, err := spirv.Parse(module)
	if err != nil || os.Getenv(adrenoVariable) == "" {
		return vk.Success
	}
	for _, code := range m.Functions {
		for i := 1; i < len(code); i++ {
			if code[i-1].Op == spirv.OpPhi && code[i].Op == spirv.OpLoopMerge {
				return vk.Incomplete
			}
		}
	}
	return vk.Success
}

func TestADriverThatFailsAfterOnePass(t *testing.T) {
	t.Setenv(adrenoVariable, "1")
	const passes = "--eliminate-dead-branches --ssa-rewrite --ccp --simplify-instructions"
	c := foreignConfig(t, "vulkan", target.Options{Passes: passes}, 8)
	summary, _ := run(t.Context(), t, c)
	if len(summary.Findings) != 1 {
		t.Fatalf("got %+v", summary)
	}
	f, err := c.Store.Get(summary.Findings[0].ID)
	if err != nil || f.Kind != corpus.Rejected || f.Blamed != "ssa-rewrite" || !f.Minimised || !strings.Contains(f.Actual, "VK_INCOMPLETE") {
		t.Fatalf("got %+v, %v", f, err)
	}

	avoiding := foreignConfig(t, "vulkan", target.Options{Passes: "-Oconfig=" + filepath.Join(c.Store.Dir, f.ID, corpus.ConfigName)}, 8)
	on, err := avoiding.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer on.Close()
	if kept := on.Info().PassLists[1]; !slices.Equal(kept, strings.Fields(strings.Replace(passes, "--ssa-rewrite", "", 1))) {
		t.Errorf("the config keeps %v", kept)
	}
	if summary, _ := run(t.Context(), t, avoiding); len(summary.Findings) > 0 || summary.Loops == 0 {
		t.Errorf("with the config: %+v", summary)
	}
}

func TestLavapipeAgreesWithTheReference(t *testing.T) {
	c := foreignConfig(t, "vulkan", target.Options{}, 32)
	c.NoReduce = true
	if summary, _ := run(t.Context(), t, c); summary.Discarded > 3 || len(summary.Findings) > 2 {
		t.Errorf("got %+v", summary)
	}
}

func TestSpirvOptUnrollsMostOfItsLoops(t *testing.T) {
	c := foreignConfig(t, "spirv-opt", target.Options{Passes: "--loop-unroll"}, 128)
	c.NoReduce = true
	if summary, _ := run(t.Context(), t, c); summary.Loops < 128 || summary.Unrolled < summary.Loops/2 {
		t.Errorf("got %+v", summary)
	}
}

func TestAnInvalidOutputReproducesFromItsFiles(t *testing.T) {
	c := foreignConfig(t, "spirv-opt", target.Options{Passes: "--ccp,--loop-unroll-partial=3,--merge-blocks"}, 160)
	c.NoReduce = true
	summary, _ := run(t.Context(), t, c)
	i := slices.IndexFunc(summary.Findings, func(g campaign.Group) bool { return g.Kind == corpus.InvalidOutput })
	if i < 0 {
		t.Skip("this spirv-opt gave no invalid output")
	}
	f, err := c.Store.Get(summary.Findings[i].ID)
	if err != nil || f.Blamed != "loop-unroll-partial" {
		t.Fatalf("got %+v, %v", f, err)
	}
	// The assembly starts with spirv-as, spirv-opt and spirv-val, of which only the last must fail.
	for n, line := range strings.SplitN(f.Module, "\n", 4)[:3] {
		words := strings.Fields(line)[1:]
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir = filepath.Join(c.Store.Dir, f.ID)
		if output, err := cmd.CombinedOutput(); (err != nil) != (n == 2) {
			t.Errorf("%s: %v\n%s", line, err, output)
		}
	}
}
