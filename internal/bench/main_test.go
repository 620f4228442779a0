// Package bench times the commands and the public packages beside their
// baselines. It has only benchmarks; "make bench" runs them. They need Linux.
package bench

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"time"
)

var (
	givenSeed = flag.Uint64("bench-seed", 0, "repeat the run that printed this seed")
	scale     = flag.Float64("scale", 1, "multiply times, and numbers of seeds and findings, by this")
	driver    = flag.String("target", "gl", "the target of BenchmarkFirstFinding and BenchmarkCVise")
)

var seed = sync.OnceValue(func() uint64 {
	n := *givenSeed
	if n == 0 {
		n = uint64(rand.Uint32())
	}
	fmt.Println("seed:", n)
	return n
})

// scratch holds what several benchmarks share.
var scratch string

func TestMain(m *testing.M) {
	if flag.Parse(); flag.Lookup("test.bench").Value.String() != "" {
		var err error
		if scratch, err = os.MkdirTemp("", "unrollfuzz-bench"); err != nil {
			panic(err)
		}
		defer os.RemoveAll(scratch)
		seed()
	}
	m.Run()
}

func scaled[T int | time.Duration](n T) T { return T(math.Ceil(float64(n) * *scale)) }

func check(b *testing.B, err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}
