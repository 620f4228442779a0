package unroll

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// folder makes the forward pass. It substitutes the values that it knows, folds
// what becomes constant, and drops code that cannot run. It keeps every store,
// so that a run of its output can be compared with the original store by store.
type folder struct {
	*facts
	steps     *Steps
	source    *shader.Shader
	out       *shader.Shader
	effects   *shader.Effects
	constants shader.Constants // const variables too large for a fact
	decisions []Decision
	returned  *shader.Var // the flag that stands for returns in this function's loops
	growth    int
	// copiesDiffer is set once two copies of one loop have had different outcomes.
	copiesDiffer bool

	// While copying, each declaration gets a new variable.
	copying int
	renamed []*shader.Var // by the old Var.ID
}

func newFolder(steps *Steps, s *shader.Shader) *folder {
	f := &folder{steps: steps, source: s, out: s.Derive(), effects: shader.NewEffects(s)}
	f.facts = factsPool.Get().(*facts)
	f.byVar, f.trail = f.byVar[:0], f.trail[:0]
	for _, l := range s.Loops() {
		f.decisions = append(f.decisions, Decision{Loop: l})
	}
	return f
}

func (f *folder) function(fn *shader.Func) *shader.Func {
	defer f.undo(f.mark())
	body := f.block(make(shader.Block, 0, 2*len(fn.Body)), f.withoutLoopReturns(fn))
	if fn.Result != shader.Void && body.CountJumps(shader.Return) == 0 {
		// Every return was dead code, but GLSL wants one.
		zero := shader.Constant(fn.Result, make([]scalar.Bits, fn.Result.Size))
		body = append(body, &shader.Jump{Kind: shader.Return, Value: zero})
	}
	return &shader.Func{Signature: fn.Signature, Pos: fn.Pos, Body: body}
}

// current returns the variable that stands for v in the copy being made.
func (f *folder) current(v *shader.Var) *shader.Var {
	if v.ID < len(f.renamed) && f.renamed[v.ID] != nil {
		return f.renamed[v.ID]
	}
	return v
}

// block appends the folded statements of b to out, up to the first that always jumps.
func (f *folder) block(out, b shader.Block) shader.Block {
	for _, s := range b {
		if out.AlwaysJumps() {
			break
		}
		out = f.stmt(out, s)
	}
	return out
}

// inner folds b as a block of its own.
func (f *folder) inner(b shader.Block) shader.Block {
	if len(b) == 0 {
		return nil
	}
	return f.block(make(shader.Block, 0, len(b)), b)
}

func (f *folder) stmt(out shader.Block, s shader.Stmt) shader.Block {
	switch s := s.(type) {
	case *shader.Expr:
		if e := f.effect(s); e.Impure {
			return append(out, e)
		}
	case *shader.Decl:
		return append(out, f.decl(s))
	case *shader.If:
		return f.ifStmt(out, s)
	case *shader.Loop:
		return f.loop(out, s)
	case *shader.Switch:
		return append(out, f.switchStmt(s))
	case *shader.Jump:
		if s.Value != nil {
			s = &shader.Jump{Pos: s.Pos, Kind: s.Kind, Value: f.value(s.Value)}
		}
		return append(out, s)
	}
	return out
}

func (f *folder) decl(d *shader.Decl) *shader.Decl {
	v, init := d.Var, f.value(d.Init)
	if f.copying > 0 {
		v = f.out.NewVarLike(*v)
		f.renamed = append(f.renamed, make([]*shader.Var, max(0, d.Var.ID+1-len(f.renamed)))...)
		f.renamed[d.Var.ID] = v
	}
	f.learn(v.Ref(), init)
	if v == d.Var && init == d.Init {
		return d
	}
	return &shader.Decl{Pos: d.Pos, Var: v, Init: init}
}

func (f *folder) ifStmt(out shader.Block, s *shader.If) shader.Block {
	cond := f.value(s.Cond)
	if cond.Op == shader.OpLiteral {
		if cond.Bits != 0 {
			return f.block(out, s.Then)
		}
		return f.block(out, s.Else)
	}
	var room [16]change
	mark := f.mark()
	then := f.inner(s.Then)
	afterThen := f.since(mark, room[:0])
	f.undo(mark)
	otherwise := f.inner(s.Else)
	switch {
	case then.AlwaysJumps():
	case otherwise.AlwaysJumps():
		f.undo(mark)
		for _, c := range afterThen {
			f.set(c.id, c.fact)
		}
	default:
		f.weaken(f.trail[mark:])
		f.weaken(afterThen)
	}
	if len(then)+len(otherwise) == 0 && !cond.Impure {
		return out
	}
	return append(out, &shader.If{Pos: s.Pos, Cond: cond, Then: then, Else: otherwise})
}

func (f *folder) switchStmt(s *shader.Switch) *shader.Switch {
	f.effects.StmtWrites(s, f.forget)
	out := &shader.Switch{Pos: s.Pos, Value: f.expr(s.Value), Cases: slices.Clone(s.Cases)}
	mark := f.mark()
	for i, c := range s.Cases {
		out.Cases[i].Body = f.inner(c.Body)
		f.undo(mark)
	}
	return out
}

// forget drops what is known of a place, which is named as in the code being folded.
func (f *folder) forget(place *shader.Expr) {
	if v, lanes := lanesOf(place); v != nil {
		f.write(f.current(v), lanes, nil)
	} else {
		f.set(f.current(place.Root()).ID, fact{})
	}
}

// learn records that a folded place now holds a folded value, which may be nil.
func (f *folder) learn(place, value *shader.Expr) {
	v, lanes := lanesOf(place)
	switch {
	case place.Op == shader.OpVar && place.Var.Const && !place.Type.IsScalar():
		if f.constants == nil {
			f.constants = shader.Constants{}
		}
		f.constants[place.Var] = shader.Evaluate(value, f.constants.Lookup)
	case v == nil:
		f.set(place.Root().ID, fact{})
	case value != nil && value.Op == shader.OpLiteral:
		f.write(v, lanes, []scalar.Bits{value.Bits})
	case value != nil && value.IsConstant():
		f.write(v, lanes, shader.Evaluate(value, nil))
	default:
		f.write(v, lanes, nil)
	}
}
