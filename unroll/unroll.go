// Package unroll analyses loops and unrolls them, from tree to tree, keeping
// their IEEE meaning bit for bit.
//
// It makes one forward pass over each function, folding constants as it goes.
// At a loop it folds the body, which unrolls inner loops; brings the loop to a
// normal form; finds its terminators and counts their trips; and if one of them
// limits the loop, replaces the loop with folded copies of its body.
//
// The decisions are named Steps, so that package fault can replace any one of
// them with a mistake that real compilers have made.
package unroll

import (
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Limits on how much code unrolling may make.
const (
	// MaxTrips is the most trips that are unrolled in full. It is Mesa's limit too.
	MaxTrips = 32
	// MaxLoopSize is the most statements that one loop may become.
	MaxLoopSize = 512
	// maxGrowth is the most statements that copying may add to a shader in all.
	maxGrowth = 1 << 18
)

// Steps are the decisions of an unroller.
type Steps struct {
	// Terminator recognises a statement of a loop's body as a terminator.
	Terminator func(s shader.Stmt) (Terminator, bool)
	// Count works out on which trip a terminator first fires.
	Count func(l *Loop, t *Terminator) Count
	// Limit picks the terminator that ends the loop if no other exit does, or nil.
	Limit func(l *Loop) *Terminator
	// Unroll returns what replaces an analysed loop, or nil to leave it.
	Unroll func(l *Loop) (shader.Block, Decision)
}

// Correct returns the steps of the correct unroller.
func Correct() *Steps {
	return &Steps{
		Terminator: asTerminator,
		Count:      countTrips,
		Limit:      earliestTerminator,
		Unroll:     unrollLoop,
	}
}

// Shader unrolls the loops of s, which must pass shader.Check. It says for each
// loop, in source order, what it did or why not.
func (steps *Steps) Shader(s *shader.Shader) (*shader.Shader, []Decision) {
	f := newFolder(steps, s)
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
