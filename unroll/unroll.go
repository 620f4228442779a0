// Package unroll analyses loops and unrolls them, from tree to tree, keeping
// their IEEE meaning bit for bit.
//
// It makes one forward pass over each function, folding constants as it goes.
// At a loop it folds the body, which unrolls inner loops; brings the loop to a
// normal form; finds its terminators and counts their trips; and if one of them
// limits the loop, replaces the loop with folded copies of its body. Other loops
// it unrolls in part, peels, or leaves.
//
// The decisions are named Steps, so that package fault can replace any one of
// them with a mistake that real compilers have made.
package unroll

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Limits on how much code unrolling may make.
const (
	// MaxTrips is the most trips that are unrolled in full. It is Mesa's limit too.
	MaxTrips = 32
	// MaxLoopSize is the most statements that one loop may become.
	MaxLoopSize = 512
	// maxGrowth is the most statements that copying may add for each loop of a shader, taken together.
	maxGrowth = 2 * MaxLoopSize
)

// Steps are the decisions of an unroller, in the order that it comes to them.
type Steps struct {
	// AfterReturn returns what follows a loop whose returns became a flag and a break.
	AfterReturn func(r Returned) shader.Block
	// LeaveSwitch returns what replaces a jump that has to get past a switch.
	LeaveSwitch func(setFlag shader.Stmt) shader.Block

	// Evaluate folds an operation on constants.
	Evaluate func(op scalar.Op, a, b scalar.Bits) (scalar.Bits, bool)
	// Simplify rewrites a scalar operation of which one operand is a literal.
	Simplify func(e *shader.Expr) *shader.Expr

	// ExitUnless turns a loop's own test into statements that leave it.
	ExitUnless func(pos shader.Pos, cond *shader.Expr) shader.Block
	// NormalForm puts the parts of a loop in order, with no continue left.
	NormalForm func(p Parts) shader.Block
	// Terminator recognises a statement of a loop's body as a terminator.
	Terminator func(s shader.Stmt) (Terminator, bool)

	// Writes visits the places that a statement may store to, in the search for counters.
	Writes func(effects *shader.Effects, s shader.Stmt, visit func(place *shader.Expr))
	// SameStep reports whether the two arms of an if step a counter alike.
	SameStep func(l *Loop, then, otherwise Counter) bool
	// Range returns the least and the greatest value of an integer expression.
	Range func(e *shader.Expr) (low, high scalar.Bits)
	// Count works out on which trip a terminator first fires.
	Count func(l *Loop, t *Terminator) Count
	// Limit picks the terminator that ends the loop if no other exit does, or nil.
	Limit func(l *Loop) *Terminator

	// Unroll picks a strategy and returns what replaces the loop, or nil to leave it.
	Unroll func(l *Loop) (shader.Block, Decision)
	// DeadExit returns what replaces a terminator that can never fire.
	DeadExit func(t *Terminator) shader.Block
	// Copy makes the code for one trip, counted from 0.
	Copy func(l *Loop, trip int, body shader.Block) shader.Block
	// Peel returns the trip that goes before a loop.
	Peel func(l *Loop) shader.Block
	// Tail returns the body of the loop that follows a guessed number of trips.
	Tail func(l *Loop, g Guess) shader.Block
	// RemainderBound returns the bound under which a test fires once the counter is at value.
	RemainderBound func(t PlainTest, value scalar.Bits) scalar.Bits
}

// Correct returns the steps of the correct unroller.
func Correct() *Steps {
	return &Steps{
		AfterReturn:    afterReturn,
		LeaveSwitch:    leaveSwitch,
		Evaluate:       scalar.Eval,
		Simplify:       withoutIdentity,
		ExitUnless:     exitUnless,
		NormalForm:     normalForm,
		Terminator:     asTerminator,
		Writes:         (*shader.Effects).StmtWrites,
		SameStep:       sameStep,
		Range:          rangeOf,
		Count:          countTrips,
		Limit:          earliestTerminator,
		Unroll:         unrollLoop,
		DeadExit:       func(t *Terminator) shader.Block { return t.Stay },
		Copy:           func(l *Loop, _ int, body shader.Block) shader.Block { return l.f.inner(body) },
		Peel:           func(l *Loop) shader.Block { return l.Body },
		Tail:           func(l *Loop, _ Guess) shader.Block { return l.Body },
		RemainderBound: remainderBound,
	}
}

// Shader unrolls the loops of s, which must pass shader.Check. It says for each
// loop, in source order, what it did or why not.
func (steps *Steps) Shader(s *shader.Shader) (*shader.Shader, []Decision) {
	f := newFolder(steps, s)
	defer factsPool.Put(f.facts)
	for _, d := range s.Globals {
		if d.Var.Const {
			f.learn(d.Var.Ref(), f.expr(d.Init))
		}
	}
	for i, fn := range s.Funcs {
		f.out.Funcs[i] = f.function(fn)
	}
	f.settleDecisions()
	return f.out, f.decisions
}
