package unroll

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Loop is a loop in normal form, with what analysis found. The normal form is
// "while (true) Body": the loop's own test is a terminator in Body, its step is
// a statement there, and Body has no continue.
type Loop struct {
	Source      *shader.Loop // as it was before folding
	Body        shader.Block
	Terminators []Terminator
	// Breaks counts the breaks that leave the loop, those of terminators included.
	Breaks int
	// Limit is the terminator that ends the loop if no other exit does, or nil.
	Limit *Terminator

	folded *shader.Loop // Source, folded, and still in its own form
	size   int          // the statements of Body; if that is too many, it is not analysed
	f      *folder
}

// Shader returns the shader that is being unrolled.
func (l *Loop) Shader() *shader.Shader { return l.f.source }

// NewVar makes a local variable, which the caller must declare.
func (l *Loop) NewVar(name string, t *shader.Type) *shader.Var {
	return l.f.out.NewVar(name, t, shader.Local)
}

func (f *folder) loop(out shader.Block, s *shader.Loop) shader.Block {
	start := len(out)
	if s.Init != nil {
		out = f.stmt(out, s.Init)
	}
	l := f.analyse(s)
	replacement, decision := f.steps.Unroll(l)
	if decision.Outcome == Left && l.folded.Body.CountJumps(shader.Continue) > 0 {
		replacement, decision = shader.Block{l.Rolled(l.Body)}, Decision{Outcome: Rewritten, Why: "continue became ifs, but " + decision.Why}
	}
	f.decide(s, decision)
	if decision.Outcome != Unrolled {
		f.forgetWrites(l.folded)
	}
	if decision.Outcome != Left {
		return append(out, replacement...)
	}
	if len(out) > start {
		l.folded.Init, out = out[start], out[:start]
	}
	return append(out, l.folded)
}

// forgetWrites forgets all that the trips of l may write.
func (f *folder) forgetWrites(l *shader.Loop) {
	f.effects.Writes(l.Cond, f.forget)
	f.effects.Writes(l.Step, f.forget)
	for _, s := range l.Body {
		f.effects.StmtWrites(s, f.forget)
	}
}

// analyse leaves the facts as they were on entry to the loop.
func (f *folder) analyse(s *shader.Loop) *Loop {
	entry := f.mark()
	f.forgetWrites(s)
	anyTrip := f.mark()
	folded := &shader.Loop{Pos: s.Pos, Number: s.Number, Form: s.Form, Cond: f.value(s.Cond), Body: f.inner(s.Body)}
	f.undo(anyTrip)
	folded.Step = f.value(s.Step)
	f.undo(entry)

	l := &Loop{Source: s, Body: f.steps.NormalForm(f.partsOf(folded)), folded: folded, f: f}
	if l.size = size(l.Body); l.size > MaxLoopSize {
		return l
	}
	l.Breaks = l.Body.CountJumps(shader.Break)
	for i, stmt := range l.Body {
		if t, ok := f.steps.Terminator(stmt); ok {
			t.At = i
			l.Terminators = append(l.Terminators, t)
		}
	}
	for i := range l.Terminators {
		l.Terminators[i].Count = f.steps.Count(l, &l.Terminators[i])
	}
	l.Limit = f.steps.Limit(l)
	return l
}

// Ignoring returns the analysis of a compiler that does not know what some
// variables hold on entry to the loop.
func (l *Loop) Ignoring(vars []*shader.Var) *Loop {
	defer l.f.undo(l.f.mark())
	for _, v := range vars {
		l.f.forget(v.Ref())
	}
	return l.f.analyse(l.Source)
}

// Rolled returns the loop that repeats body until it breaks.
func (l *Loop) Rolled(body shader.Block) *shader.Loop {
	return &shader.Loop{Pos: l.Source.Pos, Number: l.Source.Number, Form: shader.While, Cond: shader.BoolLiteral(true), Body: body}
}

// foldedLoop returns the loop that repeats a copy of body, without analysing it again.
func (l *Loop) foldedLoop(body shader.Block) *shader.Loop {
	l.f.forgetWrites(l.folded)
	defer l.f.undo(l.f.mark())
	l.f.copying++
	defer func() { l.f.copying-- }()
	return l.Rolled(l.f.inner(body))
}

// size counts the statements of b, at any depth.
func size(b shader.Block) int {
	n := 0
	b.Walk(func(shader.Stmt) { n++ })
	return n
}
