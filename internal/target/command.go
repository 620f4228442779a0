package target

import (
	"cmp"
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

// command is a user's command line, split once into words. No shell reads it,
// and file names go in as whole or partial words.
type command struct {
	words  []string
	env    []string
	dir    string // for the files
	worker *worker.Process[commandRequest, commandReply]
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
	if !c.mentions(inPlaceholder) {
		c.words = slices.Concat(words, []string{inPlaceholder}, appended)
	}
	c.dir, err = os.MkdirTemp("", "unrollfuzz-")
	return c, err
}

func (c *command) mentions(placeholder string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return strings.Contains(word, placeholder) })
}

func (c *command) Close() {
	c.stop()
	_ = os.RemoveAll(c.dir)
}

func (c *command) stop() {
	if c.worker != nil {
		c.worker.Close()
		c.worker = nil
	}
}

// run gives the command a file with that extension. If it names an output file,
// that takes the place of its standard output. A fatal signal is a *worker.Death.
func (c *command) run(ctx context.Context, text, extension string, limits worker.Limits) (commandReply, error) {
	in, out := filepath.Join(c.dir, "in"+extension), filepath.Join(c.dir, "out"+extension)
	if err := errors.Join(os.WriteFile(in, []byte(text), 0o600), os.RemoveAll(out)); err != nil {
		return commandReply{}, err
	}
	names, args := strings.NewReplacer(inPlaceholder, in, outPlaceholder, out), slices.Clone(c.words)
	for i, word := range args {
		args[i] = names.Replace(word)
	}
	reply, err := undisturbed(ctx, func() (commandReply, error) { return c.attempt(ctx, args, limits) })
	if err == nil && !reply.Failed && c.mentions(outPlaceholder) {
		data, _ := os.ReadFile(out)
		reply.Stdout = string(data)
	}
	return reply, err
}

func (c *command) attempt(ctx context.Context, args []string, limits worker.Limits) (reply commandReply, err error) {
	if c.worker == nil {
		if c.worker, err = worker.Start[commandRequest, commandReply](commandRole, c.env, true); err != nil {
			return reply, err
		}
	}
	c.worker.Send(commandRequest{args})
	switch reply, err = c.worker.Receive(ctx, limits); {
	case err != nil:
		c.stop()
		return reply, err
	case reply.Error != "":
		return reply, &Unavailable{reply.Error}
	case reply.Death != nil:
		return reply, reply.Death
	}
	return reply, nil
}

// tried returns on if it gets a shader with no loop right. A command that does
// not would otherwise make a finding of every case.
func tried(ctx context.Context, on Target) (Target, error) {
	s, _ := shader.Parse(shader.Source{Text: "#version 130\nuniform int n; out ivec4 result; void main() { result = ivec4(n); }"})
	surface := shader.Surface{Width: 1, Height: 1, Format: shader.Int32}
	probe := &shader.Probe{Area: surface.Bounds(), Want: shader.Pixel{7, 7, 7, 7}}
	result, err := on.Confirm(ctx, &shader.Test{
		Stages: []*shader.Shader{s}, Surface: surface,
		Commands: []shader.Command{&shader.Set{Name: "n", Values: probe.Want[:1]}, shader.FullDraw, probe},
	})
	if err == nil && result.Kind == "" && slices.Equal(result.Pixels, []shader.Pixel{probe.Want}) {
		return on, nil
	}
	on.Close()
	why := cmp.Or(result.Detail, "a wrong result")
	if err != nil {
		why = err.Error()
	}
	return nil, &Unavailable{fmt.Sprintf("%s fails on a shader with no loop: %s", on.Info().Name, why)}
}
