package shader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// Check returns the first reason why s is not a well-formed tree that prints as
// valid GLSL, as an *Error. It leaves the version to LowestVersion.
func Check(s *Shader) (err error) {
	defer catch(&err)
	c := checker{shader: s, state: make([]varState, s.NumVars), scope: make([]int, 0, s.NumVars)}
	for _, d := range s.Globals {
		c.global(d)
	}
	for i, f := range s.Funcs {
		c.callable = s.Funcs[:i]
		c.function(f)
	}
	if main := s.Main(); main == nil || len(main.Params) > 0 || main.Result != Void {
		c.fail("the shader has no void main()")
	}
	return nil
}

type varState uint8

const (
	undeclared varState = iota
	inScope
	outOfScope
)

type checker struct {
	shader    *Shader
	state     []varState // by Var.ID
	scope     []int      // the IDs now in scope, innermost last
	constants Constants
	callable  []*Func
	fn        *Func
	pos       Pos // the nearest known position
	storage   int
	loops     int
	switches  int
}

func (c *checker) fail(format string, args ...any) {
	panic(&Error{File: c.shader.File, Pos: c.pos, Msg: fmt.Sprintf(format, args...)})
}

func (c *checker) at(pos Pos) {
	if pos.Line > 0 {
		c.pos = pos
	}
}

func (c *checker) global(d *Decl) {
	c.at(d.Pos)
	v := d.Var
	switch {
	case !v.IsGlobal():
		c.fail("%s is declared outside a function but is not global", v.Name)
	case v.Type.Kind == KindSampler && (v.Storage != Uniform || v.Block() != ""):
		c.fail("the sampler %s must be a uniform outside any block", v.Name)
	case d.Init != nil && (v.Storage == In || v.Storage == Out || v.Block() != "" || d.Init.Impure):
		c.fail("%s cannot have this initialiser", v.Name)
	case d.Init != nil && v.Storage == Uniform && Evaluate(d.Init, c.constants.Lookup) == nil:
		c.fail("the initialiser of the uniform %s is not constant", v.Name)
	}
	c.decl(d)
}

func (c *checker) function(f *Func) {
	c.fn = f
	c.at(f.Pos)
	outer := len(c.scope)
	for _, param := range f.Params {
		c.declare(param)
	}
	c.block(f.Body)
	c.leave(outer)
	if f.Result != Void && f.Body.CountJumps(Return) == 0 {
		c.at(f.Pos)
		c.fail("%s has no return statement", f.Name)
	}
}

func (c *checker) declare(v *Var) {
	switch {
	case v.ID >= len(c.state) || c.state[v.ID] != undeclared:
		c.fail("%s is declared twice, or belongs to another shader", v.Name)
	case v.Type.Size == 0:
		c.fail("%s cannot have type %s", v.Name, v.Type)
	}
	c.spend(v.Type)
	c.state[v.ID] = inScope
	c.scope = append(c.scope, v.ID)
}

// spend counts the room for a value.
func (c *checker) spend(t *Type) {
	if c.storage += t.Size; c.storage > MaxStorage {
		c.fail("the shader's variables and values hold more than %d scalars", MaxStorage)
	}
}

func (c *checker) leave(outer int) {
	for _, id := range c.scope[outer:] {
		c.state[id] = outOfScope
	}
	c.scope = c.scope[:outer]
}

func (c *checker) decl(d *Decl) {
	v := d.Var
	if d.Init != nil {
		c.typed(d.Init, v.Type, "the initialiser")
	}
	if v.Const {
		if d.Init == nil || !c.isConstant(d.Init) {
			c.fail("the const %s needs a constant initialiser", v.Name)
		}
		if c.constants == nil {
			c.constants = Constants{}
		}
		c.constants[v] = Evaluate(d.Init, c.constants.Lookup)
	}
	c.declare(v)
}

func (c *checker) isConstant(e *Expr) bool {
	if e.Op == OpVar {
		_, known := c.constants[e.Var]
		return known
	}
	return !e.Impure && !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !c.isConstant(arg) })
}

func (c *checker) block(b Block) {
	outer := len(c.scope)
	for _, s := range b {
		c.stmt(s)
	}
	c.leave(outer)
}

func (c *checker) stmt(s Stmt) {
	c.at(s.Position())
	switch s := s.(type) {
	case *Expr:
		c.expr(s)
	case *Decl:
		if s.Var.Storage != Local || s.Var.Type.Kind == KindSampler {
			c.fail("%s cannot be declared inside a function", s.Var.Name)
		}
		c.decl(s)
	case *If:
		c.typed(s.Cond, Bool, "the condition")
		c.block(s.Then)
		c.block(s.Else)
	case *Loop:
		c.loop(s)
	case *Switch:
		c.switchStmt(s)
	case *Jump:
		c.jump(s)
	}
}

