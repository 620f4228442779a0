package shader

import (
	"slices"
	"strconv"
	"strings"
)

// preprocessor turns a source into the tokens that the parser reads, and records
// its version and extensions in the shader.
type preprocessor struct {
	reporter
	shader     *Shader
	lexer      lexer
	ahead      token
	macros     map[string]*macro
	conditions []condition
	expanded   int // tokens that macros have made
	nesting    int
}

// condition is an #if that is still open.
type condition struct {
	pos     Pos
	active  bool // its present group is being read
	settled bool // no later group can be
}

func preprocess(s *Shader, src Source) []token {
	report := reporter{src.File}
	pp := &preprocessor{reporter: report, shader: s, macros: map[string]*macro{}}
	pp.lexer = lexer{reporter: report, rest: joinLines(src.Text), pos: Pos{int32(src.Line) + 1, 1}}
	for _, name := range Extensions {
		pp.predefine(name, 1)
	}
	pp.setVersion(max(src.Version, knownVersions[0]))
	if src.ES != 0 {
		pp.setES(src.ES)
	}
	var out, run []token
	for pp.ahead = pp.lexer.scan(); pp.ahead.kind != tokenEnd; {
		if line := pp.line(); line[0].text == "#" {
			out, run = append(out, pp.expand(run)...), nil
			pp.directive(line[0].pos, line[1:])
		} else if pp.active() {
			run = append(run, line...)
		}
	}
	if len(pp.conditions) > 0 {
		pp.failAt(pp.conditions[0].pos, "the #if has no #endif")
	}
	return append(append(out, pp.expand(run)...), pp.ahead)
}

func (pp *preprocessor) line() []token {
	line := []token{pp.ahead}
	for pp.ahead = pp.lexer.scan(); !pp.ahead.startsLine; pp.ahead = pp.lexer.scan() {
		line = append(line, pp.ahead)
	}
	return line
}

func (pp *preprocessor) active() bool {
	return len(pp.conditions) == 0 || pp.conditions[len(pp.conditions)-1].active
}

func texts(tokens []token) []string {
	out := make([]string, len(tokens))
	for i, t := range tokens {
		out[i] = t.text
	}
	return out
}

func (pp *preprocessor) directive(pos Pos, line []token) {
	if len(line) == 0 {
		return
	}
	name, args := line[0].text, line[1:]
	switch name {
	case "if", "ifdef", "ifndef":
		c := condition{pos: pos, settled: !pp.active()}
		pp.conditions = append(pp.conditions, c)
		pp.nextGroup(pos, name, args)
		return
	case "elif", "else", "endif":
		if len(pp.conditions) == 0 {
			pp.failAt(pos, "#%s has no #if", name)
		}
		pp.nextGroup(pos, name, args)
		return
	}
	if !pp.active() {
		return
	}
	switch name {
	case "define":
		pp.define(pos, args)
	case "undef":
		delete(pp.macros, pp.macroName(pos, args))
	case "version":
		pp.version(pos, texts(args))
	case "extension":
		if len(args) != 3 || args[1].text != ":" {
			pp.failAt(pos, "expected #extension NAME : BEHAVIOUR")
		}
		// One that we lack shows in the names that it brings.
		if slices.Contains(Extensions, args[0].text) && args[2].text != "disable" && !slices.Contains(pp.shader.Extensions, args[0].text) {
			pp.shader.Extensions = append(pp.shader.Extensions, args[0].text)
		}
	case "error":
		pp.failAt(pos, "#error %s", strings.Join(texts(args), " "))
	case "pragma", "line":
	case "include":
		pp.refuse(pos, "#include")
	default:
		pp.failAt(pos, "there is no directive #%s", name)
	}
}

// nextGroup handles a directive that starts or ends a group of the innermost #if.
func (pp *preprocessor) nextGroup(pos Pos, name string, args []token) {
	c := &pp.conditions[len(pp.conditions)-1]
	switch {
	case name == "endif":
		pp.conditions = pp.conditions[:len(pp.conditions)-1]
		return
	case c.settled:
		c.active = false
	case name == "ifdef" || name == "ifndef":
		c.active = (pp.macros[pp.macroName(pos, args)] != nil) == (name == "ifdef")
	default:
		c.active = name == "else" || pp.holds(pos, args)
	}
	c.settled = c.settled || c.active
}

func (pp *preprocessor) version(pos Pos, words []string) {
	if len(words) == 0 {
		pp.failAt(pos, "#version needs a number")
	}
	number, _ := strconv.Atoi(words[0])
	switch version := Version(number); {
	case version.Exists(true) && (version == 100 || slices.Contains(words, "es")):
		pp.setES(version)
	case version.Exists(false):
		pp.setVersion(version)
	default:
		pp.failAt(pos, "there is no GLSL version %s", strings.Join(words, " "))
	}
}

func (pp *preprocessor) setVersion(v Version) {
	pp.shader.Version, pp.shader.ES = v, 0
	pp.predefine("__VERSION__", int(v))
	pp.predefine("__FILE__", 0)
	delete(pp.macros, "GL_ES")
}

func (pp *preprocessor) setES(v Version) {
	pp.shader.Version, pp.shader.ES = desktopOf[v], v
	pp.predefine("__VERSION__", int(v))
	pp.predefine("GL_ES", 1)
	pp.predefine("GL_FRAGMENT_PRECISION_HIGH", 1)
}
