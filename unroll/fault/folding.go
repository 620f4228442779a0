package fault

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

var foldingFaults = []Fault{
	{
		Name: "zero-compared-by-bits", Step: "Evaluate", Basis: Modelled, Reference: "the question in Mesa bug 105670",
		Mistake: "folds x != -x by bit pattern, so it holds at zero", Symptom: wrongExit,
		install: func(s *unroll.Steps) {
			correct := s.Evaluate
			s.Evaluate = func(op scalar.Op, a, b scalar.Bits) (scalar.Bits, bool) {
				switch op {
				case scalar.FEq:
					op = scalar.IEq
				case scalar.FNe:
					op = scalar.INe
				}
				return correct(op, a, b)
			}
		},
	},
	{
		Name: "zero-sign-lost", Step: "Simplify", Basis: Seen, Reference: "allowed on real drivers",
		Mistake: "folds x * 0.0 to 0.0 and x + 0.0 to x", Symptom: "only a zero's sign differs",
		install: func(s *unroll.Steps) {
			correct := s.Simplify
			s.Simplify = func(e *shader.Expr) *shader.Expr {
				switch i := slices.IndexFunc(e.Args, func(arg *shader.Expr) bool { return arg.Op == shader.OpLiteral && arg.Bits == 0 }); {
				case i >= 0 && e.Scalar == scalar.FMul && !e.Impure:
					return e.Args[i]
				case i >= 0 && e.Scalar == scalar.FAdd:
					return e.Args[1-i]
				}
				return correct(e)
			}
		},
	},
	{
		Name: "nan-assumed-absent", Step: "Copy", Basis: Modelled,
		Mistake: "folds !(a < b) to a >= b in an exit test", Symptom: wrongExit,
		install: func(s *unroll.Steps) {
			correct := s.Copy
			s.Copy = func(l *unroll.Loop, trip int, body shader.Block) shader.Block {
				body = slices.Clone(body)
				for i, stmt := range body {
					t, ok := s.Terminator(stmt)
					if !ok {
						continue
					}
					if op, left, right := t.Comparison(); op != shader.OpNone {
						body[i] = &shader.If{Cond: shader.New(op, left, right), Then: append(slices.Clip(t.Leave), t.Break), Else: t.Stay}
					}
				}
				return correct(l, trip, body)
			}
		},
	},
}
