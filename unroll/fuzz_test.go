package unroll_test

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

// FuzzUnroll judges the target in UNROLLFUZZ_TARGET on the case that the bytes
// describe. It minimises a failure into the corpus in UNROLLFUZZ_CORPUS.
func FuzzUnroll(f *testing.F) {
	on, err := target.Open(cmp.Or(os.Getenv("UNROLLFUZZ_TARGET"), target.Default), target.Options{MaxTrips: gen.MaxTrips})
	if err != nil {
		f.Fatal(err)
	}
	defer on.Close()
	defer debug.SetGCPercent(debug.SetGCPercent(campaign.GCPercent))
	store := corpus.Store{Dir: cmp.Or(os.Getenv("UNROLLFUZZ_CORPUS"), corpus.DefaultDir)}
	worker := campaign.NewWorker(on, &store, gen.DefaultPolicy())

	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, data []byte) {
		found, err := worker.Try(context.Background(), gen.FromBytes(data), &campaign.Totals{}, func() string { return "FuzzUnroll" })
		if err != nil {
			t.Fatal(err)
		}
		if found == nil {
			return
		}
		if _, err := found.File(); err != nil {
			t.Error(err)
		}
		t.Fatalf("%s\nNext: unrollfuzz corpus show %s --corpus %q", report.Text(found.Finding, store.Path(found.ID)), found.ID, store.Dir)
	})
}
