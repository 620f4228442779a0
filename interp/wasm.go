package interp

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/unrollfuzz/unrollfuzz/shader/scalar"
)

const (
	hostModule = "scalar"
	hostEval   = "eval"
)

// The emitted code counts its own fuel, which costs far less than letting wazero
// watch a context. So no call here needs a real one.
var background = context.Background()

// Compiling to machine code takes more than linear time and memory, so a large
// program gets wazero's interpreter unless it is to run for long.
const (
	largeProgram = 1000 // instructions
	longRun      = 1 << 20
)

var (
	compilingRuntime    = lazyRuntime(wazero.NewRuntimeConfig)
	interpretingRuntime = lazyRuntime(wazero.NewRuntimeConfigInterpreter)
)

func lazyRuntime(config func() wazero.RuntimeConfig) func() (wazero.Runtime, error) {
	return sync.OnceValues(func() (wazero.Runtime, error) {
		runtime := wazero.NewRuntimeWithConfig(background, config())
		eval := func(op, a uint32) uint32 {
			value, _ := scalar.Eval(scalar.Op(op), scalar.Bits(a), 0)
			return uint32(value)
		}
		_, err := runtime.NewHostModuleBuilder(hostModule).NewFunctionBuilder().WithFunc(eval).Export(hostEval).Instantiate(background)
		return runtime, err
	})
}

// wasmEngine runs a program as WebAssembly. It tracks nothing but fuel.
type wasmEngine struct {
	*program
	module   api.Module
	entry    api.Function
	maxTrips int
}

func newWasmEngine(p *program, o Options) (*wasmEngine, error) {
	open := compilingRuntime
	if len(p.code) > largeProgram && o.maxTrips() < longRun {
		open = interpretingRuntime
	}
	runtime, err := open()
	if err != nil {
		return nil, err
	}
	module, err := runtime.InstantiateWithConfig(background, encodeModule(p), wazero.NewModuleConfig().WithName(""))
	if err != nil {
		return nil, fmt.Errorf("compiling to WebAssembly: %w", err)
	}
	w := &wasmEngine{p, module, module.ExportedFunction("run"), min(o.maxTrips(), math.MaxInt32)}
	for r, value := range p.image {
		w.set(reg(r), value)
	}
	return w, nil
}

func (w *wasmEngine) close() { _ = w.module.Close(background) }

func (w *wasmEngine) set(r reg, value scalar.Bits) {
	w.module.Memory().WriteUint32Le(4*uint32(r), uint32(value))
}

func (w *wasmEngine) get(r reg) cell {
	value, _ := w.module.Memory().ReadUint32Le(4 * uint32(r))
	return cell(value)
}

func (w *wasmEngine) setInexact(r reg, value cell, _ float64) { w.set(r, value.bits()) }

func (w *wasmEngine) drift(reg) float64 { return 0 }

func (w *wasmEngine) run() (ending, *Stop) {
	results, err := w.entry.Call(background, uint64(w.maxTrips))
	if err != nil {
		return ending{}, w.stop(Undefined, w.shader.Main().Pos, "a division, a conversion or an index is undefined")
	}
	last := &w.blocks[api.DecodeI32(results[0])]
	if last.exit == exitRepeat || last.exit == exitCall {
		return ending{}, w.outOfTrips(last, w.maxTrips)
	}
	return ending{last.exit == exitDiscard, w.maxTrips - int(api.DecodeI32(results[1]))}, nil
}
