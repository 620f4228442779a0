package vk

import (
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

const (
	wordBytes  = 4
	pixelWords = len(shader.Pixel{})
	// bindingAlignment is the most that a device may ask of a binding's offset, in words.
	bindingAlignment = 256 / wordBytes
)

// Job is a Test in the form that the worker needs: the contents of one buffer,
// and steps that all go in one submit. Besides what is bound, the buffer holds the
// uniforms for each dispatch, and room for the results at each probe.
type Job struct {
	Module            []byte // SPIR-V
	LocalSize         [3]int
	Surface           shader.Surface
	Memory            []scalar.Bits
	Results, Uniforms Span // what is bound
	Steps             []Step
	Readings          []Reading
}

// Span is a part of a Job's memory, in words.
type Span struct{ Start, Size int }

// Step is a dispatch if that is set, and otherwise a copy.
type Step struct {
	Dispatch *shader.Dispatch
	From, To Span
}

// Reading is a probe, with the copy of the results that it looks at.
type Reading struct {
	Probe   *shader.Probe
	Results Span
}

// NewJob converts t, which must come from amber.AsCompute. module is its shader as SPIR-V.
func NewJob(t *shader.Test, module []byte) *Job {
	s := t.Stage(shader.Compute)
	block := shader.NewUniformBlock(s)
	blank := make([]scalar.Bits, t.Surface.Width*pixelWords)
	j := &Job{Module: module, LocalSize: s.LocalSize, Surface: t.Surface}
	j.Results = j.add(blank)
	j.add(make([]scalar.Bits, bindingAlignment-len(j.Memory)%bindingAlignment))
	j.Uniforms = j.add(block.Words)

	var saved Span // the results as they now are, or empty
	for _, c := range t.Commands {
		switch c := c.(type) {
		case *shader.Set:
			block.Apply(c)
		case *shader.Clear:
			saved = j.add(slices.Repeat(c.Color[:], t.Surface.Width))
			j.Steps = append(j.Steps, Step{From: saved, To: j.Results})
		case *shader.Dispatch:
			if j.Uniforms.Size > 0 {
				j.Steps = append(j.Steps, Step{From: j.add(block.Words), To: j.Uniforms})
			}
			j.Steps, saved = append(j.Steps, Step{Dispatch: c}), Span{}
		case *shader.Probe:
			if saved.Size == 0 {
				saved = j.add(blank)
				j.Steps = append(j.Steps, Step{From: j.Results, To: saved})
			}
			j.Readings = append(j.Readings, Reading{c, saved})
		}
	}
	return j
}

func (j *Job) add(words []scalar.Bits) Span {
	j.Memory = append(j.Memory, words...)
	return Span{len(j.Memory) - len(words), len(words)}
}

// pixels returns what each probe reads in the memory as the steps left it.
func (j *Job) pixels(memory []scalar.Bits) []shader.Pixel {
	var read []shader.Pixel
	var loaded Span
	surface := make([]shader.Pixel, j.Surface.Width)
	for _, r := range j.Readings {
		if r.Results != loaded {
			loaded = r.Results
			for i := range surface {
				surface[i] = shader.Pixel(memory[loaded.Start+i*pixelWords:])
			}
		}
		read = append(read, surface[j.Surface.Read(surface, r.Probe)])
	}
	return read
}

func (s Span) bytes() (offset, size uint64) {
	return uint64(s.Start) * wordBytes, uint64(s.Size) * wordBytes
}
