package fault

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

var jumpFaults = []Fault{
	{
		Name: "continue-skips-step", Step: "NormalForm", Basis: Fixed, Reference: "Mesa 2d1ed7b1b1",
		Mistake: "continue misses the step of a for", Symptom: hangOrWrongResult,
		install: misplace(func(p *unroll.Parts) { p.Body, p.Step = slices.Concat(p.Body, p.Step), nil }),
	},
	{
		Name: "continue-skips-test", Step: "NormalForm", Basis: Fixed, Reference: "Mesa 7f5740899f",
		Mistake: "continue misses the test of a do-while", Symptom: hangOrWrongResult,
		install: misplace(func(p *unroll.Parts) {
			if p.Form == shader.DoWhile {
				p.Body, p.Test = slices.Concat(p.Body, p.Test), nil
			}
		}),
	},
	{
		Name: "exit-only-leaves-switch", Step: "LeaveSwitch", Basis: Modelled, Reference: "wgpu issue 4449",
		Mistake: "a jump out of a loop's body that ends up inside a switch becomes a plain break", Symptom: hangOrWrongResult,
		install: func(s *unroll.Steps) {
			s.LeaveSwitch = func(shader.Stmt) shader.Block { return shader.Block{&shader.Jump{Kind: shader.Break}} }
		},
	},
	{
		Name: "return-only-leaves-block", Step: "AfterReturn", Basis: Fixed, Reference: "Mesa bfabef0e71",
		Mistake: "turns a return into flag and break, and guards only the block that holds the loop", Symptom: wrongResult,
		install: func(s *unroll.Steps) {
			correct := s.AfterReturn
			s.AfterReturn = func(r unroll.Returned) shader.Block {
				if !r.Nested {
					return correct(r)
				}
				return shader.Block{&shader.If{Cond: shader.Not(r.Flag), Then: r.Rest}}
			}
		},
	},
	{
		Name: "call-effects-ignored", Step: "Writes", Basis: Fixed, Reference: "Mesa 0405bd08ca",
		Mistake: "assumes that a call cannot write the counter", Symptom: wrongResult,
		install: overlook(shader.Rewriter{Expr: func(e *shader.Expr) *shader.Expr {
			if e.Op == shader.OpCall {
				return shader.IntLiteral(0)
			}
			return nil
		}}),
	},
	{
		Name: "inner-loop-write-unseen", Step: "Writes", Basis: Fixed, Reference: "Mesa 877db5a792",
		Mistake: "misses an inner loop's write to the outer counter", Symptom: wrongResult,
		install: overlook(shader.Rewriter{Stmt: func(s shader.Stmt) (shader.Block, bool) {
			_, isLoop := s.(*shader.Loop)
			return nil, isLoop
		}}),
	},
}

// misplace returns the installer for a fault that moves a part of the loop to
// where a continue skips it.
func misplace(move func(*unroll.Parts)) func(*unroll.Steps) {
	return func(s *unroll.Steps) {
		correct := s.NormalForm
		s.NormalForm = func(p unroll.Parts) shader.Block {
			move(&p)
			return correct(p)
		}
	}
}

// overlook returns the installer for a fault that does not see the writes in what blind removes.
func overlook(blind shader.Rewriter) func(*unroll.Steps) {
	return func(s *unroll.Steps) {
		correct := s.Writes
		s.Writes = func(effects *shader.Effects, stmt shader.Stmt, visit func(*shader.Expr)) {
			for _, seen := range blind.RewriteBlock(shader.Block{stmt}) {
				correct(effects, seen, visit)
			}
		}
	}
}
