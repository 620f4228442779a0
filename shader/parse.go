package shader

import (
	"fmt"
	"slices"
)

// Source is GLSL text and where it came from.
type Source struct {
	File    string
	Text    string
	Stage   Stage
	Line    int     // the lines of the file that come before Text
	Version Version // applies if Text has no #version; zero means 1.10
}

// Parse reads and checks a shader. Its error is an *Error. If the shader uses
// more than its version has, the version is raised.
func Parse(src Source) (s *Shader, err error) {
	if len(src.Text) > MaxSourceBytes {
		return nil, &Error{File: src.File, Msg: fmt.Sprintf("the shader is larger than %d MiB", MaxSourceBytes>>20)}
	}
	defer catch(&err)
	p := parser{
		lexer: lexer{
			shader: &Shader{File: src.File, Stage: src.Stage, LocalSize: [3]int{1, 1, 1}, Version: max(src.Version, knownVersions[0])},
			rest:   src.Text,
			pos:    Pos{int32(src.Line) + 1, 1},
		},
		names:     map[string][]meaning{},
		overloads: map[string][]*Signature{},
		constants: Constants{},
	}
	p.next()
	for p.tok.kind != tokenEnd {
		p.topLevel()
	}
	p.shader.Funcs = calleesFirst(p.shader.Funcs)
	if err := Check(p.shader); err != nil {
		return nil, err
	}
	p.shader.Version = max(p.shader.Version, p.shader.LowestVersion())
	return p.shader, nil
}

type parser struct {
	lexer
	tok       token
	nesting   int
	names     map[string][]meaning // for each name, innermost last
	scope     []string             // the names now declared, innermost last
	level     int                  // how many scopes are open
	overloads map[string][]*Signature
	constants Constants
	result    *Type // of the function being read
	loops     int
}

// meaning is the variable or the struct type that a name stands for.
type meaning struct {
	variable *Var
	typ      *Type
	level    int
}

func (p *parser) next() token {
	t := p.tok
	p.tok = p.scan()
	return t
}

// lookahead returns a lexer for the tokens after the current one, which leaves the parser as it is.
func (p *parser) lookahead() *lexer {
	ahead := p.lexer
	ahead.shader = &Shader{File: p.shader.File}
	return &ahead
}

func (p *parser) peek() token { return p.lookahead().scan() }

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
