package judge

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/pack"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

// Triage turns failures into findings.
type Triage struct {
	Judge
	// Store keeps each original safe while it is minimised. It may be nil.
	Store *corpus.Store
	// Memory holds the groups so far. If it is nil there are no groups, and each
	// distinct reproducer is a finding of its own.
	Memory   *cause.Memory
	NoReduce bool
	Hurry    Hurry
	// Confirmed, if not nil, is called once a failure is sure and safe on disk.
	Confirmed func()
}

// Investigation is a failure that is not filed yet.
type Investigation struct {
	// Finding is nil if the failure was recognised as one more of the group RepeatOf.
	*corpus.Finding
	RepeatOf string
	// Began is when the failure was first seen.
	Began time.Time

	store  *corpus.Store
	drafts []string // the IDs under which it waits in the store
	learn  func()   // may be nil
}

// Group returns the ID that the failure counts towards.
func (inv *Investigation) Group() string {
	if inv.Finding == nil {
		return inv.RepeatOf
	}
	return inv.ID
}

// Suspect is a test that has failed once.
type Suspect struct {
	Verdict Verdict
	Origin  string
	// Pack is the recipe that the test was built from, or nil.
	Pack *pack.Pack
}

// Investigate recognises a repeat, or else confirms the failure and makes a
// finding of it whose ID is that of its group. It returns nil if the failure does
// not happen again. If ctx ends while it is minimising, it returns the best so far.
func (tr Triage) Investigate(ctx context.Context, s Suspect) (*Investigation, error) {
	inv := &Investigation{Began: time.Now(), store: tr.Store}
	m := &minimiser{Judge: tr.Judge, last: s.Verdict, recipe: s.Pack}
	if s.Verdict.Final {
		tr.conclude(ctx, inv, m, final, piglit.Format(s.Verdict.Test), s.Origin)
		return inv, enginesAgree(s.Verdict.Test, tr.MaxTrips)
	}
	if inv.RepeatOf = tr.recognise(ctx, m); inv.RepeatOf != "" && !tr.Memory.Audits(inv.RepeatOf) {
		return inv, nil
	}
	verdict, err := tr.Confirm(ctx, s.Verdict.Test)
	if err != nil || !verdict.Failed() {
		return nil, err
	}
	original := piglit.Format(verdict.Test)
	if tr.NoReduce {
		if !verdict.sameAs(m.last) {
			m = &minimiser{Judge: tr.Judge, last: verdict}
		}
		tr.conclude(ctx, inv, m, asFound, original, s.Origin)
		return inv, nil
	}
	isAudit := inv.RepeatOf != ""
	if tr.Store != nil && !isAudit {
		tr.conclude(ctx, inv, &minimiser{Judge: tr.Judge, last: verdict}, unfinished, original, s.Origin)
		if isNew, err := tr.Store.Add(inv.Finding); err != nil {
			return nil, err
		} else if isNew {
			inv.drafts = []string{inv.ID}
		}
	}
	if tr.Confirmed != nil && !isAudit {
		tr.Confirmed()
	}
	m, finished := tr.minimise(ctx, m, verdict, s.Pack)
	if m.err != nil {
		return nil, m.err
	}
	if finished {
		tr.conclude(ctx, inv, m, minimised, original, s.Origin)
	}
	switch {
	case finished && ctx.Err() == nil: // Without its control, it might have joined the wrong group.
	case isAudit:
		inv.Finding = nil
	default:
		tr.conclude(ctx, inv, m, unfinished, original, s.Origin)
	}
	return inv, nil
}

// recognise returns the group that the failure repeats, or "". The work that it
// does on m is the start of minimising.
func (tr Triage) recognise(ctx context.Context, m *minimiser) string {
	if m.blame(ctx); tr.Memory == nil {
		return ""
	}
	if id := tr.Memory.BySymptom(m.symptom()); id != "" || tr.NoReduce || m.symptom().Decisive {
		return id
	}
	m.isolate(ctx)
	return tr.Memory.ByTraits(m.symptom(), m.last.Test, func(t *shader.Test) bool { return m.passes(ctx, t) })
}

