package vk

import "fmt"

// exceeded names a limit that the job is past, or is empty. A driver need not check.
func (l *limits) exceeded(job *Job) (why string) {
	within := func(what string, n int, most uint32) {
		if n > int(most) {
			why = fmt.Sprintf("the test needs %d %s, and the device allows %d", n, what, most)
		}
	}
	within("bytes of uniforms", job.Uniforms.Size*wordBytes, l.uniformRange)
	within("bytes of buffer", job.Results.Size*wordBytes, l.storageRange)
	within("invocations in a work group", job.LocalSize[0]*job.LocalSize[1]*job.LocalSize[2], l.invocations)
	for axis, size := range job.LocalSize {
		within("invocations along one axis", size, l.localSize[axis])
		for _, step := range job.Steps {
			if step.Dispatch != nil {
				within("work groups along one axis", step.Dispatch.Groups[axis], l.groups[axis])
			}
		}
	}
	return why
}
