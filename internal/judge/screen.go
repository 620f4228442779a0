package judge

import (
	"context"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// screenableBytes is the size up to which a compile costs little more than its overhead.
const screenableBytes = 1000

// screen compiles the candidates as one shader. The best so far goes in too: if
// it does not fail there, the company of others hides the bug, and nothing is ruled out.
func (m *minimiser) screen(ctx context.Context, candidates []*shader.Test) []bool {
	if m.packingHides || len(m.last.Test.Stages[0].String()) > screenableBytes {
		return nil
	}
	if m.last.Kind != corpus.WrongResult || m.last.Detail != "" {
		return m.screenWhole(ctx, candidates)
	}
	tests := append([]*shader.Test{m.last.Test}, candidates...)
	all := pack.Alternatives(tests, m.Reference())
	if all == nil {
		return nil
	}
	result, err := m.Target.Run(ctx, all)
	if err != nil || result.Kind != "" {
		m.packingHides = true
		return nil
	}
	var owners []int // of each probe
	for n, t := range tests {
		for range t.Probes() {
			owners = append(owners, n)
		}
	}
	passed := slices.Repeat([]bool{true}, len(tests))
	for i, probe := range all.Probes() {
		passed[owners[i]] = passed[owners[i]] && probe.Accepts(all.Surface.Format, result.Pixels[i])
	}
	if m.packingHides = passed[0]; m.packingHides {
		return nil
	}
	return passed[1:]
}

// screenWhole is for a failure that ends a run, and so cannot be put down to one
// of the candidates. It rules out all of them or none.
func (m *minimiser) screenWhole(ctx context.Context, candidates []*shader.Test) []bool {
	passTogether := func(tests ...*shader.Test) bool {
		all := pack.Alternatives(tests, m.Reference())
		if all == nil {
			return false
		}
		v, err := m.Run(ctx, all)
		return err == nil && !v.Failed()
	}
	if !m.packingTried {
		m.packingTried, m.packingHides = true, passTogether(m.last.Test, candidates[0])
	}
	if m.packingHides || !passTogether(candidates...) {
		return nil
	}
	return slices.Repeat([]bool{true}, len(candidates))
}
