package cause

import (
	"slices"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Symptom is what is known of a failure before it is minimised.
type Symptom struct {
	Kind corpus.Kind
	// Site is where the compiler crashed, or the gist of its message.
	Site string
	// Blamed is the pass after which it fails, less its argument.
	Blamed string
	// Decisive is set if that says which bug it is, whatever the shader.
	Decisive bool
}

// PassName returns a pass less its dashes and its argument, such as an unroll factor.
func PassName(pass string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(pass, "-"), "=")
	return name
}

// Cause is what a minimised failure shows of its bug.
type Cause struct {
	Symptom
	Traits Traits
	// Shape says the leading trait and the site in words.
	Shape string
	// Placed is unset if the shader has too many loops for them to say anything.
	Placed bool
}

// Of returns the cause of a failure on t.
func Of(s Symptom, t *shader.Test) Cause {
	const mostLoops = 4
	loops := 0
	for _, stage := range t.Stages {
		loops += len(stage.Loops())
	}
	c := Cause{Symptom: s, Traits: TraitsOf(t), Placed: s.Decisive || loops <= mostLoops}
	switch {
	case loops == 0:
		c.Shape = "a shader with no loop"
	case loops > mostLoops:
		c.Shape = "a shader with many loops"
	case c.Traits == 0:
		c.Shape = "a plain loop"
	default:
		c.Shape = "a loop with " + traitNames[c.Traits.leading()]
	}
	if s.Site != "" {
		c.Shape += " (" + s.Site + ")"
	}
	return c
}

// Group returns the ID of the group, which depends on nothing but this failure.
// So runs, and shards of a run, agree on it.
func (c Cause) Group(on corpus.Compiler, control string) string {
	parts := []string{on.Target, on.Driver, on.Device, string(c.Kind), c.Site, c.Blamed}
	if !c.Decisive {
		parts = append(parts, c.Shape, control)
	}
	return corpus.NewID(parts...)
}

// Variant names the reproducers of the group that have just these traits.
func (c Cause) Variant() string { return corpus.NewID(c.Traits.Names()...)[:6] }

// isIn reports whether the blamed pass, if there is one, is among passes.
func (s Symptom) isIn(passes []string) bool {
	return s.Blamed == "" || slices.ContainsFunc(passes, func(pass string) bool { return PassName(pass) == s.Blamed })
}
