package interp

import (
	"iter"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

// maxDispatchWork bounds invocations times words of buffer, as each invocation
// gets its own copy.
const maxDispatchWork = 1 << 26

// invocation identifies one run of a compute shader.
type invocation struct {
	group, local [3]int
	index        int
}

func points(size [3]int) iter.Seq2[int, [3]int] {
	return func(yield func(int, [3]int) bool) {
		for i := range size[0] * size[1] * size[2] {
			if !yield(i, [3]int{i % size[0], i / size[0] % size[1], i / size[0] / size[1]}) {
				return
			}
		}
	}
}

// dispatch runs each invocation on the buffer as it was before the dispatch,
// and merges what they write. Invocations that affect each other are undefined:
// each is run again on what the others wrote, and must do the same.
func (r *runner) dispatch(d *shader.Dispatch) *Stop {
	st := r.byStage[shader.Compute]
	if st == nil || r.test.Surface.Format != shader.Words {
		return &Stop{Reason: Unsupported, Msg: "a dispatch needs a compute shader and a buffer"}
	}
	r.members = st.shader.BufferMembers()
	if slices.ContainsFunc(r.members, func(m shader.BufferMember) bool {
		return m.Var.Layout.Binding != 0 || m.Var.Block() != r.members[0].Var.Block()
	}) {
		return st.stop(Unsupported, shader.Pos{}, "a buffer other than number 0 is not supported")
	}
	var before []scalar.Bits
	for _, p := range r.pixels {
		before = append(before, p[:]...)
	}
	work := float64(len(before))
	for axis, groups := range d.Groups {
		work *= float64(groups) * float64(st.shader.LocalSize[axis])
	}
	if work > maxDispatchWork {
		return st.stop(Unsupported, shader.Pos{}, "a dispatch this large is not supported")
	}
	merged := slices.Clone(before)
	for _, again := range []bool{false, true} {
		trips := r.trips
		for _, group := range points(d.Groups) {
			for index, local := range points(st.shader.LocalSize) {
				if stop := r.runInvocation(st, d, invocation{group, local, index}, before, merged, again); stop != nil {
					return stop
				}
			}
		}
		if again {
			r.trips = trips
		}
	}
	for i := range r.pixels {
		r.pixels[i] = shader.Pixel(merged[4*i:])
	}
	return nil
}

func (r *runner) runInvocation(st *stage, d *shader.Dispatch, in invocation, before, merged []scalar.Bits, again bool) *Stop {
	setInvocation(st, d, in)
	alone, stop := r.runOn(st, before)
	if stop != nil {
		return stop
	}
	start := slices.Clone(merged)
	for i, word := range alone {
		if word != before[i] {
			start[i] = before[i]
			if !again {
				merged[i] = word
			}
		}
	}
	if !again {
		return nil
	}
	together, stop := r.runOn(st, start)
	if stop == nil && !slices.Equal(together, merged) {
		return st.stop(Undefined, st.shader.Main().Pos, "invocations race on the buffer")
	}
	return stop
}

func setInvocation(st *stage, d *shader.Dispatch, in invocation) {
	for _, input := range st.inputs {
		if input.v.Storage != shader.In {
			continue
		}
		for axis := range input.v.Type.Size {
			var value int
			switch input.v.Name {
			case "gl_LocalInvocationIndex":
				value = in.index
			case "gl_LocalInvocationID":
				value = in.local[axis]
			case "gl_WorkGroupID":
				value = in.group[axis]
			case "gl_NumWorkGroups":
				value = d.Groups[axis]
			case "gl_GlobalInvocationID":
				value = in.group[axis]*st.shader.LocalSize[axis] + in.local[axis]
			}
			st.set(input.base+reg(axis), scalar.Bits(value))
		}
	}
}

// runOn returns the buffer as one invocation leaves it.
func (r *runner) runOn(st *stage, words []scalar.Bits) ([]scalar.Bits, *Stop) {
	words = slices.Clone(words)
	for _, m := range r.members {
		if slices.Max(m.Words) >= len(words) {
			return nil, st.stop(Unsupported, shader.Pos{}, "a buffer that is smaller than its block is not supported")
		}
		base := findBinding(st.outs, m.Var.Name).base
		for i, at := range m.Words {
			if m.Var.Type.KindAt(i) == shader.KindBool {
				st.set(base+reg(i), scalar.FromBool(words[at] != 0))
			} else {
				st.set(base+reg(i), words[at])
			}
		}
	}
	if _, stop := r.invoke(st); stop != nil {
		return nil, stop
	}
	for _, m := range r.members {
		base := findBinding(st.outs, m.Var.Name).base
		for i, at := range m.Words {
			value := st.get(base + reg(i))
			if m.Var.Type.KindAt(i) == shader.KindFloat {
				value = value&allMarks | cell(value.bits().Canonical())
				if st.portable && (st.drift(base+reg(i)) > 0 || value.bits().IsZero() && value.bits() != words[at] || !isOrdinary(value.bits())) {
					value |= markUnpromised // Buffers are probed bit for bit.
				}
			}
			if value&(markUnset|markUnpromised) != 0 {
				return nil, st.stopOnMarks(value, st.shader.Main().Pos, "the buffer member "+m.Var.Name)
			}
			words[at] = value.bits()
		}
	}
	return words, nil
}
