// Package gofuzz judges a target under "go test -fuzz".
//
// Go runs a fuzz test in a coordinator process, and again in each of the worker
// processes that call its function. It kills a worker whose call takes 10 s, and
// drops what workers say once the run is ending. So slow work goes on between
// calls, and the coordinator takes the run's result from the corpus.
package gofuzz

import (
	"cmp"
	"context"
	"flag"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

// Run is the body of a fuzz test. The environment chooses the target and the corpus.
// TestMain must call target.ServeWorker.
func Run(f *testing.F) {
	f.Helper()
	fromEnvironment().run(f)
}

type settings struct {
	openTarget func(context.Context) (target.Target, error)
	corpus     string
	dir        string // where relative paths start
	keepGoing  bool
	patience   time.Duration // of one call
}

func fromEnvironment() settings {
	options := target.Options{MaxTrips: gen.MaxTrips, Driver: os.Getenv("UNROLLFUZZ_DRIVER"), Passes: os.Getenv("UNROLLFUZZ_PASSES")}
	return settings{
		openTarget: func(ctx context.Context) (target.Target, error) {
			return target.Open(ctx, cmp.Or(os.Getenv("UNROLLFUZZ_TARGET"), target.Default), options)
		},
		corpus:    cmp.Or(os.Getenv("UNROLLFUZZ_CORPUS"), corpus.DefaultDir),
		dir:       cmp.Or(os.Getenv("UNROLLFUZZ_DIR"), "."),
		keepGoing: cmp.Or(os.Getenv("UNROLLFUZZ_KEEP_GOING"), "0") != "0",
		patience:  8 * time.Second,
	}
}

func (s settings) run(f *testing.F) {
	f.Helper()
	defer debug.SetGCPercent(debug.SetGCPercent(campaign.GCPercent))
	f.Add([]byte{})
	if !isFuzzed(f) {
		s.replay(f)
		return
	}
	// Go also interrupts a worker that is still busy a second after the run's end.
	ctx, stop := signal.NotifyContext(f.Context(), os.Interrupt)
	defer stop()
	if isWorker() {
		s.work(ctx, f)
	} else {
		s.coordinate(ctx, f)
	}
}

func testFlag(name string) flag.Value { return flag.Lookup("test." + name).Value }

func isWorker() bool { return testFlag("fuzzworker").String() == "true" }

func isFuzzed(f *testing.F) bool {
	pattern := testFlag("fuzz").String()
	matched, _ := regexp.MatchString(pattern, f.Name())
	return pattern != "" && matched
}

// replay judges the seeds and the saved inputs, for which Go sets no time limit.
func (s settings) replay(f *testing.F) {
	leave := s.enter(f)
	b, err := s.open(f.Context())
	if leave(); err != nil {
		f.Fatal(err)
	}
	defer b.Target.Close()
	f.Fuzz(func(t *testing.T, data []byte) {
		defer s.enter(t)()
		if failure, err := b.judge(t.Context(), data); err != nil {
			t.Error(err)
		} else if failure != "" {
			t.Error(failure)
		}
	})
	check(f, b.ledger.Flush())
}

// enter goes to where relative paths start. Go needs the package's folder back to find testdata.
func (s settings) enter(tb testing.TB) (leave func()) {
	back, err := os.Getwd()
	check(tb, err)
	check(tb, os.Chdir(s.dir))
	return func() { check(tb, os.Chdir(back)) }
}

func check(tb testing.TB, err error) {
	if tb.Helper(); err != nil {
		tb.Fatal(err)
	}
}
