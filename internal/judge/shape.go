package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader"
)

// hasShape reports whether t has few enough loops for them to say something of the bug.
func hasShape(t *shader.Test) bool {
	const mostLoops = 4
	return !slices.ContainsFunc(t.Stages, func(s *shader.Shader) bool { return len(s.Loops()) > mostLoops })
}

// shapeOf says in words what sort of loops a failure has. Failures of one kind
// and shape are taken for one bug, so it leaves out constants, names and work.
func shapeOf(v Verdict) string {
	var loops []string
	for _, s := range v.Test.Stages {
		for _, l := range s.Loops() {
			loops = append(loops, loopShape(l))
		}
	}
	shape := strings.Join(loops, "; and ")
	if len(loops) == 0 {
		shape = "a shader with no loop"
	} else if !hasShape(v.Test) {
		shape = fmt.Sprintf("a shader with %d loops", len(loops))
	}
	if stage := v.Test.Stages[0].Stage; stage != shader.Fragment {
		shape += ", in a " + stage.String() + " shader"
	}
	if v.Site != "" {
		shape += " (" + v.Site + ")"
	}
	return shape
}

func loopShape(l *shader.Loop) string {
	var traits []string
	note := func(trait string) {
		if !slices.Contains(traits, trait) {
			traits = append(traits, trait)
		}
	}
	inSwitch := map[shader.Stmt]bool{}
	l.Body.Walk(func(s shader.Stmt) {
		if _, isSwitch := s.(*shader.Switch); isSwitch {
			shader.Block{s}.WalkJumps(func(jump *shader.Jump, _ int) { inSwitch[jump] = true })
		}
	})
	l.Body.WalkJumps(func(jump *shader.Jump, depth int) {
		place := [...]string{"under no if", "under an if", "under nested ifs"}[min(depth, 2)]
		if inSwitch[jump] {
			place = "in a switch"
		}
		note("a " + jump.Kind.String() + " " + place)
	})
	l.Body.Walk(func(s shader.Stmt) {
		switch s.(type) {
		case *shader.Loop:
			note("an inner loop")
		case *shader.Switch:
			if len(inSwitch) == 0 {
				note("a switch")
			}
		}
	})
	l.Body.WalkExprs(func(e *shader.Expr) {
		if e.Op == shader.OpCall {
			note("a call")
		} else if e.Op == shader.OpIndex && !e.Args[1].IsConstant() {
			note("a variable index")
		}
	})
	shape := "a " + [...]string{shader.For: "for", shader.While: "while", shader.DoWhile: "do-while"}[l.Form] + " loop"
	if slices.Sort(traits); len(traits) > 0 {
		shape += " with " + strings.Join(traits, ", ")
	}
	return shape
}
