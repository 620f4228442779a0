// Package vktest makes a real Vulkan driver stand in for a faulty one.
package vktest

import (
	"unsafe"

	"github.com/unrollfuzz/unrollfuzz/internal/vk"
)

// FailPipelines returns a layer for vk.ServeWith. vkCreateComputePipelines then returns
// what answer does for the SPIR-V, and reaches the driver only if that is vk.Success.
func FailPipelines(answer func(module []byte) vk.Result) func(*vk.API) {
	return func(api *vk.API) {
		driver := *api
		var result vk.Result // A worker has one module at a time.
		api.CreateShaderModule = func(device vk.Handle, info *vk.ShaderModuleInfo, allocator uintptr, module *vk.Handle) vk.Result {
			result = answer(unsafe.Slice(info.Code, info.Size))
			return driver.CreateShaderModule(device, info, allocator, module)
		}
		api.CreateComputePipelines = func(device, cache vk.Handle, n uint32, infos *vk.ComputePipelineInfo, allocator uintptr, pipelines *vk.Handle) vk.Result {
			if result != vk.Success {
				return result
			}
			return driver.CreateComputePipelines(device, cache, n, infos, allocator, pipelines)
		}
	}
}
