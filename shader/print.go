package shader

import (
	"fmt"
	"strconv"
	"strings"
)

// String returns s as GLSL source, laid out as piglit's tests are.
func (s *Shader) String() string {
	p := newPrinter(s)
	switch {
	case s.ES == 100:
		p.write("#version 100\n")
	case s.ES != 0:
		fmt.Fprintf(p, "#version %d es\n", int(s.ES))
	case s.Version >= 150 && s.NeedsCompatibility():
		fmt.Fprintf(p, "#version %d compatibility\n", int(s.Version))
	default:
		fmt.Fprintf(p, "#version %d\n", int(s.Version))
	}
	for _, name := range s.Extensions {
		fmt.Fprintf(p, "#extension %s : enable\n", name)
	}
	if s.UnrollHints {
		p.write("#extension GL_EXT_control_flow_attributes : require\n")
	}
	if s.ES != 0 {
		p.write("precision highp float;\nprecision highp int;\n")
	}
	if s.Stage == Compute {
		p.write("layout(")
		for axis, size := range s.LocalSize {
			if axis == 0 || size > 1 {
				fmt.Fprintf(p, "%slocal_size_%c = %d", ", "[:min(axis, 1)*2], "xyz"[axis], size)
			}
		}
		p.write(") in;\n")
	}
	for _, t := range s.Structs {
		p.structType(t)
	}
	p.globals(s.Globals)
	for _, f := range s.Funcs {
		p.WriteByte('\n')
		p.function(f)
	}
	return p.String()
}

// FuncSource returns one function of s as GLSL source.
func (s *Shader) FuncSource(f *Func) string {
	p := newPrinter(s)
	p.function(f)
	return p.String()
}

type printer struct {
	strings.Builder
	version Version
	stage   Stage
	depth   int
	hints   bool

	names  map[*Var]string
	taken  map[string]bool
	scope  []string       // the local names now taken, innermost last
	suffix map[string]int // where the search for a free variant of a name resumes
}

func newPrinter(s *Shader) *printer {
	p := &printer{version: s.Version, stage: s.Stage, hints: s.UnrollHints, names: map[*Var]string{}, taken: map[string]bool{}}
	if s.ES == 100 {
		p.version = desktopOf[s.ES]
	}
	for _, t := range s.Structs {
		p.taken[t.Name] = true
	}
	for _, d := range s.Globals {
		p.taken[d.Var.Name] = true
	}
	for _, f := range s.Funcs {
		p.taken[f.Name] = true
	}
	return p
}

// declare gives a local a name that hides nothing. Globals keep their names,
// by which commands and other stages find them.
func (p *printer) declare(v *Var) string {
	if v.IsGlobal() {
		return v.Name
	}
	name := v.Name
	for p.taken[name] || builtinsByName[name] != OpNone {
		p.suffix[v.Name]++
		name = strings.TrimRight(v.Name, "_") + "_" + strconv.Itoa(p.suffix[v.Name]+1)
	}
	p.names[v], p.taken[name] = name, true
	p.scope = append(p.scope, name)
	return name
}

func (p *printer) leave(outer int) {
	for _, name := range p.scope[outer:] {
		delete(p.taken, name)
	}
	p.scope = p.scope[:outer]
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
}

// line starts an indented line.
func (p *printer) line(parts ...string) {
	p.WriteString(strings.Repeat("\t", p.depth))
	p.write(parts...)
}

func (p *printer) declarator(t *Type, name string) {
	base, sizes := t.split()
	p.write(base.Name, " ", name, sizes)
}

func (p *printer) structType(t *Type) {
	p.write("struct ", t.Name, " {\n")
	for _, f := range t.Fields {
		p.write("\t")
		p.declarator(f.Type, f.Name)
		p.write(";\n")
	}
	p.write("};\n")
}

func (p *printer) globals(decls []*Decl) {
	printed := map[string]bool{}
	for _, d := range decls {
		switch block := d.Var.Block(); {
		case d.Var.IsBuiltin() && d.Var.Name != "gl_TexCoord", printed[block]:
			// Only gl_TexCoord comes without a size, which a variable index needs.
		case block != "":
			printed[block] = true
			p.interfaceBlock(d.Var, decls)
		default:
			p.qualifiers(d.Var)
			p.decl(d)
			p.write(";\n")
		}
	}
}

func (p *printer) interfaceBlock(first *Var, decls []*Decl) {
	name := first.Block()
	p.write("layout(", map[bool]string{true: "std430", false: "std140"}[first.Storage == Buffer && first.Layout.Std430])
	// Vulkan needs even a buffer's binding of 0 spelled out. Before 4.20 a uniform block can have none.
	if numbered := first.Layout.Binding != 0; first.Storage == Buffer && numbered || p.version >= 420 && (first.Storage == Buffer || numbered) {
		fmt.Fprintf(p, ", binding = %d", first.Layout.Binding)
	}
	p.write(") ", map[Storage]string{Buffer: "buffer ", Uniform: "uniform "}[first.Storage], name, " {\n")
	for _, d := range decls {
		if d.Var.Block() == name {
			p.write("\t")
			p.decl(d)
			p.write(";\n")
		}
	}
	p.write("};\n")
}

