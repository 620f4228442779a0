package vk

import (
	"errors"
	"unsafe"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// leastWords is more than a fuzzed shader needs, so that the buffer seldom grows.
const leastWords = 1 << 16

// buffer is always mapped. Its memory is coherent, so it needs no flushing.
type buffer struct {
	handle, memory Handle
	words          []scalar.Bits
}

// reserve makes the buffer hold at least so many words.
func (d *device) reserve(words int) error {
	if words <= len(d.buffer.words) {
		return nil
	}
	b := &d.buffer
	d.DestroyBuffer(d.handle, b.handle, 0)
	d.FreeMemory(d.handle, b.memory, 0)
	*b, words = buffer{}, max(words, 2*len(b.words), leastWords)

	info := &bufferInfo{header: tagged(typeBuffer), size: uint64(words) * wordBytes, usage: usageTransferSource | usageTransferDest | usageUniformBuffer | usageStorageBuffer}
	if err := check("vkCreateBuffer", d.CreateBuffer(d.handle, info, 0, &b.handle)); err != nil {
		return err
	}
	var needs memoryRequirements
	d.GetBufferMemoryRequirements(d.handle, b.handle, &needs)
	memoryType, err := d.coherentType(needs.types)
	if err != nil {
		return err
	}
	if err := check("vkAllocateMemory", d.AllocateMemory(d.handle, &memoryInfo{tagged(typeMemory), needs.size, memoryType}, 0, &b.memory)); err != nil {
		return err
	}
	if err := check("vkBindBufferMemory", d.BindBufferMemory(d.handle, b.handle, b.memory, 0)); err != nil {
		return err
	}
	var data unsafe.Pointer
	if err := check("vkMapMemory", d.MapMemory(d.handle, b.memory, 0, info.size, 0, &data)); err != nil {
		return err
	}
	b.words = unsafe.Slice((*scalar.Bits)(data), words)
	return nil
}

// coherentType picks one of a mask of memory types. Vulkan promises that a buffer has one.
func (d *device) coherentType(allowed uint32) (uint32, error) {
	const wanted = memoryHostVisible | memoryHostCoherent
	var memory memoryProperties
	d.GetPhysicalDeviceMemoryProperties(d.physical.handle, &memory)
	for i := range memory.nTypes {
		if allowed>>i&1 != 0 && memory.types[i].flags&wanted == wanted {
			return i, nil
		}
	}
	return 0, errors.New("the device has no coherent memory for a buffer")
}
