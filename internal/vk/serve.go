package vk

import (
	"errors"

	"github.com/unrollfuzz/unrollfuzz/internal/worker"
)

// Serve answers requests for ever if this process is a Vulkan worker, and otherwise returns.
func Serve() { ServeWith(func(*API) {}) }

// ServeWith is Serve with a layer, which may wrap the driver's functions before any is called.
func ServeWith(layer func(*API)) {
	s := server{layer: layer}
	worker.Serve(Role, func(request Request, reply func(Reply)) {
		var result Reply
		var err error
		if request.Open != nil {
			result, err = s.open(request.Open)
		} else {
			result, err = s.device.run(request.Job, func() { reply(Reply{}) })
		}
		if failure, ok := errors.AsType[*Failure](err); ok {
			result.Failure = failure
		} else if err != nil {
			result.Error = err.Error()
		}
		reply(result)
	})
}

type server struct {
	layer  func(*API)
	device *device
}

func (s *server) open(o *Open) (Reply, error) {
	api, err := loadAPI()
	if err != nil {
		return Reply{}, err
	}
	s.layer(api)
	software, hardware, err := physicalDevices(api)
	if err != nil || o.ListDevices {
		return Reply{Devices: names(hardware)}, err
	}
	physical, err := choose(o.Device, software, hardware)
	if err != nil {
		return Reply{}, err
	}
	s.device, err = openDevice(api, physical)
	return Reply{Driver: physical.driver(api)}, err
}
