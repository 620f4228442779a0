package shader

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// InputSuffix ends the name of the uniform that a pasted fragment's assigned variable starts from.
const InputSuffix = "_in"

// Assumption is what was taken for a variable that a pasted fragment does not declare.
type Assumption struct {
	Name     string
	Type     *Type
	Assigned bool
}

func (a Assumption) String() string {
	if a.Assigned {
		return fmt.Sprintf("%s is %s, an input and an output", a.Name, a.Type)
	}
	return fmt.Sprintf("%s is %s, an input", a.Name, a.Type)
}

// ParsePasted is Parse, but also reads code with no main, such as a loop pasted
// into a bug report. Its statements become main. Every variable that it does not
// declare starts as an input, with a type inferred from its uses, and those that
// it assigns are outputs.
func ParsePasted(src Source) (s *Shader, assumed []Assumption, err error) {
	defer catch(&err)
	p := newParser(src)
	for i, t := range p.all {
		if t.text == "main" && p.all[i+1].text == "(" || i == 0 && t.kind == tokenEnd {
			s, err = p.whole()
			return s, nil, err
		}
	}
	in := inference{blank: *p.shader, tokens: p.all, uses: usesIn(p.all), chosen: map[string]*Type{}}
	best := in.solve()
	if best.err != nil {
		return nil, nil, in.conflict(best)
	}
	return best.finish()
}

// inference looks for types under which a fragment reads without error.
type inference struct {
	blank  Shader
	tokens []token
	uses   map[string]*uses
	chosen map[string]*Type // of the variable, or of its elements
	tries  int
}

// reading is one try at the fragment.
type reading struct {
	shader   *Shader
	assumed  []*Var
	declared []*Var // at the top level of main
	mentions []token
	err      *Error
	checked  bool // the error came from Check, after parsing
}

// further reports whether r got further than other.
func (r reading) further(other reading) bool {
	switch {
	case r.err == nil || other.err == nil:
		return r.err == nil
	case r.checked != other.checked:
		return r.checked
	}
	a, b := r.err.Pos, other.err.Pos
	return a.Line > b.Line || a.Line == b.Line && a.Col > b.Col
}

func (in *inference) read() (r reading) {
	in.tries++
	s := in.blank
	p, known := parserOf(&s, in.tokens), map[string]*Var{}
	p.undeclared = func(name token) *Var {
		if r.mentions = append(r.mentions, name); known[name.text] == nil {
			u := in.uses[name.text]
			known[name.text] = s.AddGlobal(Var{Name: name.text, Type: p.bounded(name.pos, u.typeWith(in.chosen[name.text])), Storage: Global})
			if u.candidates()[0] == Sampler2D {
				known[name.text].Storage = Uniform
			}
			r.assumed = append(r.assumed, known[name.text])
		}
		return known[name.text]
	}
	err := func() (err error) {
		defer catch(&err)
		r.declared = p.fragment()
		r.checked = true
		r.shader, err = p.finish()
		return err
	}()
	r.err, _ = errors.AsType[*Error](err)
	return r
}

// fragment reads declarations, functions and statements in any order.
func (p *parser) fragment() (declared []*Var) {
	var body Block
	for p.tok.kind != tokenEnd {
		isFunction := p.typeNamed(p.tok.text) != nil && p.peek().kind == tokenWord && p.rest[1].text == "("
		if isFunction || slices.Contains(storageKeywords, p.tok.text) || slices.Contains([]string{"const", "struct", "layout", "flat"}, p.tok.text) {
			p.topLevel()
			continue
		}
		p.result = Void
		body = p.statement(body)
	}
	for _, s := range body {
		if d, ok := s.(*Decl); ok {
			declared = append(declared, d.Var)
		}
	}
	p.shader.SetMain(body)
	return declared
}

// suspects lists the undeclared variables nearest to the error, nearest first.
func (r reading) suspects() []string {
	const most = 4
	distance := func(t token) int {
		lines, cols := int(t.pos.Line-r.err.Pos.Line), int(t.pos.Col-r.err.Pos.Col)
		return 1000*max(lines, -lines) + max(cols, -cols)
	}
	near := slices.DeleteFunc(slices.Clone(r.mentions), func(t token) bool { return distance(t) >= 3000 })
	slices.SortStableFunc(near, func(a, b token) int { return distance(a) - distance(b) })
	var names []string
	for _, t := range near {
		if len(names) < most && !slices.Contains(names, t.text) {
			names = append(names, t.text)
		}
	}
	return names
}

