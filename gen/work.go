package gen

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// work appends statements that change the function's state and do not jump.
func (g *generator) work(b shader.Block) shader.Block {
	kind := g.propose(WorkChecksum, WorkInt, WorkFloat, WorkCarry, WorkLocal, WorkArray, WorkVector, WorkStruct, WorkRegister, WorkMoveCounter)
	c, movable := g.someCounter(), g.movableCounter()
	if kind == WorkArray && (c == nil || c.kind == shader.KindFloat) || kind == WorkMoveCounter && movable == nil {
		kind = WorkChecksum
	}
	switch g.use(kind) {
	case WorkInt:
		return append(b, g.intWork())
	case WorkFloat:
		return append(b, g.floatWork())
	case WorkCarry:
		return g.carry(b)
	case WorkLocal:
		v := g.shader.NewVar(g.fresh("tmp"), shader.Int, shader.Local)
		return append(b, &shader.Decl{Var: v, Init: shader.New(shader.OpMul, g.intValue(), g.intValue())}, g.mix(v.Ref()))
	case WorkArray:
		return append(b, g.arrayWork(c))
	case WorkVector:
		v := g.state(&g.vector, "v", shader.Vector(shader.KindInt, 4))
		n := g.between(1, 4)
		return append(b, shader.Assign(g.lanes(v, n), shader.New(shader.OpAdd, g.lanes(v, n), g.intValue())))
	case WorkStruct:
		return g.structWork(b)
	case WorkRegister:
		return append(b, g.registerWork())
	case WorkMoveCounter:
		return append(b, shader.Assign(movable, g.moved(movable, movable)))
	}
	return append(b, g.mix(g.intValue()))
}

func (g *generator) intWork() *shader.Expr {
	target := g.intState()
	switch g.src.IntN(8) {
	case 0, 1:
		return shader.New(oneOf(g, shader.OpPostInc, shader.OpPostInc, shader.OpPostDec), target)
	case 2:
		return shader.Assign(target, oneOf(g, g.checksum, g.intValue()))
	case 3:
		return shader.Assign(g.state(&g.flag, "flag", shader.Bool), g.simpleCondition())
	}
	return shader.AssignWith(oneOf(g, shader.OpAdd, shader.OpAdd, shader.OpSub, shader.OpBitXor, shader.OpMul), target, g.intValue())
}

func (g *generator) floatWork() *shader.Expr {
	target := g.floatState()
	switch g.src.IntN(6) {
	case 0:
		return shader.Assign(target, shader.New(shader.OpNeg, target))
	case 1:
		return shader.Assign(target, shader.New(oneOf(g, shader.OpMin, shader.OpMax), target, g.floatValue()))
	case 2, 3:
		factor := g.floatValue()
		if g.Portable && factor == target { // A product with the running sum would leave the grid.
			factor = g.constant(shader.Float)
		}
		return g.mix(g.commuted(oneOf(g, shader.OpMul, shader.OpAdd, shader.OpSub), g.input(shader.KindFloat), factor))
	}
	return shader.AssignWith(oneOf(g, shader.OpAdd, shader.OpSub), target, g.floatValue())
}

// carry hands a value from one variable to another, to be read a trip later.
func (g *generator) carry(b shader.Block) shader.Block {
	older, newer := g.state(&g.ints[0], "a", shader.Int), g.state(&g.ints[1], "b", shader.Int)
	if g.coin() {
		return append(b, g.mix(older), shader.Assign(older, newer), shader.Assign(newer, oneOf(g, g.checksum, g.intValue())))
	}
	held := g.shader.NewVar(g.fresh("tmp"), shader.Int, shader.Local)
	return append(b, &shader.Decl{Var: held, Init: older}, shader.Assign(older, newer), shader.Assign(newer, held.Ref()))
}

