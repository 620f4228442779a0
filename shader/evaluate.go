package shader

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Lookup returns the scalars of a variable, or nil if they are not known.
type Lookup func(*Var) []scalar.Bits

// Evaluate computes the scalars of e. It returns nil if e has an effect, reads
// a variable that lookup does not know, or is undefined. lookup may be nil.
func Evaluate(e *Expr, lookup Lookup) []scalar.Bits {
	if e.Impure || e.Type == nil {
		return nil
	}
	switch e.Op {
	case OpLiteral:
		return []scalar.Bits{e.Bits}
	case OpVar:
		if lookup == nil {
			return nil
		}
		return lookup(e.Var)
	}
	args := make([][]scalar.Bits, len(e.Args))
	for i, arg := range e.Args {
		if args[i] = Evaluate(arg, lookup); args[i] == nil {
			return nil
		}
	}
	switch e.Op {
	case OpSwizzle:
		picked := make([]scalar.Bits, e.Lanes.Len)
		for i, lane := range e.Lanes.All() {
			picked[i] = args[0][lane]
		}
		return picked
	case OpIndex:
		if _, n := e.Args[0].Type.Indexed(); args[1][0] >= scalar.Bits(n) {
			return nil
		}
		return args[0][int(args[1][0])*e.Type.Size:][:e.Type.Size]
	case OpField:
		return args[0][e.Args[0].Type.Fields[e.Bits].Offset:][:e.Type.Size]
	case OpSelect:
		return args[2-args[0][0]]
	case OpAnd:
		return []scalar.Bits{args[0][0] & args[1][0]}
	case OpOr:
		return []scalar.Bits{args[0][0] | args[1][0]}
	case OpComma:
		return nil // GLSL does not count a sequence as a constant expression.
	}
	return calculate(e, args)
}

func calculate(e *Expr, args [][]scalar.Bits) []scalar.Bits {
	words := make([][]Word, len(args))
	for i, arg := range args {
		words[i] = recast[Word](arg)
	}
	var c calculator
	out := make([]Word, e.Type.Size)
	Expand(&c, e, words, out)
	if c.undefined {
		return nil
	}
	return recast[scalar.Bits](out)
}

func recast[To, From ~uint32](values []From) []To {
	out := make([]To, len(values))
	for i, v := range values {
		out[i] = To(v)
	}
	return out
}

// calculator is the Machine whose words are the values themselves.
type calculator struct{ undefined bool }

func (c *calculator) Constant(value scalar.Bits) Word { return Word(value) }

func (c *calculator) Apply(op scalar.Op, a, b Word) Word {
	value, defined := scalar.Eval(op, scalar.Bits(a), scalar.Bits(b))
	c.undefined = c.undefined || !defined
	return Word(value)
}

func (c *calculator) Select(cond, ifTrue, ifFalse Word) Word {
	if cond != 0 {
		return ifTrue
	}
	return ifFalse
}

func (c *calculator) Require(cond Word, _ string) { c.undefined = c.undefined || cond == 0 }

// Constants holds the values of const variables.
type Constants map[*Var][]scalar.Bits

// Lookup is the Lookup of c.
func (c Constants) Lookup(v *Var) []scalar.Bits { return c[v] }

// InitialValues returns the value of each const global of s, and what each
// uniform holds until it is set.
func (s *Shader) InitialValues() Constants {
	values := Constants{}
	for _, d := range s.Globals {
		switch v := d.Var; {
		case d.Init != nil && (v.Const || v.Storage == Uniform):
			values[v] = slices.Clone(Evaluate(d.Init, values.Lookup))
		case v.Storage == Uniform:
			values[v] = make([]scalar.Bits, v.Type.Size)
		}
	}
	return values
}
