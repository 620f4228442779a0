package shader

import (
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
	tokenStray // a character that GLSL lacks; it is harmless under #if 0
)

type token struct {
	kind       tokenKind
	startsLine bool
	spaced     bool // something blank comes before it
	frozen     bool // it names a macro, but came out of that macro
	text       string
	pos        Pos
}

func (t token) String() string {
	if t.kind == tokenEnd {
		return "the end of the shader"
	}
	return strconv.Quote(t.text)
}

// lexer splits a source into tokens.
type lexer struct {
	reporter
	rest string
	pos  Pos
}

// joinLines removes each backslash that ends a line, with its newline. It puts
// the newline back after the joined line, so that later lines keep their numbers.
func joinLines(text string) string {
	if !strings.Contains(text, "\\\n") {
		return text
	}
	var joined strings.Builder
	owed := 0
	for line := range strings.Lines(text) {
		if start, continues := strings.CutSuffix(line, "\\\n"); continues {
			joined.WriteString(start)
			owed++
		} else {
			joined.WriteString(line + strings.Repeat("\n", owed))
			owed = 0
		}
	}
	return joined.String()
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

// symbols lists the longest first.
var symbols = strings.Fields(`<<= >>= ++ -- << >> <= >= == != && || ^^ += -= *= /= %= &= |= ^= ##
	( ) [ ] { } . , ; : ? = + - * / % < > & | ^ ! ~ #`)

func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isWordByte(c byte) bool { return isDigit(c) || c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' }

func (l *lexer) scan() token {
	before := len(l.rest)
	t := token{startsLine: l.pos.Col == 1}
	t.startsLine = l.skipBlanks() || t.startsLine
	t.pos, t.spaced = l.pos, len(l.rest) < before
	switch {
	case l.rest == "":
		t.startsLine = true
	case isDigit(l.rest[0]) || len(l.rest) > 1 && l.rest[0] == '.' && isDigit(l.rest[1]):
		t.kind, t.text = tokenNumber, l.take(numberLength(l.rest))
	case isWordByte(l.rest[0]):
		n := 1
		for n < len(l.rest) && isWordByte(l.rest[n]) {
			n++
		}
		t.kind, t.text = tokenWord, l.take(n)
	default:
		if i := slices.IndexFunc(symbols, func(s string) bool { return s[0] == l.rest[0] && strings.HasPrefix(l.rest, s) }); i >= 0 {
			t.kind, t.text = tokenSymbol, l.take(len(symbols[i]))
		} else {
			_, size := utf8.DecodeRuneInString(l.rest)
			t.kind, t.text = tokenStray, l.take(size)
		}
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

// noBreakSpace is what indentation becomes when code is copied from a web page.
const noBreakSpace = "\u00a0"

// skipBlanks reports whether it passed the end of a line. One inside a comment does not count.
func (l *lexer) skipBlanks() (newLine bool) {
	for l.rest != "" {
		switch {
		case strings.IndexByte(" \t\n\r\v\f", l.rest[0]) >= 0:
			newLine = l.take(1) == "\n" || newLine
		case strings.HasPrefix(l.rest, noBreakSpace):
			l.take(len(noBreakSpace))
		case strings.HasPrefix(l.rest, "//"):
			line, _, _ := strings.Cut(l.rest, "\n")
			l.take(len(line))
		case strings.HasPrefix(l.rest, "/*"):
			end := strings.Index(l.rest[2:], "*/")
			if end < 0 {
				l.failAt(l.pos, "the comment is never closed")
			}
			l.take(end + len("/**/"))
		default:
			return newLine
		}
	}
	return newLine
}
