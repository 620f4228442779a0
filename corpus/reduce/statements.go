package reduce

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// dropStatements goes down the tree a level at a time, so that one cut can take
// a whole loop. Declarations wait for dropUnused.
func dropStatements(r *reducer, stage shader.Stage) {
	for depth := 0; ; depth++ {
		base := r.best.Stage(stage)
		var level shader.Block
		for _, f := range base.Funcs {
			level = appendLevel(level, f.Body, depth)
		}
		if len(level) == 0 || r.ctx.Err() != nil {
			return
		}
		level = slices.DeleteFunc(level, func(s shader.Stmt) bool { _, isDecl := s.(*shader.Decl); return isDecl })
		List(level, func(kept []shader.Stmt) bool { return r.tryStage(keepOnly(base, level, kept)) })
	}
}

func appendLevel(level, b shader.Block, depth int) shader.Block {
	if depth == 0 {
		return append(level, b...)
	}
	for _, s := range b {
		shader.Parts(s, func(*shader.Expr) {}, func(inner shader.Block) { level = appendLevel(level, inner, depth-1) })
	}
	return level
}

// keepOnly returns s without those of all that are not among kept.
func keepOnly(s *shader.Shader, all, kept shader.Block) *shader.Shader {
	dropped := map[shader.Stmt]bool{}
	for _, stmt := range all {
		dropped[stmt] = true
	}
	for _, stmt := range kept {
		delete(dropped, stmt)
	}
	return rewritten(s, shader.Rewriter{Stmt: func(stmt shader.Stmt) (shader.Block, bool) { return nil, dropped[stmt] }})
}

// dropUnused drops functions, variables and types that nothing names: all at
// once if it can, as is usual, and otherwise as many as it can.
func dropUnused(r *reducer, stage shader.Stage) {
	if r.tryStage(withoutUnused(r.best.Stage(stage))) {
		return
	}
	base := r.best.Stage(stage)
	List(base.Funcs, func(kept []*shader.Func) bool {
		out := base.Derive()
		out.Funcs = kept
		return r.tryStage(out)
	})
	base = r.best.Stage(stage)
	unused := unusedDeclarations(base)
	List(unused, func(kept []shader.Stmt) bool { return r.tryStage(keepOnly(base, unused, kept)) })
}

func unusedDeclarations(s *shader.Shader) shader.Block {
	named := map[*shader.Var]bool{}
	s.WalkExprs(func(e *shader.Expr) { named[e.Var] = true })
	var unused shader.Block
	for _, d := range declarations(s) {
		if !named[d.Var] && d.Var != s.Color() && d.Var.Storage != shader.Buffer {
			unused = append(unused, d)
		}
	}
	return unused
}

func withoutUnused(s *shader.Shader) *shader.Shader {
	s = s.Derive()
	if s.Stage != shader.Compute {
		s.Extensions = nil
	}
	called := map[*shader.Signature]bool{}
	for i, f := range slices.Backward(s.Funcs) {
		if f.Name != "main" && !called[f.Signature] {
			s.Funcs = slices.Delete(s.Funcs, i, i+1)
			continue
		}
		f.Body.WalkExprs(func(e *shader.Expr) { called[e.Func] = true })
	}
	for unused := unusedDeclarations(s); len(unused) > 0; unused = unusedDeclarations(s) {
		s = keepOnly(s, unused, nil)
	}
	s.Structs = usedStructs(s)
	return s
}

func usedStructs(s *shader.Shader) []*shader.Type {
	used := map[*shader.Type]bool{}
	var use func(*shader.Type)
	use = func(t *shader.Type) {
		if t != nil && !used[t] {
			used[t] = true
			use(t.Elem)
			for _, f := range t.Fields {
				use(f.Type)
			}
		}
	}
	s.WalkExprs(func(e *shader.Expr) { use(e.Type) })
	for _, d := range declarations(s) {
		use(d.Var.Type)
	}
	for _, f := range s.Funcs {
		use(f.Result)
		for _, param := range f.Params {
			use(param.Type)
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Structs), func(t *shader.Type) bool { return !used[t] })
}

// unwrapStatements replaces a statement with what it holds, or with a simpler one of its kind.
func unwrapStatements(r *reducer, stage shader.Stage) {
	eachSite(r, stage, statements, func(s *shader.Shader, _ int, stmt shader.Stmt) bool {
		return slices.ContainsFunc(simplerStatements(stmt), func(b shader.Block) bool { return r.tryStage(replaceStmt(s, stmt, b...)) })
	})
}

