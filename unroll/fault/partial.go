package fault

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

var partialFaults = []Fault{
	{
		Name: "carried-copy-left-dangling", Step: "Copy", Basis: Fixed, Reference: "SPIRV-Tools 089d716d2",
		Mistake: "where one carried variable takes another's old value, the second copy names something deleted", Symptom: "invalid output",
		install: func(s *unroll.Steps) {
			correct := s.Copy
			s.Copy = func(l *unroll.Loop, trip int, body shader.Block) shader.Block {
				if i := carriedCopy(body); trip > 0 && i >= 0 {
					// In SSA form the old value is a merge at the top of the loop, which unrolling deletes.
					store := body[i].(*shader.Expr)
					merge := l.NewVar(store.Args[1].Var.Name+"_merge", store.Type)
					body = slices.Concat(body[:i], shader.Block{store.WithArgs(store.Args[0], merge.Ref())}, body[i+1:])
				}
				return correct(l, trip, body)
			}
		},
	},
	{
		Name: "peeled-trip-loses-live-out", Step: "Peel", Basis: Fixed, Reference: "Slang PR 9476",
		Mistake: "a break in a peeled trip never sets the value read after the loop", Symptom: wrongResult,
		install: func(s *unroll.Steps) {
			correct := s.Peel
			s.Peel = func(l *unroll.Loop) shader.Block { return withBareBreaks(correct(l)) }
		},
	},
	{
		Name: "guessed-tail-access-removed", Step: "Tail", Basis: Seen, Reference: "Mesa 22.3.6 and 26.2.3",
		Mistake: "guesses the count from an array that the counter indexes, peels that many trips, and drops the accesses in the remaining loop whatever the start and the step's sign",
		Symptom: wrongResult,
		install: func(s *unroll.Steps) {
			correct := s.Tail
			s.Tail = func(l *unroll.Loop, g unroll.Guess) shader.Block { return withoutAccesses(correct(l, g), g) }
		},
	},
	{
		Name: "remainder-bound-backwards", Step: "RemainderBound", Basis: Seen, Reference: "spirv-opt",
		Mistake: "adjusts the remainder loop's inclusive bound by one in the wrong direction", Symptom: hangOrWrongResult,
		install: func(s *unroll.Steps) {
			correct := s.RemainderBound
			s.RemainderBound = func(t unroll.PlainTest, value scalar.Bits) scalar.Bits { return value - (correct(t, value) - value) }
		},
	},
}

// carriedCopy returns the index of an "a = b" that comes before this trip's
// first store to b, or -1.
func carriedCopy(body shader.Block) int {
	firstStore := func(v *shader.Var) int {
		return slices.IndexFunc(body, func(s shader.Stmt) bool {
			e, ok := s.(*shader.Expr)
			return ok && e.Op.Stores() && e.Args[0].Var == v
		})
	}
	for i, s := range body {
		e, ok := s.(*shader.Expr)
		if ok && e.Op == shader.OpAssign && e.With == shader.OpNone && e.Args[0].Op == shader.OpVar && e.Args[1].Op == shader.OpVar && firstStore(e.Args[1].Var) > i {
			return i
		}
	}
	return -1
}

// withBareBreaks drops the stores on the way to each break of the loop.
func withBareBreaks(b shader.Block) shader.Block {
	var out shader.Block
	for _, s := range b {
		switch s.(type) {
		case *shader.Expr:
			if b.EndsWith(shader.Break) {
				continue
			}
		case *shader.If:
			s = shader.MapBlocks(s, withBareBreaks)
		}
		out = append(out, s)
	}
	return out
}

func withoutAccesses(b shader.Block, g unroll.Guess) shader.Block {
	access := shader.New(shader.OpIndex, g.Array.Ref(), g.Place)
	r := shader.Rewriter{
		Stmt: func(s shader.Stmt) (shader.Block, bool) {
			e, ok := s.(*shader.Expr)
			return nil, ok && e.Op.Stores() && e.Args[0].Same(access)
		},
		Expr: func(e *shader.Expr) *shader.Expr {
			if e.Same(access) {
				return shader.Constant(e.Type, make([]scalar.Bits, e.Type.Size))
			}
			return nil
		},
	}
	return r.RewriteBlock(b)
}
