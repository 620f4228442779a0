package main

import (
	"bufio"
	"io"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

var announcement = regexp.MustCompile(`([0-9a-f]{12})/` + corpus.ReducedName)

// fuzzAndKill kills a run some time after its first finding, and returns the IDs that it announced.
func fuzzAndKill(t *testing.T, dir string, seed int, delay time.Duration) (ids []string) {
	fuzz := exec.CommandContext(t.Context(), "unrollfuzz", "fuzz", "--corpus", dir, "--seed", strconv.Itoa(seed), "--jobs", "2",
		"--target", "builtin:mesa-105670+continue-skips-step+zero-step-divides")
	stderr, err := fuzz.StderrPipe()
	if err == nil {
		err = fuzz.Start()
	}
	if err != nil {
		t.Error(err)
		return nil
	}
	var log strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(stderr, &log)); lines.Scan(); {
		if match := announcement.FindStringSubmatch(lines.Text()); match != nil {
			if ids = append(ids, match[1]); len(ids) == 1 {
				time.AfterFunc(delay, func() { _ = fuzz.Process.Kill() })
			}
		}
	}
	if _ = fuzz.Wait(); fuzz.ProcessState.Exited() {
		t.Errorf("seed %d ended before it was killed:\n%s", seed, &log)
	}
	return ids
}

func TestRunsThatShareACorpusAndAreKilledLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 4 {
		store, announced := corpus.Store{Dir: t.TempDir()}, make(chan []string)
		for run := range 2 {
			delay := time.Duration(random.IntN(150)) * time.Millisecond
			go func() { announced <- fuzzAndKill(t, store.Dir, 2*round+run, delay) }()
		}
		ids := append(<-announced, <-announced...)
		contents, err := store.List()
		if err != nil || len(contents.PassedOver) > 0 {
			t.Fatal(err, contents.PassedOver)
		}
		for _, f := range contents.Findings {
			ids = append(ids, f.ID)
		}
		for _, id := range ids {
			if _, err := store.Whole(id); err != nil {
				t.Error(err)
			}
		}
		if err := store.Create(); err != nil {
			t.Errorf("the next run cannot write: %v", err)
		}
	}
}