func simplerStatements(stmt shader.Stmt) []shader.Block {
	switch s := stmt.(type) {
	case *shader.If:
		return []shader.Block{
			s.Then, s.Else, slices.Concat(s.Then, s.Else),
			{&shader.If{Cond: shader.Not(s.Cond), Then: s.Else}},
			{&shader.If{Cond: s.Cond, Then: slices.Concat(s.Else, s.Then)}},
			{&shader.If{Cond: shader.Not(s.Cond), Then: slices.Concat(s.Then, s.Else)}},
			slices.Concat(shader.Block{&shader.If{Cond: s.Cond, Then: s.Then}}, s.Else),
			slices.Concat(shader.Block{&shader.If{Cond: shader.Not(s.Cond), Then: s.Else}}, s.Then),
		}
	case *shader.Loop:
		once := slices.Concat(initOf(s), withoutLoopJumps(s.Body))
		return append([]shader.Block{once, append(initOf(s), &shader.Loop{Number: s.Number, Cond: s.Cond, Body: s.Body})}, fullerHeaders(s)...)
	case *shader.Switch:
		return simplerSwitches(s)
	case *shader.Jump:
		if s.Kind != shader.Break {
			return []shader.Block{{&shader.Jump{Kind: shader.Break}}}
		}
	case *shader.Expr:
		if s.Op == shader.OpComma {
			return []shader.Block{{s.Args[0]}, {s.Args[1]}}
		}
		if s.Op == shader.OpAssign {
			return []shader.Block{{shader.New(shader.OpPostInc, s.Args[0])}, {s.Args[1]}}
		}
	}
	return nil
}

func initOf(l *shader.Loop) shader.Block {
	if l.Init == nil {
		return nil
	}
	return shader.Block{l.Init}
}

// withoutLoopJumps deletes the breaks and continues that leave b.
func withoutLoopJumps(b shader.Block) shader.Block {
	leaving := map[shader.Stmt]bool{}
	b.WalkJumps(func(jump *shader.Jump, _ int) { leaving[jump] = jump.Kind <= shader.Continue })
	r := shader.Rewriter{Stmt: func(s shader.Stmt) (shader.Block, bool) { return nil, leaving[s] }}
	return r.RewriteBlock(b)
}

func simplerSwitches(s *shader.Switch) []shader.Block {
	var simpler []shader.Block
	for _, c := range s.Cases {
		body := c.Body
		if body.EndsWith(shader.Break) {
			body = body[:len(body)-1]
		}
		simpler = append(simpler, body, withoutLoopJumps(body))
		if c.Label != nil {
			simpler = append(simpler, shader.Block{&shader.If{Cond: shader.New(shader.OpEqual, s.Value, c.Label), Then: body}})
		}
	}
	for i := range s.Cases {
		simpler = append(simpler, shader.Block{&shader.Switch{Value: s.Value, Cases: slices.Delete(slices.Clone(s.Cases), i, i+1)}})
	}
	return simpler
}

// inlineCalls puts a function's body before the statement that calls it. That
// need not keep the meaning, only the failure.
func inlineCalls(r *reducer, stage shader.Stage) {
	eachSite(r, stage, statements, func(s *shader.Shader, _ int, stmt shader.Stmt) bool {
		var calls []*shader.Expr
		shader.Parts(stmt, func(e *shader.Expr) {
			e.Walk(func(e *shader.Expr) {
				if e.Op == shader.OpCall {
					calls = append(calls, e)
				}
			})
		}, func(shader.Block) {})
		return slices.ContainsFunc(calls, func(call *shader.Expr) bool { return r.tryStage(withoutUnused(inlined(s, stmt, call))) })
	})
}

func inlined(s *shader.Shader, stmt shader.Stmt, call *shader.Expr) *shader.Shader {
	s = s.Derive()
	body, meaning := s.Func(call.Func).Body, map[*shader.Var]*shader.Expr{}
	var before shader.Block
	for i, param := range call.Func.Params {
		if meaning[param] = call.Args[i]; !param.IsReturned() && param.Type != shader.Sampler2D {
			local := s.NewVar(param.Name, param.Type, shader.Local)
			before, meaning[param] = append(before, &shader.Decl{Var: local, Init: call.Args[i]}), local.Ref()
		}
	}
	bind := shader.Rewriter{Expr: func(e *shader.Expr) *shader.Expr { return meaning[e.Var] }}
	result := filled(call.Type, 0)
	if body.EndsWith(shader.Return) {
		body, result = body[:len(body)-1], bind.RewriteExpr(body.LastJump().Value)
	}
	before = append(before, bind.RewriteBlock(body)...)
	if stmt == shader.Stmt(call) {
		return replaceStmt(s, stmt, before...)
	}
	use := shader.Rewriter{Expr: func(e *shader.Expr) *shader.Expr {
		if e == call {
			return result
		}
		return nil
	}}
	return replaceStmt(s, stmt, append(before, use.RewriteBlock(shader.Block{stmt})...)...)
}
