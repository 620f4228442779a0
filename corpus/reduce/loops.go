package reduce

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// isPlain reports whether l starts "for (int i = ...; i < ...; i++)".
func isPlain(l *shader.Loop) bool {
	d, ok := l.Init.(*shader.Decl)
	return ok && d.Var.Type == shader.Int && l.Cond != nil && l.Cond.Op == shader.OpLess && l.Cond.Args[0].Var == d.Var &&
		l.Step != nil && l.Step.Op == shader.OpPostInc && l.Step.Args[0].Var == d.Var
}

// CounterOf guesses the counter: the first scalar that the loop stores to and
// that its test, or else the first if in it, reads.
func CounterOf(l *shader.Loop) *shader.Expr {
	var stored []*shader.Expr
	shader.Block{l}.WalkExprs(func(e *shader.Expr) {
		if e.Op.Stores() && e.Type != nil && e.Type.IsScalar() {
			stored = append(stored, e.Args[0])
		}
	})
	tests := []*shader.Expr{l.Cond}
	for _, s := range l.Body {
		if branch, ok := s.(*shader.If); ok {
			tests = append(tests, branch.Cond)
		}
	}
	var counter *shader.Expr
	for _, test := range tests {
		test.Walk(func(e *shader.Expr) {
			if counter == nil && slices.ContainsFunc(stored, e.Same) {
				counter = e
			}
		})
	}
	return counter
}

// plainLoops gives a loop the plainest header. A start, a bound and a step
// depend on each other, so edits of one at a time seldom get there.
func plainLoops(r *reducer, stage shader.Stage) {
	eachSite(r, stage, (*shader.Shader).Loops, func(s *shader.Shader, _ int, l *shader.Loop) bool {
		if isPlain(l) {
			return false
		}
		bodies := []shader.Block{l.Body}
		if i := slices.IndexFunc(l.Body, isExit); i >= 0 && (l.Cond == nil || l.Cond.Op == shader.OpLiteral) {
			bodies = append(bodies, slices.Concat(l.Body[:i], l.Body[i+1:])) // The header takes this exit's place.
		}
		for _, trips := range []int{1, 2, 3, 4, 8, 40} {
			for _, body := range bodies {
				if r.tryStage(withoutUnused(withPlainHeader(s, l, body, trips))) {
					return true
				}
			}
		}
		return false
	})
}

func isExit(s shader.Stmt) bool { return shader.Block{s}.CountJumps(shader.Break) > 0 }

func withPlainHeader(s *shader.Shader, l *shader.Loop, body shader.Block, trips int) *shader.Shader {
	s = s.Derive()
	i := s.NewVar("i", shader.Int, shader.Local)
	plain := &shader.Loop{
		Number: l.Number, Body: body,
		Init: &shader.Decl{Var: i, Init: shader.IntLiteral(0)},
		Cond: shader.New(shader.OpLess, i.Ref(), shader.IntLiteral(trips)),
		Step: shader.New(shader.OpPostInc, i.Ref()),
	}
	if counter := CounterOf(l); counter != nil {
		r := substitution(counter, shader.Convert(counter.Type.Kind, i.Ref()))
		plain.Body = r.RewriteBlock(body)
	}
	if _, declares := l.Init.(*shader.Decl); declares {
		return replaceStmt(s, l, l.Init, plain)
	}
	return replaceStmt(s, l, plain)
}

// shiftCounters moves a counter's start and everything that it is compared with
// by the same amount, which keeps the trips as they are.
func shiftCounters(r *reducer, stage shader.Stage) {
	eachSite(r, stage, (*shader.Shader).Loops, func(s *shader.Shader, _ int, l *shader.Loop) bool {
		counter := CounterOf(l)
		if counter == nil || !counter.Type.IsNumeric() {
			return false
		}
		var amounts []scalar.Bits
		withCounterConstants(s, counter, func(value scalar.Bits) scalar.Bits {
			amounts = append(amounts, value)
			return value
		})
		return slices.ContainsFunc(amounts, func(amount scalar.Bits) bool {
			return r.tryStage(withCounterConstants(s, counter, func(value scalar.Bits) scalar.Bits {
				shifted, _ := scalar.Eval(shader.OpSub.Scalar(counter.Type.Kind), value, amount)
				return shifted
			}))
		})
	})
}

