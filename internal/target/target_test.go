package target

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func TestMain(m *testing.M) {
	ServeWorker()
	m.Run()
}

func TestAGuardChangesNoResultAndEndsEveryLoop(t *testing.T) {
	for c := range shadertest.Cases(t, 1000, true) {
		safe := guarded(c.Test, Options{MaxTrips: 512}.guardTrips())
		result, err := interp.Run(safe, interp.Options{})
		if err = errors.Join(err, safe.Check()); err != nil || guarded(safe, 1) != safe {
			t.Fatalf("%v\n%s", err, safe.Stages[0])
		}
		for i, probe := range safe.Probes() {
			if result.Readings[i].Pixel != probe.Want {
				t.Fatalf("probe %d differs:\n%s", i, safe.Stages[0])
			}
		}
	}
	endless := shadertest.OnePixel(shadertest.Parse(t, "gl_FragColor = vec4(0); do { for (;;) continue; } while (true);"))
	if _, err := interp.Run(guarded(endless, 100), interp.Options{}); err != nil {
		t.Error(err)
	}
}

func TestALoopThatLostItsGuardGetsAnother(t *testing.T) {
	s := shadertest.Parse(t, `uniform int guard_trips; int guard_left;
		void main() { guard_left = guard_trips; gl_FragColor = vec4(0); while (true) guard_left--; }`)
	if _, err := interp.Run(guarded(shadertest.OnePixel(s), 100), interp.Options{}); err != nil {
		t.Error(err)
	}
}

func TestTheGuardComesBeforeTheLoopsOwnTest(t *testing.T) {
	safe := guarded(shadertest.OnePixel(shadertest.Parse(t, "for (int i = 0; i < 4; i++) gl_FragColor = vec4(i);")), 9)
	const want = "guard_left = guard_trips; for (int i = 0;; i++) { if (guard_left <= 0) break; guard_left--; if (i >= 4) break; gl_FragColor = vec4(i); }"
	if got := shadertest.Body(safe.Stages[0]); got != want {
		t.Errorf("got %s", got)
	}
}

// script returns a cmd: target whose file has a name that a shell would misread.
func script(t *testing.T, body string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a b;$(exit 1)")
	if err := errors.Join(os.Mkdir(dir, 0o777), os.WriteFile(filepath.Join(dir, "tool"), []byte("#!/bin/sh\n"+body), 0o777)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", dir)
	return "cmd:sh '" + dir + "/tool'"
}

func TestCommands(t *testing.T) {
	test, err := interp.Expect(shadertest.OnePixel(shadertest.Parse(t, "int a = 0; for (int i = 0; i < 4; i++) a++; gl_FragColor = vec4(a);")), interp.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const onLoops = `grep -qw for "$1" || exec cat "$1"; `
	for body, want := range map[string]corpus.Kind{
		`cat "$1"`:                           "",
		`sed 's/i++/i += 0/' "$1"`:           corpus.NonTermination,
		onLoops + `echo no >&2; exit 1`:      corpus.Rejected,
		onLoops + `kill -SEGV $$`:            corpus.Crash,
		onLoops + `echo 'void main() { x }'`: corpus.InvalidOutput,
		onLoops + `while :; do :; done`:      corpus.CompileHang,
	} {
		on, err := Open(t.Context(), script(t, body), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := on.Run(t.Context(), test); err != nil || got.Kind != want || want == "" && got.Pixels[0][0].Float() != 4 {
			t.Errorf("%s: got %+v, %v", body, got, err)
		}
		on.Close()
	}
}

func TestWhatCannotStartSaysWhyInOneLine(t *testing.T) {
	broken := t.TempDir()
	if err := errors.Join(os.Mkdir(filepath.Join(broken, "lib"), 0o777), os.WriteFile(filepath.Join(broken, "lib", "libOSMesa.so.8"), nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	for spec, want := range map[string]string{
		"gl:" + t.TempDir():  "there is no Mesa",
		"gl:" + broken:       "cannot load",
		"cmd:no-such-tool":   "cannot start no-such-tool",
		"cmd:false":          "fails on a shader with no loop",
		"piglit:echo nobody": "no PIGLIT line",
	} {
		_, err := Open(t.Context(), spec, Options{})
		if _, ok := errors.AsType[*Unavailable](err); !ok || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v", spec, err)
		}
	}
}

func openDriver(t *testing.T, name string) Target {
	t.Helper()
	on, err := Open(t.Context(), "gl", Options{Driver: name})
	if err != nil {
		shadertest.Missing(t, "Mesa: "+err.Error())
	}
	t.Cleanup(on.Close)
	return on
}

func TestADriverTooOldIsRefused(t *testing.T) {
	openDriver(t, "softpipe")
	t.Setenv("MESA_GL_VERSION_OVERRIDE", "2.1")
	t.Setenv("MESA_GLSL_VERSION_OVERRIDE", "120")
	if _, err := Open(t.Context(), "gl", Options{}); err == nil || !strings.Contains(err.Error(), "1.30 are needed") {
		t.Errorf("got %v", err)
	}
}

func TestADriverOutlivesAHangAndAKill(t *testing.T) {
	on := openDriver(t, "softpipe")
	// Softpipe has no limiter, and the break keeps the compiler from deleting the loop.
	hang := shadertest.OnePixel(shadertest.Parse(t, "float a = 0.0; while (true) { a += x; if (a > 1.0) break; } gl_FragColor = vec4(a);"))
	if got, err := on.Run(t.Context(), hang); err != nil || got.Kind != corpus.NonTermination {
		t.Errorf("got %+v, %v", got, err)
	}
	fine := shadertest.OnePixel(shadertest.Parse(t, "gl_FragColor = vec4(x + 2.0);"))
	two := shader.Number(shader.KindFloat, 2)
	for range 2 {
		if got, err := on.Run(t.Context(), fine); err != nil || !slices.Equal(got.Pixels, []shader.Pixel{{two, two, two, two}}) {
			t.Errorf("got %+v, %v", got, err)
		}
		if worker, err := os.FindProcess(on.(*driver).shipped.worker.Pid()); err != nil || worker.Kill() != nil {
			t.Fatal("no worker to kill")
		}
	}
}

// Softpipe stands in for hardware, with a guard that allows more trips than it has time for.
func TestNothingRunsAfterAGuardedHang(t *testing.T) {
	on := openDriver(t, "softpipe").(*driver)
	on.info.Guarded, on.info.guardTrips = true, math.MaxInt32
	defer func(was phase) { compiling = was }(compiling)
	compiling.proof = 100 * time.Millisecond
	hang := shadertest.OnePixel(shadertest.Parse(t, "float a = 0.0; while (a <= 1.0) a += x; gl_FragColor = vec4(a);"))
	if got, err := on.Run(t.Context(), hang); err != nil || got.Kind != corpus.NonTermination || !got.Final {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := on.Confirm(t.Context(), hang); err == nil || !strings.Contains(err.Error(), "nothing more is run") {
		t.Errorf("got %v", err)
	}
}
