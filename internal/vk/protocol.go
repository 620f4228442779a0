// Package vk runs compute tests on a Vulkan driver, through the loader and
// without cgo. It runs only inside a worker process.
package vk

import (
	"github.com/unrollfuzz/unrollfuzz/internal/worker"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Role is the worker role that Serve answers to.
const Role = "vulkan"

// Request has one of its fields set. The first of a worker is Open.
type Request struct {
	Open *Open
	Job  *Job
}

// Open says which device to use, of those that the loader finds.
type Open struct {
	// Device is part of the name of a hardware device, or its number among them.
	// If it is empty the device must be a software one.
	Device string
	// ListDevices asks for the names of the hardware devices, and opens none.
	ListDevices bool
}

// Driver is what a driver says of itself.
type Driver struct {
	Device  string // such as "llvmpipe (LLVM 15.0.6, 256 bits)"
	Version string // such as "Mesa 22.3.6"
}

func (d Driver) String() string { return d.Device + ", " + d.Version }

// Reply answers a request. A Job gets one when it is compiled, and then, unless
// that has an Error, Unsupported or a Failure, one when it is done.
type Reply struct {
	worker.Trouble
	Driver  Driver
	Devices []string

	Unsupported string // the limit of the device that the job is past
	Failure     *Failure
	Pixels      []shader.Pixel // for each probe
}

// Failure is a call that handled a job's module, and did not return VK_SUCCESS.
type Failure struct {
	Call   string
	Result Result
}

func (f *Failure) Error() string { return f.Call + " returned " + f.Result.String() }

// OutOfMemory reports whether the driver says that it ran out of memory.
func (f *Failure) OutOfMemory() bool {
	return f.Result == ErrorOutOfHostMemory || f.Result == ErrorOutOfDeviceMemory
}

// DeviceLost reports whether the worker is of no more use.
func (f *Failure) DeviceLost() bool { return f.Result == ErrorDeviceLost }
