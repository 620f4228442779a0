package shader

import (
	"slices"
	"strconv"
	"strings"
)

// uses is what the tokens around a name suggest of its type.
type uses struct {
	length   int // of an array, or zero
	swizzled bool
	sampled  bool
	counts   bool
}

// unknownLength is the length of an array that a variable indexes, when no
// comparison suggests a larger one.
const unknownLength = 4

func usesIn(tokens []token) map[string]*uses {
	all, largestBound := map[string]*uses{}, unknownLength
	text := func(i int) string { return tokens[max(0, min(i, len(tokens)-1))].text }
	for i := range tokens {
		if bound, err := strconv.ParseUint(text(i+1), 10, 12); err == nil && (text(i) == "<" || text(i) == "<=") {
			largestBound = max(largestBound, int(bound)+len(text(i))-1)
		}
	}
	integerOperators := strings.Fields("++ -- % %= << >> <<= >>= & | ^ &= |= ^=")
	closing := closingBrackets(tokens)
	for i, t := range tokens {
		if t.kind != tokenWord || text(i-1) == "." {
			continue
		}
		if all[t.text] == nil {
			all[t.text] = &uses{}
		}
		u, next := all[t.text], i+1
		if index, ok := literalIndex(tokens[next:]); ok {
			u.length, next = max(u.length, index+1), next+3
		} else if text(next) == "[" {
			end, offset := max(closing[next], next), 0
			for _, inner := range tokens[next:min(end, next+16)] {
				if n, err := strconv.ParseUint(inner.text, 10, 12); err == nil {
					offset += int(n)
				}
			}
			u.length, next = max(u.length, largestBound+offset), end+1
		}
		u.swizzled = u.swizzled || text(next) == "."
		u.sampled = u.sampled || text(i-1) == "(" && strings.HasPrefix(text(i-2), "texture")
		u.counts = u.counts || text(i-1) == "[" || slices.Contains(integerOperators, text(next)) || slices.Contains(integerOperators, text(i-1))
	}
	return all
}

// closingBrackets gives for the index of each [ that of its ].
func closingBrackets(tokens []token) map[int]int {
	closing := map[int]int{}
	var open []int
	for i, t := range tokens {
		if t.text == "[" {
			open = append(open, i)
		} else if t.text == "]" && len(open) > 0 {
			closing[open[len(open)-1]], open = i, open[:len(open)-1]
		}
	}
	return closing
}

// candidates returns the types to try for the variable or its elements, the default first.
func (u *uses) candidates() []*Type {
	vectors := []*Type{Vec4, Vector(KindFloat, 3), Vector(KindFloat, 2), Vector(KindInt, 4), Vector(KindUint, 4), Vector(KindBool, 4)}
	switch {
	case u.sampled && u.length == 0:
		return []*Type{Sampler2D}
	case u.swizzled:
		return vectors
	case u.counts:
		return []*Type{Int, Uint, Float}
	}
	return slices.Concat(vectors[:1], []*Type{Float, Int, Bool}, vectors[1:], []*Type{Uint, Matrix(4, 4), Matrix(3, 3)})
}

// typeWith returns the variable's type if its elements have type chosen, which may be nil for the default.
func (u *uses) typeWith(chosen *Type) *Type {
	if chosen == nil {
		chosen = u.candidates()[0]
	}
	if u.length > 0 {
		return ArrayOf(chosen, u.length)
	}
	return chosen
}
