package interp

import (
	"testing"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// edgeValues are read both as floats and as integers, and each with its sign flipped.
var edgeValues = []scalar.Bits{
	0, 1, 2, 31, 32, 0x007fffff, 0x00800000, 0x00800001, // zero, denormals, the least normals
	0x33800000, 0x3dcccccd, 0x3effffff, 0x3f000000, 0x3f7fffff, 0x3f800000, 0x3f800001, // 2^-24, 0.1, about 0.5 and 1
	0x3fc00000, 0x40200000, 0x40400000, 0x45800800, // 1.5, 2.5, 3, 4097
	0x4b000001, 0x4b7fffff, 0x4b800000, 0x4b800001, 0x4effffff, 0x4f000000, 0x4f7fffff, 0x4f800000, // about 2^23, 2^24, 2^31, 2^32
	0x01000001, 0x7f7fffff, scalar.Infinity, 0x7f800001, scalar.NaN, 0x7fffffff,
}

func TestEnginesAgreeOnEdgeValues(t *testing.T) {
	values := edgeValues
	for _, v := range edgeValues {
		values = append(values, v^scalar.NegativeZero)
	}
	for op := scalar.Copy; op < scalar.Count; op++ {
		p := &program{
			shader: &shader.Shader{}, image: make([]scalar.Bits, 3),
			code: []instr{{op: opcode(op), dst: 2, a: 0, b: 1}}, blocks: []block{{end: 1, exit: exitFinish}},
		}
		wasm, err := newWasmEngine(p, Options{})
		if err != nil {
			t.Fatal(err)
		}
		var m machine
		m.load(p, Options{})
		compute := func(e engine, a, b scalar.Bits) (scalar.Bits, *Stop) {
			e.set(0, a)
			e.set(1, b)
			_, stop := e.run()
			if op.YieldsFloat() {
				return e.get(2).bits().Canonical(), stop
			}
			return e.get(2).bits(), stop
		}
		for _, a := range values {
			for _, b := range values {
				want, undefined := compute(&m, a, b)
				if undefined != nil {
					continue
				}
				if got, stop := compute(wasm, a, b); got != want || stop != nil {
					t.Fatalf("op %d on %#x, %#x: the interpreter gives %#x, wazero %#x, %v", op, a, b, want, got, stop)
				}
			}
		}
		wasm.close()
	}
}
