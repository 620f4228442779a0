package shader

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// qualifiers are the words before a declaration's type.
type qualifiers struct {
	pos                Pos
	storage            string // the keyword, or ""
	isConst            bool
	flat               bool
	location           int
	component, binding int
	rowMajor           bool
	std430             bool
}

// ignoredQualifiers change nothing that the interpreter computes.
var ignoredQualifiers = []string{"highp", "mediump", "lowp", "invariant", "precise", "smooth", "noperspective", "centroid",
	"readonly", "writeonly", "coherent", "restrict", "volatile"}

var storageKeywords = []string{"uniform", "in", "out", "inout", "varying", "attribute", "buffer"}

func (p *parser) qualifiers() qualifiers {
	q := qualifiers{pos: p.tok.pos, location: NoLocation}
	for p.lookup(p.tok.text).variable == nil {
		switch {
		case slices.Contains(ignoredQualifiers, p.tok.text):
			p.next()
		case q.storage == "in" && p.accept("out"), q.storage == "out" && p.accept("in"):
			q.storage = "inout"
		case slices.Contains(storageKeywords, p.tok.text) && q.storage == "":
			q.storage = p.next().text
		case p.accept("const"):
			q.isConst = true
		case p.accept("flat"):
			q.flat = true
		case p.accept("layout"):
			p.layout(&q)
		default:
			return q
		}
	}
	return q
}

func (p *parser) layout(q *qualifiers) {
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		switch name := p.word(); name.text {
		case "std140", "shared", "packed", "column_major", "early_fragment_tests":
		case "std430":
			q.std430 = true
		case "row_major":
			q.rowMajor = true
		case "local_size_x", "local_size_y", "local_size_z":
			p.shader.LocalSize[name.text[len(name.text)-1]-'x'] = p.layoutValue(1)
		case "binding", "set":
			q.binding = max(q.binding, p.layoutValue(0))
		case "location":
			q.location = p.layoutValue(0)
		case "component":
			q.component = p.layoutValue(0)
		default:
			p.refuse(name.pos, "layout("+name.text+")")
		}
	}
	p.expect(")")
}

func (p *parser) layoutValue(least int) int {
	const most = 1 << 16
	p.expect("=")
	pos, value := p.tok.pos, p.count("a layout's value", least)
	if value > most {
		p.failAt(pos, "a layout's value is at most %d", most)
	}
	return value
}

// count reads a constant integer expression of at least least.
func (p *parser) count(what string, least int) int {
	pos, e := p.tok.pos, p.conditional()
	value := Evaluate(e, p.constants.Lookup)
	if value == nil || e.Type != Int && e.Type != Uint || int(value[0].Int()) < least {
		p.failAt(pos, "%s must be a constant integer of at least %d", what, least)
	}
	return int(value[0])
}

func (p *parser) typeNamed(name string) *Type {
	if t := TypeNamed(name); t != nil {
		return t
	}
	return p.lookup(name).typ
}

func (p *parser) typeSpecifier() *Type {
	if p.accept("struct") {
		return p.arraySizes(p.structType())
	}
	t := p.typeNamed(p.tok.text)
	if t == nil {
		if p.tok.kind == tokenWord && !isKeyword(p.tok.text) {
			p.unknown(p.tok)
		}
		p.failAt(p.tok.pos, "expected a type, found %s", p.tok)
	}
	p.next()
	return p.arraySizes(t)
}

// arraySizes reads any [N] after a type or a name. An unsized array has length
// zero until its initialiser is read.
func (p *parser) arraySizes(elem *Type) *Type {
	pos := p.tok.pos
	if !p.accept("[") {
		return elem
	}
	defer p.restoreNesting(p.nesting)
	p.deeper()
	n := 0
	if p.tok.text != "]" {
		n = p.count("an array size", 1)
	}
	p.expect("]")
	if elem = p.arraySizes(elem); elem.Kind == KindVoid || elem.Kind == KindSampler {
		p.refuse(pos, "an array of "+elem.String())
	}
	return p.bounded(pos, ArrayOf(elem, n))
}

