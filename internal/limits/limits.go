// Package limits scales families of shaders to the first size at which a target
// crashes, refuses them, goes wrong or stalls.
package limits

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
)

// DefaultPatience keeps all the families together under a minute on Mesa.
const DefaultPatience = 2 * time.Second

// Bisecting stops once it has cost this many times the patience.
const familyBudget = 3

// Limit is what a target did with one family.
type Limit struct {
	Family string `json:"family"`
	Unit   string `json:"unit,omitempty"`
	// Passed is the largest size that passed, and Failed the smallest that failed. Zero is none.
	Passed int `json:"passed"`
	Failed int `json:"failed"`
	// Exact is set if no size lies between the two.
	Exact  bool        `json:"exact"`
	Kind   corpus.Kind `json:"kind,omitempty"`
	Detail string      `json:"detail,omitempty"`
	// NotTried is why the target could not run the sizes past Passed.
	NotTried string `json:"not_tried,omitempty"`

	// Finding has the reproducer for Failed, or is nil.
	Finding *corpus.Finding `json:"-"`
	// Cases and Loops count the shaders that were judged, and the loops in them.
	Cases int `json:"-"`
	Loops int `json:"-"`
}

// Measure finds the limit of a family. One size may take patience, in CPU time.
func Measure(ctx context.Context, on target.Target, f Family, patience time.Duration) (Limit, error) {
	return measure(ctx, on, f, patience, workerTime)
}

func measure(ctx context.Context, on target.Target, f Family, patience time.Duration, clock func() time.Duration) (Limit, error) {
	s := search{Limit: Limit{Family: f.Name, Unit: f.Unit}, family: f, patience: patience, clock: clock}
	err := s.run(ctx, on)
	if refusal, ok := errors.AsType[*target.Unsupported](err); ok {
		s.NotTried, err = refusal.Why, nil
	}
	s.Exact = s.Failed == s.Passed+1
	return s.Limit, err
}

type search struct {
	Limit
	family   Family
	judge    judge.Judge
	patience time.Duration
	clock    func() time.Duration
	stalled  bool
}

// run doubles, and then bisects. A stall has no sharp edge and each costs the whole
// patience, so it ends the search.
func (s *search) run(ctx context.Context, on target.Target) (err error) {
	if s.family.geometry != nil {
		if on, err = target.WithGeometry(on, s.family.geometry); err != nil {
			return err
		}
		defer on.Close()
	}
	s.judge = judge.Judge{Target: on, MaxTrips: MaxTrips}
	for err == nil && s.Failed == 0 && s.Passed < s.family.Most {
		err = s.try(ctx, min(max(1, 2*s.Passed), s.family.Most))
	}
	for start := s.clock(); err == nil && s.Failed > s.Passed+1 && !s.stalled && s.clock()-start < familyBudget*s.patience; {
		err = s.try(ctx, (s.Passed+s.Failed)/2)
	}
	return err
}

// try judges one size, and narrows the limit by it.
func (s *search) try(ctx context.Context, size int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	info, reference := s.judge.Target.Info(), s.judge.Reference()
	t, err := s.family.build(info, size)
	if err != nil {
		return err
	}
	reference.MaxDrawTrips = 0 // A declared limit is among the things to measure.
	if t, err = interp.Expect(t, reference); err != nil {
		return err
	}

	ctx, stop := withPatience(ctx, s.clock, s.patience)
	defer stop()
	v, err := s.judge.Run(ctx, t)
	if err == nil && v.Failed() && !v.Final {
		v, err = s.judge.Confirm(ctx, t)
	}
	switch {
	case err != nil && errors.Is(context.Cause(ctx), errOutOfPatience):
		v = judge.Verdict{Test: t, Result: target.Result{Kind: corpus.Stall, Detail: fmt.Sprintf("took more than %s of CPU time to compile and run", s.patience)}}
	case err != nil:
		return err
	case v.Kind == corpus.NonTermination && !info.Interpreted:
		// A driver's time to run is meant for small shaders, and proves nothing of these.
		v.Kind, v.Detail = corpus.Stall, strings.TrimPrefix(v.Detail, "a hang ")
	}

	s.Cases++
	for _, stage := range t.Stages {
		s.Loops += len(stage.Loops())
	}
	switch s.stalled = v.Kind == corpus.Stall; {
	case !v.Failed():
		s.Passed = size
	case !s.stalled || s.Failed == 0: // A stall must not take the place of a sure failure.
		s.Finding, s.Detail = s.family.finding(ctx, s.judge, size, v)
		s.Failed, s.Kind = size, v.Kind
	}
	return nil
}
