package judge_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

var loopKeyword = regexp.MustCompile(`\b(for|while)\s*\(`)

// withWrongProbe returns t with its last probe far off, or nil if it has no probe.
func withWrongProbe(t *shader.Test) *shader.Test {
	commands := slices.Clone(t.Commands)
	for i, c := range slices.Backward(commands) {
		if probe, ok := c.(*shader.Probe); ok {
			wrong := *probe
			for c, want := range wrong.Want {
				wrong.Want[c] = scalar.FromFloat(want.Float() + 0.5 - float32(scalar.FromBool(want.Float() > 0.5)))
			}
			commands[i] = &wrong
			return t.WithCommands(commands)
		}
	}
	return nil
}

// Every hand-written test of the installed piglit that has a loop must pass or
// be skipped, as it is and unrolled. That checks the lowering, which both engines share.
func TestPiglitsLoopTests(t *testing.T) {
	passed, unrolling := 0, triageOn(t, "builtin").Target
	outcomeOf := func(on target.Target, test *shader.Test) (judge.Outcome, string) {
		outcome, why, err := judge.AsPiglit(t.Context(), on, test, 0)
		if err != nil {
			t.Fatal(err)
		}
		return outcome, why
	}
	err := filepath.WalkDir(filepath.Join(shadertest.PiglitDir(t), "tests"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".shader_test") {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil || !loopKeyword.Match(text) {
			return err
		}
		test, err := piglit.Read(path, string(text))
		if refusal, ok := errors.AsType[*shader.Error](err); ok && refusal.Unsupported {
			return nil
		} else if err != nil {
			return err
		}
		interpreter := target.Interpreter(interp.DefaultMaxTrips)
		outcome, why := outcomeOf(interpreter, test)
		if unrolled, _ := outcomeOf(unrolling, test); unrolled != outcome || outcome != judge.Pass && outcome != judge.Skip {
			t.Errorf("%s: %s (%s), and unrolled %s", path, outcome, why, unrolled)
		}
		if wrong := withWrongProbe(test); outcome == judge.Pass && wrong != nil {
			passed++
			if outcome, _ := outcomeOf(interpreter, wrong); outcome != judge.Fail {
				t.Errorf("%s with a wrong probe: %s", path, outcome)
			}
		}
		return nil
	})
	if t.Log(passed, "passed"); err != nil || passed < 120 {
		t.Errorf("%d passed; %v", passed, err)
	}
}

func TestPiglitsTestFor105670TimesOutUnderThatFault(t *testing.T) {
	path := filepath.Join(shadertest.PiglitDir(t), "tests/spec/glsl-1.10/execution/vs-loop-complex-unroll-nested-break.shader_test")
	file, err := load.Path(path, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if outcome, _, err := judge.AsPiglit(t.Context(), triageOn(t, "builtin:mesa-105670").Target, file.Test, 0); outcome != judge.Timeout {
		t.Errorf("got %s, %v", outcome, err)
	}
}
