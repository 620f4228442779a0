// Package judge decides whether a target got a test wrong, and turns a failure
// into a finding: confirmed, minimised, exported and explained.
package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Judge holds one target to the reference.
type Judge struct {
	Target   target.Target
	MaxTrips int
}

// Reference returns the options under which expected values are computed for the target.
func (j Judge) Reference() interp.Options {
	info := j.Target.Info()
	return interp.Options{MaxTrips: j.MaxTrips, MaxDrawTrips: info.MaxDrawTrips, Portable: !info.Exact}
}

// Verdict is what a target did with a test whose probes hold the expected values.
// Its Kind is empty if the target got it right.
type Verdict struct {
	target.Result
	Test *shader.Test
	// Probe is the number of the first probe that failed, or was not reached.
	Probe int

	interpreted bool // so Probe is right for a run that did not end, too
}

// Failed reports whether the target got the test wrong.
func (v *Verdict) Failed() bool { return v.Kind != "" }

// Run judges one run of t.
func (j Judge) Run(ctx context.Context, t *shader.Test) (Verdict, error) {
	result, err := j.Target.Run(ctx, t)
	return j.compare(t, result), err
}

func (j Judge) compare(t *shader.Test, result target.Result) Verdict {
	info := j.Target.Info()
	v := Compare(t, result, info.Exact)
	v.interpreted = info.Interpreted
	return v
}

// with returns j with other passes.
func (j Judge) with(passes []string) Judge { return Judge{target.With(j.Target, passes), j.MaxTrips} }

// passes reports whether the target gets t right, with whatever values it expects.
func (j Judge) passes(ctx context.Context, t *shader.Test) bool {
	if t.Check() != nil {
		return false
	}
	t, err := interp.Expect(t, j.Reference())
	if err != nil {
		return false
	}
	v, err := j.Run(ctx, t)
	return err == nil && !v.Failed()
}

// Compare checks a result against the probes of t, bit for bit or as piglit does.
func Compare(t *shader.Test, result target.Result, exact bool) Verdict {
	v := Verdict{Result: result, Test: t, Probe: len(result.Pixels)}
	for i, probe := range t.Probes() {
		if i == len(result.Pixels) {
			break
		}
		if got := result.Pixels[i]; got != probe.Want && (exact || !probe.Accepts(t.Surface.Format, got)) {
			v.Kind, v.Detail, v.Probe = corpus.WrongResult, "", i
			break
		}
	}
	return v
}

// showsInPiglit reports whether shader_runner would see the failure, which it
// does not if only a zero's sign or a last bit within the tolerance is off.
func (v *Verdict) showsInPiglit() bool {
	result := v.Result
	if v.Kind == corpus.WrongResult && v.Detail == "" {
		result.Kind = ""
	}
	return Compare(v.Test, result, false).Kind != ""
}

// Confirm judges t afresh, once both engines agree on its expected values.
func (j Judge) Confirm(ctx context.Context, t *shader.Test) (Verdict, error) {
	if err := enginesAgree(t, j.MaxTrips); err != nil {
		return Verdict{}, err
	}
	result, err := j.Target.Confirm(ctx, t)
	return j.compare(t, result), err
}

func enginesAgree(t *shader.Test, maxTrips int) error {
	first, firstErr := interp.Run(t, interp.Options{MaxTrips: maxTrips})
	second, secondErr := interp.Run(t, interp.Options{MaxTrips: maxTrips, Engine: interp.WebAssembly})
	if err := errors.Join(firstErr, secondErr); err != nil {
		return fmt.Errorf("confirming the expected values: %w", err)
	}
	if !slices.Equal(first.Readings, second.Readings) {
		return fmt.Errorf("a bug in unrollfuzz: its two engines disagree on this shader:\n%s", t.Stages[len(t.Stages)-1])
	}
	return nil
}
