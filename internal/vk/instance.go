package vk

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/unrollfuzz/unrollfuzz/internal/native"
)

const loader = "libvulkan.so.1"

// physicalDevice is a device that is not open yet.
type physicalDevice struct {
	handle Handle
	properties
}

func loadAPI() (*API, error) {
	find, err := native.Open(loader)
	if err != nil {
		return nil, err
	}
	api := native.Bind[API]("vk", find)
	if api.GetPhysicalDeviceProperties2 == nil {
		return nil, fmt.Errorf("%s is older than Vulkan 1.1", loader)
	}
	return api, nil
}

// physicalDevices makes the instance, which lasts as long as the process.
func physicalDevices(api *API) (software, hardware []physicalDevice, err error) {
	var instance Handle
	info := &instanceInfo{header: tagged(typeInstance), application: &applicationInfo{header: tagged(typeApplication), apiVersion: vulkan13}}
	if err := check("vkCreateInstance", api.CreateInstance(info, 0, &instance)); err != nil {
		return nil, nil, fmt.Errorf("no Vulkan driver starts: %w", err)
	}
	var handles [64]Handle
	n := uint32(len(handles))
	if err := check("vkEnumeratePhysicalDevices", api.EnumeratePhysicalDevices(instance, &n, &handles[0])); err != nil {
		return nil, nil, fmt.Errorf("there is no Vulkan device: %w", err)
	}
	for _, handle := range handles[:n] {
		p := physicalDevice{handle: handle}
		if api.GetPhysicalDeviceProperties(handle, &p.properties); p.deviceType == deviceTypeCPU {
			software = append(software, p)
		} else {
			hardware = append(hardware, p)
		}
	}
	return software, hardware, nil
}

func names(devices []physicalDevice) []string {
	var all []string
	for _, p := range devices {
		all = append(all, goString(p.name[:]))
	}
	return all
}

// choose returns the named hardware device, or with no name a software one.
func choose(name string, software, hardware []physicalDevice) (physicalDevice, error) {
	if name == "" {
		if len(software) == 0 {
			return physicalDevice{}, errors.New("there is no software Vulkan device; hardware runs only with --device")
		}
		return software[0], nil
	}
	i, err := native.ChooseDevice(name, names(hardware))
	if err != nil {
		return physicalDevice{}, err
	}
	return hardware[i], nil
}

func (p *physicalDevice) driver(api *API) Driver {
	d := Driver{Device: goString(p.name[:]), Version: fmt.Sprintf("driver %#x", p.driverVersion)}
	if p.apiVersion < vulkan12 {
		return d
	}
	facts := &driverProperties{header: tagged(typeDriver)}
	api.GetPhysicalDeviceProperties2(p.handle, &properties2{header: header{typeProperties2, unsafe.Pointer(facts)}})
	// Lavapipe repeats the LLVM version, which is in its name.
	if version, _, _ := strings.Cut(goString(facts.info[:]), " (LLVM"); version != "" {
		d.Version = version
	}
	return d
}

func goString(chars []byte) string {
	text, _, _ := bytes.Cut(chars, []byte{0})
	return string(text)
}
