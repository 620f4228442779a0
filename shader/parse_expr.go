package shader

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

var binaryOps = func() map[string]Op {
	bySymbol := map[string]Op{}
	for op := OpMul; op < OpComma; op++ {
		bySymbol[op.String()] = op
	}
	return bySymbol
}()

var prefixOps = map[string]Op{"-": OpNeg, "!": OpNot, "~": OpComplement, "++": OpPreInc, "--": OpPreDec}

// placed gives a new node its position, or reports why it has no type.
func (p *parser) placed(pos Pos, e *Expr) *Expr {
	if e.Type == nil {
		p.failAt(pos, "%s", misfit(e))
	}
	e.Pos = pos
	return e
}

// converted applies GLSL's implicit conversion to the kind of t, if there is one.
func (p *parser) converted(e *Expr, t *Type) *Expr {
	if !e.Type.IsInteger() || !t.IsNumeric() || t.Kind <= e.Type.Kind {
		return e
	}
	if e.Op == OpLiteral {
		return Literal(t.Kind, Evaluate(Convert(t.Kind, e), nil)[0])
	}
	return Convert(t.Kind, e)
}

// promoted returns e, or if that does not fit, e with its integer arguments
// converted as little as makes it fit.
func (p *parser) promoted(pos Pos, e *Expr) *Expr {
	if e.Type != nil {
		return p.placed(pos, e)
	}
	for _, t := range []*Type{Uint, Float} {
		present := slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Type.Kind == t.Kind })
		if !present && (t == Uint || !e.Op.IsBuiltin()) {
			continue
		}
		if wider := e.MapArgs(func(arg *Expr) *Expr { return p.converted(arg, t) }); wider.Type != nil {
			return p.placed(pos, wider)
		}
	}
	return p.placed(pos, e)
}

func (p *parser) expression() *Expr {
	defer p.restoreNesting(p.nesting)
	e := p.assignment()
	for p.tok.text == "," {
		p.deeper()
		pos := p.next().pos
		e = p.placed(pos, New(OpComma, e, p.assignment()))
	}
	return e
}

func (p *parser) assignment() *Expr {
	defer p.restoreNesting(p.nesting)
	p.deeper()
	e := p.conditional()
	symbol, isAssignment := strings.CutSuffix(p.tok.text, "=")
	if !isAssignment {
		return e
	}
	pos, op := p.next().pos, binaryOps[symbol]
	value := p.assignment()
	if op != OpShl && op != OpShr {
		value = p.converted(value, e.Type)
	}
	return p.placed(pos, AssignWith(op, e, value))
}

func (p *parser) conditional() *Expr {
	cond := p.binary(precOr)
	pos := p.tok.pos
	if !p.accept("?") {
		return cond
	}
	ifTrue := p.expression()
	if p.expect(":"); ifTrue.Type == Void {
		p.refuse(pos, "?: on calls that return nothing")
	}
	return p.promoted(pos, New(OpSelect, cond, ifTrue, p.assignment()))
}

func (p *parser) binary(least int) *Expr {
	defer p.restoreNesting(p.nesting)
	e := p.unary()
	for {
		op := binaryOps[p.tok.text]
		if ops[op].prec < least {
			return e
		}
		p.deeper()
		pos := p.next().pos
		e = p.promoted(pos, New(op, e, p.binary(ops[op].prec+1)))
	}
}

func (p *parser) unary() *Expr {
	op, isPrefix := prefixOps[p.tok.text]
	if !isPrefix && p.tok.text != "+" {
		return p.postfix(p.primary())
	}
	defer p.restoreNesting(p.nesting)
	p.deeper()
	pos := p.next().pos
	ofNumber := p.tok.kind == tokenNumber
	operand := p.unary()
	if !isPrefix {
		return operand
	}
	e := p.placed(pos, New(op, operand))
	if op == OpNeg && ofNumber && operand.Op == OpLiteral {
		return Literal(e.Type.Kind, Evaluate(e, nil)[0])
	}
	return e
}

func (p *parser) postfix(e *Expr) *Expr {
	defer p.restoreNesting(p.nesting)
	for {
		pos := p.tok.pos
		switch {
		case p.accept("["):
			e = p.placed(pos, New(OpIndex, e, p.expression()))
			p.expect("]")
		case p.accept("++"):
			e = p.placed(pos, New(OpPostInc, e))
		case p.accept("--"):
			e = p.placed(pos, New(OpPostDec, e))
		case p.accept("."):
			e = p.selection(e, p.word())
		default:
			return e
		}
		p.deeper()
	}
}

// selection reads what follows a dot: a field, a swizzle or length().
func (p *parser) selection(e *Expr, name token) *Expr {
	if _, n := e.Type.Indexed(); n > 0 && name.text == "length" && p.accept("(") {
		if p.expect(")"); e.Impure || p.guessedLength[e.Type] {
			p.refuse(name.pos, "length() of a buffer's array, or of something with effects,")
		}
		return IntLiteral(n)
	}
	if i := slices.IndexFunc(e.Type.Fields, func(f Field) bool { return f.Name == name.text }); i >= 0 {
		return p.placed(name.pos, Member(e, i))
	}
	for _, letters := range []string{"xyzw", "rgba", "stpq"} {
		if e.Type.Cols != 1 || len(name.text) > 4 || strings.Trim(name.text, letters[:e.Type.Rows]) != "" {
			continue
		}
		if e.Type.IsScalar() {
			return p.placed(name.pos, Construct(Vector(e.Type.Kind, len(name.text)), e))
		}
		lanes := make([]uint8, len(name.text))
		for i := range lanes {
			lanes[i] = uint8(strings.IndexByte(letters, name.text[i]))
		}
		return p.placed(name.pos, Swizzle(e, lanes...))
	}
	p.failAt(name.pos, "%s has no %s", e.Type, name.text)
	return nil
}

