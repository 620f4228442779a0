package unroll

import (
	"slices"
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// jumpRemover replaces jumps of one kind to the end of a block with ifs. Where
// an arm always jumps, the rest of the block moves into the other arm:
//
//	if (c) { a; break; } b;            if (c) { a; } else { b; }
//
// Elsewhere a flag remembers the jump:
//
//	if (c) { if (d) break; a; } b;     if (c) { if (d) done = true; else a; } if (!done) b;
type jumpRemover struct {
	f    *folder
	loop *shader.Loop
	kind shader.JumpKind
	flag *shader.Var // made when first needed
}

// withoutJumps returns b with its jumps of that kind going to its own end.
func (f *folder) withoutJumps(l *shader.Loop, b shader.Block, kind shader.JumpKind) shader.Block {
	r := jumpRemover{f: f, loop: l, kind: kind}
	return r.declareFlag(r.block(b, true))
}

func (r *jumpRemover) jumped() *shader.Expr {
	if r.flag == nil {
		name := "loop" + strconv.Itoa(r.loop.Number) + [...]string{shader.Break: "_done", shader.Continue: "_skip"}[r.kind]
		r.flag = r.f.out.NewVar(name, shader.Bool, shader.Local)
	}
	return r.flag.Ref()
}

func (r *jumpRemover) setFlag() shader.Stmt {
	return shader.Assign(r.jumped(), shader.BoolLiteral(true))
}

func (r *jumpRemover) unlessJumped(b shader.Block) shader.Stmt {
	return &shader.If{Cond: shader.Not(r.jumped()), Then: b}
}

func (r *jumpRemover) declareFlag(b shader.Block) shader.Block {
	if r.flag == nil {
		return b
	}
	return slices.Concat(shader.Block{&shader.Decl{Var: r.flag, Init: shader.BoolLiteral(false)}}, b)
}

func (r *jumpRemover) holdsJump(s shader.Stmt) bool { return shader.Block{s}.CountJumps(r.kind) > 0 }

// block removes the jumps from b. If it is last, nothing after it needs the flag.
func (r *jumpRemover) block(b shader.Block, last bool) shader.Block {
	i := slices.IndexFunc(b, r.holdsJump)
	if i < 0 {
		return b
	}
	out, rest := append(make(shader.Block, 0, i+2), b[:i]...), b[i+1:]
	switch s := b[i].(type) {
	case *shader.Jump:
		if last {
			return out
		}
		return append(out, r.setFlag())
	case *shader.Switch:
		out = append(out, r.inSwitch(s))
	case *shader.If:
		then, otherwise := s.Then, s.Else
		if then.AlwaysJumps() {
			otherwise, rest = slices.Concat(otherwise, rest), nil
		} else if otherwise.AlwaysJumps() {
			then, rest = slices.Concat(then, rest), nil
		}
		armsLast := last && len(rest) == 0
		out = append(out, tidyIf(s.Pos, s.Cond, r.block(then, armsLast), r.block(otherwise, armsLast)))
	}
	if len(rest) == 0 {
		return out
	}
	return append(out, r.unlessJumped(r.block(rest, last)))
}

func tidyIf(pos shader.Pos, cond *shader.Expr, then, otherwise shader.Block) *shader.If {
	if len(then) == 0 {
		return &shader.If{Pos: pos, Cond: shader.Not(cond), Then: otherwise}
	}
	return &shader.If{Pos: pos, Cond: cond, Then: then, Else: otherwise}
}

// inSwitch turns each continue into the flag and a break out of every switch around it.
func (r *jumpRemover) inSwitch(s *shader.Switch) shader.Stmt {
	leave := &shader.Jump{Kind: shader.Break}
	rewriter := shader.Rewriter{Stmt: func(stmt shader.Stmt) (shader.Block, bool) {
		if !r.holdsJump(stmt) {
			return shader.Block{stmt}, true
		}
		switch stmt := stmt.(type) {
		case *shader.Jump:
			return r.f.steps.LeaveSwitch(r.setFlag()), true
		case *shader.Switch:
			return shader.Block{r.inSwitch(stmt), &shader.If{Cond: r.jumped(), Then: shader.Block{leave}}}, true
		}
		return nil, false
	}}
	return shader.MapBlocks(s, rewriter.RewriteBlock)
}

func leaveSwitch(setFlag shader.Stmt) shader.Block {
	return shader.Block{setFlag, &shader.Jump{Kind: shader.Break}}
}
