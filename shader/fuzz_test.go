package shader_test

import (
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// FuzzParse requires that any text gives an error or a tree, and that the tree
// prints as text that reads back the same.
func FuzzParse(f *testing.F) {
	for c := range shadertest.Cases(f, 10, false) {
		f.Add(c.Test.Stages[0].String(), byte(shader.Fragment))
	}
	for _, c := range realShaders {
		f.Add(c.text, byte(c.stage))
	}
	f.Add("for (i = 0; i < n; i++) { r.xy += c[i].zw * texture(s, r.xy).a; if (done) break; }", byte(shader.Fragment))
	f.Fuzz(func(t *testing.T, text string, stage byte) {
		src := shader.Source{Text: text, Stage: shader.Stage(stage) % (shader.Compute + 1)}
		s, _, err := shader.ParsePasted(src)
		if err != nil {
			return
		}
		src.Text = s.String()
		again, err := shader.Parse(src)
		if err != nil && strings.Contains(err.Error(), "nests more than") {
			return // Printing adds braces and brackets, which count.
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, src.Text)
		}
		// The first printing may tidy, such as by folding a sign into a number.
		if src.Text = again.String(); reprinted(t, src) != src.Text {
			t.Errorf("printed\n%s\nread back as\n%s", src.Text, reprinted(t, src))
		}
	})
}

func reprinted(t *testing.T, src shader.Source) string {
	t.Helper()
	s, err := shader.Parse(src)
	if err != nil {
		t.Fatalf("%v\n%s", err, src.Text)
	}
	return s.String()
}
