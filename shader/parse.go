package shader

import (
	"slices"
)

// Source is GLSL text and where it came from.
type Source struct {
	File    string
	Text    string
	Stage   Stage
	Line    int     // the lines of the file that come before Text
	ES      Version // the same for GLSL ES
	Version Version // applies if Text has no #version; zero means 1.10
}

// Parse reads and checks a shader. Its error is an *Error. If the shader uses
// more than its version has, the version is raised.
func Parse(src Source) (s *Shader, err error) {
	defer catch(&err)
	return newParser(src).whole()
}

func (p *parser) whole() (*Shader, error) {
	for p.tok.kind != tokenEnd {
		p.topLevel()
	}
	return p.finish()
}

func newParser(src Source) *parser {
	if len(src.Text) > MaxSourceBytes {
		reporter{src.File}.failAt(Pos{}, "the shader is larger than %d MiB", MaxSourceBytes>>20)
	}
	s := &Shader{File: src.File, Stage: src.Stage, LocalSize: [3]int{1, 1, 1}}
	return parserOf(s, preprocess(s, src))
}

func parserOf(s *Shader, tokens []token) *parser {
	p := &parser{
		reporter: reporter{s.File}, shader: s, all: tokens, rest: tokens,
		names: map[string][]meaning{}, overloads: map[string][]*Signature{}, constants: Constants{}, guessedLength: map[*Type]bool{},
	}
	p.tok, p.rest = tokens[0], tokens[min(1, len(tokens)-1):]
	return p
}

func (p *parser) finish() (*Shader, error) {
	s := p.shader
	s.Funcs = calleesFirst(s.Funcs)
	if err := Check(s); err != nil {
		return nil, err
	}
	s.Version = max(s.Version, s.LowestVersion())
	return s, nil
}

type parser struct {
	reporter
	shader    *Shader
	tok       token
	all, rest []token // each ends with a tokenEnd
	nesting   int
	names     map[string][]meaning // for each name, innermost last
	scope     []string             // the names now declared, innermost last
	level     int                  // how many scopes are open
	overloads map[string][]*Signature
	constants Constants
	result    *Type // of the function being read
	loops     int

	spelled       map[string]int // for unusedName
	guessedLength map[*Type]bool
	// undeclared, if set, supplies the variables that a pasted fragment does not declare.
	undeclared func(name token) *Var
}

// meaning is the variable or the struct type that a name stands for.
type meaning struct {
	variable *Var
	typ      *Type
	level    int
}

func (p *parser) next() token {
	t := p.tok
	if p.tok = p.rest[0]; len(p.rest) > 1 {
		p.rest = p.rest[1:]
	}
	if p.tok.kind == tokenStray {
		p.failAt(p.tok.pos, "unexpected character %+q", []rune(p.tok.text)[0])
	}
	return t
}

// peek returns the token after the current one.
func (p *parser) peek() token { return p.rest[0] }

func (p *parser) accept(text string) bool {
	if p.tok.text != text {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.failAt(p.tok.pos, "expected %q, found %s", text, p.tok)
	}
}

func (p *parser) word() token {
	if t := TypeNamed(p.tok.text); t != nil && p.shader.Version < typeVersion(t) {
		p.refuse(p.tok.pos, "using the later keyword "+p.tok.text+" as a name")
	}
	if p.tok.kind != tokenWord || isKeyword(p.tok.text) {
		p.failAt(p.tok.pos, "expected a name, found %s", p.tok)
	}
	return p.next()
}

// deeper counts a level of nesting. The caller restores p.nesting.
func (p *parser) deeper() {
	if p.nesting++; p.nesting > MaxNesting {
		p.failAt(p.tok.pos, "the code nests more than %d deep", MaxNesting)
	}
}

func (p *parser) restoreNesting(nesting int) { p.nesting = nesting }

func (p *parser) lookup(name string) meaning {
	if stack := p.names[name]; len(stack) > 0 {
		return stack[len(stack)-1]
	}
	return meaning{level: -1}
}

func (p *parser) declare(name token, m meaning) {
	if p.lookup(name.text).level == p.level {
		p.failAt(name.pos, "%s is already declared", name.text)
	}
	m.level = p.level
	p.names[name.text] = append(p.names[name.text], m)
	p.scope = append(p.scope, name.text)
}

// openScope returns the function that closes the scope again.
func (p *parser) openScope() func() {
	outer := len(p.scope)
	p.level++
	return func() {
		for _, name := range p.scope[outer:] {
			p.names[name] = p.names[name][:len(p.names[name])-1]
		}
		p.scope = p.scope[:outer]
		p.level--
	}
}

// calleesFirst orders functions so that they need no prototypes. A recursive
// call stays out of order, for Check to report.
func calleesFirst(funcs []*Func) []*Func {
	pending := map[*Signature]*Func{}
	for _, f := range funcs {
		pending[f.Signature] = f
	}
	var ordered []*Func
	var place func(*Signature)
	place = func(sig *Signature) {
		if f := pending[sig]; f != nil {
			delete(pending, sig)
			f.Body.WalkExprs(func(e *Expr) { place(e.Func) })
			ordered = append(ordered, f)
		}
	}
	for _, f := range funcs {
		place(f.Signature)
	}
	return slices.Clip(ordered)
}