func (p *printer) qualifiers(v *Var) {
	if v.Layout != nil && v.Layout.Location != NoLocation {
		fmt.Fprintf(p, "layout(location = %d", v.Layout.Location)
		if v.Layout.Component != 0 {
			fmt.Fprintf(p, ", component = %d", v.Layout.Component)
		}
		p.write(") ")
	}
	if v.Flat {
		p.write("flat ")
	}
	switch {
	case p.version < 130 && v.Storage == In && p.stage == Vertex:
		p.write("attribute ")
	case p.version < 130 && (v.Storage == In || v.Storage == Out):
		p.write("varying ")
	default:
		p.write([...]string{Uniform: "uniform ", In: "in ", Out: "out ", ParamOut: "out ", ParamInOut: "inout "}[v.Storage])
	}
}

func (p *printer) decl(d *Decl) {
	if d.Var.Const {
		p.write("const ")
	}
	p.declarator(d.Var.Type, p.declare(d.Var))
	if d.Init != nil {
		p.write(" = ")
		p.expr(d.Init, precAssign)
	}
}

func (p *printer) function(f *Func) {
	p.suffix = map[string]int{}
	p.write(f.Result.String(), " ", f.Name, "(")
	for i, param := range f.Params {
		if i > 0 {
			p.write(", ")
		}
		p.qualifiers(param)
		p.declarator(param.Type, p.declare(param))
	}
	p.write(")\n{\n")
	p.block(f.Body)
	p.write("}\n")
	p.leave(0)
}

func (p *printer) block(b Block) {
	outer := len(p.scope)
	p.indented(b)
	p.leave(outer)
}

func (p *printer) indented(b Block) {
	p.depth++
	for _, s := range b {
		p.line()
		p.stmt(s)
	}
	p.depth--
}

// body prints the statements under an if or a loop. With braces it leaves the
// line open after the closing one.
func (p *printer) body(b Block, braces bool) {
	if !braces {
		p.write("\n")
		p.block(b)
		return
	}
	p.write(" {\n")
	p.block(b)
	p.line("}")
}

func needsBraces(b Block) bool {
	if len(b) != 1 {
		return true
	}
	switch b[0].(type) {
	case *Expr, *Jump:
		return false
	}
	return true
}

// clause prints a declaration or an expression, without its semicolon.
func (p *printer) clause(s Stmt) {
	switch s := s.(type) {
	case *Decl:
		p.decl(s)
	case *Expr:
		p.expr(s, precComma)
	}
}

func (p *printer) head(keyword string, e *Expr) {
	p.write(keyword, " (")
	p.expr(e, precComma)
	p.write(")")
}

func (p *printer) stmt(s Stmt) {
	switch s := s.(type) {
	case *If:
		p.ifStmt(s)
	case *Loop:
		p.loop(s)
	case *Switch:
		p.switchStmt(s)
	case *Jump:
		p.write(s.Kind.String())
		if s.Value != nil {
			p.write(" ")
			p.expr(s.Value, precComma)
		}
		p.write(";\n")
	default:
		p.clause(s)
		p.write(";\n")
	}
}

func (p *printer) ifStmt(s *If) {
	p.head("if", s.Cond)
	braces := needsBraces(s.Then) || len(s.Else) > 0 && needsBraces(s.Else)
	p.body(s.Then, braces)
	if len(s.Else) > 0 {
		if braces {
			p.write(" else")
		} else {
			p.line("else")
		}
		if next, chained := s.Else[0].(*If); chained && len(s.Else) == 1 {
			p.write(" ")
			p.ifStmt(next)
			return
		}
		p.body(s.Else, braces)
	}
	if braces {
		p.write("\n")
	}
}

func (p *printer) loop(l *Loop) {
	defer p.leave(len(p.scope))
	if p.hints {
		p.write("[[unroll]] ")
	}
	switch l.Form {
	case DoWhile:
		p.write("do")
		p.body(l.Body, true)
		p.head(" while", l.Cond)
		p.write(";\n")
		return
	case While:
		p.head("while", l.Cond)
	case For:
		p.write("for (")
		p.clause(l.Init)
		for _, e := range []*Expr{l.Cond, l.Step} {
			p.write(";")
			if e != nil {
				p.write(" ")
				p.clause(e)
			}
		}
		p.write(")")
	}
	braces := needsBraces(l.Body)
	p.body(l.Body, braces)
	if braces {
		p.write("\n")
	}
}

func (p *printer) switchStmt(s *Switch) {
	defer p.leave(len(p.scope)) // To GLSL the cases are one scope.
	p.head("switch", s.Value)
	p.write(" {\n")
	for i, c := range s.Cases {
		if c.Label == nil {
			p.line("default:\n")
		} else {
			p.line("case ", c.Label.String(), ":\n")
		}
		if len(c.Body) == 0 && i == len(s.Cases)-1 {
			c.Body = Block{&Jump{Kind: Break}} // A label needs a statement after it.
		}
		p.indented(c.Body)
	}
	p.line("}\n")
}
