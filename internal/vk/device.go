package vk

import (
	"errors"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus/amber"
)

// device holds all that lasts from job to job. The end of the process frees it.
type device struct {
	*API
	physical       physicalDevice
	handle, queue  Handle
	layout, set    Handle
	pool, commands Handle
	buffer         buffer
}

func openDevice(api *API, physical physicalDevice) (*device, error) {
	var families [32]queueFamily
	n := uint32(len(families))
	api.GetPhysicalDeviceQueueFamilyProperties(physical.handle, &n, &families[0])
	family := slices.IndexFunc(families[:n], func(f queueFamily) bool { return f.flags&queueCompute != 0 })
	if family < 0 {
		return nil, errors.New("the device has no compute queue")
	}
	d := &device{API: api, physical: physical}
	queue := &queueInfo{header: tagged(typeQueue), family: uint32(family), n: 1, priorities: new(float32(1))}
	if err := check("vkCreateDevice", d.CreateDevice(physical.handle, &deviceInfo{header: tagged(typeDevice), nQueues: 1, queues: queue}, 0, &d.handle)); err != nil {
		return nil, err
	}
	d.GetDeviceQueue(d.handle, queue.family, 0, &d.queue)
	if err := d.makeCommandBuffer(queue.family); err != nil {
		return nil, err
	}
	return d, d.makeDescriptorSet()
}

func (d *device) makeCommandBuffer(family uint32) error {
	if err := check("vkCreateCommandPool", d.CreateCommandPool(d.handle, &commandPoolInfo{header: tagged(typeCommandPool), family: family}, 0, &d.pool)); err != nil {
		return err
	}
	return check("vkAllocateCommandBuffers", d.AllocateCommandBuffers(d.handle, &commandBufferInfo{header: tagged(typeCommandBuffer), pool: d.pool, n: 1}, &d.commands))
}

var (
	resultBinding  = setBinding{binding: amber.ResultBinding, descriptorType: descriptorStorageBuffer, n: 1, stages: shaderStageCompute}
	uniformBinding = setBinding{binding: amber.UniformBinding, descriptorType: descriptorUniformBuffer, n: 1, stages: shaderStageCompute}
)

func (d *device) makeDescriptorSet() error {
	var setLayout, pool Handle
	bindings := []setBinding{resultBinding, uniformBinding}
	setInfo := &setLayoutInfo{header: tagged(typeSetLayout), n: uint32(len(bindings)), bindings: &bindings[0]}
	if err := check("vkCreateDescriptorSetLayout", d.CreateDescriptorSetLayout(d.handle, setInfo, 0, &setLayout)); err != nil {
		return err
	}
	layoutInfo := &pipelineLayoutInfo{header: tagged(typePipelineLayout), n: 1, setLayouts: &setLayout}
	if err := check("vkCreatePipelineLayout", d.CreatePipelineLayout(d.handle, layoutInfo, 0, &d.layout)); err != nil {
		return err
	}
	sizes := []poolSize{{descriptorStorageBuffer, 1}, {descriptorUniformBuffer, 1}}
	poolInfo := &descriptorPoolInfo{header: tagged(typeDescriptorPool), sets: 1, n: uint32(len(sizes)), sizes: &sizes[0]}
	if err := check("vkCreateDescriptorPool", d.CreateDescriptorPool(d.handle, poolInfo, 0, &pool)); err != nil {
		return err
	}
	return check("vkAllocateDescriptorSets", d.AllocateDescriptorSets(d.handle, &descriptorSetInfo{header: tagged(typeDescriptorSet), pool: pool, n: 1, layouts: &setLayout}, &d.set))
}

// bind points a binding at a part of the buffer.
func (d *device) bind(b setBinding, span Span) {
	offset, size := span.bytes()
	d.UpdateDescriptorSets(d.handle, 1, &descriptorWrite{
		header: tagged(typeDescriptorWrite), set: d.set, binding: b.binding, n: 1, descriptorType: b.descriptorType,
		buffers: &bufferRange{d.buffer.handle, offset, size},
	}, 0, 0)
}
