package shader

import (
	"regexp"
	"slices"
	"strings"
)

var keywords = strings.Fields(`attribute break case const continue default discard do else false for if in
	inout out return struct switch true uniform varying while`)

func isKeyword(word string) bool { return slices.Contains(keywords, word) || TypeNamed(word) != nil }

// unsupportedName matches the types, qualifiers, functions and variables that GLSL
// has and we lack, so that the reader can say so and not call them undeclared.
var unsupportedName = regexp.MustCompile(`^(` + strings.Join(strings.Fields(`
	gl_\w+ double d(vec|mat)[234x]+ [iu]?(sampler|image)\w+ atomic\w+ u?int(8|16|64)_t float(16|32|64)_t [iuf](8|16|64)vec[234]
	shared patch sample subroutine
	texture\w+ texel\w+ shadow[12]D\w* dFd[xy]\w* fwidth\w* interpolateAt\w+ noise[1234]
	modf frexp ldexp (un)?pack\w+ uaddCarry usubBorrow [iu]mulExtended bitfieldReverse
	barrier memoryBarrier\w* groupMemoryBarrier subgroup\w+ \w+(ARB|EXT|AMD|NV|INTEL|OES)`), "|") + `)$`)

// unknown reports a name that has no meaning here.
func (p *parser) unknown(name token) {
	if unsupportedName.MatchString(name.text) {
		p.refuse(name.pos, name.text)
	}
	p.failAt(name.pos, "%s is not declared", name.text)
}
