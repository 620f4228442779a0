package target

import (
	"context"
	"errors"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/worker"
)

// A worker that has leaked this much is replaced, long before the cap would blame a shader.
const (
	leakLimit      = memoryCap / 2
	leakCheckEvery = 64
)

// answer is a worker's reply, which may say that it could not do as asked.
type answer interface{ Err() error }

// host keeps a driver alive in a worker process.
type host[Request any, Reply answer] struct {
	role   string
	env    []string
	hello  Request                         // opens the driver
	worker *worker.Process[Request, Reply] // nil between a death and the next job
	jobs   int
	hung   bool // a guarded shader has hung the device
}

// hastyEnv stops llvmpipe and lavapipe from having LLVM optimise, which takes half
// their time, and gives them four lanes. Their own loop passes come before that.
var hastyEnv = []string{"GALLIVM_PERF=nopt", "LP_NATIVE_VECTOR_WIDTH=128"}

// with returns a second host for the driver, with more in its environment.
func (h *host[Request, Reply]) with(env ...string) *host[Request, Reply] {
	return &host[Request, Reply]{role: h.role, hello: h.hello, env: slices.Concat(h.env, env)}
}

// open starts the driver, and returns its reply to hello.
func (h *host[Request, Reply]) open(ctx context.Context) (Reply, error) {
	return undisturbed(ctx, func() (Reply, error) { return h.start(ctx) })
}

func (h *host[Request, Reply]) start(ctx context.Context) (reply Reply, err error) {
	if h.worker, err = worker.Start[Request, Reply](h.role, h.env, false); err != nil {
		return reply, err
	}
	h.worker.Send(h.hello)
	reply, err = h.receive(ctx, starting.limits(0, false))
	if death, ok := errors.AsType[*worker.Death](err); ok && death.Cause != worker.Disturbed {
		return reply, errors.New("the driver crashed or hung as it started")
	}
	if err == nil {
		h.worker.MapLibraries()
	}
	return reply, err
}

// send gives the driver a job, and returns what names the site if it dies of that.
func (h *host[Request, Reply]) send(ctx context.Context, job Request) (siteFinder, error) {
	if h.hung {
		return nil, &Unavailable{"a shader hung the device in spite of its guard, so nothing more is run on it"}
	}
	if h.jobs++; h.jobs%leakCheckEvery == 0 && h.worker != nil && h.worker.Memory() > leakLimit {
		h.Close()
	}
	if h.worker == nil {
		if _, err := h.start(ctx); err != nil {
			return nil, err
		}
	}
	h.worker.Send(job)
	return crashSiteIn(h.worker.Locate), nil
}

func (h *host[Request, Reply]) receive(ctx context.Context, limits worker.Limits) (Reply, error) {
	reply, err := h.worker.Receive(ctx, limits)
	if err == nil {
		err = reply.Err()
	}
	if err != nil {
		h.Close()
	}
	return reply, err
}

// afterRunning makes a hang the last thing that guarded hardware is asked to do.
func (h *host[Request, Reply]) afterRunning(r Result, on Info, lost bool) Result {
	h.hung = on.Guarded && (lost || r.Kind == corpus.NonTermination)
	r.Final = h.hung
	return r
}

func (h *host[Request, Reply]) Close() {
	if h.worker != nil {
		h.worker.Close()
		h.worker = nil
	}
}
