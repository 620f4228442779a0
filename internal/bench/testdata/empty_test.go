package unroll_test

import "testing"

func FuzzEmpty(f *testing.F) {
	f.Add([]byte{})
	f.Fuzz(func(*testing.T, []byte) {})
}
