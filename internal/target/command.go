package target

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/shlex"

	"github.com/unrollfuzz/unrollfuzz/internal/worker"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// A user's command runs under a worker, which ends all that the command started
// when we go.
const commandRole = "command"

// The words of a command that stand for file names.
const (
	inPlaceholder  = "{in}"
	outPlaceholder = "{out}"
)

type commandRequest struct {
	Args []string
}

type commandReply struct {
	Error          string // it could not be started
	Stdout, Stderr string
	Failed         bool
	Death          *worker.Death // if a signal ended it
}

func serveCommand(request commandRequest, reply func(commandReply)) {
	cmd := exec.Command(request.Args[0], request.Args[1:]...)
	stdout, stderr := &worker.Head{Size: shader.MaxSourceBytes + 1}, &worker.Head{}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, stderr, time.Second
	err := cmd.Run()
	if cmd.ProcessState == nil {
		reply(commandReply{Error: err.Error()})
		return
	}
	result := commandReply{Stdout: stdout.String(), Stderr: stderr.String(), Failed: !cmd.ProcessState.Success()}
	// A shell reports a child's fatal signal as 128 plus its number.
	if code := cmd.ProcessState.ExitCode(); code < 0 || code > 128 && code < 160 {
		result.Death = worker.DeathOf(cmd.ProcessState, result.Stderr)
	}
	reply(result)
}

// bench runs programs in a worker, on files in a folder of its own.
type bench struct {
	env    []string
	dir    string
	worker *worker.Process[commandRequest, commandReply]
}

// command is a user's command line, split once into words. No shell reads it,
// and file names go in as whole or partial words.
type command struct {
	bench
	words []string
}

func newCommand(line string, appended ...string) (*command, error) {
	words, err := shlex.Split(line)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("%q is not a command: it is empty or has an open quote", line)
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return nil, &Unavailable{fmt.Sprintf("cannot start %s: %v", words[0], errors.Unwrap(err))}
	}
	c := &command{words: words}
	if !mentions(words, inPlaceholder) {
		c.words = slices.Concat(words, []string{inPlaceholder}, appended)
	}
	return c, c.makeDir()
}

func (b *bench) makeDir() (err error) {
	b.dir, err = os.MkdirTemp("", "unrollfuzz-")
	return err
}

func mentions(words []string, placeholder string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, placeholder) })
}

func (b *bench) Close() {
	b.stop()
	_ = os.RemoveAll(b.dir)
}

func (b *bench) stop() {
	if b.worker != nil {
		b.worker.Close()
		b.worker = nil
	}
}

// run gives the command a file with that extension. If it names an output file,
// that takes the place of its standard output. A fatal signal is a *worker.Death.
func (c *command) run(ctx context.Context, text, extension string, limits worker.Limits) (commandReply, error) {
	return c.filter(ctx, c.words, text, extension, limits)
}

func (b *bench) filter(ctx context.Context, words []string, text, extension string, limits worker.Limits) (commandReply, error) {
	in, out := filepath.Join(b.dir, "in"+extension), filepath.Join(b.dir, "out"+extension)
	if err := errors.Join(os.WriteFile(in, []byte(text), 0o600), os.RemoveAll(out)); err != nil {
		return commandReply{}, err
	}
	names, args := strings.NewReplacer(inPlaceholder, in, outPlaceholder, out), slices.Clone(words)
	for i, word := range args {
		args[i] = names.Replace(word)
	}
	reply, err := undisturbed(ctx, func() (commandReply, error) { return b.attempt(ctx, args, limits) })
	if err == nil && !reply.Failed && mentions(words, outPlaceholder) {
		data, _ := os.ReadFile(out)
		reply.Stdout = string(data)
	}
	reply.Stderr = strings.ReplaceAll(reply.Stderr, b.dir, "")
	return reply, err
}

func (b *bench) attempt(ctx context.Context, args []string, limits worker.Limits) (reply commandReply, err error) {
	if b.worker == nil {
		if b.worker, err = worker.Start[commandRequest, commandReply](commandRole, b.env, true); err != nil {
			return reply, err
		}
	}
	b.worker.Send(commandRequest{args})
	switch reply, err = b.worker.Receive(ctx, limits); {
	case err != nil:
		b.stop()
		return reply, err
	case reply.Error != "":
		return reply, &Unavailable{reply.Error}
	case reply.Death != nil:
		return reply, reply.Death
	}
	return reply, nil
}
