package spirv_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

// tool runs a program that reads its standard input and writes the file after -o.
func tool(t testing.TB, input []byte, name string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		shadertest.Missing(t, name+" (Debian: glslang-tools spirv-tools)")
	}
	path := filepath.Join(t.TempDir(), "out.spv")
	cmd := exec.CommandContext(t.Context(), name, append(args, "-o", path)...)
	cmd.Stdin = bytes.NewReader(input)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// compile runs glslang, for OpenGL if api is -G and for Vulkan if it is -V.
func compile(t testing.TB, api string, stage shader.Stage, source string) []byte {
	t.Helper()
	return tool(t, []byte(source), "glslangValidator", api, "--auto-map-locations", "--auto-map-bindings", "--stdin", "-S", stage.String()[:4])
}

func optimise(t testing.TB, data []byte, passes ...string) []byte {
	t.Helper()
	return tool(t, data, "spirv-opt", append(passes, "-")...)
}

func parse(t testing.TB, data []byte) *spirv.Module {
	t.Helper()
	m, err := spirv.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func dialect(t testing.TB, test *shader.Test) *shader.Test {
	t.Helper()
	test, err := spirv.Dialect(test)
	if err == nil {
		err = test.Check()
	}
	if err != nil {
		t.Fatal(err)
	}
	return test
}
