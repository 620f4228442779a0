package vk

import "unsafe"

// The values of VkStructureType.
const (
	typeApplication     = 0
	typeInstance        = 1
	typeQueue           = 2
	typeDevice          = 3
	typeSubmit          = 4
	typeMemory          = 5
	typeBuffer          = 12
	typeShaderModule    = 16
	typeShaderStage     = 18
	typeComputePipeline = 29
	typePipelineLayout  = 30
	typeSetLayout       = 32
	typeDescriptorPool  = 33
	typeDescriptorSet   = 34
	typeDescriptorWrite = 35
	typeCommandPool     = 39
	typeCommandBuffer   = 40
	typeBegin           = 42
	typeMemoryBarrier   = 46
	typeProperties2     = 1000059001
	typeDriver          = 1000196000
)

// header starts most structs. In all of them, a blank field is one that stays zero or is not read.
type header struct {
	sType uint32
	next  unsafe.Pointer
}

func tagged(sType uint32) header { return header{sType: sType} }

type applicationInfo struct { // VkApplicationInfo
	header
	_             [3]uintptr // names and versions
	_, apiVersion uint32
}

type instanceInfo struct { // VkInstanceCreateInfo
	header
	_           uint32
	application *applicationInfo
	_           [4]uintptr // layers and extensions
}

type properties struct { // VkPhysicalDeviceProperties
	apiVersion, driverVersion uint32
	_                         [2]uint32
	deviceType                uint32
	name                      [256]byte
	_                         [16]byte
	limits                    limits
	_                         [5]uint32
}

type limits struct { // VkPhysicalDeviceLimits
	_                          [3]uint64
	uniformRange, storageRange uint32
	_                          [47]uint32
	groups                     [3]uint32
	invocations                uint32
	localSize                  [3]uint32
	_                          [32]uint64
}

type properties2 struct { // VkPhysicalDeviceProperties2
	header
	_ properties
}

type driverProperties struct { // VkPhysicalDeviceDriverProperties
	header
	_    uint32
	_    [256]byte
	info [256]byte
	_    uint32
}

type queueFamily struct { // VkQueueFamilyProperties
	flags uint32
	_     [5]uint32
}

type memoryProperties struct { // VkPhysicalDeviceMemoryProperties
	nTypes uint32
	types  [32]struct{ flags, _ uint32 }
	_      uint32
	_      [16][2]uint64
}

type queueInfo struct { // VkDeviceQueueCreateInfo
	header
	_, family, n uint32
	priorities   *float32
}

type deviceInfo struct { // VkDeviceCreateInfo
	header
	_, nQueues uint32
	queues     *queueInfo
	_          [5]uintptr // layers, extensions and features
}

type bufferInfo struct { // VkBufferCreateInfo
	header
	_           uint32
	size        uint64
	usage, _, _ uint32
	_           uintptr
}

type memoryRequirements struct { // VkMemoryRequirements
	size, _ uint64
	types   uint32
}

type memoryInfo struct { // VkMemoryAllocateInfo
	header
	size       uint64
	memoryType uint32
}

type setBinding struct { // VkDescriptorSetLayoutBinding
	binding, descriptorType, n, stages uint32
	_                                  uintptr
}

type setLayoutInfo struct { // VkDescriptorSetLayoutCreateInfo
	header
	_, n     uint32
	bindings *setBinding
}

type pipelineLayoutInfo struct { // VkPipelineLayoutCreateInfo
	header
	_, n       uint32
	setLayouts *Handle
	_          [2]uintptr // push constants
}

type poolSize struct { // VkDescriptorPoolSize
	descriptorType, n uint32
}

type descriptorPoolInfo struct { // VkDescriptorPoolCreateInfo
	header
	_, sets, n uint32
	sizes      *poolSize
}

type descriptorSetInfo struct { // VkDescriptorSetAllocateInfo
	header
	pool    Handle
	n       uint32
	layouts *Handle
}

type bufferRange struct { // VkDescriptorBufferInfo
	buffer       Handle
	offset, size uint64
}

type descriptorWrite struct { // VkWriteDescriptorSet
	header
	set                           Handle
	binding, _, n, descriptorType uint32
	_                             uintptr
	buffers                       *bufferRange
	_                             uintptr
}

// ShaderModuleInfo is a VkShaderModuleCreateInfo.
type ShaderModuleInfo struct {
	header
	_    uint32
	Size uintptr
	Code *byte
}

type stageInfo struct { // VkPipelineShaderStageCreateInfo
	header
	_, stage uint32
	module   Handle
	entry    *byte
	_        uintptr
}

// ComputePipelineInfo is a VkComputePipelineCreateInfo.
type ComputePipelineInfo struct {
	header
	_         uint32
	stage     stageInfo
	layout, _ Handle
	_         int32
}

type commandPoolInfo struct { // VkCommandPoolCreateInfo
	header
	_, family uint32
}

type commandBufferInfo struct { // VkCommandBufferAllocateInfo
	header
	pool Handle
	_, n uint32
}

type beginInfo struct { // VkCommandBufferBeginInfo
	header
	flags uint32
	_     uintptr
}

type bufferCopy struct { // VkBufferCopy
	from, to, size uint64
}

type memoryBarrier struct { // VkMemoryBarrier
	header
	before, after uint32
}

type submitInfo struct { // VkSubmitInfo
	header
	_        [3]uintptr // semaphores to wait for
	n        uint32
	commands *Handle
	_        [2]uintptr // semaphores to signal
}