// yields returns the test for an expression that is the counter, or steps it.
func yields(counter *shader.Expr) func(*shader.Expr) bool {
	return func(e *shader.Expr) bool { return e.Same(counter) || e.Op.Stores() && e.Args[0].Same(counter) }
}

// withCounterConstants maps each literal that counter is set to or compared with.
func withCounterConstants(s *shader.Shader, counter *shader.Expr, change func(scalar.Bits) scalar.Bits) *shader.Shader {
	changed := func(e *shader.Expr) *shader.Expr {
		if e != nil && e.Op == shader.OpLiteral {
			return shader.Literal(e.Type.Kind, change(e.Bits))
		}
		return e
	}
	return rewritten(s, shader.Rewriter{
		Stmt: func(stmt shader.Stmt) (shader.Block, bool) {
			d, ok := stmt.(*shader.Decl)
			if !ok || d.Var != counter.Var {
				return nil, false
			}
			return shader.Block{&shader.Decl{Var: d.Var, Init: changed(d.Init)}}, true
		},
		Expr: func(e *shader.Expr) *shader.Expr {
			if (e.Op.IsComparison() || e.Op == shader.OpAssign && e.With == shader.OpNone) && slices.ContainsFunc(e.Args, yields(counter)) {
				return e.MapArgs(changed)
			}
			return nil
		},
	})
}

// fullerHeaders move a loop's first exit, or its last statement, into its header.
func fullerHeaders(l *shader.Loop) (fuller []shader.Block) {
	if len(l.Body) == 0 {
		return nil
	}
	if exit, ok := l.Body[0].(*shader.If); ok && (l.Cond == nil || l.Cond.Op == shader.OpLiteral) && exit.Then.EndsWith(shader.Break) {
		fuller = append(fuller, shader.Block{&shader.Loop{Number: l.Number, Init: l.Init, Cond: shader.Not(exit.Cond), Step: l.Step, Body: slices.Concat(exit.Else, l.Body[1:])}})
	}
	if step, ok := l.Body[len(l.Body)-1].(*shader.Expr); ok && l.Step == nil && step.Op.Stores() && CounterOf(l) != nil && step.Args[0].Same(CounterOf(l)) {
		fuller = append(fuller, shader.Block{&shader.Loop{Number: l.Number, Init: l.Init, Cond: l.Cond, Step: step, Body: l.Body[:len(l.Body)-1]}})
	}
	return fuller
}

// countUp negates a counter, along with all that it is set to, stepped by and compared with.
func countUp(r *reducer, stage shader.Stage) {
	eachSite(r, stage, (*shader.Shader).Loops, func(s *shader.Shader, _ int, l *shader.Loop) bool {
		counter := CounterOf(l)
		if counter == nil || counter.Type != shader.Int && counter.Type != shader.Float {
			return false
		}
		s = withCounterConstants(s, counter, func(value scalar.Bits) scalar.Bits {
			negated, _ := scalar.Eval(shader.OpSub.Scalar(counter.Type.Kind), 0, value)
			return negated
		})
		opposite := map[shader.Op]shader.Op{shader.OpPostDec: shader.OpPostInc, shader.OpPostInc: shader.OpPostDec, shader.OpAdd: shader.OpSub, shader.OpSub: shader.OpAdd}
		var mirror shader.Rewriter
		mirror.Expr = func(e *shader.Expr) *shader.Expr {
			switch {
			case !slices.ContainsFunc(e.Args, yields(counter)):
			case e.Op.IsComparison():
				return shader.New(e.Op.Mirrored(), e.MapArgs(mirror.RewriteExpr).Args...)
			case opposite[e.With] != shader.OpNone && e.Args[0].Same(counter):
				return shader.AssignWith(opposite[e.With], counter, e.Args[1])
			case e.Op.Stores() && opposite[e.Op] != shader.OpNone:
				return shader.New(opposite[e.Op], counter)
			}
			return nil
		}
		return r.tryStage(rewritten(s, mirror))
	})
}
