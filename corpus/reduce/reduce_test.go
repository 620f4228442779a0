package reduce_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/corpus/reduce"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

func TestList(t *testing.T) {
	items := make([]int, 1000)
	for i := range items {
		items[i] = i
	}
	tries := 0
	got := reduce.List(items, func(kept []int) bool {
		tries++
		return slices.Contains(kept, 3) && slices.Contains(kept, 777)
	})
	if !slices.Equal(got, []int{3, 777}) || tries > 60 {
		t.Errorf("got %v in %d tries", got, tries)
	}
}

func TestEveryCandidateIsValidDefinedAndFinite(t *testing.T) {
	for c := range shadertest.Cases(t, 40, true) {
		tries := 0
		reduce.Test(t.Context(), c.Test, reduce.Options{Fails: func(candidate *shader.Test) bool {
			reread, err := piglit.Read("candidate", piglit.Format(candidate))
			if err != nil {
				t.Fatalf("%v\n%s", err, piglit.Format(candidate))
			}
			result, err := interp.Run(reread, interp.Options{Portable: true})
			for i, probe := range reread.Probes() {
				if err != nil || result.Readings[i].Pixel != probe.Want {
					t.Fatalf("%v\n%s", err, piglit.Format(candidate))
				}
			}
			tries++
			return tries%5 == 0 // Wander, so that the later passes have work too.
		}})
		if tries == 0 {
			t.Errorf("nothing was tried on\n%s", c.Test.Stages[0])
		}
	}
}

func TestShrinksCodeAndInputsAndRenames(t *testing.T) {
	s := shadertest.Parse(t, `uniform vec4 settings[3]; uniform int rounds;
		float shade(vec3 normal, inout int total) { for (int step = 0; step < rounds; step++) total += 1; return normal.x; }
		void main() { int total = 0; float light = shade(settings[1].xyz, total); gl_FragColor = vec4(total, light, settings[2].zw); }`)
	test := shadertest.OnePixel(s, &shader.Set{Name: "rounds", Values: []scalar.Bits{900}}, &shader.Set{Name: "settings", Offset: 4, Values: make([]scalar.Bits, 4)})
	small := reduce.Test(t.Context(), test, reduce.Options{Fails: func(candidate *shader.Test) bool {
		result, _ := interp.Run(candidate, interp.Options{})
		loops := candidate.Stages[0].Loops()
		return len(loops) == 1 && strings.Contains(candidate.Stages[0].String(), "uniform int") && len(loops[0].Body) > 0 && result.Trips >= 6
	}})
	const want = "int a = 0; for (int i = 0; i < n; i++) a++; gl_FragColor = vec4(0.0);"
	if text := piglit.Format(small); shadertest.Body(small.Stages[0]) != want || !strings.Contains(text, "uniform int n 6\n") {
		t.Errorf("got\n%s", text)
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	tries := 0
	test := shadertest.OnePixel(shadertest.Parse(t, "int a = n; a++; a *= m; gl_FragColor = vec4(a);"))
	if got := reduce.Test(ctx, test, reduce.Options{Fails: func(*shader.Test) bool { tries++; cancel(); return false }}); got != test || tries != 1 {
		t.Errorf("%d tries", tries)
	}
}
