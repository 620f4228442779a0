package unroll

import "github.com/unrollfuzz/unrollfuzz/shader"

// Terminator is a statement at the top level of a loop's body that decides, on
// every trip that gets to it, whether to leave: an if with one arm that ends in
// break, or a bare break. A break under two ifs is no terminator.
type Terminator struct {
	At    int          // its index in Loop.Body
	Exit  *shader.Expr // holds when it leaves
	Leave shader.Block // what runs then, before the break
	Stay  shader.Block // what runs otherwise
	Break *shader.Jump
	Count Count
}

func asTerminator(s shader.Stmt) (Terminator, bool) {
	switch s := s.(type) {
	case *shader.Jump:
		return Terminator{Exit: shader.BoolLiteral(true), Break: s}, s.Kind == shader.Break
	case *shader.If:
		if s.Then.EndsWith(shader.Break) {
			return Terminator{Exit: s.Cond, Leave: s.Then[:len(s.Then)-1], Stay: s.Else, Break: s.Then.LastJump()}, true
		}
		if s.Else.EndsWith(shader.Break) {
			return Terminator{Exit: shader.Not(s.Cond), Leave: s.Else[:len(s.Else)-1], Stay: s.Then, Break: s.Else.LastJump()}, true
		}
	}
	return Terminator{}, false
}

// earliestTerminator returns the first in the body among those that fire soonest.
func earliestTerminator(l *Loop) *Terminator {
	var limit *Terminator
	for i := range l.Terminators {
		if t := &l.Terminators[i]; t.Count.Fires() && (limit == nil || t.Count.Trips < limit.Count.Trips) {
			limit = t
		}
	}
	return limit
}
