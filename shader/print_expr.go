package shader

import (
	"math"
	"strconv"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// String returns e as GLSL source.
func (e *Expr) String() string {
	p := printer{version: 130}
	p.expr(e, precComma)
	return p.String()
}

// Format returns the shortest decimal text that reads back as the same value.
func Format(kind Kind, value scalar.Bits) string {
	switch kind {
	case KindBool:
		return strconv.FormatBool(value != 0)
	case KindInt:
		return strconv.Itoa(int(value.Int()))
	case KindUint:
		return strconv.FormatUint(uint64(value), 10)
	}
	f := float64(value.Float())
	if size := math.Abs(f); size != 0 && !(size >= 1e-4 && size < 1e9) {
		return strconv.FormatFloat(f, 'e', -1, 32)
	}
	text := strconv.FormatFloat(f, 'f', -1, 32)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func precedence(e *Expr) int {
	switch {
	case e.Op == OpLiteral && e.Type != Uint && e.Bits.Int() < 0:
		return precUnary
	case ops[e.Op].prec == 0:
		return precPostfix
	}
	return ops[e.Op].prec
}

// operandPrecedence is how tightly an operand must bind to go without brackets.
// It asks for more than GLSL does where people misread the bare form.
func operandPrecedence(e, operand *Expr, right bool) int {
	prec := ops[e.Op].prec
	switch {
	case !right && operand.Op == e.Op && !e.Op.IsComparison():
		return prec
	case prec >= precBitOr && prec <= precBitAnd, prec == precShift:
		return precUnary
	case prec == precOr, prec == precXor:
		return precEquality
	case right, e.Op.IsComparison():
		return prec + 1
	}
	return prec
}

// expr prints e, in brackets if it binds more loosely than least.
func (p *printer) expr(e *Expr, least int) {
	if precedence(e) < least {
		p.write("(")
		defer p.write(")")
	}
	switch e.Op {
	case OpLiteral:
		p.write(Format(e.Type.Kind, e.Bits))
		if e.Type == Uint {
			p.write("u")
		}
	case OpVar:
		if name, ok := p.names[e.Var]; ok {
			p.write(name)
		} else {
			p.write(e.Var.Name)
		}
	case OpSwizzle, OpField, OpIndex, OpPostInc, OpPostDec:
		p.expr(e.Args[0], precPostfix)
		p.suffixOf(e)
	case OpNeg, OpNot, OpComplement, OpPreInc, OpPreDec:
		p.write(e.Op.String())
		p.expr(e.Args[0], precPostfix)
	case OpAssign:
		p.expr(e.Args[0], precUnary)
		p.write(" ", e.With.String(), "= ")
		p.expr(e.Args[1], precAssign)
	case OpSelect:
		for i, separator := range []string{"", " ? ", " : "} {
			p.write(separator)
			p.expr(e.Args[i], precOr)
		}
	case OpConstruct:
		p.call(e.Type.String(), e.Args)
	case OpCall:
		p.call(e.Func.Name, e.Args)
	default:
		if e.Op.IsBuiltin() {
			p.call(p.builtinName(e.Op), e.Args)
			return
		}
		p.expr(e.Args[0], operandPrecedence(e, e.Args[0], false))
		if e.Op != OpComma {
			p.write(" ")
		}
		p.write(e.Op.String(), " ")
		p.expr(e.Args[1], operandPrecedence(e, e.Args[1], true))
	}
}

func (p *printer) suffixOf(e *Expr) {
	switch e.Op {
	case OpSwizzle:
		p.write(".")
		for _, lane := range e.Lanes.All() {
			p.WriteByte("xyzw"[lane])
		}
	case OpField:
		p.write(".", e.Args[0].Type.Fields[e.Bits].Name)
	case OpIndex:
		p.write("[")
		p.expr(e.Args[1], precAssign)
		p.write("]")
	default:
		p.write(e.Op.String())
	}
}

func (p *printer) builtinName(op Op) string {
	if op >= OpTextureProj && (p.version < 130 || p.taken[op.String()]) {
		return strings.Replace(op.String(), "texture", "texture2D", 1)
	}
	return op.String()
}

func (p *printer) call(name string, args []*Expr) {
	p.write(name, "(")
	for i, arg := range args {
		if i > 0 {
			p.write(", ")
		}
		p.expr(arg, precAssign)
	}
	p.write(")")
}
