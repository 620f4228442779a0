// Package report shows findings to people.
package report

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

// Text returns a finding as the commands print it. path is where its reproducer is.
func Text(f *corpus.Finding, path string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s on %s: %s\n", f.Kind, f.Target, f.Shape)
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&b, "\n%s\n", title)
			for line := range strings.Lines(body) {
				b.WriteString(strings.TrimRight("    "+strings.ReplaceAll(line, "\t", "    "), " \n") + "\n")
			}
		}
	}
	title := "Shader:"
	if !f.Minimised {
		title = "Shader (not minimised):"
	}
	section(title, Shaders(f.Reduced))
	section("After unrolling:", Shaders(f.Transformed))
	section("What the unroller did:", strings.Join(f.Notes, "\n"))
	if len(f.Input) == 0 {
		section("Input:", "all zero")
	}
	section("Input:", strings.Join(f.Input, "\n"))
	b.WriteString("\n")
	config := ""
	if f.Config != "" {
		config = filepath.Join(filepath.Dir(path), corpus.ConfigName) + " avoids it"
	}
	for _, row := range [][2]string{
		{"Expected:", f.Expected}, {"Actual:", f.Actual}, {"They part", f.Parting}, {"Control:", f.Control},
		{"Passes:", strings.Join(f.Passes, " ")}, {"Blamed:", f.Blamed}, {"Config:", config},
		{"Compiler:", f.TargetVersion}, {"From:", f.Origin}, {"Known:", f.Known}, {"Test:", path}, {"Replay:", f.Command},
	} {
		if row[1] != "" {
			fmt.Fprintf(&b, "%-9s %s\n", row[0], row[1])
		}
	}
	return b.String()
}

var shaderSection = regexp.MustCompile(`(?m)^\[(\w+ shader)\][ \t]*\n((?:[^\[\n].*\n|\n)*)`)

// Shaders returns the GLSL in a shader_test that we wrote. It works on the text,
// as a target's output need not be valid.
func Shaders(test string) string {
	sections := shaderSection.FindAllStringSubmatch(test, -1)
	var texts []string
	for _, section := range sections {
		text := strings.TrimSpace(section[2]) + "\n"
		if len(sections) > 1 {
			text = "// " + section[1] + "\n" + text
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n")
}
