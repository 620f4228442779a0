package amber

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// lowerDiscards turns each discard of s, which must be under construction, into
// setting a flag and returning through every caller. It returns the flag, or nil
// if there is no discard.
func lowerDiscards(s *shader.Shader) (*shader.Var, error) {
	discards := map[*shader.Signature]bool{}
	var flag *shader.Var
	for i, f := range s.Funcs {
		unhandled := 0 // calls that may discard
		f.Body.WalkExprs(func(e *shader.Expr) {
			if e.Op == shader.OpCall && discards[e.Func] {
				unhandled++
			}
		})
		if unhandled == 0 && f.Body.CountJumps(shader.Discard) == 0 {
			continue
		}
		if flag == nil {
			flag = s.NewVar(freeName(s, "discarded"), shader.Bool, shader.Global)
			s.Globals = append(s.Globals, &shader.Decl{Var: flag, Init: shader.BoolLiteral(false)})
		}
		r := shader.Rewriter{Stmt: func(stmt shader.Stmt) (shader.Block, bool) {
			if jump, ok := stmt.(*shader.Jump); ok && jump.Kind == shader.Discard {
				return shader.Block{shader.Assign(flag.Ref(), shader.BoolLiteral(true)), returnZero(f.Result)}, true
			}
			if !discards[soleCall(stmt)] {
				return nil, false
			}
			unhandled--
			return shader.Block{stmt, returnIf(flag, f.Result)}, true
		}}
		discards[f.Signature], s.Funcs[i] = true, &shader.Func{Signature: f.Signature, Pos: f.Pos, Body: r.RewriteBlock(f.Body)}
		if unhandled > 0 {
			return nil, fmt.Errorf("%s calls a function that may discard in a condition or amid other work, which a compute shader cannot leave", f.Name)
		}
	}
	return flag, nil
}

// soleCall returns the one function that a simple statement calls, if the rest of the
// statement can neither trap nor hang, and so may finish after a discard. Or else nil.
func soleCall(stmt shader.Stmt) *shader.Signature {
	var calls []*shader.Signature
	harmless := true
	var visit func(*shader.Expr)
	visit = func(e *shader.Expr) {
		if e.Op == shader.OpCall && !slices.ContainsFunc(e.Args, func(arg *shader.Expr) bool { return arg.Impure }) {
			calls = append(calls, e.Func)
			return
		}
		switch cmp.Or(e.With, e.Op) {
		case shader.OpCall:
			harmless = false
		case shader.OpIndex, shader.OpDiv, shader.OpMod:
			harmless = harmless && e.Args[1].IsConstant()
		}
		for _, arg := range e.Args {
			visit(arg)
		}
	}
	shader.Parts(stmt, visit, func(shader.Block) { harmless = false })
	if !harmless || len(calls) != 1 {
		return nil
	}
	return calls[0]
}

func returnZero(result *shader.Type) *shader.Jump {
	if result == shader.Void {
		return &shader.Jump{Kind: shader.Return}
	}
	return &shader.Jump{Kind: shader.Return, Value: shader.Constant(result, make([]scalar.Bits, result.Size))}
}

func returnIf(flag *shader.Var, result *shader.Type) shader.Stmt {
	return &shader.If{Cond: flag.Ref(), Then: shader.Block{returnZero(result)}}
}
