package gen_test

import (
	"testing"

	"github.com/unrollfuzz/unrollfuzz/gen"
)

// FuzzPeeler is the package's example under "go test -fuzz". Set hasty to see it fail.
// It has a file of its own because the documentation would otherwise hide the example's helpers.
func FuzzPeeler(f *testing.F) {
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := judge(gen.FromBytes(data), peeler{hasty: false}.unroll); err != nil {
			t.Fatal(err)
		}
	})
}
