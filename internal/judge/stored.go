package judge

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/interp"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// For returns a judge with a stored finding's passes, if it has any of spirv-opt's,
// and otherwise one for each list of passes that the target has.
func (j Judge) For(passes []string) []Judge {
	info := j.Target.Info()
	if !info.PassesAreBugs && len(passes) > 0 && target.ArePasses(passes) {
		return []Judge{j.with(passes)}
	}
	if info.PassesAreBugs { // Other faults can mask the ones that a reproducer was made for.
		if len(passes) > 0 && len(passes) < len(info.Passes) {
			return []Judge{j.with(passes), j}
		}
		return []Judge{j}
	}
	var judges []Judge
	for _, t := range target.Variants(j.Target) {
		judges = append(judges, Judge{t, j.MaxTrips})
	}
	return judges
}

// rerun judges a stored shader_test. If the target is not held to what that
// computes, the error is a *target.Unsupported.
func (j Judge) rerun(ctx context.Context, run func(context.Context, *shader.Test) (Verdict, error), name, text string) (Verdict, error) {
	t, err := piglit.Read(name, text)
	if err != nil {
		return Verdict{}, err
	}
	if t, err = interp.Expect(t, j.Reference()); err != nil {
		return Verdict{}, &target.Unsupported{Why: err.Error()}
	}
	return run(ctx, t)
}

// Replay returns the verdict on the first reproducer of a finding that still
// fails, or else on the last.
func (j Judge) Replay(ctx context.Context, f *corpus.Finding, passes []string) (v Verdict, err error) {
	for _, text := range reproducers(f) {
		for _, j := range j.For(passes) {
			if v, err = j.rerun(ctx, j.Confirm, f.ID, text); err != nil || v.Failed() {
				return v, err
			}
		}
	}
	return v, nil
}

func reproducers(f *corpus.Finding) []string {
	texts := []string{f.Reduced}
	for _, name := range slices.Sorted(maps.Keys(f.Variants)) {
		texts = append(texts, f.Variants[name])
	}
	return texts
}

// Recall tells Memory of the target's groups in the store, as far as they still
// fail. It returns the findings that are left to minimise.
func (tr Triage) Recall(ctx context.Context, contents corpus.Contents) (unfinished []*corpus.Finding, err error) {
	for _, record := range contents.Findings {
		if wanted := record.Grouped && record.Minimised || record.Unfinished; !wanted || !record.Is(tr.Target.Info().Compiler()) {
			continue
		}
		switch f, err := tr.Store.Whole(record.ID); {
		case err != nil: // New failures go round it.
		case f.Unfinished:
			unfinished = append(unfinished, f)
		default:
			if err := tr.recall(ctx, f); err != nil {
				return nil, err
			}
		}
	}
	return unfinished, nil
}

func (tr Triage) recall(ctx context.Context, f *corpus.Finding) error {
	j := tr.with(f.Passes)
	v, err := j.rerun(ctx, j.Run, f.ID, f.Reduced)
	if err == nil && v.Kind != f.Kind {
		v, err = j.Confirm(ctx, v.Test)
	}
	if _, unavailable := errors.AsType[*target.Unavailable](err); unavailable || ctx.Err() != nil {
		return err
	}
	if err != nil || v.Kind != f.Kind {
		tr.Memory.Retire(f.ID)
		return nil
	}
	for _, text := range reproducers(f) {
		if t, err := piglit.Read(f.ID, text); err == nil {
			tr.Memory.Learn(f.ID, cause.Of(symptomOf(v, j.Target.Info()), t))
		}
	}
	return nil
}

// Resume goes on with a finding whose minimising was cut short. It returns nil
// if that no longer fails, and leaves it as it is.
func (tr Triage) Resume(ctx context.Context, f *corpus.Finding) (*Investigation, error) {
	var v Verdict
	var err error
	// The whole list is for the config, but the best so far may fail only with the few.
	for _, passes := range [][]string{f.AllPasses, f.Passes} {
		tr.Judge = tr.with(passes)
		if v, err = tr.rerun(ctx, tr.Run, f.ID, f.Reduced); err == nil && v.Kind == f.Kind {
			break
		}
	}
	if err != nil || !v.Failed() {
		return nil, nil // It is no reason to stop a run, and stays for its owner to look at.
	}
	inv, err := tr.Investigate(ctx, Suspect{Verdict: v, Origin: f.Origin})
	if inv != nil {
		if inv.drafts = append(inv.drafts, f.ID); inv.Finding != nil {
			inv.Original, inv.Known = f.Original, f.Known
		}
	}
	return inv, err
}