// arrayWork reads or writes an element at the counter, mostly bare. Where the plan says
// that the counter leaves the array, ifs guard the access. Where an input
// decides that, the search keeps the inputs that stay inside.
func (g *generator) arrayWork(c *counter) shader.Stmt {
	var through view
	visited := c.values[:c.trips+1]
	if g.maybe(WithComputedIndex) {
		through, visited = oneOf(g, g.offsetView, g.arithmeticView)(c.kind), slices.Clone(visited)
		for i, value := range visited {
			visited[i] = through.of(c.kind, value)
		}
	}
	var array *shader.Expr
	if g.maybe(WithIndexedVector) {
		array = g.state(&g.vector, "v", shader.Vector(shader.KindInt, 4))
	} else {
		array = g.array(int(min(slices.Max(visited), 8)) + 1)
	}
	index, n := through.expr(c.place), scalar.Bits(array.Type.Size)
	element := shader.New(shader.OpIndex, array, index)
	var access shader.Stmt = g.mix(element)
	if !array.Var.IsInput() && g.src.IntN(3) > 0 {
		access = shader.AssignWith(oneOf(g, shader.OpNone, shader.OpAdd), element, oneOf(g, g.checksum, g.intValue()))
	}
	guardAnyway := g.maybe(WithGuardedIndex) || c.varies && (visited[0] >= n || through != view{})
	if guardAnyway || slices.ContainsFunc(visited, func(v scalar.Bits) bool { return v >= n && (c.kind == shader.KindUint || v.Int() > 0) }) {
		access = &shader.If{Cond: g.compare(shader.OpLess, index, shader.Literal(c.kind, n)), Then: shader.Block{access}}
	}
	if c.kind == shader.KindInt && (guardAnyway || slices.ContainsFunc(visited, func(v scalar.Bits) bool { return v.Int() < 0 })) {
		access = &shader.If{Cond: g.compare(shader.OpGreaterEqual, index, shader.IntLiteral(0)), Then: shader.Block{access}}
	}
	return access
}

// array returns an array of ints. A new one often has the length that fits.
func (g *generator) array(fits int) *shader.Expr {
	if len(g.arrays) > 0 && g.src.IntN(3) > 0 {
		return oneOf(g, g.arrays...)
	}
	t := shader.ArrayOf(shader.Int, oneOf(g, fits, fits, g.between(2, 6)))
	if g.maybe(WithUniformArray) {
		g.arrays = append(g.arrays, g.global(g.fresh("table"), t, shader.Uniform, nil))
	} else {
		g.arrays = append(g.arrays, g.local(g.fresh("array"), g.constant(t)))
	}
	return g.arrays[len(g.arrays)-1]
}

// lanes picks n different components of a vector, which must have four if n is more than one.
func (g *generator) lanes(vector *shader.Expr, n int) *shader.Expr {
	first, stride := g.src.IntN(4), oneOf(g, 1, 3)
	var lanes [4]uint8
	for i := range n {
		lanes[i] = uint8((first + i*stride) % vector.Type.Rows)
	}
	return shader.Swizzle(vector, lanes[:n]...)
}

// pair is one type for all cases, so that they can share a shader.
var pair = shader.StructOf("Pair", []shader.Field{{Name: "key", Type: shader.Int}, {Name: "weight", Type: shader.Float}})

func (g *generator) structWork(b shader.Block) shader.Block {
	g.shader.Structs = []*shader.Type{pair}
	from, to := g.state(&g.pairs[0], "current", pair), g.state(&g.pairs[1], "previous", pair)
	return append(b, shader.Assign(to, from), shader.AssignWith(shader.OpAdd, shader.Member(from, 0), g.intValue()))
}

// registerWork is in the style of shaders that Wine translates from Direct3D assembly.
func (g *generator) registerWork() *shader.Expr {
	r := g.state(&g.register, "R0", shader.Vec4)
	if g.coin() {
		test := shader.New(shader.OpGreaterEqual, g.lanes(r, 1), floatLiteral(0))
		return shader.Assign(g.lanes(r, 1), shader.New(shader.OpSelect, test, shader.New(shader.OpAbs, g.floatValue()), g.floatValue()))
	}
	n := g.between(1, 4)
	scaled := shader.New(shader.OpMul, g.input(shader.KindFloat), g.constant(shader.Vector(shader.KindFloat, n)))
	return shader.Assign(g.lanes(r, n), shader.New(shader.OpAdd, scaled, shader.New(shader.OpNeg, g.lanes(r, n))))
}
