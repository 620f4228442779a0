package piglit_test

import (
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
)

// FuzzRead requires that any text gives an error, or a test that can be run and
// written out and read again.
func FuzzRead(f *testing.F) {
	for c := range shadertest.Cases(f, 4, false) {
		f.Add(piglit.Format(c.Test))
	}
	f.Add(header + "texture rgbw 0 (8, 8)\nuniform vec2 v[1] 1 2\nclear\ndraw rect ortho 0 0 4 4\nprobe rgb 0 0 1 0 0\n")
	f.Add("[require]\nSIZE 8 8\n[vertex shader]\nvoid main() { gl_Position = ftransform(); gl_FrontColor = gl_MultiTexCoord0; }\n" +
		"[test]\northo\ndraw rect tex 0 0 8 8 0 0 1 1\nrelative probe rect rgb (0, 0, 0.5, 0.5) (0, 0, 0)\n")
	f.Add("[require]\nGLSL >= 4.30\n[compute shader]\nbuffer B { uint v[2]; }; void main() { v[gl_WorkGroupID.x]++; }\n" +
		"[test]\nssbo 0 32\ncompute 2 1 1\nprobe ssbo uint 0 16 == 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		test, err := piglit.Read("f", text)
		if err != nil || test.Surface.Width*test.Surface.Height*len(test.Commands) > 1<<20 {
			return
		}
		_, _ = interp.Run(test, interp.Options{MaxTrips: 4, MaxDrawTrips: 1000, Portable: len(text)%2 == 0})
		if _, err := piglit.Read("f", piglit.Format(test)); err != nil && !strings.Contains(err.Error(), "nests more than") {
			t.Errorf("%v\n%s", err, piglit.Format(test))
		}
	})
}
