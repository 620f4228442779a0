package judge

import (
	"context"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// What a control run can show.
const (
	twinPasses = "its twin, with the loops' constants hidden so that they cannot be unrolled, is compiled correctly"
	twinFails  = "its twin, with the loops' constants hidden so that they cannot be unrolled, fails too"
)

// control runs the twin of a test that fails on a foreign target.
func (j Judge) control(ctx context.Context, t *shader.Test) string {
	twin := Twin(t)
	if j.Target.Info().Exact || twin == t {
		return ""
	}
	switch v, err := j.Run(ctx, twin); {
	case err != nil:
		return ""
	case v.Failed():
		return twinFails
	}
	return twinPasses
}

// Twin returns t with a uniform, which is zero, added to the constants that
// start, step and end its loops. It computes the same, with no known trip count.
func Twin(t *shader.Test) *shader.Test {
	for _, s := range t.Stages {
		if len(s.Loops()) > 0 {
			t = t.WithStage(twinShader(s))
		}
	}
	return t
}

func twinShader(s *shader.Shader) *shader.Shader {
	s = s.Derive()
	zero := s.NewVar("twin_zero", shader.Int, shader.Uniform)
	hide := shader.Rewriter{Expr: func(e *shader.Expr) *shader.Expr {
		switch {
		case !e.Type.IsScalar() || e.Op != shader.OpLiteral && (e.Op != shader.OpVar || !e.Var.Const):
			return nil
		case e.Type == shader.Bool:
			return shader.New(shader.OpNotEqual, e, shader.Convert(shader.KindBool, zero.Ref()))
		}
		return shader.New(shader.OpSub, e, shader.Convert(e.Type.Kind, zero.Ref())) // which keeps -0
	}}
	var r shader.Rewriter
	depth := 0
	r.Stmt = func(stmt shader.Stmt) (shader.Block, bool) {
		switch old := stmt.(type) {
		case *shader.If:
			if depth > 0 {
				return shader.Block{&shader.If{Cond: hide.RewriteExpr(old.Cond), Then: r.RewriteBlock(old.Then), Else: r.RewriteBlock(old.Else)}}, true
			}
		case *shader.Loop:
			header := *old
			header.Body = nil
			l := *hide.RewriteBlock(shader.Block{&header})[0].(*shader.Loop)
			depth++
			l.Body = r.RewriteBlock(old.Body)
			depth--
			return shader.Block{&l}, true
		}
		return nil, false
	}
	r.Rewrite(s)
	s.Globals = append(s.Globals, &shader.Decl{Var: zero})
	return s
}
