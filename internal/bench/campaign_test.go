package bench

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
)

// fuzzed is a run of "unrollfuzz fuzz".
type fuzzed struct {
	ended
	campaign.Summary
	store corpus.Store
}

// fuzzArgs asks for one job, unless flags say otherwise.
func fuzzArgs(store corpus.Store, seed uint64, limit time.Duration, flags ...string) []string {
	return slices.Concat([]string{
		"fuzz", "--json", "--jobs", "1", "--corpus", store.Dir, "--seed", fmt.Sprint(seed), "--time", limit.String(),
	}, flags)
}

func fuzz(b *testing.B, seed uint64, limit time.Duration, flags ...string) fuzzed {
	b.Helper()
	store := corpus.Store{Dir: b.TempDir()}
	e := unrollfuzz(b, fuzzArgs(store, seed, limit, flags...), exitClean, exitFinding)
	return fuzzed{e, summaryOf(b, e), store}
}

func summaryOf(b *testing.B, e ended) (s campaign.Summary) {
	b.Helper()
	check(b, json.Unmarshal([]byte(e.stdout), &s))
	return s
}

func (f fuzzed) loopsPerCPUSecond() float64 { return float64(f.Loops) / f.cpu.Seconds() }

// onNewCases is the share of the time that did not go to failures.
func (f fuzzed) onNewCases() float64 { return f.CaseSeconds / (f.CaseSeconds + f.FailureSeconds) }

// first returns the first finding, or nil.
func (f fuzzed) first(b *testing.B) *corpus.Finding {
	if len(f.Findings) == 0 {
		return nil
	}
	found, err := f.store.Whole(f.Findings[0].ID)
	check(b, err)
	return found
}