func (p *parser) bounded(pos Pos, t *Type) *Type {
	if t.Size > MaxValueSize {
		p.failAt(pos, "%s holds more than %d scalars", t, MaxValueSize)
	}
	return t
}

// skipPrecision passes over a default precision, which desktop GLSL ignores.
func (p *parser) skipPrecision() bool {
	if p.lookup(p.tok.text).variable != nil || !p.accept("precision") {
		return false
	}
	p.qualifiers()
	p.typeSpecifier()
	p.expect(";")
	return true
}

func (p *parser) topLevel() {
	if p.accept(";") || p.skipPrecision() {
		return
	}
	q := p.qualifiers()
	if p.accept(";") { // The qualifiers set a default.
		return
	}
	if p.lookup(p.tok.text).variable != nil || strings.HasPrefix(p.tok.text, "gl_") && p.peek().text != "{" { // as in "invariant gl_Position;"
		for p.word(); p.accept(","); {
			p.word()
		}
		p.expect(";")
		return
	}
	if p.tok.text != "struct" && p.peek().text == "{" {
		p.interfaceBlock(q)
		return
	}
	t := p.typeSpecifier()
	if p.peek().text == "(" {
		p.function(t)
		return
	}
	if q.storage == "buffer" {
		p.failAt(q.pos, "a buffer variable must be in a block")
	}
	decls := p.declarators(q, t, p.globalStorage(q))
	p.shader.Globals = append(p.shader.Globals, decls...)
}

func (p *parser) globalStorage(q qualifiers) Storage {
	switch q.storage {
	case "uniform":
		return Uniform
	case "in", "attribute":
		return In
	case "out":
		return Out
	case "varying":
		if p.shader.Stage == Vertex {
			return Out
		}
		return In
	case "buffer":
		return Buffer
	case "inout":
		p.failAt(q.pos, "a global variable cannot be %s", q.storage)
	}
	return Global
}

func (p *parser) declareVar(name token, model Var) *Var {
	model.Name = name.text
	v := p.shader.NewVarLike(model)
	if v.IsBuiltin() {
		p.refuse(name.pos, "declaring "+name.text)
	}
	p.declare(name, meaning{variable: v})
	return v
}

// declarators reads "a, b[2] = ...;" after a type.
func (p *parser) declarators(q qualifiers, base *Type, storage Storage) []*Decl {
	var decls []*Decl
	for more := p.tok.text != ";"; more; more = p.accept(",") {
		if d := p.declarator(q, base, storage); !d.Var.IsBuiltin() {
			decls = append(decls, d)
		}
	}
	p.expect(";")
	return decls
}

func (p *parser) declarator(q qualifiers, base *Type, storage Storage) *Decl {
	name := p.word()
	model := Var{Type: p.arraySizes(base), Storage: storage, Const: q.isConst, Flat: q.flat}
	if v := p.shader.Builtin(name.text); v != nil && v.Storage == storage && !q.flat && v.IsBuiltin() {
		return &Decl{Var: v} // It is declared again only to give its size or a qualifier.
	}
	if q.location != NoLocation {
		model.Layout = &Layout{Location: q.location, Component: q.component}
	}
	if q.binding != 0 {
		p.refuse(name.pos, "a sampler with a binding other than 0")
	}
	var init *Expr
	if p.accept("=") {
		init = p.initialiser(model.Type)
	}
	switch t := model.Type; {
	case t.Kind != KindArray || t.Size > 0:
	case init != nil && fitsUnsized(t, init.Type):
		model.Type = init.Type
	case init == nil && t.Elem.Size > 0:
		model.Type = p.bounded(name.pos, ArrayOf(t.Elem, p.implicitLength(name)))
	default:
		p.failAt(name.pos, "the size of %s cannot be worked out", name.text)
	}
	var value []scalar.Bits
	if model.Const && init != nil && init.Type.Equal(model.Type) {
		value = Evaluate(init, p.constants.Lookup)
	}
	// Since 4.20 a local const may start from anything, and is then only read-only.
	model.Const = model.Const && (value != nil || storage != Local)
	v := p.declareVar(name, model)
	if value != nil {
		p.constants[v] = value
	}
	return &Decl{name.pos, v, init}
}

