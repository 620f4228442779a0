package bench

import (
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus/reduce"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

var reference = interp.Options{MaxTrips: gen.MaxTrips}

// BenchmarkPackage times the public packages, on the shaders that the commands get.
func BenchmarkPackage(b *testing.B) {
	bothSizes(b, "gen.New", "loops/100-cases", timeNew)
	onSample(b, "shader.Parse", func(b *testing.B, file testFile) func() {
		source := shader.Source{File: "sample.frag", Text: file.fragment().String()}
		return func() {
			_, err := shader.Parse(source)
			check(b, err)
		}
	})
	onSample(b, "interp.Run", func(b *testing.B, file testFile) func() {
		return func() {
			_, err := interp.Run(file.test, reference)
			check(b, err)
		}
	})
	onSample(b, "interp.Search", func(b *testing.B, file testFile) func() {
		return func() {
			_, _, err := interp.Search(file.fragment(), interp.SearchOptions{Options: reference, Rand: gen.Seeded(seed(), 0), Runs: 200, Keep: 8})
			check(b, err)
		}
	})
	onSample(b, "unroll.Shader", func(_ *testing.B, file testFile) func() {
		steps := unroll.Correct()
		return func() { steps.Shader(file.fragment()) }
	})
	onSample(b, "reduce.Test", reduction)
}

// timeCall returns the CPU time of one call, the garbage collector's included.
func timeCall(b *testing.B, call func()) time.Duration {
	b.ReportAllocs()
	before, _ := cpuSoFar(b)
	for b.Loop() {
		call()
	}
	after, _ := cpuSoFar(b)
	return (after - before) / time.Duration(b.N)
}

func onSample(b *testing.B, name string, prepare func(*testing.B, testFile) (call func())) {
	bothSizes(b, name, "bytes", func(b *testing.B, s size) cost {
		file := sample(b, s)
		return cost{timeCall(b, prepare(b, file)), len(file.text)}
	})
}

func timeNew(b *testing.B, s size) cost {
	policy, number, loops := s.policy(), uint64(0), 0
	cpu := timeCall(b, func() {
		c, _ := gen.New(gen.Seeded(seed(), number), &policy) // A case with no usable input costs time too.
		number, loops = number+1, loops+len(c.Loops)
	})
	return cost{cpu, 100 * loops / b.N}
}

func reduction(b *testing.B, file testFile) func() {
	on, err := target.Open(b.Context(), faulty, target.Options{MaxTrips: gen.MaxTrips})
	check(b, err)
	b.Cleanup(func() { on.Close() })
	fails := func(t *shader.Test) bool {
		v, err := judge.Judge{Target: on, MaxTrips: gen.MaxTrips}.Run(b.Context(), t)
		return err == nil && v.Failed()
	}
	if !fails(file.test) {
		b.Fatalf("%s passes on %s", file.path, faulty)
	}
	return func() { reduce.Test(b.Context(), file.test, reduce.Options{Reference: reference, Fails: fails}) }
}
