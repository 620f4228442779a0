package gen_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func TestCasesAreValidAndExpectWhatTheyCompute(t *testing.T) {
	for _, portable := range []bool{false, true} {
		for c := range shadertest.Cases(t, 3000, portable) {
			s := c.Test.Stages[0]
			if err := shader.Check(s); err != nil || s.LowestVersion() > s.Version || len(s.Loops()) != c.Loops {
				t.Fatalf("%v\n%s", err, s)
			}
			result, err := interp.Run(c.Test, interp.Options{Portable: portable})
			for i, probe := range c.Test.Probes() {
				if err != nil || result.Readings[i].Pixel != probe.Want {
					t.Fatalf("probe %d: %v\n%s", i, err, piglit.Format(c.Test))
				}
			}
		}
	}
}

func TestACaseDependsOnItsSeedAndNumberAlone(t *testing.T) {
	policy := gen.DefaultPolicy()
	text := func(seed, number uint64) string {
		c, err := gen.New(gen.Seeded(seed, number), &policy)
		if err != nil {
			t.Fatal(err)
		}
		return piglit.Format(c.Test)
	}
	first := text(1, 2)
	if text(2, 1) == first || text(1, 3) == first || text(2, 2) == first || text(1, 2) != first {
		t.Error("cases repeat across seeds, or differ for one")
	}
}

func TestEveryByteStringGivesAValidShader(t *testing.T) {
	policy := gen.DefaultPolicy()
	for b := range 256 {
		for _, length := range []int{0, 1, 40, 20000} {
			data := bytes.Repeat([]byte{byte(b)}, length)
			if s := gen.Shader(gen.FromBytes(data), &policy); shader.Check(s) != nil || len(s.Loops()) == 0 {
				t.Fatalf("%d bytes of %#x: %v\n%s", length, b, shader.Check(s), s)
			}
		}
	}
}

func TestLoopsEndThroughNestedIfs(t *testing.T) {
	var breaksAtDepth [6]int
	cases, quiet := 0, 0
	for c := range shadertest.Cases(t, 3000, false) {
		if cases++; c.Coverage.Quiet {
			quiet++
		}
		for _, l := range c.Test.Stages[0].Loops() {
			l.Body.WalkJumps(func(jump *shader.Jump, depth int) {
				if jump.Kind == shader.Break && depth < len(breaksAtDepth) {
					breaksAtDepth[depth]++
				}
			})
		}
	}
	if slices.Min(breaksAtDepth[:]) < 10 || quiet < cases*8/10 {
		t.Errorf("breaks by depth: %v; %d of %d cases have an input that takes no early exit", breaksAtDepth, quiet, cases)
	}
}
