package judge_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
)

// A published reproducer must ask only for what GLSL promises, and have its row.
func TestPublishedFindingsAreFairAndListed(t *testing.T) {
	page, err := os.ReadFile("../../docs/findings.md")
	paths, _ := filepath.Glob("../../examples/findings/*.shader_test")
	if err != nil || len(paths) == 0 {
		t.Fatalf("%d reproducers, %v", len(paths), err)
	}
	for _, path := range paths {
		file, err := load.Path(path, load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := interp.Run(file.Test, interp.Options{Portable: true}); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		if outcome, why, err := judge.AsPiglit(t.Context(), target.Interpreter(interp.DefaultMaxTrips), file.Test, 0); outcome != judge.Pass {
			t.Errorf("%s: %s: %s, %v", path, outcome, why, err)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".shader_test")
		for _, compiler := range []string{"mesa-", "spirv-opt-", "nvidia-"} {
			name = strings.TrimPrefix(name, compiler)
		}
		if !strings.Contains(string(page), "| `"+name+"` |") {
			t.Errorf("%s has no row", path)
		}
	}
}
