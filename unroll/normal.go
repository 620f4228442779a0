package unroll

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Parts is a folded loop, taken apart.
type Parts struct {
	Form             shader.LoopForm
	Test, Body, Step shader.Block

	loop *shader.Loop
	f    *folder
}

func (f *folder) partsOf(l *shader.Loop) Parts {
	p := Parts{Form: l.Form, Body: l.Body, Step: appendSequence(nil, l.Step), loop: l, f: f}
	if l.Cond != nil {
		p.Test = f.steps.ExitUnless(l.Pos, l.Cond)
	}
	return p
}

// normalForm returns the body that, repeated until it breaks, does what the loop does.
//
//	for (; c; step) { body }    if (!c) break; body; step
//	do { body } while (c);      body; if (!c) break;
func normalForm(p Parts) shader.Block {
	body := p.f.withoutJumps(p.loop, p.Body, shader.Continue)
	if p.Form == shader.DoWhile {
		return slices.Concat(body, p.Test)
	}
	return slices.Concat(p.Test, body, p.Step)
}

// appendSequence appends "a, b" as two statements, so that each can step a counter.
func appendSequence(b shader.Block, e *shader.Expr) shader.Block {
	switch {
	case e == nil:
		return b
	case e.Op == shader.OpComma:
		return appendSequence(appendSequence(b, e.Args[0]), e.Args[1])
	}
	return append(b, e)
}

// exitUnless returns statements that leave the loop unless cond holds. It takes
// apart a condition that would hide a counter from the analysis.
//
//	a && b       if (!a) break; if (!b) break;
//	++i < n      ++i; if (i >= n) break;
//	i++ < n      if (i >= n) { i++; break; } i++;
func exitUnless(pos shader.Pos, cond *shader.Expr) shader.Block {
	leave := &shader.Jump{Pos: pos, Kind: shader.Break}
	exit := func(cond *shader.Expr, arm ...shader.Stmt) *shader.If {
		return &shader.If{Pos: pos, Cond: shader.Not(cond), Then: arm}
	}
	switch {
	case cond.Op == shader.OpLiteral && cond.Bits != 0:
		return nil
	case cond.Op == shader.OpLiteral:
		return shader.Block{leave}
	case cond.Op == shader.OpAnd:
		return slices.Concat(exitUnless(pos, cond.Args[0]), exitUnless(pos, cond.Args[1]))
	}
	step, rest := stepInTest(cond)
	switch {
	case step == nil:
		return shader.Block{exit(cond, leave)}
	case step.Op == shader.OpPostInc, step.Op == shader.OpPostDec:
		return shader.Block{exit(rest, step, leave), step}
	}
	return shader.Block{step, exit(rest, leave)}
}

// stepInTest splits a comparison of a store to a variable into the store and
// the comparison of the variable.
func stepInTest(cond *shader.Expr) (step, rest *shader.Expr) {
	if !cond.Impure || !cond.Op.IsComparison() {
		return nil, nil
	}
	for i, side := range cond.Args {
		if !isSimpleStore(side) || cond.Args[1-i].Impure {
			continue
		}
		if v, _ := lanesOf(side.Args[0]); v != nil {
			args := [2]*shader.Expr{cond.Args[0], cond.Args[1]}
			args[i] = side.Args[0]
			return side, cond.WithArgs(args[:]...)
		}
	}
	return nil, nil
}
