// Package target holds the compilers under test, behind one interface. Judging,
// minimising and exporting do not know which they have.
package target

import (
	"context"
	"fmt"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll"
)

// Target runs tests through a compiler. One goroutine uses it at a time.
//
// An error means that the target could not do its job. A failure of the compiler
// is no error, but part of the Result.
type Target interface {
	Info() Info
	Run(ctx context.Context, t *shader.Test) (Result, error)
	// Confirm is Run from a clean start, and with far more patience for a hang.
	Confirm(ctx context.Context, t *shader.Test) (Result, error)
	Close()
}

// Info is what a target says of itself.
type Info struct {
	Name    string // as --target spells it
	Version string
	// Exact is set if the target must match IEEE bit for bit. Others are held only
	// to what GLSL promises.
	Exact bool
}

// Result is what a target did with a test.
type Result struct {
	// Pixels has one entry for each probe that was reached.
	Pixels []shader.Pixel
	// Kind is set if the target failed before the test's end, and Detail says how.
	Kind   corpus.Kind
	Detail string

	// Transformed is the program that the target made, if it shows that.
	Transformed *shader.Test
	// Loops says what it did with each source loop, if it shows that.
	Loops []unroll.Decision
}

// Options are the settings that targets share.
type Options struct {
	// MaxTrips is the iteration limit within which the tests are known to finish.
	MaxTrips int
}

// Default is the target of a command that names none.
const Default = "builtin"

// Open starts the target that spec names.
func Open(spec string, o Options) (Target, error) {
	family, argument, _ := strings.Cut(spec, ":")
	if family == "builtin" {
		return openBuiltin(spec, argument, o)
	}
	return nil, fmt.Errorf("there is no target %q; use builtin or builtin:FAULT", spec)
}
