package worker

import (
	"encoding/gob"
	"errors"
	"os"
	"runtime"
	"syscall"
)

// Trouble is the part of a reply that says that the worker could not do as asked.
type Trouble struct{ Error string }

// Err returns nil if there was no trouble.
func (t Trouble) Err() error {
	if t.Error == "" {
		return nil
	}
	return errors.New(t.Error)
}

// Serve does nothing unless this process was started in that role. Then it
// answers requests on one thread until its parent goes, and never returns.
// handle may reply any number of times to each.
func Serve[Request, Reply any](role string, handle func(request Request, reply func(Reply))) {
	if os.Getenv(roleVariable) != role {
		return
	}
	runtime.LockOSThread()
	_ = os.Unsetenv(roleVariable)
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
	const requestFD, replyFD = 3, 4
	syscall.CloseOnExec(requestFD)
	syscall.CloseOnExec(replyFD)

	// The end of the requests means that the parent is gone, however it died. That
	// must be seen while handle is stuck, and take along any program it started.
	requests := make(chan Request)
	go func() {
		for decoder := gob.NewDecoder(os.NewFile(requestFD, "requests")); ; {
			var request Request
			if decoder.Decode(&request) != nil {
				_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
				os.Exit(0)
			}
			requests <- request
		}
	}()
	encoder := gob.NewEncoder(os.NewFile(replyFD, "replies"))
	for request := range requests {
		handle(request, func(reply Reply) { _ = encoder.Encode(reply) })
	}
}