func (p *parser) primary() *Expr {
	t := p.tok
	switch {
	case t.kind == tokenNumber:
		return p.number(p.next())
	case t.text == "(":
		return p.bracketed()
	case p.accept("true"), p.accept("false"):
		return BoolLiteral(t.text == "true")
	case p.typeNamed(t.text) != nil:
		return p.constructor(t.pos, p.typeSpecifier())
	case t.kind != tokenWord || isKeyword(t.text):
		p.failAt(t.pos, "expected an expression, found %s", t)
	}
	p.next()
	if p.tok.text == "(" {
		return p.call(t)
	}
	v := p.lookup(t.text).variable
	if v == nil {
		v = p.implicitVar(t)
	}
	return &Expr{Op: OpVar, Type: v.Type, Var: v, Pos: t.pos}
}

func (p *parser) implicitVar(name token) *Var {
	if v := p.shader.Builtin(name.text); v != nil {
		return v
	}
	if p.undeclared == nil || strings.HasPrefix(name.text, "gl_") {
		p.unknown(name)
	}
	return p.undeclared(name)
}

func (p *parser) number(t token) *Expr {
	text := strings.ToLower(t.text)
	hex := strings.HasPrefix(text, "0x")
	switch {
	case strings.Contains(text, "_") || strings.HasPrefix(text, "0b") || strings.HasPrefix(text, "0o"): // Go's, not GLSL's
	case strings.HasSuffix(text, "lf"):
		p.refuse(t.pos, "double")
	case !hex && strings.ContainsAny(text, ".ef"):
		value, err := strconv.ParseFloat(strings.TrimSuffix(text, "f"), 32)
		if math.IsInf(value, 0) { // GLSL rounds these to infinity, which no literal of the tree holds.
			return p.placed(t.pos, New(OpMul, Literal(KindFloat, scalar.FromFloat(math.MaxFloat32)), Literal(KindFloat, Number(KindFloat, 2))))
		}
		if err == nil {
			return Literal(KindFloat, scalar.FromFloat(float32(value)))
		}
	default:
		digits, unsigned := strings.CutSuffix(text, "u")
		value, err := strconv.ParseUint(digits, 0, 32)
		switch {
		case errors.Is(err, strconv.ErrRange):
			p.failAt(t.pos, "%s does not fit in 32 bits", t.text)
		case err == nil && unsigned:
			return Literal(KindUint, scalar.Bits(value))
		case err == nil:
			return Literal(KindInt, scalar.Bits(value))
		}
	}
	p.failAt(t.pos, "%s is not a number", t)
	return nil
}

func (p *parser) arguments() []*Expr {
	p.expect("(")
	p.accept("void")
	var args []*Expr
	for more := p.tok.text != ")"; more; more = p.accept(",") {
		args = append(args, p.assignment())
	}
	p.expect(")")
	return args
}

func (p *parser) constructor(pos Pos, t *Type) *Expr {
	args := p.arguments()
	for i, arg := range args {
		if t.Kind == KindArray {
			args[i] = p.converted(arg, t.Elem)
		} else if i < len(t.Fields) {
			args[i] = p.converted(arg, t.Fields[i].Type)
		}
	}
	if len(args) == 0 {
		p.failAt(pos, "%s() needs arguments", t)
	}
	return p.placed(pos, Construct(p.sizedFor(pos, t, args), args...))
}

// call prefers an exact overload, then an exact built-in, then one with conversions.
func (p *parser) call(name token) *Expr {
	overloads, builtin := p.overloads[name.text], builtinsByName[name.text]
	if len(overloads) == 0 && builtin == OpNone {
		if name.text == "ftransform" && p.shader.Stage == Vertex && len(p.arguments()) == 0 {
			return p.placed(name.pos, New(OpMul, p.shader.Builtin("gl_ModelViewProjectionMatrix").Ref(), p.shader.Builtin("gl_Vertex").Ref()))
		}
		p.unknown(name)
	}
	args := p.arguments()
	var inexact []*Expr
	for _, sig := range overloads {
		if e := Call(sig, args...); e.Type != nil {
			return p.placed(name.pos, e)
		}
		converted := slices.Clone(args)
		for i, param := range sig.Params[:min(len(args), len(sig.Params))] {
			if param.Storage == ParamIn {
				converted[i] = p.converted(args[i], param.Type)
			}
		}
		if e := Call(sig, converted...); e.Type != nil {
			inexact = append(inexact, e)
		}
	}
	switch {
	case builtin != OpNone && (len(inexact) == 0 || New(builtin, args...).Type != nil):
		return p.promoted(name.pos, New(builtin, args...))
	case len(inexact) == 0 && (unsupportedName.MatchString(name.text) || slices.ContainsFunc(overloads, hasReturnedParam)):
		p.refuse(name.pos, "this overload of "+name.text+", or converting an out argument,")
	case len(inexact) == 0:
		return p.placed(name.pos, Call(overloads[0], args...))
	case len(inexact) > 1:
		p.refuse(name.pos, "a call that several overloads of "+name.text+" fit only after conversion")
	}
	return p.placed(name.pos, inexact[0])
}

func hasReturnedParam(sig *Signature) bool { return slices.ContainsFunc(sig.Params, (*Var).IsReturned) }
