package shader

import "slices"

// qualifiers are the words before a declaration's type.
type qualifiers struct {
	pos      Pos
	storage  string // the keyword, or ""
	isConst  bool
	flat     bool
	location int
	std430   bool
}

// ignoredQualifiers change nothing that the interpreter computes.
var ignoredQualifiers = []string{"highp", "mediump", "lowp", "invariant", "precise", "smooth", "noperspective", "centroid"}

var storageKeywords = []string{"uniform", "in", "out", "inout", "varying", "attribute", "buffer"}

func (p *parser) qualifiers() qualifiers {
	q := qualifiers{pos: p.tok.pos, location: NoLocation}
	for p.lookup(p.tok.text).variable == nil {
		switch {
		case slices.Contains(ignoredQualifiers, p.tok.text):
			p.next()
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
		case "std140":
		case "std430":
			q.std430 = true
		case "local_size_x", "local_size_y", "local_size_z":
			p.expect("=")
			p.shader.LocalSize[name.text[len(name.text)-1]-'x'] = p.count("a size", 1)
		case "binding":
			if p.expect("="); p.count("a binding", 0) != 0 {
				p.refuse(name.pos, "a binding other than 0")
			}
		case "location":
			p.expect("=")
			q.location = p.count("a location", 0)
		default:
			p.refuse(name.pos, "layout("+name.text+")")
		}
	}
	p.expect(")")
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
	if elem = p.arraySizes(elem); elem.Size == 0 || elem.Kind == KindSampler {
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

func (p *parser) structType() *Type {
	if p.level > 0 || p.tok.text == "{" {
		p.refuse(p.tok.pos, "a struct that is local or has no name")
	}
	name := p.word()
	var fields []Field
	p.members(func(member token, t *Type) {
		if slices.ContainsFunc(fields, func(f Field) bool { return f.Name == member.text }) {
			p.failAt(member.pos, "%s is already declared", member.text)
		}
		fields = append(fields, Field{Name: member.text, Type: t})
	})
	t := p.bounded(name.pos, StructOf(name.text, fields))
	p.declare(name, meaning{typ: t})
	p.shader.Structs = append(p.shader.Structs, t)
	return t
}

// members reads the braces of a struct or a block.
func (p *parser) members(add func(name token, t *Type)) {
	defer p.restoreNesting(p.nesting)
	p.deeper()
	p.expect("{")
	for more := true; more; more = !p.accept("}") {
		p.qualifiers()
		base := p.typeSpecifier()
		for another := true; another; another = p.accept(",") {
			name := p.word()
			t := p.arraySizes(base)
			if t.Size == 0 || t.Kind == KindSampler {
				p.refuse(name.pos, "a member of type "+t.String())
			}
			add(name, t)
		}
		p.expect(";")
	}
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
	if q.storage == "in" && p.accept(";") {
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
	case "inout", "buffer":
		p.failAt(q.pos, "a global variable cannot be %s", q.storage)
	}
	return Global
}

func (p *parser) interfaceBlock(q qualifiers) {
	block := p.word()
	storage := Uniform
	switch {
	case q.storage == "buffer" && p.shader.Stage == Compute && q.std430 && len(p.shader.BufferMembers()) == 0:
		storage = Buffer
	case q.storage == "buffer":
		p.refuse(q.pos, "a buffer block, other than one std430 block in a compute shader,")
	case q.storage != "uniform":
		p.refuse(q.pos, "an "+q.storage+" block")
	}
	p.members(func(name token, t *Type) {
		if storage == Buffer && !isTight(t) {
			p.refuse(name.pos, "a buffer member of type "+t.String())
		}
		v := p.declareVar(name, Var{Type: t, Storage: storage, Layout: &Layout{Block: block.text, Location: NoLocation}})
		p.shader.Globals = append(p.shader.Globals, &Decl{Pos: name.pos, Var: v})
	})
	if p.tok.kind == tokenWord {
		p.refuse(p.tok.pos, "a block with an instance name")
	}
	p.expect(";")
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
		name := p.word()
		model := Var{Type: p.arraySizes(base), Storage: storage, Const: q.isConst, Flat: q.flat}
		if q.location != NoLocation {
			model.Layout = &Layout{Location: q.location}
		}
		var init *Expr
		if p.accept("=") {
			if p.tok.text == "{" {
				p.refuse(p.tok.pos, "an initialiser list")
			}
			init = p.converted(p.assignment(), model.Type)
		}
		if model.Type.Kind == KindArray && model.Type.Len == 0 {
			if init == nil || !model.Type.Elem.Equal(init.Type.Elem) {
				p.refuse(name.pos, "an array with no size")
			}
			model.Type = init.Type
		}
		v := p.declareVar(name, model)
		if v.Const && init != nil && init.Type.Equal(v.Type) {
			p.constants[v] = Evaluate(init, p.constants.Lookup)
		}
		decls = append(decls, &Decl{name.pos, v, init})
	}
	p.expect(";")
	return decls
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
