// Package fault is the catalogue of mistakes that unrollers make. Each replaces
// one named step of the correct unroller, from outside, and is a mechanism: it
// fires on any loop that meets its conditions.
package fault

import (
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/unroll"
)

// Basis says how well established a fault is.
type Basis string

// The bases.
const (
	Fixed    Basis = "fixed"    // a defect with a public fix
	Seen     Basis = "seen"     // reproduced on a release; the cause is inferred from its source
	Modelled Basis = "modelled" // inferred from a test or a guard, with no proof that it shipped
)

// The symptoms that several faults share.
const (
	wrongResult       = "wrong result"
	wrongCount        = "wrong count"
	wrongExit         = "wrong exit"
	tooFewTrips       = "too few trips"
	hangOrWrongResult = "hang or wrong result"
)

// Fault is one mistake.
type Fault struct {
	Name      string `json:"name"`
	Step      string `json:"step"` // the field of unroll.Steps that it replaces
	Basis     Basis  `json:"basis"`
	Reference string `json:"reference,omitempty"`
	Mistake   string `json:"mistake"`
	Symptom   string `json:"symptom"`

	// install wraps the step, so faults in the same step combine.
	install func(*unroll.Steps)
}

// All returns the catalogue.
func All() []Fault {
	return slices.Concat([]Fault{mesa105670, mesa105670NIR}, terminatorFaults, countFaults, jumpFaults, partialFaults, foldingFaults)
}

// Steps returns the unroller with the named faults switched on.
func Steps(names ...string) (*unroll.Steps, error) {
	steps, all := unroll.Correct(), All()
	for _, name := range names {
		i := slices.IndexFunc(all, func(f Fault) bool { return f.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no fault named %q; \"unrollfuzz faults\" lists them", name)
		}
		all[i].install(steps)
	}
	return steps, nil
}
