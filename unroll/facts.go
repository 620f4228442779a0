package unroll

import (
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

// change pairs a variable with a fact: on the trail, the one that was replaced.
type change struct {
	id   int
	fact fact
}

func (k *facts) of(v *shader.Var) fact {
	if v.ID >= len(k.byVar) {
		return fact{}
	}
	return k.byVar[v.ID]
}

func (k *facts) set(id int, f fact) {
	if id >= len(k.byVar) {
		if f.known == 0 {
			return
		}
		k.byVar = append(k.byVar, make([]fact, id+1-len(k.byVar))...)
	}
	if old := k.byVar[id]; old != f {
		k.trail = append(k.trail, change{id, old})
		k.byVar[id] = f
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
		k.set(c.id, k.byVar[c.id].meet(c.fact))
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
	f := k.of(v)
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
	f := k.of(v)
	for i, lane := range lanes {
		f.known &^= 1 << lane
		f.value[lane] = 0
		if values != nil {
			f.known |= 1 << lane
			f.value[lane] = values[i]
		}
	}
	k.set(v.ID, f)
}
