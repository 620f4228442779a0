package fault

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

var terminatorFaults = []Fault{
	{
		Name: "dead-exit-drops-other-arm", Step: "DeadExit", Basis: Fixed, Reference: "Mesa ab23b759f2",
		Mistake: "deletes the whole if of an exit that can never fire, with the arm that runs on every trip", Symptom: wrongResult,
		install: func(s *unroll.Steps) { s.DeadExit = func(*unroll.Terminator) shader.Block { return nil } },
	},
	{
		Name: "tied-exits-last-wins", Step: "Limit", Basis: Fixed, Reference: "Mesa 463f849097",
		Mistake: "of exits with equal trip counts, keeps the last", Symptom: wrongResult,
		install: func(s *unroll.Steps) {
			correct := s.Limit
			s.Limit = func(l *unroll.Loop) *unroll.Terminator {
				limit := correct(l)
				for i := range l.Terminators {
					if limit != nil && l.Terminators[i].Count == limit.Count {
						limit = &l.Terminators[i]
					}
				}
				return limit
			}
		},
	},
	{
		Name: "else-break-not-inverted", Step: "Terminator", Basis: Modelled,
		Mistake: "takes the if's condition as the exit condition when the break is in the else arm", Symptom: wrongResult,
		install: func(s *unroll.Steps) {
			correct := s.Terminator
			s.Terminator = func(stmt shader.Stmt) (unroll.Terminator, bool) {
				t, ok := correct(stmt)
				if branch, isIf := stmt.(*shader.If); isIf {
					t.Exit = branch.Cond
				}
				return t, ok
			}
		},
	},
	{
		Name: "compound-test-misread", Step: "ExitUnless", Basis: Modelled,
		Mistake: "takes one operand of && as the exit test without negating it", Symptom: wrongResult,
		install: func(s *unroll.Steps) {
			correct := s.ExitUnless
			s.ExitUnless = func(pos shader.Pos, cond *shader.Expr) shader.Block {
				if cond.Op != shader.OpAnd {
					return correct(pos, cond)
				}
				return slices.Concat(correct(pos, cond.Args[0]), correct(pos, shader.Not(cond.Args[1])))
			}
		},
	},
	{
		Name: "run-once-loop-doubled", Step: "Count", Basis: Modelled, Reference: "Mesa bug 110953",
		Mistake: "adds a copy when a do { } while (false) starts with an if", Symptom: wrongResult,
		install: miscount(func(l *unroll.Loop, t *unroll.Terminator, count unroll.Count) unroll.Count {
			if _, startsWithIf := l.Body[0].(*shader.If); startsWithIf && l.Source.Form == shader.DoWhile && t.Exit.Op == shader.OpLiteral {
				count.Trips++
			}
			return count
		}),
	},
}
