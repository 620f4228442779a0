package judge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Outcome is a test's result in piglit's words.
type Outcome string

// The outcomes.
const (
	Pass    Outcome = "pass"
	Fail    Outcome = "fail"
	Skip    Outcome = "skip"
	Timeout Outcome = "timeout"
	Crash   Outcome = "crash"
)

// AsPiglit runs a test with its own probes under each list of passes, and says why
// if it does not pass. It is a skip if nothing failed and one list could not be run.
func AsPiglit(ctx context.Context, on target.Target, t *shader.Test, maxTrips int) (outcome Outcome, why string, err error) {
	outcome = Pass
	for _, j := range (Judge{on, maxTrips}).For(nil) {
		got, because, err := asPiglit(ctx, j.Target, t, maxTrips)
		if info := j.Target.Info(); because != "" && len(info.Passes) > 0 && !info.PassesAreBugs {
			because += ", after " + strings.Join(info.Passes, " ")
		}
		if got != Pass {
			outcome, why = got, because
		}
		if err != nil || got != Pass && got != Skip {
			return outcome, why, err
		}
	}
	return outcome, why, nil
}

func asPiglit(ctx context.Context, on target.Target, t *shader.Test, maxTrips int) (outcome Outcome, why string, err error) {
	result, err := on.Run(ctx, t)
	if result.Kind == corpus.NonTermination && !result.Final || result.Kind == corpus.CompileHang {
		result, err = on.Confirm(ctx, t)
	}
	if refusal, ok := errors.AsType[*target.Unsupported](err); ok {
		return Skip, refusal.Why, nil
	}
	if err != nil {
		return "", "", err
	}
	v := Compare(t, result, false)
	if v.Kind == corpus.WrongResult && on.Info().Interpreted {
		// Such a test expects what drivers happen to do, which the reference need not.
		for _, portable := range []bool{false, true} {
			_, err := interp.Run(t, interp.Options{MaxTrips: maxTrips, Portable: portable, OnlySpecial: true})
			if stop, ok := errors.AsType[*interp.Stop](err); ok && (stop.Reason == interp.Undefined || stop.Reason == interp.Special) {
				return Skip, "GLSL leaves its result open: " + stop.Pos.In("") + stop.Msg, nil
			}
		}
	}
	switch {
	case !v.Failed() && len(v.Removed) > 0:
		return Fail, "the compiler removed the uniform " + v.Removed[0], nil
	case !v.Failed():
		return Pass, "", nil
	case v.Kind == corpus.NonTermination, v.Kind == corpus.CompileHang:
		return Timeout, v.Detail, nil
	case v.Kind == corpus.Crash:
		return Crash, v.Detail, nil
	case v.Probe < len(v.Pixels):
		return Fail, fmt.Sprintf("probe %d expected %s and got %s", v.Probe+1, v.expected(), v.actual()), nil
	default:
		return Fail, v.Detail, nil
	}
}
