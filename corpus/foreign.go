package corpus

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// A corpus may be someone else's. What is read from it passes through this
// file, so that it can neither lead out of the folder nor drive a terminal.

func isControl(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r))
}

// Printable puts U+FFFD for invalid UTF-8, and for each control character but newline and tab.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

var jsonEscape = regexp.MustCompile(`\\(u[[:xdigit:]]{4}|.)`)

// printableEscapes does for the escapes in JSON what Printable does for text.
func printableEscapes(json string) string {
	return jsonEscape.ReplaceAllStringFunc(json, func(escape string) string {
		if r, _, _, err := strconv.UnquoteChar(escape, '"'); err == nil && isControl(r) {
			return string(unicode.ReplacementChar)
		}
		return escape
	})
}

func checkID(id string) error {
	if id == "" || id[0] == '.' || strings.ContainsAny(id, "/\\\n\t") || Printable(id) != id {
		return fmt.Errorf("%q cannot be the ID of a finding", id)
	}
	return nil
}

var plainName = regexp.MustCompile(`^[\w ,.+=-]{1,100}$`)

// variantName returns name if it suits a file, and otherwise a name that does.
func variantName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return NewID(name)
}

// checkPlain refuses a link, which may lead anywhere, and a pipe or a device, which may never end.
func checkPlain(path string) error {
	info, err := os.Lstat(path)
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return fmt.Errorf("%q is a link or a special file, which a corpus may not hold", path)
	}
	return err
}
