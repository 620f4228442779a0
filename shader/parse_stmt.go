package shader

import "slices"

// braced reads "{ ... }" into the current scope.
func (p *parser) braced() Block {
	p.expect("{")
	var b Block
	for !p.accept("}") {
		b = p.statement(b)
	}
	return b
}

// scoped reads one statement in a scope of its own.
func (p *parser) scoped() Block {
	defer p.openScope()()
	return p.statement(nil)
}

// statement appends a statement to b. The tree needs no bare braces, as it
// does not find variables by name, so their contents are appended directly.
func (p *parser) statement(b Block) Block {
	defer p.restoreNesting(p.nesting)
	p.deeper()
	pos := p.tok.pos
	for _, kind := range []JumpKind{Break, Continue, Return, Discard} {
		if p.accept(kind.String()) {
			return append(b, p.jump(pos, kind))
		}
	}
	switch {
	case p.tok.kind == tokenEnd:
		p.expect("}")
	case p.tok.text == "[" && p.peek().text == "[": // An attribute, such as [[unroll]], is only a hint.
		for p.tok.kind != tokenEnd && (p.next().text != "]" || !p.accept("]")) {
			continue
		}
		return p.statement(b)
	case p.tok.text == "{":
		defer p.openScope()()
		return append(b, p.braced()...)
	case p.accept("if"):
		s := &If{Pos: pos, Cond: p.bracketed(), Then: p.scoped()}
		if p.accept("else") {
			s.Else = p.scoped()
		}
		return append(b, s)
	case p.accept("for"):
		return p.forLoop(b, p.newLoop(pos, For))
	case p.accept("while"):
		defer p.openScope()()
		l := p.newLoop(pos, While)
		p.expect("(")
		first := p.loopTest(l)
		p.expect(")")
		l.Body = slices.Concat(first, p.scoped())
		return append(b, l)
	case p.accept("do"):
		l := p.newLoop(pos, DoWhile)
		l.Body = p.scoped()
		p.expect("while")
		l.Cond = p.bracketed()
		p.expect(";")
		return append(b, l)
	case p.accept("switch"):
		return appendSwitch(b, p.switchStmt(pos))
	}
	return p.simpleStatement(b)
}

func (p *parser) simpleStatement(b Block) Block {
	if p.accept(";") || p.skipPrecision() {
		return b
	}
	if !p.atDeclaration() {
		b = append(b, p.expression())
		p.expect(";")
		return b
	}
	q := p.qualifiers()
	if q.storage != "" {
		p.failAt(q.pos, "a local variable cannot be %s", q.storage)
	}
	for _, d := range p.declarators(q, p.typeSpecifier(), Local) {
		b = append(b, d)
	}
	return b
}

func (p *parser) atDeclaration() bool {
	word := p.tok.text
	switch {
	case p.lookup(word).variable != nil:
		return false
	case p.typeNamed(word) != nil:
		return !p.atConstructor()
	}
	return word == "const" || word == "struct" ||
		slices.Contains(ignoredQualifiers, word) || slices.Contains(storageKeywords, word)
}

// atConstructor reports whether the type that starts here is followed by "(".
func (p *parser) atConstructor() bool {
	depth := 0
	for _, t := range p.rest {
		switch {
		case t.text == "[":
			depth++
		case t.text == "]":
			depth--
		case depth <= 0:
			return t.text == "("
		}
	}
	return false
}

func (p *parser) bracketed() *Expr {
	p.expect("(")
	e := p.expression()
	p.expect(")")
	return e
}

func (p *parser) jump(pos Pos, kind JumpKind) *Jump {
	j := &Jump{Pos: pos, Kind: kind}
	if kind == Return && p.tok.text != ";" {
		j.Value = p.converted(p.expression(), p.result)
	}
	p.expect(";")
	return j
}

func (p *parser) newLoop(pos Pos, form LoopForm) *Loop {
	p.loops++
	return &Loop{Pos: pos, Number: p.loops, Form: form}
}

// forLoop puts a first clause that declares several variables before the loop.
func (p *parser) forLoop(b Block, l *Loop) Block {
	defer p.openScope()()
	p.expect("(")
	if init := p.simpleStatement(nil); len(init) == 1 {
		l.Init = init[0]
	} else {
		b = append(b, init...)
	}
	var first Block
	if p.tok.text != ";" {
		first = p.loopTest(l)
	}
	p.expect(";")
	if p.tok.text != ")" {
		l.Step = p.expression()
	}
	p.expect(")")
	l.Step.Walk(func(e *Expr) {
		if len(first) > 0 && e.Var == first[0].(*Decl).Var {
			p.refuse(e.Pos, "using in a loop's step what its condition declares")
		}
	})
	l.Body = slices.Concat(first, p.scoped())
	return append(b, l)
}

// loopTest reads a loop's condition. One that declares a variable becomes the
// statements that it returns, for the top of the body.
func (p *parser) loopTest(l *Loop) Block {
	if !p.atDeclaration() {
		l.Cond = p.expression()
		return nil
	}
	d := p.declarator(p.qualifiers(), p.typeSpecifier(), Local)
	l.Cond = BoolLiteral(true)
	return Block{d, &If{Pos: d.Pos, Cond: New(OpNot, d.Var.Ref()), Then: Block{&Jump{Pos: d.Pos, Kind: Break}}}}
}

func (p *parser) switchStmt(pos Pos) *Switch {
	s := &Switch{Pos: pos, Value: p.bracketed()}
	defer p.openScope()()
	p.expect("{")
	for !p.accept("}") {
		var c Case
		if !p.accept("default") {
			p.expect("case")
			c.Label = p.caseLabel(s.Value.Type)
		}
		p.expect(":")
		for p.tok.text != "case" && p.tok.text != "default" && p.tok.text != "}" {
			c.Body = p.statement(c.Body)
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

// appendSwitch declares before s each variable that one case declares and a
// later one uses, as in the tree each case is a scope.
func appendSwitch(b Block, s *Switch) Block {
	lastUse := map[*Var]int{}
	for i, c := range s.Cases {
		c.Body.WalkExprs(func(e *Expr) { lastUse[e.Var] = i })
	}
	for i, c := range s.Cases {
		var body Block
		for _, stmt := range c.Body {
			switch d, ok := stmt.(*Decl); {
			case ok && d.Var.Const && i < len(s.Cases)-1:
				b = append(b, d)
			case !ok || lastUse[d.Var] <= i:
				body = append(body, stmt)
			default:
				if b = append(b, &Decl{Pos: d.Pos, Var: d.Var}); d.Init != nil {
					body = append(body, Assign(d.Var.Ref(), d.Init))
				}
			}
		}
		s.Cases[i].Body = body
	}
	return append(b, s)
}

func (p *parser) caseLabel(t *Type) *Expr {
	pos, e := p.tok.pos, p.conditional()
	value := Evaluate(e, p.constants.Lookup)
	if value == nil || e.Type != Int && e.Type != Uint {
		p.failAt(pos, "a case label must be a constant integer")
	}
	if t != Uint {
		t = Int
	}
	return Literal(t.Kind, value[0])
}
