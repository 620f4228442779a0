package bench

import (
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/unrollfuzz/unrollfuzz/internal/shadertest"
)

// checkout is where programs start, so that a target's path may be relative to it.
const checkout = "../.."

// The exit codes of unrollfuzz.
const (
	exitClean    = 0
	exitFinding  = 1
	exitNoTarget = 125
)

// ended is a process that has run.
type ended struct {
	command, stdout, stderr string
	code                    int
	cpu                     time.Duration // its own and its children's
	inChildren              time.Duration
	peakMB                  float64 // resident, of the largest of them
}

func execute(cmd *exec.Cmd) (ended, error) {
	var stderr strings.Builder
	cmd.Stderr, cmd.Dir = &stderr, cmp.Or(cmd.Dir, checkout)
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return ended{}, err
	}
	stdout, readErr := io.ReadAll(pipe)
	inChildren, statErr := childrenOf(cmd.Process.Pid) // Wait gives only the sum.
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return ended{}, err
	}
	state := cmd.ProcessState
	return ended{
		command: cmd.String(), stdout: string(stdout), stderr: stderr.String(),
		code: state.ExitCode(), cpu: state.UserTime() + state.SystemTime(), inChildren: inChildren,
		peakMB: float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
	}, cmp.Or(readErr, statErr)
}

// childrenOf returns the CPU time of the children that a process has waited for.
func childrenOf(pid int) (time.Duration, error) {
	const tick = 10 * time.Millisecond
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return 0, err
	}
	stat, err := proc.Stat()
	return time.Duration(stat.CUTime+stat.CSTime) * tick, err
}

func (e ended) expect(codes ...int) error {
	if slices.Contains(codes, e.code) {
		return nil
	}
	return fmt.Errorf("%s: exit code %d, not %v\n%.2000s%.2000s", e.command, e.code, codes, e.stderr, e.stdout)
}

// succeed runs a program that must exit with 0.
func succeed(b *testing.B, cmd *exec.Cmd) ended {
	b.Helper()
	e, err := execute(cmd)
	check(b, cmp.Or(err, e.expect(0)))
	return e
}

// tool skips b if the program is missing.
func tool(b *testing.B, name string) string {
	b.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		shadertest.Missing(b, name)
	}
	return path
}

var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratch, "unrollfuzz")
	e, err := execute(exec.Command("go", "build", "-o", path, "./cmd/unrollfuzz"))
	return path, cmp.Or(err, e.expect(0))
})

func binary(b *testing.B) string {
	b.Helper()
	path, err := build()
	check(b, err)
	return path
}

// unrollfuzz runs the binary, which must exit with one of the codes. It skips b if the target is missing.
func unrollfuzz(b *testing.B, args []string, codes ...int) ended {
	b.Helper()
	e, err := execute(exec.CommandContext(b.Context(), binary(b), args...))
	if check(b, err); e.code == exitNoTarget {
		shadertest.Missing(b, "its target: "+e.stderr)
	}
	check(b, e.expect(codes...))
	return e
}
