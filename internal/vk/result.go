package vk

import "fmt"

// Result is a VkResult. A positive one is no error to Vulkan, but none of the
// calls that handle a module may return one.
type Result int32

// The results that code tells apart.
const (
	Success                Result = 0
	Incomplete             Result = 5
	ErrorOutOfHostMemory   Result = -1
	ErrorOutOfDeviceMemory Result = -2
	ErrorDeviceLost        Result = -4
)

var resultNames = map[Result]string{
	Success:                "VK_SUCCESS",
	1:                      "VK_NOT_READY",
	2:                      "VK_TIMEOUT",
	3:                      "VK_EVENT_SET",
	4:                      "VK_EVENT_RESET",
	Incomplete:             "VK_INCOMPLETE",
	1000297000:             "VK_PIPELINE_COMPILE_REQUIRED",
	ErrorOutOfHostMemory:   "VK_ERROR_OUT_OF_HOST_MEMORY",
	ErrorOutOfDeviceMemory: "VK_ERROR_OUT_OF_DEVICE_MEMORY",
	-3:                     "VK_ERROR_INITIALIZATION_FAILED",
	ErrorDeviceLost:        "VK_ERROR_DEVICE_LOST",
	-5:                     "VK_ERROR_MEMORY_MAP_FAILED",
	-6:                     "VK_ERROR_LAYER_NOT_PRESENT",
	-7:                     "VK_ERROR_EXTENSION_NOT_PRESENT",
	-8:                     "VK_ERROR_FEATURE_NOT_PRESENT",
	-9:                     "VK_ERROR_INCOMPATIBLE_DRIVER",
	-10:                    "VK_ERROR_TOO_MANY_OBJECTS",
	-11:                    "VK_ERROR_FORMAT_NOT_SUPPORTED",
	-12:                    "VK_ERROR_FRAGMENTED_POOL",
	-13:                    "VK_ERROR_UNKNOWN",
	-1000011001:            "VK_ERROR_VALIDATION_FAILED_EXT",
	-1000012000:            "VK_ERROR_INVALID_SHADER_NV",
	-1000069000:            "VK_ERROR_OUT_OF_POOL_MEMORY",
}

func (r Result) String() string {
	if name, known := resultNames[r]; known {
		return name
	}
	return fmt.Sprintf("VkResult %d", int32(r))
}

// check is for a call whose failure says nothing of any module.
func check(call string, r Result) error {
	if r == Success {
		return nil
	}
	return fmt.Errorf("%s returned %s", call, r)
}

// blame is for a call that handles a module. Its error is a *Failure.
func blame(call string, r Result) error {
	if r == Success {
		return nil
	}
	return &Failure{call, r}
}
