package shader

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenWord
	tokenNumber
	tokenSymbol
)

type token struct {
	kind tokenKind
	text string
	pos  Pos
}

func (t token) String() string {
	if t.kind == tokenEnd {
		return "the end of the shader"
	}
	return strconv.Quote(t.text)
}

// lexer splits a source into tokens, and records its directives in the shader.
type lexer struct {
	shader *Shader
	rest   string
	pos    Pos
}

func (l *lexer) failAt(pos Pos, format string, args ...any) {
	panic(&Error{File: l.shader.File, Pos: pos, Msg: fmt.Sprintf(format, args...)})
}

func (l *lexer) refuse(pos Pos, what string) {
	panic(&Error{File: l.shader.File, Pos: pos, Msg: what + " is not supported", Unsupported: true})
}

// take consumes n bytes and returns them.
func (l *lexer) take(n int) string {
	text := l.rest[:n]
	l.rest = l.rest[n:]
	for _, r := range text {
		l.pos.Col++
		if r == '\n' {
			l.pos = Pos{l.pos.Line + 1, 1}
		}
	}
	return text
}

func (l *lexer) takeLine() string {
	line, _, _ := strings.Cut(l.rest, "\n")
	return l.take(len(line))
}

// symbols lists the longest first.
var symbols = strings.Fields(`<<= >>= ++ -- << >> <= >= == != && || ^^ += -= *= /= %= &= |= ^=
	( ) [ ] { } . , ; : ? = + - * / % < > & | ^ ! ~`)

func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isWordByte(c byte) bool { return isDigit(c) || c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' }

func (l *lexer) scan() token {
	l.skipBlanks()
	t := token{pos: l.pos}
	switch {
	case l.rest == "":
	case isDigit(l.rest[0]) || len(l.rest) > 1 && l.rest[0] == '.' && isDigit(l.rest[1]):
		t.kind, t.text = tokenNumber, l.take(numberLength(l.rest))
	case isWordByte(l.rest[0]):
		n := 1
		for n < len(l.rest) && isWordByte(l.rest[n]) {
			n++
		}
		t.kind, t.text = tokenWord, l.take(n)
	default:
		i := slices.IndexFunc(symbols, func(s string) bool { return strings.HasPrefix(l.rest, s) })
		if i < 0 {
			r, _ := utf8.DecodeRuneInString(l.rest)
			l.failAt(l.pos, "unexpected character %+q", r)
		}
		t.kind, t.text = tokenSymbol, l.take(len(symbols[i]))
	}
	return t
}

func numberLength(text string) int {
	hex := len(text) > 1 && text[1]|0x20 == 'x'
	for n := 1; n < len(text); n++ {
		exponentSign := (text[n] == '+' || text[n] == '-') && text[n-1]|0x20 == 'e' && !hex
		if !isWordByte(text[n]) && text[n] != '.' && !exponentSign {
			return n
		}
	}
	return len(text)
}

func (l *lexer) skipBlanks() {
	for l.rest != "" {
		switch {
		case strings.IndexByte(" \t\n\r\v\f", l.rest[0]) >= 0:
			l.take(1)
		case strings.HasPrefix(l.rest, "//"):
			l.takeLine()
		case strings.HasPrefix(l.rest, "/*"):
			end := strings.Index(l.rest[2:], "*/")
			if end < 0 {
				l.failAt(l.pos, "the comment is never closed")
			}
			l.take(end + len("/**/"))
		case l.rest[0] == '#':
			l.directive()
		default:
			return
		}
	}
}

// directiveText stops at a comment, which skipBlanks then passes over.
var directiveText = regexp.MustCompile(`^#[^\n/]*`)

func (l *lexer) directive() {
	pos := l.pos
	text := l.take(len(directiveText.FindString(l.rest)))
	words := strings.Fields(strings.ReplaceAll(text[1:], ":", " "))
	if len(words) == 0 {
		return
	}
	switch words[0] {
	case "version":
		l.version(pos, words[1:])
	case "extension":
		if len(words) != 3 {
			l.failAt(pos, "expected #extension NAME : BEHAVIOUR")
		}
		if words[1] != "all" && words[2] != "disable" {
			l.shader.Extensions = append(l.shader.Extensions, words[1])
		}
	case "pragma", "line":
	default:
		l.refuse(pos, "the directive #"+words[0])
	}
}

func (l *lexer) version(pos Pos, words []string) {
	if len(words) == 0 {
		l.failAt(pos, "#version needs a number")
	}
	if words[0] == "100" || slices.Contains(words, "es") {
		l.refuse(pos, "GLSL ES")
	}
	number, _ := strconv.Atoi(words[0])
	if !slices.Contains(knownVersions, Version(number)) {
		l.failAt(pos, "there is no GLSL version %s", words[0])
	}
	l.shader.Version = Version(number)
}
