package shader

import (
	"slices"
	"strconv"
)

// member is a declaration inside the braces of a struct or a block.
type member struct {
	qualifiers
	name token
	typ  *Type
}

func (p *parser) members() []member {
	defer p.restoreNesting(p.nesting)
	p.deeper()
	p.expect("{")
	var members []member
	seen := map[string]bool{}
	for more := true; more; more = !p.accept("}") {
		q := p.qualifiers()
		base := p.typeSpecifier()
		for another := true; another; another = p.accept(",") {
			name := p.word()
			if seen[name.text] {
				p.failAt(name.pos, "%s is already declared", name.text)
			}
			seen[name.text], members = true, append(members, member{q, name, p.arraySizes(base)})
		}
		p.expect(";")
	}
	return members
}

// newStruct gives the type a name that is free at the top of the shader, which is where it prints.
func (p *parser) newStruct(name token, members []member) *Type {
	fields := make([]Field, len(members))
	for i, m := range members {
		if m.typ.Size == 0 || m.typ.Kind == KindSampler {
			p.refuse(m.name.pos, "a member of type "+m.typ.String())
		}
		fields[i] = Field{Name: m.name.text, Type: m.typ}
	}
	t := p.bounded(name.pos, StructOf(name.text, fields))
	p.shader.Structs = append(p.shader.Structs, t)
	return t
}

// unusedName returns a name like stem that is nowhere in the source, and that it has not returned before.
func (p *parser) unusedName(stem string) string {
	if p.spelled == nil {
		p.spelled = map[string]int{}
		for _, t := range p.all {
			p.spelled[t.text] = 1
		}
	}
	name := stem
	for p.spelled[name] > 0 {
		p.spelled[stem]++
		name = stem + strconv.Itoa(p.spelled[stem])
	}
	p.spelled[name] = 1
	return name
}

func (p *parser) structType() *Type {
	if p.tok.text == "{" {
		return p.newStruct(token{text: p.unusedName("Unnamed"), pos: p.tok.pos}, p.members())
	}
	name := p.word()
	printed := name
	if p.level > 0 {
		printed.text = p.unusedName(name.text)
	}
	t := p.newStruct(printed, p.members())
	p.declare(name, meaning{typ: t})
	return t
}

// runtimeLength is the length that a buffer's array of no stated size is given.
const runtimeLength = 64

// interfaceBlock reads a block. With an instance name it becomes one variable of
// a struct type, named as the block is, since that is the name that other
// stages and piglit's commands know.
func (p *parser) interfaceBlock(q qualifiers) {
	block := p.word()
	members := p.members()
	if block.text == "gl_PerVertex" {
		p.expect(";")
		return
	}
	model := Var{Storage: p.globalStorage(q), Flat: q.flat}
	if model.Storage == Uniform || model.Storage == Buffer {
		model.Layout = &Layout{Block: block.text, Location: NoLocation, Binding: q.binding, Std430: q.std430}
	}
	for i, m := range members {
		switch {
		case m.typ.Kind == KindArray && m.typ.Len == 0 && model.Storage == Buffer:
			members[i].typ = p.bounded(m.name.pos, ArrayOf(m.typ.Elem, runtimeLength))
			p.guessedLength[members[i].typ] = true
		case m.typ.Size == 0:
			p.refuse(m.name.pos, "a member of type "+m.typ.String())
		case model.Storage == Global:
			p.failAt(q.pos, "a block must be in, out, uniform or buffer")
		case q.location != NoLocation || m.location != NoLocation:
			p.refuse(m.name.pos, "a block with locations")
		case (q.rowMajor || m.rowMajor) && model.Storage == Buffer:
			p.refuse(m.name.pos, "row_major in a buffer")
		}
	}
	if p.accept(";") {
		for _, m := range members {
			model.Type, model.Flat = m.typ, q.flat || m.flat
			p.shader.Globals = append(p.shader.Globals, &Decl{Pos: m.name.pos, Var: p.declareVar(m.name, model)})
		}
		return
	}
	instance := p.word()
	if model.Flat = q.flat || members[0].flat; slices.ContainsFunc(members, func(m member) bool { return (q.flat || m.flat) != model.Flat }) {
		p.refuse(instance.pos, "a named block of which only some members are flat")
	}
	model.Type = p.arraySizes(p.newStruct(token{text: p.unusedName(block.text + "Members"), pos: block.pos}, members))
	if model.Type.Size == 0 || model.Storage == Buffer && model.Type.Kind == KindArray || p.shader.Global(block.text) != nil {
		p.refuse(instance.pos, "this array of blocks, or a second block of that name,")
	}
	if model.Layout != nil {
		model.Layout.Block = p.unusedName(block.text + "Block")
	}
	v := p.declareVar(instance, model)
	v.Name = block.text
	p.shader.Globals = append(p.shader.Globals, &Decl{Pos: instance.pos, Var: v})
	p.expect(";")
}
