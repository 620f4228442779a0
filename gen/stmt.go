package gen

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// body returns the statements of a loop. One of them, at any position, mixes
// the counter into the checksum, so that every trip leaves a trace.
func (g *generator) body(c *counter) shader.Block {
	ifDepth, inSwitch := g.ifDepth, g.inSwitch
	g.ifDepth, g.inSwitch = 0, false
	defer func() { g.ifDepth, g.inSwitch = ifDepth, inSwitch }()

	n := g.between(0, g.MaxStatements)
	traceAt := g.between(0, n)
	b := make(shader.Block, 0, n+3)
	for i := 0; i <= n; i++ {
		switch {
		case i != traceAt:
			b = g.statement(b)
		case c == nil:
			b = append(b, g.mix(g.intValue()))
		default:
			b = append(b, g.mix(c.place))
		}
	}
	return b
}

func (g *generator) statement(b shader.Block) shader.Block {
	// Ifs and switches draw statements of their own. Unchecked, one case in
	// thousands would grow to take more time than all the others.
	if g.statements++; g.ifDepth >= g.MaxIfDepth || g.statements > 2*g.MaxLoops*g.MaxStatements {
		return g.work(b)
	}
	options := []Feature{StmtWork, StmtExit, StmtIf, StmtSwitch, StmtCall, StmtLoop}
	if !g.hasRoomForLoop() || g.depth >= g.MaxLoopDepth || g.plannedSoFar() >= MaxTrips/16 {
		options = options[:len(options)-1]
	}
	switch g.pick(options...) {
	case StmtExit:
		return append(b, g.exit(g.jumpKind()))
	case StmtIf:
		g.ifDepth++
		defer func() { g.ifDepth-- }()
		return append(b, g.guarded(g.condition(), g.statement(nil)))
	case StmtLoop:
		return g.loop(b)
	case StmtSwitch:
		return append(b, g.switchStmt())
	case StmtCall:
		return g.call(b)
	}
	return g.work(b)
}

// plannedSoFar returns how often the statement being written is expected to run.
func (g *generator) plannedSoFar() int {
	n := 1
	for _, c := range g.counters {
		n *= max(c.trips, 1)
	}
	return n
}

func (g *generator) jumpKind() shader.JumpKind {
	canContinue := len(g.counters) == 0 || g.counters[len(g.counters)-1].canContinue
	kind := g.propose(JumpBreak, JumpContinue, JumpReturn, JumpDiscard)
	if kind == JumpBreak && g.inSwitch && g.coin() { // There a break is no exit.
		kind = JumpContinue
	}
	if kind == JumpContinue && !canContinue {
		kind = JumpBreak
	}
	return shader.JumpKind(g.use(kind)-JumpBreak) + shader.Break
}

// exit returns a jump under one or more ifs, with work between them.
func (g *generator) exit(kind shader.JumpKind) *shader.If {
	g.ifDepth++
	defer func() { g.ifDepth-- }()
	cond := g.condition()
	if g.ifDepth >= g.MaxIfDepth || !g.maybe(WithDeeperIf) {
		if g.ifDepth > 1 && g.maybe(WithJumpInBothArms) {
			return &shader.If{Cond: cond, Then: g.jumpArm(kind), Else: g.jumpArm(g.jumpKind())}
		}
		return g.guarded(cond, g.jumpArm(kind))
	}
	var arm shader.Block
	between := g.maybe(WithWorkBetweenIfs)
	before := g.src.IntN(4) > 0
	if between && before {
		arm = g.work(arm)
	}
	arm = append(arm, g.exit(kind))
	if between && !before {
		arm = g.work(arm)
	}
	return g.guarded(cond, arm)
}

func (g *generator) jumpArm(kind shader.JumpKind) shader.Block {
	var arm shader.Block
	if g.maybe(WithWorkBeforeJump) {
		arm = g.work(arm)
	}
	if kind == shader.Return {
		return append(arm, g.leave(true)...)
	}
	return append(arm, &shader.Jump{Kind: kind})
}

// guarded returns an if that runs arm when cond holds, as either of its arms.
func (g *generator) guarded(cond *shader.Expr, arm shader.Block) *shader.If {
	inElse := g.maybe(WithJumpInElse)
	var other shader.Block
	if inElse && g.src.IntN(4) > 0 || g.maybe(WithWorkInOtherArm) {
		other = g.work(nil)
	}
	if inElse {
		return &shader.If{Cond: shader.Not(cond), Then: other, Else: arm}
	}
	return &shader.If{Cond: cond, Then: arm, Else: other}
}

func (g *generator) switchStmt() *shader.Switch {
	inSwitch := g.inSwitch
	g.ifDepth, g.inSwitch = g.ifDepth+1, true
	defer func() { g.ifDepth, g.inSwitch = g.ifDepth-1, inSwitch }()

	s := &shader.Switch{Value: shader.New(shader.OpBitAnd, g.intValue(), shader.IntLiteral(3))}
	labels := []*shader.Expr{shader.IntLiteral(0), shader.IntLiteral(1), shader.IntLiteral(2), shader.IntLiteral(3), nil}
	for range g.between(2, 3) {
		i := g.src.IntN(len(labels))
		c := shader.Case{Label: labels[i], Body: g.statement(nil)}
		labels = slices.Delete(labels, i, i+1)
		if !g.maybe(WithFallThrough) {
			c.Body = append(c.Body, g.jumpArm(g.jumpKind())...)
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}