func symptomOf(v Verdict, on target.Info) cause.Symptom {
	s := cause.Symptom{Kind: v.Kind, Site: v.Site, Decisive: v.Site != ""}
	if len(on.Passes) > 0 {
		s.Blamed, s.Decisive = cause.PassName(on.Passes[len(on.Passes)-1]), s.Decisive || on.PassesAreBugs
	}
	if len(on.Passes) > 1 && on.PassesAreBugs { // In the group of one of them, it would hide what that does alone.
		s.Blamed = "several faults"
	}
	return s
}

// progress is how far a failure was minimised.
type progress uint8

const (
	asFound progress = iota
	minimised
	// With these, the target is not run again to describe it.
	unfinished
	final
)

// conclude makes the finding of where m has got to.
func (tr Triage) conclude(ctx context.Context, inv *Investigation, m *minimiser, p progress, original, origin string) {
	m.Target = target.InHaste(m.Target, false)
	c := cause.Of(m.symptom(), m.last.Test)
	if p >= unfinished { // The passes may not have been minimised either.
		c.Blamed = ""
	}
	f := m.describe(ctx, m.last, c, p < unfinished)
	f.Original, f.Origin, f.Minimised, f.Unfinished = original, origin, p == minimised, p == unfinished
	if p == minimised && c.Blamed != "" && !m.Target.Info().PassesAreBugs {
		f.Config = tr.avoidingConfig(ctx, c.Blamed, m.last.Test, m.isolated)
	}
	if p == unfinished {
		f.AllPasses = tr.Target.Info().Passes
	}
	inv.Finding, inv.learn = f, nil
	if tr.Memory != nil && (p == minimised && c.Placed || p == asFound && c.Decisive) {
		if f.ID = c.Group(f.Compiler, f.Control); p == asFound {
			f.ID = corpus.NewID(f.ID, "as found")
		}
		// Otherwise it would depend on the number of jobs which failures got this far.
		if f.ID = tr.Memory.Successor(f.ID); tr.Memory.Guess || !c.Decisive {
			f.Variant = c.Variant()
		}
		f.Grouped, inv.learn = true, func() { tr.Memory.Learn(f.ID, c) }
	} else { // It cannot be placed in a group, and must not be lost in one.
		f.ID = corpus.NewID(f.Target, f.Driver, f.Device, string(f.Kind), f.Blamed, f.Config, strconv.Itoa(int(p)), piglit.Format(m.last.Test))
	}
	for tr.isDamaged(f.ID) { // That stays for its owner to look at.
		f.ID = corpus.NewID(f.ID)
	}
	f.Command = replayCommand(f, tr.Store)
}

func (tr Triage) isDamaged(id string) bool {
	if tr.Store == nil {
		return false
	}
	_, err := tr.Store.Whole(id)
	return err != nil && tr.Store.Has(id)
}

func replayCommand(f *corpus.Finding, store *corpus.Store) string {
	words := append([]string{"unrollfuzz", "corpus", "replay", f.ID}, f.Flags()...)
	if store != nil && store.Dir != corpus.DefaultDir {
		words = append(words, "--corpus", store.Dir)
	}
	return shellescape.QuoteCommand(words)
}

// sameAs reports whether other is the same sort of failure as v.
func (v *Verdict) sameAs(other Verdict) bool {
	return v.Kind == other.Kind && v.Site == other.Site
}

// File puts the finding in the store in place of its drafts, and reports whether
// the store lacked its group.
func (inv *Investigation) File() (isNew bool, err error) {
	if i := slices.Index(inv.drafts, inv.ID); i >= 0 { // No progress was made, so that draft is the finding.
		inv.drafts, isNew = slices.Delete(inv.drafts, i, i+1), true
	} else {
		isNew, err = inv.store.Add(inv.Finding)
	}
	if err != nil {
		return false, err
	}
	if inv.learn != nil {
		inv.learn()
	}
	return isNew, inv.Drop()
}

// Drop removes the drafts.
func (inv *Investigation) Drop() (err error) {
	for _, id := range inv.drafts {
		err = errors.Join(err, inv.store.Remove(id))
	}
	return err
}
