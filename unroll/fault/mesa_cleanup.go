package fault

import (
	"slices"
	"sync/atomic"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// mesaCleanup models the passes that Mesa runs before its unroller: they delete
// dead and idle stores, and merge directly nested ifs. Without them a minimised
// shader would keep the fault here and lose it on the real driver.
type mesaCleanup struct {
	shader  *shader.Shader
	effects *shader.Effects
	// Variables go by name, which the copies of a variable share.
	live   map[string]bool
	stores map[string]int
	// Mesa did not carry the components of these into a loop.
	changingVectors []*shader.Var
}

// cleanups remembers the analysis of the last shader, as each of its loops asks for it.
type cleanups struct{ last atomic.Pointer[mesaCleanup] }

func (c *cleanups) of(s *shader.Shader) *mesaCleanup {
	cleanup := c.last.Load()
	if cleanup == nil || cleanup.shader != s {
		cleanup = newMesaCleanup(s)
		c.last.Store(cleanup)
	}
	return cleanup
}

func newMesaCleanup(s *shader.Shader) *mesaCleanup {
	c := &mesaCleanup{shader: s, effects: shader.NewEffects(s), live: map[string]bool{}, stores: map[string]int{}}
	s.Walk(func(stmt shader.Stmt) {
		if d, ok := stmt.(*shader.Decl); ok && d.Init != nil {
			c.stores[d.Var.Name]++
		}
		shader.Parts(stmt, func(e *shader.Expr) { c.effects.Writes(e, c.countStore) }, func(shader.Block) {})
	})
	for known := -1; known != len(c.live); {
		known = len(c.live)
		for _, f := range slices.Backward(s.Funcs) {
			c.markLive(f.Body, false)
		}
	}
	return c
}

func (c *mesaCleanup) countStore(place *shader.Expr) {
	v := place.Root()
	c.stores[v.Name]++
	if v.Type.IsVector() && !slices.Contains(c.changingVectors, v) {
		c.changingVectors = append(c.changingVectors, v)
	}
	if v.Storage == shader.Out || v.IsReturned() {
		c.live[v.Name] = true
	}
}

// markLive marks what the statements that matter are computed from or
// controlled by. A break or continue matters if its loop does.
func (c *mesaCleanup) markLive(b shader.Block, jumpsMatter bool) {
	for _, s := range slices.Backward(b) { // Liveness flows backwards, so this takes few rounds.
		one := shader.Block{s}
		jumps := one.CountJumps(shader.Break) + one.CountJumps(shader.Continue)
		if !c.matters(s) && (!jumpsMatter || jumps == 0) {
			continue
		}
		_, isLoop := s.(*shader.Loop)
		shader.Parts(s,
			func(e *shader.Expr) { c.effects.Mentions(e, func(v *shader.Var) { c.live[v.Name] = true }) },
			func(inner shader.Block) { c.markLive(inner, jumpsMatter || isLoop) })
	}
}

func (c *mesaCleanup) matters(s shader.Stmt) bool {
	found := shader.Block{s}.CountJumps(shader.Return)+shader.Block{s}.CountJumps(shader.Discard) > 0
	c.effects.StmtWrites(s, func(place *shader.Expr) { found = found || c.live[place.Root().Name] })
	return found
}

// hasWork reports whether any store in b survives. One that is a variable's
// only store is grafted into its use.
func (c *mesaCleanup) hasWork(b shader.Block) bool {
	found := b.CountJumps(shader.Discard) > 0
	b.WalkExprs(func(e *shader.Expr) {
		if e.Op.Stores() && !isIdle(e) {
			v := e.Args[0].Root()
			found = found || c.live[v.Name] && (c.stores[v.Name] > 1 || v.IsGlobal())
		}
	})
	return found
}

// isIdle recognises stores such as "a = a" and "a += 0".
func isIdle(store *shader.Expr) bool {
	return withoutIdentities(store.Stored()).Same(store.Args[0])
}

func withoutIdentities(e *shader.Expr) *shader.Expr {
	if !e.Op.IsArithmetic() || e.Op == shader.OpMod || e.Op == shader.OpBitAnd {
		return e
	}
	identity := shader.Number(e.Type.Kind, 0)
	if e.Op == shader.OpMul || e.Op == shader.OpDiv {
		identity = shader.Number(e.Type.Kind, 1)
	}
	for i, arg := range e.Args {
		if value := shader.Evaluate(arg, nil); len(value) > 0 && slices.Min(value) == identity && slices.Max(value) == identity {
			return withoutIdentities(e.Args[1-i])
		}
	}
	return e
}

// staysNested reports whether the break in s is still under two ifs after merging.
func (c *mesaCleanup) staysNested(s shader.Stmt) bool {
	outer, ok := s.(*shader.If)
	if !ok {
		return false
	}
	arm, other := outer.Then, outer.Else
	if arm.CountJumps(shader.Break) == 0 {
		arm, other = other, arm
	}
	i := slices.IndexFunc(arm, func(s shader.Stmt) bool { return shader.Block{s}.CountJumps(shader.Break) > 0 })
	inner, ok := arm[i].(*shader.If)
	if !ok {
		return false
	}
	staying := inner.Else
	if staying.CountJumps(shader.Break) > 0 {
		staying = inner.Then
	}
	return c.hasWork(slices.Concat(arm[:i], arm[i+1:], other, staying)) || c.staysNested(inner)
}