// solve changes the types of one or two variables near each error, for as long
// as that gets the reader further.
func (in *inference) solve() reading {
	best := in.read()
	for best.err != nil && !best.err.Unsupported {
		next, ok := in.improve(best, best.suspects(), 1)
		if !ok {
			next, ok = in.improve(best, best.suspects(), 2)
		}
		if !ok {
			break
		}
		best = next
	}
	return in.preferInts(best)
}

// mayTry bounds the work, as each try reads the whole fragment.
func (in *inference) mayTry() bool { return in.tries*len(in.tokens) < 1<<25 }

func (in *inference) improve(best reading, names []string, changes int) (reading, bool) {
	if changes == 0 {
		if !in.mayTry() {
			return best, false
		}
		r := in.read()
		return r, r.further(best)
	}
	for i, name := range names {
		old := in.chosen[name]
		for _, t := range in.uses[name].candidates() {
			in.chosen[name] = t
			if r, ok := in.improve(best, names[i+1:], changes-1); ok {
				return r, true
			}
		}
		in.chosen[name] = old
	}
	return best, false
}

// preferInts makes an int of each float for which that saves conversions, as for n in "i < n".
func (in *inference) preferInts(best reading) reading {
	conversions := func(r reading) (n int) {
		r.shader.WalkExprs(func(e *Expr) {
			if e.Op == OpConstruct {
				n++
			}
		})
		return n
	}
	for _, v := range best.assumed {
		if best.err != nil || in.chosen[v.Name] != Float || !in.mayTry() {
			continue
		}
		in.chosen[v.Name] = Int
		if r := in.read(); r.err == nil && conversions(r) < conversions(best) {
			best = r
		} else {
			in.chosen[v.Name] = Float
		}
	}
	return best
}

// conflict adds to an error the variable that is likely behind it.
func (in *inference) conflict(r reading) error {
	names := r.suspects()
	if len(names) == 0 || r.err.Unsupported || strings.HasPrefix(r.err.Msg, "expected") || strings.HasSuffix(r.err.Msg, "is not declared") || strings.HasPrefix(r.err.Msg, "main returns") {
		return r.err
	}
	r.err.Msg = fmt.Sprintf("no type fits every use of %s, so declare it (as %s: %s)", names[0], in.uses[names[0]].typeWith(in.chosen[names[0]]), r.err.Msg)
	return r.err
}

// finish turns the assumed variables into inputs, and the assigned ones into outputs.
func (r reading) finish() (*Shader, []Assumption, error) {
	assigned := map[*Var]bool{}
	r.shader.WalkExprs(func(e *Expr) {
		for i, arg := range e.Args {
			assigned[arg.Root()] = assigned[arg.Root()] || e.StoresTo(i)
		}
	})
	s := r.shader.Derive()
	var assumptions []Assumption
	var start, end Block
	storage := map[int]Storage{}
	for _, v := range r.assumed {
		assumptions = append(assumptions, Assumption{v.Name, v.Type, assigned[v]})
		if storage[v.ID] = Uniform; assigned[v] {
			input := s.AddGlobal(Var{Name: s.FreeName(v.Name + InputSuffix), Type: v.Type, Storage: Uniform})
			start, storage[v.ID] = append(start, Assign(v.Ref(), input.Ref())), Out
		}
	}
	for _, v := range r.declared {
		if assigned[v] {
			end = append(end, Assign(s.AddGlobal(Var{Name: s.FreeName(v.Name + "_out"), Type: v.Type, Storage: Out}).Ref(), v.Ref()))
		}
	}
	s.SetMain(slices.Concat(start, s.Main().Body, end))
	s = s.Redeclare(func(v *Var) bool {
		changed, ok := storage[v.ID]
		v.Storage = changed
		return ok
	})
	s.Version = max(s.Version, s.LowestVersion())
	return s, assumptions, Check(s)
}