func fitsUnsized(t, value *Type) bool {
	return t.Equal(value) || t.Kind == KindArray && value.Kind == KindArray && (t.Len == 0 || t.Len == value.Len) && fitsUnsized(t.Elem, value.Elem)
}

// implicitLength sizes an array by the largest index that the rest of the source has for it.
func (p *parser) implicitLength(name token) int {
	length := 1
	for i, t := range p.rest {
		if t.text != name.text {
			continue
		}
		index, ok := literalIndex(p.rest[i+1:])
		if !ok || p.typeNamed(p.rest[max(i-1, 0)].text) != nil {
			p.refuse(name.pos, "an array with no size, unless it has only literal indices,")
		}
		length = max(length, index+1)
	}
	return length
}

// literalIndex reads "[3]".
func literalIndex(tokens []token) (int, bool) {
	if len(tokens) < 3 || tokens[0].text != "[" || tokens[2].text != "]" {
		return 0, false
	}
	index, err := strconv.ParseUint(tokens[1].text, 0, 20)
	return int(index), err == nil
}

// initialiser reads an expression, or a list in braces for a value of type t.
func (p *parser) initialiser(t *Type) *Expr {
	pos := p.tok.pos
	if !p.accept("{") {
		return p.converted(p.assignment(), t)
	}
	defer p.restoreNesting(p.nesting)
	p.deeper()
	var parts []*Expr
	for more := true; more; more = p.accept(",") && p.tok.text != "}" {
		part, _ := t.Indexed()
		if len(parts) < len(t.Fields) {
			part = t.Fields[len(parts)].Type
		}
		if part == nil {
			p.failAt(p.tok.pos, "%s has no room for this", t)
		}
		parts = append(parts, p.initialiser(part))
	}
	p.expect("}")
	return p.placed(pos, Construct(p.sizedFor(pos, t, parts), parts...))
}

// sizedFor fills in the sizes that an array type lacks from its elements.
func (p *parser) sizedFor(pos Pos, t *Type, elements []*Expr) *Type {
	if t.Kind != KindArray || t.Size > 0 || len(elements) == 0 || !fitsUnsized(t.Elem, elements[0].Type) {
		return t
	}
	return p.bounded(pos, ArrayOf(elements[0].Type, cmp.Or(t.Len, len(elements))))
}

func (p *parser) function(result *Type) {
	name := p.word()
	defer p.openScope()()
	params := p.parameters()
	sameParams := func(sig *Signature) bool {
		return slices.EqualFunc(sig.Params, params, func(a, b *Var) bool { return a.Type.Equal(b.Type) })
	}
	i := slices.IndexFunc(p.overloads[name.text], sameParams)
	if i < 0 {
		i = len(p.overloads[name.text])
		p.overloads[name.text] = append(p.overloads[name.text], &Signature{name.text, params, result})
	}
	sig := p.overloads[name.text][i]
	if !sig.Result.Equal(result) {
		p.failAt(name.pos, "%s was declared to return %s", name.text, sig.Result)
	}
	if p.accept(";") {
		return
	}
	if p.shader.Func(sig) != nil {
		p.failAt(name.pos, "%s is already defined", name.text)
	}
	sig.Params, p.result = params, result
	p.shader.Funcs = append(p.shader.Funcs, &Func{sig, name.pos, p.braced()})
}

func (p *parser) parameters() []*Var {
	p.expect("(")
	if p.tok.text == "void" && p.peek().text == ")" {
		p.next()
	}
	var params []*Var
	for more := p.tok.text != ")"; more; more = p.accept(",") {
		q := p.qualifiers()
		storage, ok := map[string]Storage{"": ParamIn, "in": ParamIn, "out": ParamOut, "inout": ParamInOut}[q.storage]
		if !ok {
			p.failAt(q.pos, "a parameter cannot be %s", q.storage)
		}
		t := p.typeSpecifier()
		if p.tok.kind != tokenWord {
			params = append(params, p.shader.NewVar("unused", t, storage))
			continue
		}
		name := p.word()
		params = append(params, p.declareVar(name, Var{Type: p.arraySizes(t), Storage: storage}))
	}
	p.expect(")")
	return params
}
