package unroll_test

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/cause"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

func TestMain(m *testing.M) {
	target.ServeWorker()
	m.Run()
}

// FuzzUnroll judges the target in UNROLLFUZZ_TARGET on the case that the bytes
// describe. It minimises a failure into the corpus in UNROLLFUZZ_CORPUS.
func FuzzUnroll(f *testing.F) {
	on, err := target.Open(context.Background(), cmp.Or(os.Getenv("UNROLLFUZZ_TARGET"), target.Default), target.Options{MaxTrips: gen.MaxTrips})
	if err != nil {
		f.Fatal(err)
	}
	defer on.Close()
	defer debug.SetGCPercent(debug.SetGCPercent(campaign.GCPercent))
	store := corpus.Store{Dir: cmp.Or(os.Getenv("UNROLLFUZZ_CORPUS"), corpus.DefaultDir)}
	worker := campaign.NewWorker(on, &store, &cause.Memory{}, gen.DefaultPolicy())

	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, data []byte) {
		src, info := gen.FromBytes(data), on.Info()
		batch := campaign.Batch{Sources: slices.Repeat([]gen.Source{src}, max(info.Pack, 1)), Origin: func() string { return "FuzzUnroll" }}
		batch.Stage = info.Stages[src.IntN(len(info.Stages))]
		found, err := worker.Try(context.Background(), batch, &campaign.Totals{})
		if err != nil {
			t.Fatal(err)
		}
		if found == nil || found.Finding == nil {
			return
		}
		if _, err := found.File(); err != nil {
			t.Error(err)
		}
		t.Fatalf("%s\nNext: unrollfuzz corpus show %s --corpus %q", report.Text(found.Finding, store.Path(found.ID)), found.ID, store.Dir)
	})
}
