package judge

import (
	"context"
	"strconv"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Triage turns failures into findings.
type Triage struct {
	Judge
	// Store keeps each original safe while it is minimised. It may be nil.
	Store    *corpus.Store
	NoReduce bool
	Hurry    Hurry
}

// Investigation is a confirmed failure that is not filed yet.
type Investigation struct {
	*corpus.Finding
	// Began is when the failure was first seen.
	Began time.Time
	store *corpus.Store
	draft string // the ID under which the original waits in the store, or ""
}

// Suspect is a test that has failed once.
type Suspect struct {
	Test   *shader.Test
	Origin string
	// Pack is the recipe that Test was built from, or nil.
	Pack *pack.Pack
}

// Investigate confirms the failure, and makes a finding of it whose ID is that
// of its group. It returns nil if the failure does not happen again. If ctx ends
// while it is minimising, it returns the best so far.
func (tr Triage) Investigate(ctx context.Context, s Suspect) (*Investigation, error) {
	t, origin, began := s.Test, s.Origin, time.Now()
	verdict, err := tr.Confirm(ctx, t)
	if err != nil || !verdict.Failed() {
		return nil, err
	}
	original := piglit.Format(t)
	finding := func(v Verdict, thorough, minimised bool) *corpus.Finding {
		f := tr.describe(ctx, v, thorough)
		f.Original, f.Origin, f.Minimised = original, origin, minimised
		f.ID = corpus.NewID(f.Target, f.Driver, f.Device, string(f.Kind), f.Shape, f.Control, strconv.FormatBool(minimised))
		if !hasShape(v.Test) { // It cannot be placed in a group, and must not be lost in one.
			f.ID = corpus.NewID(f.ID, original)
		}
		return f
	}
	inv := &Investigation{Finding: finding(verdict, tr.NoReduce, false), Began: began, store: tr.Store}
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
	small, finished, err := tr.minimise(ctx, verdict, s.Pack)
	if err != nil {
		return nil, err
	}
	inv.Finding = finding(small, ctx.Err() == nil, finished)
	return inv, nil
}

// sameAs reports whether other is the same sort of failure as v.
func (v *Verdict) sameAs(other Verdict) bool {
	return v.Kind == other.Kind && v.Site == other.Site
}

// File puts the finding in the store in place of its draft, and reports whether
// the store lacked its group.
func (inv *Investigation) File() (isNew bool, err error) {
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
