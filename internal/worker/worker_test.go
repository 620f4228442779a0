package worker

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
)

const testRole = "test"

type order string

var hoard [][]byte

func obey(o order, reply func(int)) {
	switch o {
	case "spin":
		for {
			_ = time.Now()
		}
	case "sleep":
		time.Sleep(time.Hour)
	case "nap":
		time.Sleep(300 * time.Millisecond)
	case "hoard":
		for range 1024 {
			hoard = append(hoard, []byte(strings.Repeat("x", 1<<20)))
		}
		time.Sleep(time.Hour)
	case "crash":
		panic("on purpose")
	case "fork":
		child := exec.Command("sleep", "3600")
		if child.Start() == nil {
			reply(child.Process.Pid)
		}
		time.Sleep(time.Hour)
	}
	reply(os.Getpid())
}

func TestMain(m *testing.M) {
	Serve(testRole, obey)
	m.Run()
}

var roomy = Limits{CPU: time.Minute, Idle: time.Minute, Memory: 1 << 30}

// start returns a child that is up, and its process ID.
func start(t *testing.T) (*Process[order, int], int) {
	t.Helper()
	p, err := Start[order, int](testRole, nil, true)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	p.Send("answer")
	pid, err := p.Receive(t.Context(), roomy)
	if err != nil {
		t.Fatal(err)
	}
	return p, pid
}

func causeOf(err error) Cause {
	if death, ok := errors.AsType[*Death](err); ok {
		return death.Cause
	}
	return 0
}

func TestCausesAreToldApart(t *testing.T) {
	for _, c := range []struct {
		order  order
		limits Limits
		signal syscall.Signal
		want   Cause
	}{
		{"nap", Limits{100 * time.Millisecond, time.Minute, 1 << 30}, 0, 0},
		{"spin", Limits{100 * time.Millisecond, time.Minute, 1 << 30}, 0, OutOfTime},
		{"sleep", Limits{time.Minute, 100 * time.Millisecond, 1 << 30}, 0, OutOfTime},
		{"hoard", Limits{time.Minute, time.Minute, 100 << 20}, 0, OutOfMemory},
		{"crash", roomy, 0, Crashed},
		{"sleep", roomy, syscall.SIGKILL, Disturbed},
		{"sleep", roomy, syscall.SIGSEGV, Disturbed},
		{"spin", Limits{time.Second, time.Second, 1 << 30}, syscall.SIGSTOP, Disturbed},
	} {
		p, pid := start(t)
		if p.Send(c.order); syscall.Kill(pid, c.signal) != nil {
			t.Fatal("no child")
		}
		if _, err := p.Receive(t.Context(), c.limits); causeOf(err) != c.want {
			t.Errorf("%s with signal %d: got %v", c.order, c.signal, err)
		}
	}
}

func waitUntilGone(t *testing.T, pid int) {
	t.Helper()
	for range 1000 {
		proc, _ := procfs.NewProc(pid)
		if stat, err := proc.Stat(); err != nil || stat.State == "Z" {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("process " + strconv.Itoa(pid) + " lives on")
}

func TestNothingOutlivesTheParent(t *testing.T) {
	for _, leave := range []func(*Process[order, int]){
		func(p *Process[order, int]) { _ = p.requests.Close() }, // all that the child sees of a killed parent
		func(p *Process[order, int]) {
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			_, _ = p.Receive(ctx, roomy)
		},
	} {
		p, child := start(t)
		p.Send("fork")
		grandchild, err := p.Receive(t.Context(), roomy)
		if err != nil {
			t.Fatal(err)
		}
		leave(p)
		waitUntilGone(t, child)
		waitUntilGone(t, grandchild)
	}
}
