package gen

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// function is the state of the function being written. Its variables are made
// when first needed, declared at its top, and all reach its result.
type function struct {
	*shader.Signature
	decls    shader.Block
	checksum *shader.Expr
	ints     [2]*shader.Expr
	float    *shader.Expr
	flag     *shader.Expr
	vector   *shader.Expr
	register *shader.Expr
	pairs    [2]*shader.Expr
	arrays   []*shader.Expr

	counters []*counter     // of the loops around the statement being written
	earlier  []*shader.Expr // counters that finished loops left
	ifDepth  int
	inSwitch bool // a break here would not leave the loop
}

// define adds a function whose statements come from body.
func (g *generator) define(sig *shader.Signature, body func() shader.Block) {
	caller := g.function
	g.function = &function{Signature: sig, decls: make(shader.Block, 0, 8)}
	start := shader.IntLiteral(g.between(1, 9))
	if len(sig.Params) > 0 {
		start = sig.Params[0].Ref()
	} else if g.maybe(WithUnknownChecksum) {
		start = g.input(shader.KindInt)
	}
	g.checksum = g.local("sum", start)
	statements := body()
	statements = append(g.foldState(statements), g.leave(false)...)
	g.shader.Funcs = append(g.shader.Funcs, &shader.Func{Signature: sig, Body: slices.Concat(g.decls, statements)})
	g.function = caller
}

// local declares a variable at the top of the function.
func (g *generator) local(name string, init *shader.Expr) *shader.Expr {
	v := g.shader.NewVar(name, init.Type, shader.Local)
	g.decls = append(g.decls, &shader.Decl{Var: v, Init: init})
	return v.Ref()
}

// state returns the variable in slot, and declares it first if need be.
func (g *generator) state(slot **shader.Expr, name string, t *shader.Type) *shader.Expr {
	if *slot == nil {
		*slot = g.local(name, g.constant(t))
	}
	return *slot
}

func (g *generator) constant(t *shader.Type) *shader.Expr {
	if t.IsScalar() {
		return shader.Literal(t.Kind, g.smallValue(t.Kind))
	}
	values := make([]scalar.Bits, t.Size)
	for i := range values {
		values[i] = g.smallValue(t.KindAt(i))
	}
	return shader.Constant(t, values)
}

func (g *generator) intState() *shader.Expr {
	i := g.src.IntN(2)
	return g.state(&g.ints[i], [...]string{"a", "b"}[i], shader.Int)
}

func (g *generator) floatState() *shader.Expr { return g.state(&g.float, "f", shader.Float) }

// mix folds a value into the checksum. Multiplying by an odd number makes the
// order matter and loses nothing, so a trip lost, added or moved shows.
func (g *generator) mix(value *shader.Expr) *shader.Expr {
	scaled := shader.New(shader.OpMul, g.checksum, shader.IntLiteral(2*g.between(1, 18)+1))
	return shader.Assign(g.checksum, shader.New(shader.OpAdd, scaled, g.observed(value)))
}

// observed returns an int that tells the values of a scalar apart.
func (g *generator) observed(value *shader.Expr) *shader.Expr {
	switch {
	case value.Type != shader.Float:
		return shader.Convert(shader.KindInt, value)
	case g.Portable:
		return shader.Convert(shader.KindInt, shader.New(shader.OpMul, value, floatLiteral(16)))
	}
	g.shader.Version = 330
	return shader.New(shader.OpFloatBitsToInt, value)
}

// foldState appends the statements that bring the larger variables into the checksum.
func (g *generator) foldState(b shader.Block) shader.Block {
	for _, v := range append([]*shader.Expr{g.vector, g.register, g.pairs[0], g.pairs[1]}, g.arrays...) {
		if v == nil || v.Var.IsInput() {
			continue
		}
		for i := range v.Type.Size {
			b = append(b, g.mix(part(v, i)))
		}
	}
	return b
}

