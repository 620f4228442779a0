package gen

import (
	"hash/fnv"
	"math/bits"
	"math/rand/v2"

	fuzz "github.com/AdaLogics/go-fuzz-headers"

	"github.com/unrollfuzz/unrollfuzz/interp"
)

// Source is the stream of choices that a case is made from.
type Source = interp.Rand

// Seeded returns the choices for case number index of a run. They depend on
// nothing else, so any case can be made again by itself.
func Seeded(seed, index uint64) Source {
	// PCG streams that start close together start alike, so scatter them first.
	const oddConstant = 0x9e3779b97f4a7c15
	s := &seeded{}
	s.Seed(bits.RotateLeft64(seed*oddConstant, 29)^index*oddConstant, (index+1)*oddConstant+seed)
	return s
}

type seeded struct{ rand.PCG }

func (s *seeded) IntN(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// FromBytes returns choices that are read from a fuzzer's input. When the bytes
// run out, the choices go on from their hash, so that a short input makes as
// rich a case as a long one.
func FromBytes(data []byte) Source {
	hash := fnv.New64a()
	hash.Write(data)
	return &byteSource{fuzz.NewConsumer(data), len(data), Seeded(hash.Sum64(), 0)}
}

type byteSource struct {
	bytes *fuzz.ConsumeFuzzer
	left  int // asking the consumer past its end would allocate an error
	rest  Source
}

func (s *byteSource) IntN(n int) int {
	value := 0
	for span := 1; span < n; span <<= 8 {
		if s.left == 0 {
			return s.rest.IntN(n)
		}
		b, _ := s.bytes.GetByte()
		value, s.left = value<<8|int(b), s.left-1
	}
	return value % n
}
