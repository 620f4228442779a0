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
			if err := shader.Check(s); err != nil || s.LowestVersion() > s.Version || len(s.Loops()) != len(c.Loops) {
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

func TestEveryFeatureIsWrittenAndNoTripCountDominates(t *testing.T) {
	var stats gen.Stats
	for c := range shadertest.Cases(t, 5000, false) {
		for _, l := range c.Loops {
			stats.Add(l)
		}
	}
	for f, n := range stats.Features {
		if n == 0 {
			t.Errorf("no loop has %q", gen.Feature(f))
		}
	}
	if most := slices.Max(stats.Trips[:]); most > stats.Loops/4 || slices.Min(stats.Trips[:18]) == 0 || slices.Min(stats.Trips[31:34]) == 0 {
		t.Errorf("of %d loops, by trips: %v", stats.Loops, stats.Trips)
	}
}

func TestSteeringReachesMorePairs(t *testing.T) {
	pairsMet := func(steer bool) int {
		var steering gen.Steering
		met := map[[2]gen.Feature]bool{}
		for number := range uint64(2000) { // Later, both have met nearly all.
			policy, src := gen.DefaultPolicy(), gen.Seeded(1, number)
			if steer {
				steering.Steer(&policy, src)
			}
			c, _ := gen.New(src, &policy)
			for _, l := range c.Loops {
				steering.Observe(l)
				for a := range l.Features.All() {
					for b := range l.Features.All() {
						met[[2]gen.Feature{a, b}] = true
					}
				}
			}
		}
		return len(met)
	}
	if with, without := pairsMet(true), pairsMet(false); with <= without {
		t.Errorf("%d pairs with steering, and %d without", with, without)
	}
}

func TestMutantsAreValidAndDiffer(t *testing.T) {
	seeds := []*shader.Shader{shadertest.Parse(t, "float a = x; for (int i = 0; i < 4; i++) { a += y; if (a > 2.0) break; } gl_FragColor = vec4(a);")}
	for c := range shadertest.Cases(t, 20, false) {
		seeds = append(seeds, c.Test.Stages[0])
	}
	policy, texts := gen.DefaultPolicy(), map[string]bool{}
	const tries = 3000
	for number := range uint64(tries) {
		if c, err := gen.Mutate(gen.Seeded(1, number), &policy, seeds); err == nil {
			text := c.Test.Stages[0].String()
			texts[shadertest.Parse(t, text).String()] = true
		}
	}
	if len(texts) < tries*7/10 {
		t.Errorf("only %d different cases from %d tries", len(texts), tries)
	}
}