// part returns scalar number i of a vector, an array or a struct of scalars.
func part(v *shader.Expr, i int) *shader.Expr {
	switch v.Type.Kind {
	case shader.KindArray:
		return shader.New(shader.OpIndex, v, shader.IntLiteral(i))
	case shader.KindStruct:
		return shader.Member(v, i)
	}
	return shader.Swizzle(v, uint8(i))
}

// leave returns the statements that hand over the function's result. An early
// return gives another value than the end would, so a missed one shows.
func (g *generator) leave(early bool) shader.Block {
	values := []*shader.Expr{g.checksum, g.ints[0], g.ints[1], g.float}
	for i, v := range values {
		if v == nil {
			v = shader.IntLiteral(0)
		}
		values[i] = g.observed(v)
	}
	if early {
		values[0] = shader.New(shader.OpSub, values[0], shader.IntLiteral(g.between(1, 9)))
	}
	if g.Result != shader.Void {
		total := values[0]
		for _, v := range values[1:] {
			if v.Op != shader.OpLiteral {
				total = shader.New(shader.OpBitXor, total, v)
			}
		}
		return shader.Block{&shader.Jump{Kind: shader.Return, Value: total}}
	}
	b := shader.Block{shader.Assign(g.output.Ref(), shader.Construct(g.output.Type, values...))}
	if early {
		b = append(b, &shader.Jump{Kind: shader.Return})
	}
	return b
}

// call appends a call to a new function.
func (g *generator) call(b shader.Block) shader.Block {
	kind := g.propose(CallInout, CallWithLoop, CallGlobal)
	if kind == CallWithLoop && g.hasRoomForLoop() && g.depth < g.MaxLoopDepth {
		g.use(kind)
		return g.callWithLoop(b)
	}
	target := g.movableCounter()
	if target == nil {
		target = g.intState()
	}
	sig := &shader.Signature{Name: g.fresh("move"), Result: shader.Void}
	var args []*shader.Expr
	var from, to *shader.Expr
	switch {
	case target.Var != nil && target.Var.IsGlobal() && g.Weights[CallGlobal] > 0:
		g.use(CallGlobal)
		from, to = target, target
	case g.coin():
		g.use(CallInout)
		sig.Params = []*shader.Var{g.shader.NewVar("value", target.Type, shader.ParamInOut)}
		from, to, args = sig.Params[0].Ref(), sig.Params[0].Ref(), []*shader.Expr{target}
	default:
		g.use(CallInout)
		sig.Params = []*shader.Var{g.shader.NewVar("from", target.Type, shader.ParamIn), g.shader.NewVar("to", target.Type, shader.ParamOut)}
		from, to, args = sig.Params[0].Ref(), sig.Params[1].Ref(), []*shader.Expr{target, target}
	}
	g.shader.Funcs = append(g.shader.Funcs, &shader.Func{Signature: sig, Body: shader.Block{shader.Assign(to, g.moved(target, from))}})
	return append(b, shader.Call(sig, args...))
}

func (g *generator) callWithLoop(b shader.Block) shader.Block {
	sig := &shader.Signature{
		Name: g.fresh("scan"), Result: shader.Int,
		Params: []*shader.Var{g.shader.NewVar("seed", shader.Int, shader.ParamIn)},
	}
	if !g.maybe(WithReturnedParameter) {
		g.define(sig, func() shader.Block { return append(g.loopOrIf(nil), g.mix(g.intValue())) })
		return append(b, g.mix(shader.Call(sig, g.intValue())))
	}
	state := g.shader.NewVar("state", shader.Int, oneOf(g, shader.ParamInOut, shader.ParamOut))
	sig.Params = append(sig.Params, state)
	g.define(sig, func() shader.Block {
		if g.ints[0] = state.Ref(); state.Storage == shader.ParamOut {
			g.decls = append(g.decls, shader.Assign(state.Ref(), g.constant(shader.Int)))
		}
		return append(g.loopOrIf(nil), shader.AssignWith(shader.OpAdd, state.Ref(), g.intValue()))
	})
	return append(b, g.mix(shader.Call(sig, shader.IntLiteral(g.between(1, 9)), g.intState())))
}
