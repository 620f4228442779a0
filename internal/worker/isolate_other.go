//go:build !linux

package worker

import (
	"errors"
	"syscall"
)

const self = "unrollfuzz"

func isolated() (*syscall.SysProcAttr, error) {
	return nil, errors.New("targets other than builtin need Linux")
}
