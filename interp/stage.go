package interp

import (
	"math"
	"sync"

	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
	"github.com/unrollfuzz/unrollfuzz/shader/spirv"
)

// Engine is a way to run the lowered form.
type Engine uint8

// The engines. They agree bit for bit on every run that is defined.
const (
	Interpreter Engine = iota
	WebAssembly
)

// DefaultMaxTrips is the iteration limit when Options gives none.
const DefaultMaxTrips = 1 << 14

// Options says how to run a shader. The zero value is the IEEE reference.
type Options struct {
	Engine Engine
	// MaxTrips limits the loop trips and calls of one invocation, all added up.
	MaxTrips int
	// MaxDrawTrips, if set, limits them over all the invocations of a draw.
	MaxDrawTrips int
	// Portable holds the run to what GLSL promises of every compiler. Outputs get
	// a tolerance, and a run whose path or result is not promised stops. It needs
	// the Interpreter.
	Portable bool
	// OnlySpecial lets a Portable run go on through all but NaN, infinities and denormals.
	OnlySpecial bool
	// Compiled gives, by shader.Stage, SPIR-V to run in place of a stage's source.
	Compiled [shader.Compute + 1]spirv.Pair

	tracing bool
}

func (o Options) maxTrips() int {
	if o.MaxTrips > 0 {
		return o.MaxTrips
	}
	return DefaultMaxTrips
}

type engine interface {
	set(r reg, value scalar.Bits)
	setInexact(r reg, value cell, drift float64)
	get(r reg) cell
	drift(r reg) float64
	run() (ending, *Stop)
}

// stage is one shader, ready to run.
type stage struct {
	*program
	engine
	portable bool

	lowerer lowerer
	machine machine
	search  searcher
}

// Stages are pooled for their buffers, as a campaign makes many thousands a second.
var stagePool = sync.Pool{New: func() any { return new(stage) }}

func openStage(s *shader.Shader, o Options) (*stage, error) {
	st := stagePool.Get().(*stage)
	st.portable = o.Portable
	if pair := o.Compiled[s.Stage]; pair.After == nil {
		st.program = st.lowerer.lower(s, o.tracing)
	} else {
		var stop *Stop
		if st.program, stop = st.lowerer.lowerSPIRV(s, pair); stop != nil {
			return nil, stop
		}
	}
	if o.Engine == WebAssembly {
		wasm, err := newWasmEngine(st.program, o)
		st.engine = wasm
		return st, err
	}
	st.machine.load(st.program, o)
	st.engine = &st.machine
	return st, nil
}

func (st *stage) close() {
	if wasm, ok := st.engine.(*wasmEngine); ok {
		wasm.close()
	}
	stagePool.Put(st)
}

// Reading is a pixel, and how far off a correct compiler may leave each channel.
type Reading struct {
	Pixel     shader.Pixel
	Tolerance [4]float32
}

// colorOutput returns where a fragment shader leaves the pixel for a surface.
func (st *stage) colorOutput(format shader.PixelFormat) (binding, *Stop) {
	color := st.shader.Color()
	if color == nil { // That is fine as long as it discards.
		return binding{}, nil
	}
	if leaf, _ := color.Type.LeafAt(0); leaf == shader.Vector(format.Kind(), 4) {
		return *findBinding(st.outs, color.Name), nil
	}
	want := shader.Vector(format.Kind(), 4).String()
	return binding{}, st.stop(Unsupported, shader.Pos{}, "the fragment shader must have an output of type "+want)
}

// readColor returns the pixel that the last run wrote.
func (st *stage) readColor(color binding, format shader.PixelFormat) (Reading, *Stop) {
	var r Reading
	if color.v == nil {
		return r, st.stop(Undefined, st.shader.Main().Pos, "the shader writes no colour")
	}
	for c := range r.Pixel {
		at := color.base + reg(c)
		value := st.get(at)
		if !format.IsInteger() && st.portable {
			if drift := st.drift(at); drift > 0 {
				r.Tolerance[c] = math.Nextafter32(float32(drift), math.MaxFloat32)
			}
			if !isOrdinary(value.bits()) {
				value |= markUnpromised
			}
		}
		if value&(markUnset|markUnpromised) != 0 {
			return r, st.stopOnMarks(value, st.shader.Main().Pos, "the output "+color.v.Name)
		}
		r.Pixel[c] = value.bits()
	}
	r.Pixel = format.Store(r.Pixel)
	return r, nil
}
