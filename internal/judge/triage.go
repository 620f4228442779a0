package judge

import (
	"context"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/corpus/reduce"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Triage turns failures into findings.
type Triage struct {
	Judge
	// Store keeps each original safe while it is minimised. It may be nil.
	Store    *corpus.Store
	NoReduce bool
}

// Investigation is a confirmed failure that is not filed yet.
type Investigation struct {
	*corpus.Finding
	store *corpus.Store
	draft string // the ID under which the original waits in the store, or ""
}

// Investigate confirms that t fails, and makes a finding of it whose ID is that
// of its group. It returns nil if the failure does not happen again. If ctx ends
// while it is minimising, it returns what it has.
func (tr Triage) Investigate(ctx context.Context, t *shader.Test, origin string) (*Investigation, error) {
	verdict, err := tr.Confirm(ctx, t)
	if err != nil || !verdict.Failed() {
		return nil, err
	}
	original := piglit.Format(t)
	finding := func(v Verdict, minimised bool) *corpus.Finding {
		f := tr.describe(context.WithoutCancel(ctx), v)
		f.Original, f.Origin, f.Minimised = original, origin, minimised
		f.ID = corpus.NewID(f.Target, string(f.Kind), f.Shape, map[bool]string{false: "as found"}[minimised])
		return f
	}
	inv := &Investigation{Finding: finding(verdict, false), store: tr.Store}
	if tr.NoReduce {
		return inv, nil
	}
	inv.ID = corpus.NewID(inv.Target, original)
	if tr.Store != nil {
		if isNew, err := tr.Store.Add(inv.Finding); err != nil {
			return nil, err
		} else if isNew {
			inv.draft = inv.ID
		}
	}
	small, err := tr.minimise(ctx, verdict)
	if err != nil {
		return nil, err
	}
	if ctx.Err() == nil {
		inv.Finding = finding(small, true)
	}
	return inv, nil
}

// minimise returns the verdict on the smallest test that fails as v does.
func (tr Triage) minimise(ctx context.Context, v Verdict) (Verdict, error) {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var targetErr error
	shrink := func(from *shader.Test, run func(context.Context, *shader.Test) (Verdict, error)) *shader.Test {
		visible := v.showsInPiglit()
		return reduce.Test(ctx, from, tr.Reference(), func(candidate *shader.Test) bool {
			got, err := run(ctx, candidate)
			if err != nil && ctx.Err() == nil {
				targetErr = err
				giveUp(err)
			}
			if err != nil || !v.sameAs(got) || visible && !got.showsInPiglit() {
				return false
			}
			visible = got.showsInPiglit()
			return true
		})
	}
	// The quick run can take a slow shader for a hang. If that misled the
	// minimiser, do it again with every step confirmed.
	for _, run := range []func(context.Context, *shader.Test) (Verdict, error){tr.Run, tr.Confirm} {
		small := shrink(v.Test, run)
		if ctx.Err() != nil {
			return v, targetErr
		}
		if got, err := tr.Confirm(ctx, small); ctx.Err() != nil {
			return v, nil
		} else if err != nil || v.sameAs(got) {
			return got, err
		}
	}
	return v, nil
}

// sameAs reports whether other is the same sort of failure as v.
func (v *Verdict) sameAs(other Verdict) bool {
	return v.Kind == other.Kind && (v.Kind != corpus.Crash || site(v.Detail) == site(other.Detail))
}

// File puts the finding in the store in place of its draft, and reports whether
// the store lacked its group.
func (inv *Investigation) File() (isNew bool, err error) {
	if inv.ID == inv.draft { // It was never minimised.
		return true, nil
	}
	if isNew, err = inv.store.Add(inv.Finding); err != nil {
		return false, err
	}
	return isNew, inv.Drop()
}

// Drop removes the draft.
func (inv *Investigation) Drop() error {
	if inv.draft == "" {
		return nil
	}
	return inv.store.Remove(inv.draft)
}
