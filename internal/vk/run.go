package vk

import (
	"errors"

	"github.com/unrollfuzz/unrollfuzz/internal/native"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// run calls compiled between compiling and running.
func (d *device) run(job *Job, compiled func()) (Reply, error) {
	if why := d.physical.limits.exceeded(job); why != "" {
		return Reply{Unsupported: why}, nil
	}
	if err := d.load(job); err != nil {
		return Reply{}, err
	}
	pipeline, err := d.compile(job.Module)
	if err != nil {
		return Reply{}, err
	}
	defer d.DestroyPipeline(d.handle, pipeline, 0)
	// Lavapipe finishes compiling at the first dispatch, even one of no work groups.
	if err := d.submit(pipeline, []Step{{Dispatch: &shader.Dispatch{}}}); err != nil {
		return Reply{}, err
	}
	compiled()
	if err := d.submit(pipeline, job.Steps); err != nil {
		return Reply{}, err
	}
	return Reply{Pixels: job.pixels(d.buffer.words)}, nil
}

func (d *device) load(job *Job) error {
	if err := d.reserve(len(job.Memory)); err != nil {
		return err
	}
	copy(d.buffer.words, job.Memory)
	d.bind(resultBinding, job.Results)
	// A range cannot be empty, and a descriptor left alone may name a buffer that is gone.
	if job.Uniforms.Size == 0 {
		d.bind(uniformBinding, Span{Size: pixelWords})
	} else {
		d.bind(uniformBinding, job.Uniforms)
	}
	return nil
}

func (d *device) compile(code []byte) (pipeline Handle, err error) {
	if len(code) == 0 || len(code)%wordBytes != 0 {
		return 0, errors.New("the module is not SPIR-V")
	}
	var module Handle
	moduleInfo := &ShaderModuleInfo{header: tagged(typeShaderModule), Size: uintptr(len(code)), Code: &code[0]}
	if err := blame("vkCreateShaderModule", d.CreateShaderModule(d.handle, moduleInfo, 0, &module)); err != nil {
		return 0, err
	}
	defer d.DestroyShaderModule(d.handle, module, 0)
	info := &ComputePipelineInfo{
		header: tagged(typeComputePipeline), layout: d.layout,
		stage: stageInfo{header: tagged(typeShaderStage), stage: shaderStageCompute, module: module, entry: native.CString("main")},
	}
	err = blame("vkCreateComputePipelines", d.CreateComputePipelines(d.handle, 0, 1, info, 0, &pipeline))
	return pipeline, err
}

// submit carries out the steps, and waits until the host can read what they wrote.
func (d *device) submit(pipeline Handle, steps []Step) error {
	if err := check("vkResetCommandPool", d.ResetCommandPool(d.handle, d.pool, 0)); err != nil {
		return err
	}
	if err := check("vkBeginCommandBuffer", d.BeginCommandBuffer(d.commands, &beginInfo{header: tagged(typeBegin), flags: oneTimeSubmit})); err != nil {
		return err
	}
	for _, step := range steps {
		d.record(pipeline, step)
	}
	if err := blame("vkEndCommandBuffer", d.EndCommandBuffer(d.commands)); err != nil {
		return err
	}
	if err := blame("vkQueueSubmit", d.QueueSubmit(d.queue, 1, &submitInfo{header: tagged(typeSubmit), n: 1, commands: &d.commands}, 0)); err != nil {
		return err
	}
	return blame("vkQueueWaitIdle", d.QueueWaitIdle(d.queue))
}

// afterWrites makes what a step wrote visible to any later step, and to the host.
var afterWrites = memoryBarrier{
	header: tagged(typeMemoryBarrier),
	before: accessShaderWrite | accessTransferWrite,
	after:  accessUniformRead | accessShaderRead | accessShaderWrite | accessTransferRead | accessTransferWrite | accessHostRead,
}

func (d *device) record(pipeline Handle, step Step) {
	if step.Dispatch != nil {
		d.CmdBindPipeline(d.commands, bindPointCompute, pipeline)
		d.CmdBindDescriptorSets(d.commands, bindPointCompute, d.layout, 0, 1, &d.set, 0, nil)
		groups := step.Dispatch.Groups
		d.CmdDispatch(d.commands, uint32(groups[0]), uint32(groups[1]), uint32(groups[2]))
	} else {
		from, size := step.From.bytes()
		to, _ := step.To.bytes()
		d.CmdCopyBuffer(d.commands, d.buffer.handle, d.buffer.handle, 1, &bufferCopy{from, to, size})
	}
	const working = stageComputeShader | stageTransfer
	d.CmdPipelineBarrier(d.commands, working, working|stageHost, 0, 1, &afterWrites, 0, 0, 0, 0)
}
