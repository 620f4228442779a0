package gofuzz

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

func (s settings) coordinate(ctx context.Context, f *testing.F) {
	// Go's minimiser accepts any failure, and a byte less makes another shader.
	if minimising := testFlag("fuzzminimizetime"); minimising.Set("0") != nil {
		check(f, minimising.Set("1ns")) // Once the user has set the flag, it refuses zero.
	}
	notes := f.TempDir()
	f.Setenv(notesVariable, notes)

	leave := s.enter(f)
	b, err := s.open(ctx)
	if leave(); err != nil {
		f.Fatal(err)
	}
	defer b.Target.Close()
	run := corpus.Run{Compiler: b.Target.Info().Compiler(), Started: corpus.Now()}
	check(f, b.Store.NoteRuns(run))

	if ctx.Err() == nil {
		f.Fuzz(func(*testing.T, []byte) {}) // Only workers call it.
	}

	defer s.enter(f)()
	if err := b.finish(ctx, f); err != nil && ctx.Err() == nil {
		f.Error(err)
	}
	b.listFindings(f)
	run.Seconds = time.Since(run.Started).Seconds()
	addNotes(f, notes, &run)
	check(f, b.Store.NoteRuns(run))
}

// finish minimises what workers, or earlier runs, had no time for.
func (b *bench) finish(ctx context.Context, f *testing.F) error {
	findings, err := b.findings()
	if err != nil || ctx.Err() != nil || !slices.ContainsFunc(findings, func(f *corpus.Finding) bool { return f.Unfinished }) {
		return err
	}
	unfinished, err := b.Recall(ctx, corpus.Contents{Findings: findings})
	if err != nil {
		return err
	}
	// What f logs is held back until it ends.
	fmt.Printf("%s: failures left to minimise: %d; Ctrl-C keeps them as they are\n", f.Name(), len(unfinished))
	if err := b.Finish(ctx, unfinished, b.ledger, func() bool { return ctx.Err() == nil }); err != nil {
		return err
	}
	return b.ledger.Flush()
}

// listFindings fails f for each finding that the run has met and that is not known.
func (b *bench) listFindings(f *testing.F) {
	before := map[string]int{}
	for _, old := range b.stored {
		before[old.ID] = old.Count
	}
	findings, err := b.findings()
	check(f, err)
	for _, found := range findings {
		count := found.Count - before[found.ID]
		if count <= 0 {
			continue
		}
		title := fmt.Sprintf("%s: %s on %s: %s (%d in this run)", found.ID, found.Kind, found.Name(), found.Shape, count)
		if found.Unfinished {
			title += ", not minimised"
		}
		if found.Known != "" {
			f.Logf("%s, known: %s", title, found.Known)
		} else {
			f.Errorf("%s\nTest:     %s\n%s", title, b.Store.Path(found.ID), b.nextStep(found))
		}
	}
}

// addNotes counts the workers' cases towards run, and fails f for their trouble.
func addNotes(f *testing.F, dir string, run *corpus.Run) {
	notes, err := readNotes(dir)
	check(f, err)
	refusal := ""
	for _, n := range notes {
		if run.Cases, run.Loops = run.Cases+n.Cases, run.Loops+n.Loops; n.Trouble != "" {
			f.Error(n.Trouble)
		}
		for why := range n.Unsupported {
			refusal = max(refusal, why)
		}
	}
	if run.Loops == 0 && refusal != "" {
		f.Errorf("%s could run none of the cases: %s", run.Name(), refusal)
	}
	f.Logf("%d cases, %d loops", run.Cases, run.Loops)
}
