package target

import (
	"regexp"
	"slices"
)

var passFlag = regexp.MustCompile(`^--[a-z][a-z0-9-]*(=[\w:.]+)?$`)

// ArePasses reports whether each word has the form of a pass of spirv-opt. A
// corpus may be someone else's, and must not put other words on a command line.
func ArePasses(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !passFlag.MatchString(word) })
}
