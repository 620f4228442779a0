package unroll_test

import (
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/gofuzz"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

func TestMain(m *testing.M) {
	target.ServeWorker()
	m.Run()
}

// FuzzUnroll judges the target in UNROLLFUZZ_TARGET on the cases that the bytes
// describe. It minimises a failure into the corpus in UNROLLFUZZ_CORPUS.
func FuzzUnroll(f *testing.F) { gofuzz.Run(f) }
