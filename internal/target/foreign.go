package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/gl"
	"github.com/unrollfuzz/unrollfuzz/internal/vk"
	"github.com/unrollfuzz/unrollfuzz/internal/worker"
)

// ServeWorker does the work of a child process and never returns, if this
// process is one. main and TestMain call it first.
func ServeWorker() {
	gl.Serve()
	vk.Serve()
	worker.Serve(commandRole, serveCommand)
}

// memoryCap is the most that foreign code may have resident.
const memoryCap = 2 << 30

// A phase is a part of the work whose hang has a kind of its own.
type phase struct {
	name string
	hang corpus.Kind
	// Suspicion of a hang starts after base, plus perByte for each byte of source.
	base, perByte time.Duration
	// proof is the least time that confirms one.
	proof time.Duration
}

var (
	starting  = phase{"starting", corpus.CompileHang, 30 * time.Second, 0, 0}
	compiling = phase{"compiling", corpus.CompileHang, 200 * time.Millisecond, 60 * time.Microsecond, 20 * time.Second}
	running   = phase{"running", corpus.NonTermination, 50 * time.Millisecond, 60 * time.Microsecond, time.Second}
)

// runningOn returns the phase of running on a target. Guarded hardware gets no
// second try, so its first has all the time that a busy GPU could need.
func runningOn(on Info) phase {
	p := running
	if on.Guarded {
		p.base = compiling.proof
	}
	return p
}

// patience is how many times longer than the suspicion it takes to confirm a hang.
const patience = 8

func (p phase) limits(sourceBytes int, patient bool) worker.Limits {
	limits := worker.Limits{CPU: p.base + time.Duration(sourceBytes)*p.perByte, Idle: 30 * time.Second, Memory: memoryCap}
	if patient {
		limits.CPU, limits.Idle = max(patience*limits.CPU, p.proof), 4*limits.Idle
	}
	return limits
}

// undisturbed repeats an attempt for as long as its worker is killed or stopped from outside.
func undisturbed[T any](ctx context.Context, attempt func() (T, error)) (result T, err error) {
	const mostAttempts = 100
	for range mostAttempts {
		result, err = attempt()
		if death, ok := errors.AsType[*worker.Death](err); !ok || death.Cause != worker.Disturbed {
			return result, err
		}
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
	}
	return result, &Unavailable{fmt.Sprintf("%v, %d times in a row", err, mostAttempts)}
}

// failure turns the death of foreign code into a result. Other errors stay errors.
func (p phase) failure(err error, crashSite siteFinder) (Result, error) {
	death, ok := errors.AsType[*worker.Death](err)
	switch {
	case !ok || death.Cause == worker.Disturbed:
		return Result{}, err
	case death.Cause == worker.OutOfTime:
		return Result{Kind: p.hang, Detail: "a hang while " + p.name + ": " + death.How}, nil
	case death.Cause == worker.OutOfMemory:
		return Result{Kind: corpus.Crash, Site: "memory blow-up while " + p.name, Detail: "a memory blow-up while " + p.name + ": " + death.How}, nil
	}
	site, telling := crashSite(death)
	result := Result{Kind: corpus.Crash, Detail: site + " while " + p.name}
	if telling {
		result.Site = result.Detail
	}
	return result, nil
}

var varying = regexp.MustCompile("0x[0-9a-fA-F]+|[0-9]+|`[^']*'|\"[^\"]*\"")

// gist returns the first line of a message, less the numbers and names that
// vary between messages with one cause.
func gist(message string) string { return varying.ReplaceAllString(firstLine(message), "_") }

var errorLine = regexp.MustCompile(`(?im)^.*error.*`)

// rejection makes a result of a compiler's log, which may start with a heading or warnings.
func rejection(log string) Result {
	message := firstLine(cmp.Or(errorLine.FindString(log), strings.TrimSpace(log), "it gave no message"))
	return Result{Kind: corpus.Rejected, Site: gist(message), Detail: message}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.ToValidUTF8(strings.Map(func(r rune) rune { return max(r, ' ') }, line[:min(len(line), 300)]), "?")
}
