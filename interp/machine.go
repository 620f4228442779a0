package interp

import (
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// cell is a register of the interpreter: a value in the low half, and in the
// high half marks that every operation passes on to its result.
type cell uint64

const (
	markUnset      cell = 1 << 34 // derived from a variable that has no value
	markUnpromised cell = 1 << 35 // a correct compiler may compute something else
	markSpecial    cell = 1 << 36 // and that is because of a NaN, an infinity or a denormal
	// The top bits say which inputs the value was derived from.
	firstSwayBit      = 40
	swayBits          = 64 - firstSwayBit
	allMarks     cell = 1<<64 - 1<<32
)

func (c cell) bits() scalar.Bits { return scalar.Bits(c) }

// record is what one run saw of a branch: the ways it went in the low bits, and
// above them the marks of its condition.
type record uint32

func (r record) ways() ways    { return ways(r) & bothWays }
func (r record) sways() uint32 { return uint32(r) >> (firstSwayBit - 32) }

// machine is the interpreter. A run allocates nothing unless it fails.
type machine struct {
	*program
	regs        []cell
	seen        []record // by block
	bounds      []bound  // by register; empty unless the run is portable
	history     []step   // of a traced program
	cycle       cycleFinder
	maxTrips    int
	onlySpecial bool
}

func (m *machine) load(p *program, o Options) {
	m.program, m.maxTrips, m.onlySpecial = p, o.maxTrips(), o.OnlySpecial
	m.regs = slices.Grow(m.regs[:0], len(p.image))[:len(p.image)]
	for i, value := range p.image {
		m.regs[i] = cell(value)
	}
	m.seen = slices.Grow(m.seen[:0], len(p.blocks))[:len(p.blocks)]
	m.bounds, m.history = m.bounds[:0], nil
	if o.Portable {
		m.bounds = append(m.bounds, make([]bound, len(p.image))...)
	}
}

func (m *machine) set(r reg, value scalar.Bits) { m.setInexact(r, cell(value), 0) }

// setInexact sets a register to a value, with its marks, that may be off by drift.
func (m *machine) setInexact(r reg, value cell, drift float64) {
	if m.regs[r] = value; len(m.bounds) > 0 {
		if m.bounds[r] = (bound{}); drift > 0 {
			m.bounds[r] = within(value.bits(), drift)
		}
	}
}

func (m *machine) get(r reg) cell { return m.regs[r] }

// ending is how a run that gave values ended.
type ending struct {
	discarded bool
	trips     int
}

func (m *machine) run() (ending, *Stop) {
	clear(m.seen)
	regs, trips := m.regs, 0
	for id := blockID(0); ; {
		b := &m.blocks[id]
		if b.first < b.end { // Over a quarter of blocks only jump.
			if stop := m.execute(b); stop != nil {
				return ending{}, stop
			}
		}
		switch b.exit {
		case exitGoto:
			id = b.next
		case exitBranch:
			cond := regs[b.cond]
			if cond&(markUnset|markUnpromised) != 0 {
				return ending{}, m.stopOnMarks(cond, b.pos, "a branch")
			}
			m.seen[id] |= record(cond>>32) | record(wayFalse)<<(cond&1)
			if id = b.other; cond&1 != 0 {
				id = b.next
			}
		case exitCall:
			regs[b.cond] = cell(b.other)
			fallthrough
		case exitRepeat:
			if trips++; trips > m.maxTrips {
				return ending{}, m.outOfTrips(b, m.maxTrips)
			}
			if trips >= firstCycleCheck && m.cycle.repeats(trips, id, regs) {
				return ending{}, m.stop(Endless, b.pos, "the loop never ends: it comes back to the same state")
			}
			id = b.next
		case exitReturn:
			id = blockID(regs[b.cond])
		case exitFinish, exitDiscard:
			return ending{b.exit == exitDiscard, trips}, nil
		}
	}
}

func (p *program) outOfTrips(b *block, limit int) *Stop {
	return p.stop(OutOfTrips, b.pos, fmt.Sprintf("the shader is still running after %d trips", limit))
}

// execute runs the instructions of one block.
func (m *machine) execute(b *block) *Stop {
	regs, portable := m.regs, len(m.bounds) > 0
	code := m.code[b.first:b.end]
	for i := range code {
		in := &code[i]
		if in.op >= opSelect {
			if stop := m.special(int(b.first) + i); stop != nil {
				return stop
			}
			continue
		}
		x, y := regs[in.a], regs[in.b]
		value, defined := scalar.Eval(scalar.Op(in.op), x.bits(), y.bits())
		if !defined {
			if !m.speculative {
				return m.stop(Undefined, m.posOf(int(b.first)+i), scalar.Op(in.op).WhyUndefined())
			}
			x |= markUnset
		}
		result := cell(value) | (x|y)&allMarks
		if portable {
			result |= m.bound(in, x.bits(), y.bits(), value)
		}
		regs[in.dst] = result
	}
	return nil
}

// special runs an instruction that is not a scalar operation.
func (m *machine) special(at int) *Stop {
	in := &m.code[at]
	a := m.regs[in.a]
	switch in.op {
	case opSelect:
		src, marks := in.c, a&allMarks
		if a&1 != 0 {
			src = in.b
		}
		if m.regs[in.b].bits() == m.regs[in.c].bits() && m.isExact(in.b) && m.isExact(in.c) {
			marks = marks&^markUnpromised | (m.regs[in.b]|m.regs[in.c])&markUnpromised
			if m.speculative && (m.regs[in.b]|m.regs[in.c])&markUnset == 0 {
				marks &^= markUnset
			}
		}
		m.copy(in.dst, src, marks)
	case opIndex:
		if a&(markUnset|markUnpromised) != 0 {
			return m.stopOnMarks(a, m.posOf(at), "an index")
		}
		if reg(a.bits()) >= in.b {
			return m.stop(Undefined, m.posOf(at), fmt.Sprintf("the index %d is outside 0 to %d", a.bits().Int(), in.b-1))
		}
		m.regs[in.dst] = cell(reg(a.bits())*in.c) | a&allMarks
	case opLoad:
		m.copy(in.dst, in.b+reg(a.bits()), a&allMarks)
	case opStore:
		m.copy(in.dst+reg(a.bits()), in.b, a&allMarks)
	case opUnset:
		for r := in.dst; r < in.dst+in.b; r++ {
			m.regs[r] = markUnset
		}
	case opRequire:
		if a&1 == 0 {
			return m.stop(Undefined, m.posOf(at), m.texts[in.b])
		}
		if a&markUnpromised != 0 {
			return m.stopOnMarks(a, m.posOf(at), "an argument's range")
		}
	case opTrace:
		m.history = append(m.history, step{&m.events[in.b], a.bits()})
	}
	return nil
}

func (m *machine) copy(dst, src reg, marks cell) {
	m.regs[dst] = m.regs[src] | marks
	if len(m.bounds) > 0 {
		m.bounds[dst] = m.bounds[src]
	}
}
