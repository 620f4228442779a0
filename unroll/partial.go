package unroll

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// partialFactor is odd and above two, as a factor of two hides some errors.
const partialFactor = 3

// unrollPartly runs the odd trips first, and then several for each test:
//
//	for (i = 0; i < 40; i++) a(i);
//
//	for (i = 0; i < 1; i++) a(i);
//	while (i < 40) { a(i++); a(i++); a(i++); }
func (l *Loop) unrollPartly() shader.Block {
	t := l.Limit
	if t == nil || t.At > 0 || t.Count.Trips < partialFactor || l.Breaks > 1 || len(t.Leave)+len(t.Stay) > 0 {
		return nil
	}
	test, ok := l.PlainTest(t)
	if !ok || !test.IsAdditive() || !test.Place.Type.IsInteger() || test.wraps(t.Count.Trips) || !l.afford(partialFactor) {
		return nil
	}
	var out shader.Block
	rest := l.Body[1:]
	if odd := t.Count.Trips % partialFactor; odd > 0 {
		bound := l.f.steps.RemainderBound(test, test.Start+scalar.Bits(int64(odd)*test.Stride()))
		exit := shader.New(test.Compare, test.Place, shader.Literal(test.Place.Type.Kind, bound))
		out = append(out, l.foldedLoop(slices.Concat(shader.Block{&shader.If{Cond: exit, Then: shader.Block{t.Break}}}, rest)))
	}
	return append(out, l.foldedLoop(slices.Concat(l.Body[:1], slices.Repeat(rest, partialFactor))))
}

func (c *Counter) wraps(trips int) bool {
	end := c.Wide(c.Start) + int64(trips)*c.Stride()
	return c.Wide(scalar.Bits(end)) != end
}

func remainderBound(t PlainTest, value scalar.Bits) scalar.Bits {
	switch t.Compare {
	case shader.OpGreater:
		return value - 1
	case shader.OpLess:
		return value + 1
	}
	return value
}

// Guess is a counter that indexes an array, whose length is then a likely trip count.
type Guess struct {
	Counter
	Array *shader.Var
}

// unrollByGuess writes out as many trips as the shortest array that a counter
// indexes has elements. The guess may be wrong, so every exit stays.
func (l *Loop) unrollByGuess() shader.Block {
	var guess Guess
	l.Body.WalkExprs(func(e *shader.Expr) {
		if e.Op != shader.OpIndex || e.Args[0].Op != shader.OpVar || e.Args[0].Type.Kind != shader.KindArray {
			return
		}
		if c, ok := l.Counter(e.Args[1]); ok && (guess.Array == nil || e.Args[0].Type.Len < guess.Array.Type.Len) {
			guess = Guess{c, e.Args[0].Var}
		}
	})
	if guess.Array == nil || guess.Array.Type.Len > MaxTrips || !l.afford(guess.Array.Type.Len) {
		return nil
	}
	return l.before(slices.Repeat([]shader.Block{l.Body}, guess.Array.Type.Len), l.f.steps.Tail(l, guess))
}

// peel writes out the first trip, if a counter's start decides some if in it.
func (l *Loop) peel() shader.Block {
	decided := false
	l.Body.Walk(func(s shader.Stmt) {
		if branch, ok := s.(*shader.If); ok && !decided {
			counters, ok := l.CountersIn(branch.Cond, nil)
			decided = ok && len(counters) > 0
		}
	})
	if !decided || !l.afford(1) {
		return nil
	}
	return l.before([]shader.Block{l.f.steps.Peel(l)}, l.Body)
}

// before returns copies of some trips, and then the loop for the rest.
func (l *Loop) before(trips []shader.Block, tail shader.Block) shader.Block {
	if trips = l.copies(trips); !trips[len(trips)-1].AlwaysJumps() {
		trips = append(trips, shader.Block{l.foldedLoop(tail)})
	}
	return append(shader.Block{}, l.join(trips, l.Breaks > 1)...)
}
