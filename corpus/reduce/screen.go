package reduce

import "github.com/unrollfuzz/unrollfuzz/shader"

// Screen tries several candidates at the cost of about one, and reports which of
// them surely do not fail. It only ever rules candidates out: whatever is kept
// has failed the Predicate by itself.
type Screen func(candidates []*shader.Test) (ruledOut []bool)

const (
	screenSize = 8
	// screenAfter is how many candidates in a row must not fail before it is worth
	// guessing that the next ones will not either.
	screenAfter = 2
)

// screenAhead gathers the candidates that offer would try if none were kept, and
// marks as tried those that the screen rules out. offer returns false when it has no more.
func (r *reducer) screenAhead(offer func() bool) {
	r.gathered = []*shader.Test{}
	for more := true; more && len(r.gathered) < screenSize; {
		more = offer()
	}
	candidates := r.gathered[:min(len(r.gathered), 2*screenSize)]
	if r.gathered = nil; len(candidates) < 3 {
		return
	}
	for i, out := range r.Screen(candidates) {
		if out {
			r.tried[r.key(candidates[i])] = true
		}
	}
}
