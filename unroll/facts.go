package unroll

import (
	"sync"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// fact is the components of a scalar or vector variable whose values are known.
type fact struct {
	known uint8 // a bit for each component
	value [4]scalar.Bits
}

// meet keeps what both facts agree on.
func (a fact) meet(b fact) fact {
	var both fact
	for i := range both.value {
		if (a.known&b.known)>>i&1 != 0 && a.value[i] == b.value[i] {
			both.known |= 1 << i
			both.value[i] = a.value[i]
		}
	}
	return both
}

// facts is what is known at one point of the code. Changes can be undone, to go
// back to the start of a branch.
type facts struct {
	byVar []fact
	trail []change
}

var factsPool = sync.Pool{New: func() any { return new(facts) }}

// change pairs a variable with a fact: on the trail, the one that was replaced.
type change struct {
	id   int
	fact fact
}

// edit returns a variable's fact, having saved it on the trail.
func (k *facts) edit(id int) *fact {
	if id >= len(k.byVar) {
		k.byVar = append(k.byVar, make([]fact, id+1-len(k.byVar))...)
	}
	k.trail = append(k.trail, change{id, k.byVar[id]})
	return &k.byVar[id]
}

func (k *facts) set(id int, f fact) {
	if f.known != 0 || id < len(k.byVar) && k.byVar[id].known != 0 {
		*k.edit(id) = f
	}
}

func (k *facts) mark() int { return len(k.trail) }

func (k *facts) undo(mark int) {
	for i := len(k.trail) - 1; i >= mark; i-- {
		k.byVar[k.trail[i].id] = k.trail[i].fact
	}
	k.trail = k.trail[:mark]
}

// since appends the present facts of the variables that changed after mark.
func (k *facts) since(mark int, changes []change) []change {
	for _, c := range k.trail[mark:] {
		changes = append(changes, change{c.id, k.byVar[c.id]})
	}
	return changes
}

// weaken forgets whatever disagrees with the given facts.
func (k *facts) weaken(others []change) {
	for _, c := range others {
		if both := k.byVar[c.id].meet(c.fact); both.known != k.byVar[c.id].known {
			k.set(c.id, both)
		}
	}
}

var allLanes = [4]uint8{0, 1, 2, 3}

// lanesOf returns the components that e names, if e is a scalar or vector
// variable or a swizzle of one.
func lanesOf(e *shader.Expr) (*shader.Var, []uint8) {
	switch {
	case e.Op == shader.OpVar && e.Type.Cols == 1:
		return e.Var, allLanes[:e.Type.Rows]
	case e.Op == shader.OpSwizzle && e.Args[0].Op == shader.OpVar:
		return e.Args[0].Var, e.Lanes.All()
	}
	return nil, nil
}

// read returns the values of some components of v, if all are known.
func (k *facts) read(v *shader.Var, lanes []uint8) (values [4]scalar.Bits, known bool) {
	if v.ID >= len(k.byVar) {
		return values, false
	}
	f := &k.byVar[v.ID]
	for i, lane := range lanes {
		if f.known>>lane&1 == 0 {
			return values, false
		}
		values[i] = f.value[lane]
	}
	return values, true
}

// write records the values of some components of v, or with nil that they are unknown.
func (k *facts) write(v *shader.Var, lanes []uint8, values []scalar.Bits) {
	if values == nil && (v.ID >= len(k.byVar) || k.byVar[v.ID].known == 0) {
		return
	}
	f := k.edit(v.ID)
	for i, lane := range lanes {
		f.known &^= 1 << lane
		if values != nil {
			f.known |= 1 << lane
			f.value[lane] = values[i]
		}
	}
}
