// Package worker runs foreign code in a child process, which is this same
// program. The child has a time limit and a memory cap, and dies with its parent.
//
// Time is counted only while the child runs or chooses to sleep, so a slow or
// loaded machine is never taken for a hang.
package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// roleVariable tells a child what to serve.
const roleVariable = "UNROLLFUZZ_WORKER"

// Limits is what a child may use before its next reply.
type Limits struct {
	CPU    time.Duration
	Idle   time.Duration // asleep, as when it waits for a GPU or a remote device
	Memory int           // bytes, resident
}

// Cause is why a child gave no reply.
type Cause uint8

// The causes.
const (
	Crashed Cause = iota + 1
	OutOfTime
	OutOfMemory
	// Disturbed means killed or stopped from outside, which says nothing of its work.
	Disturbed
)

// Death is the error of a child that gave no reply. The child is gone.
type Death struct {
	Cause  Cause
	How    string // such as "segmentation fault"
	Stderr string // the start of what it printed since its last request
}

func (d *Death) Error() string { return "the worker ended: " + d.How }

// Process is a child that takes Requests and gives Replies.
type Process[Request, Reply any] struct {
	cmd      *exec.Cmd
	requests *os.File
	encoder  *gob.Encoder
	replies  chan Reply
	stderr   *Head
	meter    meter
	mapped   []*procfs.ProcMap
}

// Start runs this program again in a role, with env added to the environment.
// If the child starts programs of its own, they count towards its limits.
func Start[Request, Reply any](role string, env []string, hasChildren bool) (*Process[Request, Reply], error) {
	childIn, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	replies, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, requests.Close())
	}
	defer childOut.Close()

	p := &Process[Request, Reply]{requests: requests, encoder: gob.NewEncoder(requests), replies: make(chan Reply, 4), stderr: &Head{}}
	p.cmd = exec.Command(self)
	p.cmd.Args[0] = "unrollfuzz-worker"
	p.cmd.Env = append(append(os.Environ(), roleVariable+"="+role, "GOMAXPROCS=2", "GOTRACEBACK=single"), env...)
	p.cmd.ExtraFiles = []*os.File{childIn, childOut}
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = p.stderr, p.stderr, time.Second
	if p.cmd.SysProcAttr, err = isolated(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, requests.Close(), replies.Close())
	}
	p.meter = meter{pid: p.cmd.Process.Pid, wholeGroup: hasChildren}
	go func() {
		defer replies.Close()
		defer close(p.replies)
		for decoder := gob.NewDecoder(replies); ; {
			var reply Reply
			if decoder.Decode(&reply) != nil {
				return
			}
			p.replies <- reply
		}
	}()
	return p, nil
}

// Send makes a request. It does not wait, as a stopped child would never read
// it. If the child is dead, Receive says so.
func (p *Process[Request, Reply]) Send(request Request) {
	p.stderr.Reset()
	go func() { _ = p.encoder.Encode(request) }()
}

const (
	firstPoll = 10 * time.Millisecond
	lastPoll  = 100 * time.Millisecond
	// stoppedPatience is how long a child may stay stopped before it is replaced.
	stoppedPatience = 2 * time.Second
)

// Receive waits for the next reply. On any error the child is gone. The error
// is a *Death unless ctx has ended.
func (p *Process[Request, Reply]) Receive(ctx context.Context, limits Limits) (reply Reply, err error) {
	var first *usage
	var idle, stopped time.Duration
	// Looking is not free, and most replies come well within their limit.
	for wait := min(max(firstPoll, limits.CPU/4), lastPoll); ; wait = min(wait+firstPoll, lastPoll) {
		select {
		case reply, ok := <-p.replies:
			if !ok {
				return reply, p.died()
			}
			return reply, nil
		case <-ctx.Done():
			p.Close()
			return reply, ctx.Err()
		case <-time.After(wait):
		}
		now := p.meter.read()
		if first == nil {
			first = &now
		}
		switch now.state {
		case asleep:
			idle += wait
		case halted:
			stopped += wait
		}
		switch {
		case len(p.replies) > 0:
		case now.memory > limits.Memory:
			return reply, p.kill(OutOfMemory, fmt.Sprintf("it used more than %d MiB", limits.Memory>>20))
		case now.cpu-first.cpu > limits.CPU:
			return reply, p.kill(OutOfTime, "still busy after "+limits.CPU.Round(time.Millisecond).String()+" of CPU time")
		case idle > limits.Idle:
			return reply, p.kill(OutOfTime, "still waiting after "+limits.Idle.String())
		case stopped > stoppedPatience:
			return reply, p.kill(Disturbed, "it was stopped")
		}
	}
}

// Pid returns the child's process ID.
func (p *Process[Request, Reply]) Pid() int { return p.meter.pid }

// Memory returns how many bytes the child has resident.
func (p *Process[Request, Reply]) Memory() int { return p.meter.read().memory }

func (p *Process[Request, Reply]) kill(cause Cause, how string) *Death {
	if cause == OutOfTime && !p.meter.wholeGroup {
		// On this signal Go prints where the child is, and exits.
		_ = p.cmd.Process.Signal(syscall.SIGQUIT)
		select {
		case <-p.replies:
		case <-time.After(time.Second):
		}
	}
	p.Close()
	return &Death{cause, how, p.stderr.String()}
}

// sentSignal matches how Go reports a fatal signal that came from kill, and not from a fault.
var sentSignal = regexp.MustCompile(`(?m)^PC=\S+ m=\d+ sigcode=0\b`)

// died reports on a child that has closed its end.
func (p *Process[Request, Reply]) died() *Death {
	_ = p.cmd.Wait()
	p.Close()
	death := DeathOf(p.cmd.ProcessState, p.stderr.String())
	if sentSignal.MatchString(death.Stderr) {
		death.Cause = Disturbed
	}
	return death
}

// DeathOf describes how a process ended.
func DeathOf(state *os.ProcessState, stderr string) *Death {
	status := state.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		return &Death{Crashed, state.String(), stderr}
	}
	switch signal := status.Signal(); signal {
	case syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP:
		return &Death{Disturbed, signal.String(), stderr}
	default:
		return &Death{Crashed, signal.String(), stderr}
	}
}

// Close ends the child and all that it started. It may be called again.
func (p *Process[Request, Reply]) Close() {
	if p.requests == nil {
		return
	}
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	_ = p.cmd.Wait()
	_ = p.requests.Close()
	for p.requests = nil; len(p.replies) > 0; {
		<-p.replies
	}
}
