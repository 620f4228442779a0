package shader

import (
	"slices"
	"strconv"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

type macro struct {
	params    []string // nil unless it is called with brackets
	body      []token
	expanding bool
}

func numberToken(n int) token { return token{kind: tokenNumber, text: strconv.Itoa(n)} }

func (pp *preprocessor) predefine(name string, value int) {
	pp.macros[name] = &macro{body: []token{numberToken(value)}}
}

func (pp *preprocessor) macroName(pos Pos, args []token) string {
	if len(args) == 0 || args[0].kind != tokenWord {
		pp.failAt(pos, "expected the name of a macro")
	}
	return args[0].text
}

func (pp *preprocessor) define(pos Pos, line []token) {
	name, m := pp.macroName(pos, line), &macro{body: line[1:]}
	if len(m.body) > 0 && m.body[0].text == "(" && !m.body[0].spaced {
		end := slices.IndexFunc(m.body, func(t token) bool { return t.text == ")" })
		if end < 0 {
			pp.failAt(pos, "the parameters of %s are never closed", name)
		}
		m.params = slices.DeleteFunc(texts(m.body[1:end]), func(text string) bool { return text == "," })
		m.body = m.body[end+1:]
	}
	pp.macros[name] = m
}

// rescan is the tokens still to be read: the input, and above it the macros being expanded.
type rescan []pending

type pending struct {
	tokens []token
	from   *macro
}

// peek returns the next token, or nil.
func (r *rescan) peek() *token {
	for len(*r) > 0 {
		top := (*r)[len(*r)-1]
		if len(top.tokens) > 0 {
			return &top.tokens[0]
		}
		if *r = (*r)[:len(*r)-1]; top.from != nil {
			top.from.expanding = false
		}
	}
	return nil
}

// next must follow a peek that found a token.
func (r *rescan) next() token {
	top := &(*r)[len(*r)-1]
	t := top.tokens[0]
	top.tokens = top.tokens[1:]
	return t
}

// expand replaces the macros in tokens, as C does.
func (pp *preprocessor) expand(tokens []token) []token {
	out := make([]token, 0, len(tokens))
	for r := (rescan{{tokens: tokens}}); r.peek() != nil; {
		t := r.next()
		m := pp.macros[t.text]
		t.frozen = t.frozen || m != nil && m.expanding
		switch {
		case t.text == "__LINE__":
			line := numberToken(int(t.pos.Line))
			line.pos = t.pos
			out = append(out, line)
		case m == nil || t.frozen || m.params != nil && (r.peek() == nil || r.peek().text != "("):
			out = append(out, t)
		default:
			var args [][]token
			if m.params != nil {
				args = pp.macroArguments(t, &r, len(m.params))
			}
			r = append(r, pending{pp.substitute(t, m, args), m})
			m.expanding = true
		}
	}
	return out
}

func (pp *preprocessor) macroArguments(name token, r *rescan, want int) [][]token {
	r.next()
	args := [][]token{nil}
	for depth := 0; ; {
		if r.peek() == nil {
			pp.failAt(name.pos, "the arguments of %s are never closed", name.text)
		}
		pp.spend(name, 1)
		switch t := r.next(); {
		case t.text == ")" && depth == 0:
			if len(args) != max(want, 1) || want == 0 && len(args[0]) > 0 {
				pp.failAt(name.pos, "%s takes %d arguments", name.text, want)
			}
			return args
		case t.text == "," && depth == 0:
			args = append(args, nil)
		default:
			switch t.text {
			case "(":
				depth++
			case ")":
				depth--
			}
			args[len(args)-1] = append(args[len(args)-1], t)
		}
	}
}

func (pp *preprocessor) spend(name token, tokens int) {
	if pp.expanded += tokens; pp.expanded > MaxMacroTokens || pp.nesting > MaxNesting {
		pp.failAt(name.pos, "macros expand to more than %d tokens, or nest more than %d deep", MaxMacroTokens, MaxNesting)
	}
}

// substitute returns the body of m for one use, with all its tokens placed there.
func (pp *preprocessor) substitute(name token, m *macro, args [][]token) []token {
	pp.nesting++
	defer func() { pp.nesting-- }()
	pp.spend(name, 1)
	var out []token
	pasteAt := func(i int) bool { return i >= 0 && i < len(m.body) && m.body[i].text == "##" }
	leftOfPaste := 0 // how many tokens the operand before a ## gave
	for i, t := range m.body {
		if pasteAt(i) {
			continue
		}
		t.pos = name.pos
		part := []token{t}
		if n := slices.Index(m.params, t.text); n >= 0 && (pasteAt(i-1) || pasteAt(i+1)) {
			part = args[n]
		} else if n >= 0 {
			part = pp.expand(args[n])
		}
		pp.spend(name, len(part))
		size := len(part)
		if pasteAt(i-1) && leftOfPaste > 0 {
			if size++; len(part) > 0 {
				out[len(out)-1], part = pp.paste(out[len(out)-1], part[0]), part[1:]
			}
		}
		out, leftOfPaste = append(out, part...), size
	}
	return out
}

func (pp *preprocessor) paste(left, right token) token {
	pp.spend(left, len(left.text)+len(right.text))
	l := lexer{reporter: pp.reporter, rest: left.text + right.text, pos: left.pos}
	pasted := l.scan()
	if l.rest != "" || pasted.kind == tokenEnd {
		pp.failAt(left.pos, "pasting %s and %s does not give one token", left, right)
	}
	return pasted
}

// holds evaluates the condition of an #if.
func (pp *preprocessor) holds(pos Pos, line []token) bool {
	var resolved []token
	for ; len(line) > 0; line = line[1:] {
		if line[0].text != "defined" {
			resolved = append(resolved, line[0])
			continue
		}
		bracketed := len(line) > 3 && line[1].text == "(" && line[3].text == ")"
		if line = line[1:]; bracketed {
			line = line[1:]
		}
		resolved = append(resolved, numberToken(int(scalar.FromBool(pp.macros[pp.macroName(pos, line)] != nil))))
		if bracketed {
			line = line[1:]
		}
	}
	c := ifExpression{pp.reporter, pos, append(pp.expand(resolved), token{}), 0}
	value := c.binary(precOr)
	if len(c.tokens) > 1 {
		c.malformed()
	}
	return value != 0
}

// ifExpression evaluates the integer arithmetic of an #if. A name that is no macro is zero.
type ifExpression struct {
	reporter
	pos     Pos
	tokens  []token // ends with a tokenEnd
	nesting int
}

func (c *ifExpression) malformed() { c.failAt(c.pos, "the condition is not an integer expression") }

func (c *ifExpression) next() token {
	t := c.tokens[0]
	if t.kind == tokenEnd {
		c.malformed()
	}
	c.tokens = c.tokens[1:]
	return t
}

func (c *ifExpression) binary(least int) scalar.Bits {
	value := c.unary()
	for op := binaryOps[c.tokens[0].text]; ops[op].prec >= least; op = binaryOps[c.tokens[0].text] {
		c.next()
		switch right := c.binary(ops[op].prec + 1); op {
		case OpAnd:
			value = scalar.FromBool(value != 0 && right != 0)
		case OpOr:
			value = scalar.FromBool(value != 0 || right != 0)
		case OpXor:
			c.malformed()
		default:
			value, _ = scalar.Eval(op.Scalar(KindInt), value, right)
		}
	}
	return value
}

func (c *ifExpression) unary() scalar.Bits {
	if c.nesting++; c.nesting > MaxNesting {
		c.malformed()
	}
	defer func() { c.nesting-- }()
	t := c.next()
	switch t.text {
	case "+":
		return c.unary()
	case "-":
		return -c.unary()
	case "~":
		return ^c.unary()
	case "!":
		return scalar.FromBool(c.unary() == 0)
	case "(":
		value := c.binary(precOr)
		if c.next().text != ")" {
			c.malformed()
		}
		return value
	}
	value, err := strconv.ParseUint(t.text, 0, 32)
	if err != nil && t.kind != tokenWord {
		c.malformed()
	}
	return scalar.Bits(value)
}
