package worker

import "syscall"

// self names this program even after its file is replaced, as by a rebuild during a long run.
const self = "/proc/self/exe"

// isolated gives the child a process group of its own, which can be killed whole
// and which Ctrl-C does not reach. If the parent dies, SIGCONT wakes a stopped
// child to see that.
func isolated() (*syscall.SysProcAttr, error) {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGCONT}, nil
}
