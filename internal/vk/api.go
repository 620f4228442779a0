package vk

import "unsafe"

// The constants are from Khronos's vulkan_core.h.
const (
	vulkan12 = 1<<22 | 2<<12
	vulkan13 = 1<<22 | 3<<12

	deviceTypeCPU           = 4
	queueCompute            = 0x2
	memoryHostVisible       = 0x2
	memoryHostCoherent      = 0x4
	usageTransferSource     = 0x1
	usageTransferDest       = 0x2
	usageUniformBuffer      = 0x10
	usageStorageBuffer      = 0x20
	descriptorUniformBuffer = 6
	descriptorStorageBuffer = 7
	shaderStageCompute      = 0x20
	bindPointCompute        = 1
	oneTimeSubmit           = 0x1
	stageComputeShader      = 0x800
	stageTransfer           = 0x1000
	stageHost               = 0x4000
	accessUniformRead       = 0x8
	accessShaderRead        = 0x20
	accessShaderWrite       = 0x40
	accessTransferRead      = 0x800
	accessTransferWrite     = 0x1000
	accessHostRead          = 0x2000
)

// Handle is any Vulkan object. They are all 64 bits on the machines that purego serves.
type Handle uint64

// API holds the Vulkan functions, each under its name less the vk. The allocator is always zero.
type API struct {
	AllocateCommandBuffers                 func(device Handle, info *commandBufferInfo, buffers *Handle) Result
	AllocateDescriptorSets                 func(device Handle, info *descriptorSetInfo, sets *Handle) Result
	AllocateMemory                         func(device Handle, info *memoryInfo, allocator uintptr, memory *Handle) Result
	BeginCommandBuffer                     func(commands Handle, info *beginInfo) Result
	BindBufferMemory                       func(device, buffer, memory Handle, offset uint64) Result
	CmdBindDescriptorSets                  func(commands Handle, point uint32, layout Handle, first, n uint32, sets *Handle, nOffsets uint32, offsets *uint32)
	CmdBindPipeline                        func(commands Handle, point uint32, pipeline Handle)
	CmdCopyBuffer                          func(commands, from, to Handle, n uint32, regions *bufferCopy)
	CmdDispatch                            func(commands Handle, x, y, z uint32)
	CmdPipelineBarrier                     func(commands Handle, before, after, flags, n uint32, barriers *memoryBarrier, nBuffers, buffers, nImages, images uintptr)
	CreateBuffer                           func(device Handle, info *bufferInfo, allocator uintptr, buffer *Handle) Result
	CreateCommandPool                      func(device Handle, info *commandPoolInfo, allocator uintptr, pool *Handle) Result
	CreateComputePipelines                 func(device, cache Handle, n uint32, infos *ComputePipelineInfo, allocator uintptr, pipelines *Handle) Result
	CreateDescriptorPool                   func(device Handle, info *descriptorPoolInfo, allocator uintptr, pool *Handle) Result
	CreateDescriptorSetLayout              func(device Handle, info *setLayoutInfo, allocator uintptr, layout *Handle) Result
	CreateDevice                           func(physical Handle, info *deviceInfo, allocator uintptr, device *Handle) Result
	CreateInstance                         func(info *instanceInfo, allocator uintptr, instance *Handle) Result
	CreatePipelineLayout                   func(device Handle, info *pipelineLayoutInfo, allocator uintptr, layout *Handle) Result
	CreateShaderModule                     func(device Handle, info *ShaderModuleInfo, allocator uintptr, module *Handle) Result
	DestroyBuffer                          func(device, buffer Handle, allocator uintptr)
	DestroyPipeline                        func(device, pipeline Handle, allocator uintptr)
	DestroyShaderModule                    func(device, module Handle, allocator uintptr)
	EndCommandBuffer                       func(commands Handle) Result
	EnumeratePhysicalDevices               func(instance Handle, n *uint32, devices *Handle) Result
	FreeMemory                             func(device, memory Handle, allocator uintptr)
	GetBufferMemoryRequirements            func(device, buffer Handle, requirements *memoryRequirements)
	GetDeviceQueue                         func(device Handle, family, index uint32, queue *Handle)
	GetPhysicalDeviceMemoryProperties      func(physical Handle, properties *memoryProperties)
	GetPhysicalDeviceProperties            func(physical Handle, properties *properties)
	GetPhysicalDeviceProperties2           func(physical Handle, properties *properties2)
	GetPhysicalDeviceQueueFamilyProperties func(physical Handle, n *uint32, families *queueFamily)
	MapMemory                              func(device, memory Handle, offset, size uint64, flags uint32, data *unsafe.Pointer) Result
	QueueSubmit                            func(queue Handle, n uint32, infos *submitInfo, fence Handle) Result
	QueueWaitIdle                          func(queue Handle) Result
	ResetCommandPool                       func(device, pool Handle, flags uint32) Result
	UpdateDescriptorSets                   func(device Handle, n uint32, writes *descriptorWrite, nCopies uint32, copies uintptr)
}
