// Package gen turns a stream of choices into a shader whose loops end in every
// way it knows, with inputs that take those ways and the values to expect.
//
// It has no template for any bug. Each loop is put together from independent
// choices, which Policy lists, and every stream of choices gives a valid shader.
package gen

import (
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Case is a generated shader, ready to judge.
type Case struct {
	// Test draws one pixel for each input and expects what the interpreter computed.
	Test     *shader.Test
	Loops    []LoopTraits
	Coverage interp.Coverage
}

// MaxTrips is the iteration limit for a generated case.
const MaxTrips = 512

// New makes a case. If the shader is undefined or unending on every input that
// was tried, the error is the *interp.Stop of the first.
func New(src Source, policy *Policy) (Case, error) {
	g := newGenerator(src, policy)
	s := g.generate()
	return withInputs(s, g.loops, src, policy)
}

func withInputs(s *shader.Shader, loops []LoopTraits, src Source, policy *Policy) (Case, error) {
	test, coverage, err := interp.Search(s, interp.SearchOptions{
		Options: interp.Options{MaxTrips: MaxTrips, Portable: policy.Portable},
		Rand:    src, Runs: 16, Keep: 3,
	})
	return Case{test, loops, coverage}, err
}

// Shader makes a shader alone, with no inputs.
func Shader(src Source, policy *Policy) *shader.Shader { return newGenerator(src, policy).generate() }

type generator struct {
	Policy
	src        Source
	shader     *shader.Shader
	loops      []LoopTraits
	traits     *LoopTraits // of the loop being written, or about to be
	depth      int         // of loops, through calls too
	statements int
	names      int
	inputs     [shader.KindFloat + 1][2]*shader.Expr
	output     *shader.Var
	*function
}

func newGenerator(src Source, policy *Policy) *generator {
	g := &generator{Policy: *policy, src: src, shader: &shader.Shader{Stage: shader.Fragment, Version: 130, Globals: make([]*shader.Decl, 0, 8)}}
	g.traits = &LoopTraits{}
	g.reshuffle(src)
	return g
}

func (g *generator) generate() *shader.Shader {
	g.output = g.shader.NewVar("result", shader.Vector(shader.KindInt, 4), shader.Out)
	g.define(&shader.Signature{Name: "main", Result: shader.Void}, func() shader.Block {
		body := g.loopOrIf(nil)
		for g.hasRoomForLoop() && g.maybe(WithAnotherLoop) {
			body = g.loopOrIf(body)
		}
		return body
	})
	g.shader.Globals = append(g.shader.Globals, &shader.Decl{Var: g.output})
	return g.shader
}

func (g *generator) hasRoomForLoop() bool { return len(g.loops) < g.MaxLoops }

// use records that the loop being written has a feature.
func (g *generator) use(f Feature) Feature {
	g.traits.Features.add(f)
	return f
}

// pick chooses among the alternatives, and records the choice.
func (g *generator) pick(options ...Feature) Feature { return g.use(g.propose(options...)) }

// propose chooses by weight, or the first if none has any. It is for choices
// that may not fit, so the caller records them with use.
func (g *generator) propose(options ...Feature) Feature {
	total := 0
	for _, f := range options {
		total += int(g.Weights[f])
	}
	chosen := options[0]
	if total > 0 {
		roll := g.src.IntN(total)
		for _, chosen = range options {
			if roll -= int(g.Weights[chosen]); roll < 0 {
				break
			}
		}
	}
	return chosen
}

// maybe decides on an extra. It is never certain, so loops over it end.
func (g *generator) maybe(f Feature) bool {
	if g.src.IntN(100) >= min(int(g.Weights[f]), 85) {
		return false
	}
	g.use(f)
	return true
}

func (g *generator) between(low, high int) int { return low + g.src.IntN(high-low+1) }

func (g *generator) coin() bool { return g.src.IntN(2) == 1 }

func oneOf[T any](g *generator, options ...T) T { return options[g.src.IntN(len(options))] }

// fresh returns a name that the shader does not have yet.
func (g *generator) fresh(stem string) string {
	g.names++
	return stem + strconv.Itoa(g.names)
}

func (g *generator) global(name string, t *shader.Type, storage shader.Storage, init *shader.Expr) *shader.Expr {
	v := g.shader.NewVar(name, t, storage)
	g.shader.Globals = append(g.shader.Globals, &shader.Decl{Var: v, Init: init})
	return v.Ref()
}

var inputNames = [...][2]string{
	shader.KindBool: {"p", "q"}, shader.KindInt: {"n", "m"}, shader.KindUint: {"un", "um"}, shader.KindFloat: {"x", "y"},
}

// input returns one of the uniforms of that kind.
func (g *generator) input(kind shader.Kind) *shader.Expr {
	i := g.src.IntN(2)
	if g.inputs[kind][i] == nil {
		g.inputs[kind][i] = g.global(inputNames[kind][i], shader.Vector(kind, 1), shader.Uniform, nil)
	}
	return g.inputs[kind][i]
}
