package unroll

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// returnRemover makes each return in a loop an exit like any other:
//
//	while (c) { if (d) return v; }
//
//	while (c) { if (d) { value = v; returned = true; break; } }
//	if (returned) return value;
type returnRemover struct {
	f           *folder
	flag, value *shader.Expr
}

// Returned is the place after a loop that may have left by a return.
type Returned struct {
	Flag   *shader.Expr
	Return *shader.Jump
	Rest   shader.Block // of the block that holds the loop
	Nested bool         // that block is not the function's body
}

func afterReturn(r Returned) shader.Block {
	return slices.Concat(shader.Block{&shader.If{Cond: r.Flag, Then: shader.Block{r.Return}}}, r.Rest)
}

// HadReturn reports whether some break of the loop was a return in the source.
func (l *Loop) HadReturn() bool {
	found := false
	l.f.effects.StmtWrites(l.Source, func(place *shader.Expr) { found = found || place.Root() == l.f.returned })
	return found
}

func holdsReturn(s shader.Stmt) bool { return shader.Block{s}.CountJumps(shader.Return) > 0 }

func (f *folder) withoutLoopReturns(fn *shader.Func) shader.Block {
	needed := false
	fn.Body.Walk(func(s shader.Stmt) {
		_, isLoop := s.(*shader.Loop)
		needed = needed || isLoop && holdsReturn(s)
	})
	if !needed {
		return fn.Body
	}
	flag := f.out.NewVar(fn.Name+"_returned", shader.Bool, shader.Local)
	f.returned = flag
	r := returnRemover{f: f, flag: flag.Ref()}
	decls := shader.Block{&shader.Decl{Var: flag, Init: shader.BoolLiteral(false)}}
	if fn.Result != shader.Void {
		value := f.out.NewVar(fn.Name+"_value", fn.Result, shader.Local)
		r.value, decls = value.Ref(), append(decls, &shader.Decl{Var: value})
	}
	return slices.Concat(decls, r.outside(fn.Body, false))
}

// outside rewrites a block that is in no loop.
func (r *returnRemover) outside(b shader.Block, nested bool) shader.Block {
	b = slices.Clone(b)
	for i, s := range b {
		if _, isLoop := s.(*shader.Loop); !isLoop || !holdsReturn(s) {
			b[i] = shader.MapBlocks(s, func(inner shader.Block) shader.Block { return r.outside(inner, true) })
			continue
		}
		b[i] = shader.MapBlocks(s, func(body shader.Block) shader.Block { return r.inside(body, false) })
		leave := &shader.Jump{Kind: shader.Return, Value: r.value}
		return slices.Concat(b[:i+1], r.f.steps.AfterReturn(Returned{r.flag, leave, r.outside(b[i+1:], nested), nested}))
	}
	return b
}

// inside rewrites a block within a loop.
func (r *returnRemover) inside(b shader.Block, inSwitch bool) shader.Block {
	var out shader.Block
	leave := &shader.Jump{Kind: shader.Break}
	for _, s := range b {
		if !holdsReturn(s) {
			out = append(out, s)
			continue
		}
		switch s := s.(type) {
		case *shader.Jump:
			if s.Value != nil {
				out = append(out, shader.Assign(r.value, s.Value))
			}
			setFlag := shader.Assign(r.flag, shader.BoolLiteral(true))
			if inSwitch {
				return append(out, r.f.steps.LeaveSwitch(setFlag)...)
			}
			return append(out, setFlag, leave)
		case *shader.If:
			out = append(out, shader.MapBlocks(s, func(arm shader.Block) shader.Block { return r.inside(arm, inSwitch) }))
		default:
			_, isSwitch := s.(*shader.Switch)
			inner := shader.MapBlocks(s, func(body shader.Block) shader.Block { return r.inside(body, isSwitch) })
			out = append(out, inner, &shader.If{Cond: r.flag, Then: shader.Block{leave}})
		}
	}
	return out
}
