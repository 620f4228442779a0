package interp

import (
	"encoding/binary"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// The opcodes that we emit, from the WebAssembly core specification, section 5.4.
const (
	wUnreachable = 0x00
	wBlock       = 0x02
	wLoop        = 0x03
	wIf          = 0x04
	wElse        = 0x05
	wEnd         = 0x0b
	wBr          = 0x0c
	wBrIf        = 0x0d
	wBrTable     = 0x0e
	wReturn      = 0x0f
	wCall        = 0x10
	wSelect      = 0x1b
	wLocalGet    = 0x20
	wLocalSet    = 0x21
	wI32Load     = 0x28
	wF32Load     = 0x2a
	wI32Store    = 0x36
	wI32Const    = 0x41
	wI32Eqz      = 0x45
	wI32LtS      = 0x48
	wI32LtU      = 0x49
	wI32GtS      = 0x4a
	wI32GtU      = 0x4b
	wI32GeU      = 0x4f
	wF32Eq       = 0x5b
	wF32Ne       = 0x5c
	wF32Lt       = 0x5d
	wF32Gt       = 0x5e
	wI32Add      = 0x6a
	wI32Sub      = 0x6b
	wI32Mul      = 0x6c
	wI32Xor      = 0x73
	wFloatBits   = 0xbc // i32.reinterpret_f32
	wBitsFloat   = 0xbe // f32.reinterpret_i32
	wSaturating  = 0xfc // then 0 for i32.trunc_sat_f32_s, or 1 for _u

	wNoResult = 0x40
	wI32      = 0x7f
)

// wasmBinary and wasmUnary hold the scalar operations that are one instruction.
var (
	wasmBinary = [scalar.Count]byte{
		scalar.IAdd: 0x6a, scalar.ISub: 0x6b, scalar.IMul: 0x6c, scalar.SDiv: 0x6d, scalar.UDiv: 0x6e,
		scalar.SMod: 0x6f, scalar.UMod: 0x70, scalar.And: 0x71, scalar.Or: 0x72, scalar.Xor: 0x73,
		scalar.Shl: 0x74, scalar.SShr: 0x75, scalar.UShr: 0x76,
		scalar.IEq: 0x46, scalar.INe: 0x47, scalar.SLt: 0x48, scalar.ULt: 0x49, scalar.SGt: 0x4a,
		scalar.UGt: 0x4b, scalar.SLe: 0x4c, scalar.ULe: 0x4d, scalar.SGe: 0x4e, scalar.UGe: 0x4f,
		scalar.FEq: 0x5b, scalar.FNe: 0x5c, scalar.FLt: 0x5d, scalar.FGt: 0x5e, scalar.FLe: 0x5f, scalar.FGe: 0x60,
		scalar.FAdd: 0x92, scalar.FSub: 0x93, scalar.FMul: 0x94, scalar.FDiv: 0x95,
	}
	wasmUnary = [scalar.Count]byte{
		scalar.IsZero: 0x45, scalar.BitCount: 0x69, scalar.Round: 0x90, scalar.FAbs: 0x8b, scalar.FNeg: 0x8c, scalar.Ceil: 0x8d, scalar.Floor: 0x8e,
		scalar.Trunc: 0x8f, scalar.RoundEven: 0x90, scalar.Sqrt: 0x91,
		scalar.FToS: 0xa8, scalar.FToU: 0xa9, scalar.SToF: 0xb2, scalar.UToF: 0xb3, scalar.BitsToF: wBitsFloat,
	}
	// wasmKeepSecond gives, for min and max, the test for "b op a" under which
	// the result is b. WebAssembly's own differ from GLSL's at NaN and zeros.
	wasmKeepSecond = [scalar.Count]byte{
		scalar.SMin: wI32LtS, scalar.SMax: wI32GtS, scalar.UMin: wI32LtU, scalar.UMax: wI32GtU,
		scalar.FMin: wF32Lt, scalar.FMax: wF32Gt,
	}
)

// The locals of the one function. It takes the fuel, and returns the block at
// which it stopped and the fuel that is left.
const (
	localFuel = iota
	localBlock
)

// wasmCode is a piece of a module. Register r lives at address 4r of its memory.
type wasmCode []byte

func (w *wasmCode) op(codes ...byte) { *w = append(*w, codes...) }
func (w *wasmCode) number(n int)     { *w = binary.AppendUvarint(*w, uint64(n)) }

// sized appends bytes after their length, as names, sections and bodies are.
func (w *wasmCode) sized(content []byte) {
	w.number(len(content))
	w.op(content...)
}

func (w *wasmCode) constant(value int32) {
	w.op(wI32Const)
	for ; value < -64 || value > 63; value >>= 7 {
		w.op(byte(value) | 0x80)
	}
	w.op(byte(value) & 0x7f)
}

// access loads or stores register r, moved up by the address on the stack.
func (w *wasmCode) access(code byte, r reg) {
	const fourByteAligned = 2
	w.op(code, fourByteAligned)
	w.number(4 * int(r))
}

func (w *wasmCode) push(r reg, asFloat bool) {
	w.constant(0)
	if asFloat {
		w.access(wF32Load, r)
	} else {
		w.access(wI32Load, r)
	}
}

func (w *wasmCode) pushOffset(r reg) {
	w.push(r, false)
	w.constant(4)
	w.op(wI32Mul)
}

// encodeModule returns p as a module that exports "run" and "memory".
func encodeModule(p *program) []byte {
	const pageSize = 1 << 16
	var imports, memory, exports, code wasmCode
	imports.op(1)
	imports.sized([]byte(hostModule))
	imports.sized([]byte(hostEval))
	imports.op(0x00, 0) // a function of type 0
	memory.op(1, 0x00)
	memory.number(4*len(p.image)/pageSize + 1)
	exports.op(2)
	exports.sized([]byte("run"))
	exports.op(0x00, 1) // function 1
	exports.sized([]byte("memory"))
	exports.op(0x02, 0) // memory 0
	code.op(1)
	code.sized(encodeBody(p))

	module := wasmCode("\x00asm\x01\x00\x00\x00")
	for id, section := range [][]byte{
		1: {2, 0x60, 2, wI32, wI32, 1, wI32, 0x60, 1, wI32, 2, wI32, wI32}, // the types of eval and run
		2: imports, 3: {1, 1}, 5: memory, 7: exports, 10: code,
	} {
		if section != nil {
			module.op(byte(id))
			module.sized(section)
		}
	}
	return module
}

// encodeBody lays the blocks out inside one loop, which picks among them by number:
//
//	loop { block { block { br_table } code of block 0 } code of block 1 }
func encodeBody(p *program) []byte {
	w := wasmCode{1, 1, wI32, wLoop, wNoResult}
	for range p.blocks {
		w.op(wBlock, wNoResult)
	}
	w.op(wLocalGet, localBlock, wBrTable)
	w.number(len(p.blocks) - 1)
	for id := range p.blocks {
		w.number(id)
	}
	for id, b := range p.blocks {
		w.op(wEnd)
		for _, in := range p.code[b.first:b.end] {
			w.instr(in, p.speculative)
		}
		w.exit(blockID(id), b, len(p.blocks)-1-id)
	}
	w.op(wEnd, wUnreachable, wEnd)
	return w
}

// exit ends block id, which has depth wasm blocks between it and the loop.
func (w *wasmCode) exit(id blockID, b block, depth int) {
	leave := func() {
		w.constant(int32(id))
		w.op(wLocalGet, localFuel, wReturn)
	}
	jump := func(code byte, to blockID) {
		if to > id { // Forward needs no trip through the table.
			w.op(code)
			w.number(int(to - id - 1))
			return
		}
		w.constant(int32(to))
		w.op(wLocalSet, localBlock, code)
		w.number(depth)
	}
	switch b.exit {
	case exitGoto:
		jump(wBr, b.next)
	case exitBranch:
		w.push(b.cond, false)
		jump(wBrIf, b.next)
		jump(wBr, b.other)
	case exitCall:
		w.constant(0)
		w.constant(int32(b.other))
		w.access(wI32Store, b.cond)
		fallthrough
	case exitRepeat:
		w.op(wLocalGet, localFuel, wI32Eqz, wIf, wNoResult)
		leave()
		w.op(wEnd, wLocalGet, localFuel, wI32Const, 1, wI32Sub, wLocalSet, localFuel)
		jump(wBr, b.next)
	case exitReturn:
		w.push(b.cond, false)
		w.op(wLocalSet, localBlock, wBr)
		w.number(depth)
	case exitFinish, exitDiscard:
		leave()
	}
}

func (w *wasmCode) instr(in instr, speculative bool) {
	switch in.op {
	case opUnset, opRequire, opTrace:
		return
	case opStore:
		w.pushOffset(in.a)
		w.push(in.b, false)
		w.access(wI32Store, in.dst)
		return
	}
	w.constant(0)
	switch in.op {
	case opSelect:
		w.push(in.b, false)
		w.push(in.c, false)
		w.push(in.a, false)
		w.op(wSelect)
	case opIndex:
		w.push(in.a, false)
		w.constant(int32(in.b))
		w.op(wI32GeU, wIf, wNoResult, wUnreachable, wEnd)
		w.push(in.a, false)
		w.constant(int32(in.c))
		w.op(wI32Mul)
	case opLoad:
		w.pushOffset(in.a)
		w.access(wI32Load, in.b)
	default:
		if speculative {
			w.scalarWithoutTrap(scalar.Op(in.op), in.a, in.b)
		} else {
			w.scalar(scalar.Op(in.op), in.a, in.b)
		}
	}
	w.access(wI32Store, in.dst)
}

// scalarWithoutTrap is scalar, but leaves some value where op is undefined.
func (w *wasmCode) scalarWithoutTrap(op scalar.Op, a, b reg) {
	switch op {
	case scalar.FToS, scalar.FToU:
		w.push(a, true)
		w.op(wSaturating, byte(op-scalar.FToS))
	case scalar.SDiv, scalar.UDiv, scalar.SMod, scalar.UMod:
		if w.push(b, false); op == scalar.SDiv { // Dividing by -1 can trap too, and multiplying does as well.
			w.op(wI32Const, 1, wI32Add, wI32Const, 1, wI32GtU)
		}
		w.op(wIf, wI32)
		w.scalar(op, a, b)
		w.op(wElse)
		w.scalar(scalar.IMul, a, b)
		w.op(wEnd)
	default:
		w.scalar(op, a, b)
	}
}

// scalar leaves the bits of op's result on the stack.
func (w *wasmCode) scalar(op scalar.Op, a, b reg) {
	floats := op.ReadsFloats()
	switch {
	case wasmBinary[op] != 0, wasmUnary[op] != 0:
		if w.push(a, floats); wasmBinary[op] != 0 {
			w.push(b, floats)
		}
		if w.op(wasmBinary[op] | wasmUnary[op]); op.YieldsFloat() {
			w.op(wFloatBits)
		}
		return
	case wasmKeepSecond[op] != 0:
		w.push(b, false)
		w.push(a, false)
		w.push(b, floats)
		w.push(a, floats)
		w.op(wasmKeepSecond[op], wSelect)
		return
	}
	switch op {
	case scalar.Copy:
		w.push(a, false)
	case scalar.INeg:
		w.constant(0)
		w.push(a, false)
		w.op(wI32Sub)
	case scalar.SAbs:
		w.scalar(scalar.INeg, a, a)
		w.push(a, false)
		w.push(a, false)
		w.op(wI32Const, 0, wI32LtS, wSelect)
	case scalar.Complement:
		w.push(a, false)
		w.constant(-1)
		w.op(wI32Xor)
	case scalar.IsNonzero:
		w.push(a, false)
		w.op(wI32Eqz, wI32Eqz)
	case scalar.FToBool:
		w.push(a, true)
		w.op(wI32Const, 0, wBitsFloat, wF32Ne)
	case scalar.FToBits:
		w.push(a, false)
		w.constant(scalar.NaN.Int())
		w.push(a, true)
		w.push(a, true)
		w.op(wF32Eq, wSelect)
	default: // WebAssembly has no such instruction, so the host computes it.
		w.constant(int32(op))
		w.push(a, false)
		w.op(wCall, 0)
	}
}
