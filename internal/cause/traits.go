// Package cause tells the causes of failures apart, as far as they show from
// outside, and remembers them so that a repeat costs little.
package cause

import (
	"math/bits"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus/reduce"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// trait is something about a loop that a bug may need. What is left of them
// after minimising, it does need.
type trait uint8

// The first trait that a reproducer has leads, and names its group. Control flow
// comes first, as the minimiser is sure to remove what is not needed of that. The
// details of a counter vary between reproducers of one bug.
const (
	continueInSwitch trait = iota
	returnInSwitch
	innerSwitch
	innerCall
	clampedBound
	variableIndex
	nestedBreak
	earlyReturn
	earlyContinue
	steppedInBranches
	innerLoop
	secondExit
	secondLoop
	hugeConstant
	geometricStep
	convertedCounter
	divergent
	otherStage
	laneCounter
	floatCounter
	offsetCounter
	equalityTest
	testedLast
	countingDown
	inclusiveTest
	longStep
	unsignedCounter
	steppedEarly
	varyingBound
	counterOutlives
	innerIf
	traitCount
)

var traitNames = [traitCount]string{
	continueInSwitch: "a continue in a switch", returnInSwitch: "a return or discard in a switch", innerSwitch: "a switch",
	innerCall: "a call", clampedBound: "min, max or clamp in its test", variableIndex: "a variable index",
	divergent: "invocations that diverge", hugeConstant: "a huge constant", geometricStep: "a step that multiplies, divides or shifts",
	nestedBreak: "a break under nested ifs", earlyReturn: "a return or discard", earlyContinue: "a continue",
	convertedCounter: "a converted counter", steppedInBranches: "a step under an if", innerLoop: "an inner loop",
	secondLoop: "another loop beside it", otherStage: "a vertex or compute shader around it", secondExit: "a second exit",
	laneCounter: "a counter in a vector", floatCounter: "a float counter", offsetCounter: "arithmetic in its test",
	equalityTest: "a test for equality", testedLast: "its test at the end", countingDown: "a counter that counts down",
	inclusiveTest: "an inclusive bound", longStep: "a step other than one", unsignedCounter: "an unsigned counter",
	steppedEarly: "a step before its end", varyingBound: "a bound that varies", counterOutlives: "its counter read afterwards",
	innerIf: "an if",
}

// Traits is a set of the things about loops that a bug may need.
type Traits uint64

// ofPacking are the traits that come of how cases are put in a shader.
const ofPacking Traits = 1<<divergent | 1<<otherStage

func (s Traits) has(t trait) bool { return s&(1<<t) != 0 }

// Covers reports whether s has all of other.
func (s Traits) Covers(other Traits) bool { return other&^s == 0 }

// leading returns the first trait of a set that is not empty.
func (s Traits) leading() trait { return trait(bits.TrailingZeros64(uint64(s))) }

// Names says each trait in words.
func (s Traits) Names() []string {
	var names []string
	for t := range traitCount {
		if s.has(t) {
			names = append(names, traitNames[t])
		}
	}
	return names
}

// TraitsOf returns the traits of all the loops of t.
func TraitsOf(t *shader.Test) (all Traits) {
	for _, s := range t.Stages {
		for _, l := range survey(s) {
			all |= l.traits
		}
	}
	return all
}

// surveyed is a loop with its traits.
type surveyed struct {
	loop    *shader.Loop
	traits  Traits
	counter *shader.Expr // or nil
	// sites are the statements and expressions that some of the traits consist in.
	sites []site
}

type site struct {
	trait trait
	at    shader.Stmt
}

func (l *surveyed) note(t trait, holds bool) {
	if holds {
		l.traits |= 1 << t
	}
}

func (l *surveyed) noteAt(t trait, at shader.Stmt) {
	l.note(t, true)
	l.sites = append(l.sites, site{t, at})
}

func survey(s *shader.Shader) []surveyed {
	var around surveyed
	around.note(otherStage, s.Stage != shader.Fragment)
	s.WalkExprs(func(e *shader.Expr) {
		const huge = 1 << 15
		around.note(hugeConstant, e.Op == shader.OpLiteral && e.Type.IsInteger() && e.Bits >= huge && (e.Type == shader.Uint || -e.Bits >= huge))
		around.note(divergent, e.Op == shader.OpVar && e.Var.Storage == shader.In && e.Var.Name != shader.PositionInput)
	})
	loops := s.Loops()
	all := make([]surveyed, len(loops))
	for i, loop := range loops {
		l := &all[i]
		*l = surveyed{loop: loop, traits: around.traits, counter: reduce.CounterOf(loop)}
		l.note(secondLoop, len(loops) > 1)
		l.note(testedLast, loop.Form == shader.DoWhile)
		l.surveyTest(loop.Cond)
		l.surveyBlock(loop.Body, 0, false)
		l.surveyCounter(s)
	}
	return all
}

func (l *surveyed) surveyBlock(b shader.Block, ifs int, inSwitch bool) {
	for _, stmt := range b {
		switch s := stmt.(type) {
		case *shader.Jump:
			l.surveyJump(s, ifs, inSwitch)
		case *shader.Loop:
			l.note(innerLoop, true)
			continue
		case *shader.If:
			if l.note(innerIf, true); (shader.Block{s}).CountJumps(shader.Break) > 0 && !inSwitch {
				l.surveyTest(s.Cond)
			}
		case *shader.Switch:
			l.noteAt(innerSwitch, s)
		}
		_, isSwitch := stmt.(*shader.Switch)
		shader.Parts(stmt, func(e *shader.Expr) {
			e.Walk(func(e *shader.Expr) {
				l.note(steppedInBranches, ifs > 0 && l.isStep(e) && !b.EndsWith(shader.Break))
				if e.Op == shader.OpCall {
					l.noteAt(innerCall, stmt)
				} else if e.Op == shader.OpIndex && !e.Args[1].IsConstant() {
					l.noteAt(variableIndex, e)
				}
			})
		}, func(inner shader.Block) { l.surveyBlock(inner, ifs+1, inSwitch || isSwitch) })
	}
}

func (l *surveyed) surveyJump(jump *shader.Jump, ifs int, inSwitch bool) {
	switch {
	case jump.Kind == shader.Continue && inSwitch:
		l.noteAt(continueInSwitch, jump)
	case jump.Kind == shader.Continue:
		l.noteAt(earlyContinue, jump)
	case jump.Kind != shader.Break && inSwitch:
		l.noteAt(returnInSwitch, jump)
	case jump.Kind != shader.Break:
		l.noteAt(earlyReturn, jump)
	case inSwitch:
	case ifs > 1:
		l.noteAt(nestedBreak, jump)
	case l.loop.Cond != nil && l.loop.Cond.Op != shader.OpLiteral || l.loop.Body.CountJumps(shader.Break) > 1:
		l.note(secondExit, true)
	}
}

func (l *surveyed) isCounter(e *shader.Expr) bool { return l.counter != nil && e.Same(l.counter) }

func (l *surveyed) isStep(e *shader.Expr) bool { return e.Op.Stores() && l.isCounter(e.Args[0]) }

func (l *surveyed) surveyTest(test *shader.Expr) {
	test.Walk(func(e *shader.Expr) {
		ofCounter := slices.ContainsFunc(e.Args, l.isCounter)
		l.note(secondExit, e.Op == shader.OpAnd || e.Op == shader.OpOr)
		l.note(convertedCounter, ofCounter && e.Op == shader.OpConstruct)
		l.note(offsetCounter, ofCounter && e.Op.IsArithmetic())
		l.note(equalityTest, e.Op == shader.OpEqual || e.Op == shader.OpNotEqual)
		l.note(inclusiveTest, e.Op == shader.OpLessEqual || e.Op == shader.OpGreaterEqual)
		l.note(varyingBound, e.Op == shader.OpVar && (l.counter == nil || e.Var != l.counter.Root()))
		l.note(steppedEarly, l.isStep(e))
		if e.Op == shader.OpMin || e.Op == shader.OpMax || e.Op == shader.OpClamp {
			l.noteAt(clampedBound, e)
		}
	})
}

func (l *surveyed) surveyCounter(s *shader.Shader) {
	if l.counter == nil {
		return
	}
	l.note(laneCounter, l.counter.Op != shader.OpVar)
	l.note(floatCounter, l.counter.Type == shader.Float)
	l.note(unsignedCounter, l.counter.Type == shader.Uint)
	for _, stmt := range l.loop.Body[:max(len(l.loop.Body)-1, 0)] {
		e, ok := stmt.(*shader.Expr)
		l.note(steppedEarly, ok && l.isStep(e))
	}
	outside := 0
	count := func(by int) func(*shader.Expr) {
		return func(e *shader.Expr) {
			if l.isCounter(e) {
				outside += by
			} else if e.Op == shader.OpAssign && e.With == shader.OpNone && l.isStep(e) {
				outside -= by // which is no read
			}
		}
	}
	s.WalkExprs(count(1))
	shader.Block{l.loop}.WalkExprs(count(-1))
	l.note(counterOutlives, outside > 0)
	shader.Block{&shader.Loop{Cond: l.loop.Cond, Step: l.loop.Step, Body: l.loop.Body}}.WalkExprs(l.surveyStep)
}

func (l *surveyed) surveyStep(e *shader.Expr) {
	if !l.isStep(e) || !e.Type.IsNumeric() {
		return
	}
	step := e.Stored()
	if !step.Op.IsArithmetic() {
		return
	}
	if step.Op != shader.OpAdd && step.Op != shader.OpSub {
		l.note(geometricStep, true)
		return
	}
	by, kind := step.Args[1], e.Type.Kind
	negative := by.Op == shader.OpLiteral && by.Bits.Int() < 0
	l.note(countingDown, negative != (step.Op == shader.OpSub))
	l.note(longStep, by.Op != shader.OpLiteral || by.Bits != shader.Number(kind, 1) && by.Bits != shader.Number(kind, -1))
}
