// Package interp says what a shader means. It lowers the tree once, to scalar
// operations in basic blocks, and runs that form on either of two engines: an
// interpreter, which also tracks undefined values, coverage and how far a real
// compiler could move each float, and WebAssembly, which only computes.
//
// Run and Expect execute a Test. Search finds inputs for a shader.
package interp

import (
	"sort"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// reg numbers a 32-bit register. GLSL has no recursion, so every variable,
// constant and intermediate value has registers of its own and there is no stack.
type reg = shader.Word

// program is a lowered shader. It starts at block 0.
type program struct {
	shader *shader.Shader
	code   []instr
	blocks []block
	image  []scalar.Bits // the registers before the first run: constants, and default inputs
	inputs []binding     // in the lowest registers, in order
	outs   []binding
	// speculative code, which SPIR-V is, computes values that it may not need. There
	// an undefined operation gives a result that has no value, and the run goes on.
	speculative bool

	notes  []note   // by rising instruction
	texts  []string // for opRequire
	events []event  // for opTrace
}

// binding gives the first register of a variable.
type binding struct {
	v    *shader.Var
	base reg
}

// opcode is a scalar.Op, computing dst from a and b, or one of those below.
type opcode uint8

const (
	opSelect  opcode = opcode(scalar.Count) + iota // dst = a ? b : c
	opIndex                                        // dst = a * #c; undefined unless a < #b
	opLoad                                         // dst = the register #b + a, one of the #c from #b on
	opStore                                        // the register #dst + a = b
	opUnset                                        // the #b registers from dst on have no value
	opRequire                                      // undefined unless a; the reason is texts[#b]
	opTrace                                        // events[#b] happens, with the value a
)

// instr is one operation. Above, # marks an operand that is a number and not a register.
type instr struct {
	op           opcode
	dst, a, b, c reg
}

// exit is how a block ends.
type exit uint8

const (
	exitGoto    exit = iota // to next
	exitBranch              // to next if cond, and otherwise to other
	exitRepeat              // to next, the top of a loop; costs a trip
	exitCall                // to next, with cond = other, the block to return to; costs a trip
	exitReturn              // to the block in cond
	exitFinish              // the end of main
	exitDiscard             // the fragment is discarded
)

type blockID int32

// block is the straight-line code[first:end] and the jump that ends it.
type block struct {
	first, end  int32
	next, other blockID
	cond        reg
	exit        exit
	// leaves marks the ways out of an exitBranch that go straight to leaving a loop early.
	leaves ways
	pos    shader.Pos
}

// ways is a set of the two directions of a branch.
type ways uint8

const (
	wayFalse ways = 1 << iota
	wayTrue
	bothWays = wayFalse | wayTrue
)

// note says that the code from an instruction on comes from a place in the source.
type note struct {
	instr int
	pos   shader.Pos
}

func (p *program) posOf(instr int) shader.Pos {
	i := sort.Search(len(p.notes), func(i int) bool { return p.notes[i].instr > instr })
	if i == 0 {
		return shader.Pos{}
	}
	return p.notes[i-1].pos
}

func findBinding(bindings []binding, name string) *binding {
	for i := range bindings {
		if bindings[i].v.Name == name {
			return &bindings[i]
		}
	}
	return nil
}
