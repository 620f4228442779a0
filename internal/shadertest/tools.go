package shadertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// Missing skips a test that needs something from outside. In CI, which installs
// everything, it fails the test instead.
func Missing(t testing.TB, what string) {
	t.Helper()
	if ToolsAreRequired() {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// ToolsAreRequired reports whether a test must fail, and not skip, if it lacks a tool.
func ToolsAreRequired() bool { return os.Getenv("UNROLLFUZZ_REQUIRE_TOOLS") != "" }

// PiglitDir returns where Debian's piglit package keeps bin and tests.
func PiglitDir(t testing.TB) string {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/*/piglit/bin/shader_runner")
	if len(found) == 0 {
		Missing(t, "piglit's shader_runner (Debian: piglit libegl-mesa0 libgl1-mesa-dri)")
	}
	return filepath.Dir(filepath.Dir(found[0]))
}

var piglitResult = regexp.MustCompile(`PIGLIT: {"result": "(\w+)" }`)

// ShaderRunner runs a shader_test in piglit on llvmpipe, and returns its result and output.
func ShaderRunner(t testing.TB, text string) (result, output string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.shader_test")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(PiglitDir(t), "bin", "shader_runner"), path, "-auto", "-fbo")
	cmd.Env = append(os.Environ(), "PIGLIT_PLATFORM=surfaceless_egl", "LIBGL_ALWAYS_SOFTWARE=true", "GALLIUM_DRIVER=llvmpipe", "MESA_SHADER_CACHE_DISABLE=true")
	out, _ := cmd.CombinedOutput()
	if match := piglitResult.FindSubmatch(out); match != nil {
		return string(match[1]), string(out)
	}
	return "crash", string(out)
}