func (c *checker) loop(l *Loop) {
	if l.Form != For && (l.Init != nil || l.Step != nil || l.Cond == nil) {
		c.fail("a while loop has a condition and no other clause")
	}
	outer := len(c.scope)
	switch l.Init.(type) {
	case nil:
	case *Decl, *Expr:
		c.stmt(l.Init)
	default:
		c.fail("a for loop starts with a declaration or an expression")
	}
	if l.Cond != nil {
		c.typed(l.Cond, Bool, "the condition")
	}
	if l.Step != nil {
		c.expr(l.Step)
	}
	c.loops++
	c.block(l.Body)
	c.loops--
	c.leave(outer)
}

func (c *checker) switchStmt(s *Switch) {
	c.expr(s.Value)
	if s.Value.Type != Int && s.Value.Type != Uint {
		c.fail("cannot switch on %s", s.Value.Type)
	}
	const defaultLabel = -1
	seen := map[int64]bool{}
	c.switches++
	for _, each := range s.Cases {
		label := int64(defaultLabel)
		if each.Label != nil {
			if each.Label.Op != OpLiteral || each.Label.Type != s.Value.Type {
				c.fail("a case label must be a constant %s", s.Value.Type)
			}
			label = int64(each.Label.Bits)
		}
		if seen[label] {
			c.at(s.Pos)
			c.fail("the switch has the same label twice")
		}
		seen[label] = true
		c.block(each.Body)
	}
	c.switches--
}

func (c *checker) jump(j *Jump) {
	switch {
	case j.Kind == Break && c.loops+c.switches == 0, j.Kind == Continue && c.loops == 0:
		c.fail("%s outside a loop", j.Kind)
	case j.Kind == Discard && c.shader.Stage != Fragment:
		c.fail("discard in a %s shader", c.shader.Stage)
	case j.Kind == Return && (j.Value == nil) != (c.fn.Result == Void):
		c.fail("%s returns %s", c.fn.Name, c.fn.Result)
	case j.Value != nil:
		c.typed(j.Value, c.fn.Result, "the returned value")
	}
}

func (c *checker) typed(e *Expr, want *Type, what string) {
	c.expr(e)
	if !e.Type.Equal(want) {
		c.fail("%s is %s, not %s", what, e.Type, want)
	}
}

func (c *checker) expr(e *Expr) {
	switch e.Op {
	case OpLiteral:
		if e.Type == Float && !e.Bits.IsFinite() {
			c.fail("a float literal must be finite")
		}
		return
	case OpVar:
		if e.Var.ID >= len(c.state) || c.state[e.Var.ID] != inScope {
			c.fail("%s is not in scope", e.Var.Name)
		}
		return
	}
	for i, arg := range e.Args {
		if c.expr(arg); i > 0 || !e.Op.IsAccess() || arg.Root() == nil {
			c.spend(arg.Type)
		}
	}
	c.at(e.Pos)
	switch {
	case e.Type == nil:
		c.fail("%s", misfit(e))
	case e.Op.Stores():
		c.assignable(e.Args[0])
	case e.Op == OpIndex:
		c.index(e)
	case e.Op == OpCall:
		c.call(e)
	}
}

// misfit says why e has no type.
func misfit(e *Expr) string {
	types := make([]string, len(e.Args))
	for i, arg := range e.Args {
		types[i] = arg.Type.String()
	}
	what := e.With.String() + e.Op.String()
	switch e.Op {
	case OpCall:
		what = e.Func.Name
	case OpConstruct:
		what = "this constructor"
	case OpSwizzle:
		what = "this swizzle"
	case OpIndex:
		what = "indexing"
	case OpField:
		what = "this field"
	}
	return fmt.Sprintf("%s does not apply to (%s)", what, strings.Join(types, ", "))
}

// index refuses a constant index out of range, as compilers do even in dead code.
func (c *checker) index(e *Expr) {
	if !c.isConstant(e.Args[1]) {
		return
	}
	_, n := e.Args[0].Type.Indexed()
	if value := Evaluate(e.Args[1], c.constants.Lookup); value == nil || value[0] >= scalar.Bits(n) {
		c.fail("the constant index is outside %s", e.Args[0].Type)
	}
}

func (c *checker) call(e *Expr) {
	if !slices.ContainsFunc(c.callable, func(f *Func) bool { return f.Signature == e.Func }) {
		if c.shader.Func(e.Func) == nil {
			reporter{c.shader.File}.refuse(c.pos, "calling "+e.Func.Name+", which is defined elsewhere or nowhere,")
		}
		c.fail("%s is recursive", e.Func.Name)
	}
	for i, param := range e.Func.Params {
		if param.IsReturned() {
			c.assignable(e.Args[i])
		}
	}
}

func (c *checker) assignable(place *Expr) {
	for ; place.Op.IsAccess(); place = place.Args[0] {
		if place.Op == OpIndex && place.Args[0].Op == OpSwizzle {
			reporter{c.shader.File}.refuse(c.pos, "assigning to an index into a swizzle")
		}
		for i, lane := range place.Lanes.All() {
			if slices.Contains(place.Lanes.Index[:i], lane) {
				c.fail("cannot assign to a swizzle that repeats a component")
			}
		}
	}
	switch {
	case place.Op != OpVar:
		c.fail("cannot assign to something that is not a variable")
	case place.Var.Const || place.Var.IsInput():
		c.fail("cannot assign to the read-only %s", place.Var.Name)
	}
}
