package spirv_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

const fuzzSource = `#version 330
struct S { mat2 m; float a[3]; };
uniform S s; uniform int n; uniform sampler2D image;
layout(std140) uniform B { vec2 v; };
out vec4 color;
float f(inout vec2 p, int i) { p = s.m * p.yx; return clamp(p[i & 1], 0.0, s.a[i]); }
void main() {
	vec2 p = v;
	color = texture(image, p);
	for (int i = 0; i < 3; i++)
		switch (i + n) { case 1: continue; case 7: discard; default: color.x += f(p, i); }
}`

// FuzzDamagedModules checks that no bytes make reading, comparing or running a module panic or hang.
func FuzzDamagedModules(f *testing.F) {
	test := shadertest.OnePixel(shadertest.Parse(f, fuzzSource))
	plain := compile(f, "-G", shader.Fragment, fuzzSource)
	seeds, before := [][]byte{plain, optimise(f, plain, "-O")}, parse(f, plain)
	try := func(data []byte) {
		if after, err := spirv.Parse(data); err == nil {
			spirv.InterfaceChange(before, after)
			o := interp.Options{MaxTrips: 100}
			o.Compiled[shader.Fragment] = spirv.Pair{Before: before, After: after}
			_, _ = interp.Run(test, o)
		}
	}
	for i, seed := range seeds {
		f.Add(seed, uint64(i), uint16(2000))
	}
	f.Fuzz(func(_ *testing.T, data []byte, seed uint64, rounds uint16) {
		try(data)
		random := rand.New(rand.NewPCG(seed, 0))
		for i := 0; i < int(min(rounds, 2000)) && len(data) >= 4; i++ {
			damaged := slices.Clone(data)
			word := damaged[4*random.IntN(len(data)/4):]
			binary.LittleEndian.PutUint16(word, uint16(random.IntN(256))) // an opcode, an ID or a small literal
			try(damaged)
			try(damaged[:len(data)-len(word)])
		}
	})
}
