package gofuzz

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/corpus/piglit"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

const faulty = "builtin:mesa-105670"

func TestMain(m *testing.M) {
	target.ServeWorker()
	m.Run()
}

// slow is a target that outlasts a call, at the step that SLOW names.
type slow struct {
	target.Target
	step      string
	confirmed bool
}

const shortPatience = 300 * time.Millisecond

func (s *slow) Run(ctx context.Context, t *shader.Test) (target.Result, error) {
	if s.step == "minimising" && s.confirmed {
		<-ctx.Done()
		return target.Result{}, ctx.Err()
	}
	return s.Target.Run(ctx, t)
}

func (s *slow) Confirm(ctx context.Context, t *shader.Test) (target.Result, error) {
	if s.step == "flake" {
		return target.Interpreter(1<<10).Confirm(ctx, t)
	}
	if s.step == "confirming" && !s.confirmed {
		time.Sleep(shortPatience)
	}
	s.confirmed = true
	return s.Target.Confirm(ctx, t)
}

// FuzzChild is what the tests run in a child process.
func FuzzChild(f *testing.F) {
	s := fromEnvironment()
	if open, step := s.openTarget, os.Getenv("SLOW"); step != "" && isWorker() {
		s.patience = shortPatience
		s.openTarget = func(ctx context.Context) (target.Target, error) {
			t, err := open(ctx)
			return &slow{Target: t, step: step}, err
		}
	}
	if seed := os.Getenv("SEED"); seed != "" {
		f.Add([]byte(seed))
	}
	s.run(f)
}

// glance returns the verdict of the faulty target on an input.
func glance(t *testing.T, data []byte) *judge.Verdict {
	on, err := target.Open(t.Context(), faulty, target.Options{MaxTrips: gen.MaxTrips})
	check(t, err)
	suspect, _, err := campaign.NewBytesWorker(on, nil).Glance(t.Context(), data, &campaign.Totals{})
	check(t, err)
	return &suspect.Verdict
}

func failingInput(t *testing.T) string {
	for n := range 10000 {
		if data := strconv.Itoa(n); glance(t, []byte(data)).Failed() {
			return data
		}
	}
	t.Fatal("no input fails")
	return ""
}

// folder stands for a package's folder.
type folder struct {
	*testing.T
	dir string
}

func (d folder) store() corpus.Store {
	return corpus.Store{Dir: filepath.Join(d.dir, corpus.DefaultDir)}
}

// child fuzzes for that long, or with "", runs the seeds.
func (d folder) child(wantPass bool, fuzzTime string, env ...string) string {
	d.Helper()
	self, err := os.Executable()
	check(d, err)
	args := []string{"-test.run=FuzzChild"}
	if fuzzTime != "" {
		args = []string{"-test.run=^$", "-test.fuzz=FuzzChild", "-test.parallel=1", "-test.fuzztime=" + fuzzTime, "-test.fuzzcachedir=" + d.TempDir()}
	}
	ctx, cancel := context.WithTimeout(d.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Dir, cmd.Env = d.dir, append([]string{"UNROLLFUZZ_TARGET=" + faulty}, env...)
	out, err := cmd.CombinedOutput()
	if passed := err == nil; passed != wantPass || ctx.Err() != nil {
		d.Fatalf("ended with %v:\n%s", err, out)
	}
	return string(out)
}

// only returns the one finding, which must be minimised and named in out.
func (d folder) only(out string) *corpus.Finding {
	d.Helper()
	contents, err := d.store().List()
	if err != nil || len(contents.Findings) != 1 {
		d.Fatalf("%d findings, %v:\n%s", len(contents.Findings), err, out)
	}
	f := contents.Findings[0]
	if !f.Minimised || !strings.Contains(out, d.store().Path(f.ID)) || !strings.Contains(out, "unrollfuzz corpus show "+f.ID) {
		d.Fatalf("minimised: %t\n%s", f.Minimised, out)
	}
	return f
}

func (d folder) saved() []string {
	paths, _ := filepath.Glob(filepath.Join(d.dir, "testdata/fuzz/FuzzChild/*"))
	return paths
}

func TestFailureIsStoredOnceAndItsInputSaved(t *testing.T) {
	d := folder{t, t.TempDir()}
	out := d.child(false, "100000x")
	f := d.only(out)
	if f.Count != 1 || len(d.saved()) != 1 || strings.Contains(out, "fuzz: minimizing") {
		t.Fatalf("counted %d, saved %v:\n%s", f.Count, d.saved(), out)
	}
	_, err := load.Path(d.saved()[0], load.Options{})
	if err == nil || !strings.Contains(err.Error(), "FuzzChild") {
		t.Fatalf("the input of another fuzz test was taken: %v", err)
	}
	text, err := os.ReadFile(d.saved()[0])
	check(t, err)
	_, err = load.Text("saved", string(text), load.Options{})
	input, ok := errors.AsType[*load.FuzzInput](err)
	if !ok {
		t.Fatal(err)
	}
	whole, err := d.store().Whole(f.ID)
	check(t, err)
	if rebuilt := piglit.Format(glance(t, input.Data).Test); rebuilt != whole.Original {
		t.Errorf("the saved input makes\n%s\nand not\n%s", rebuilt, whole.Original)
	}
	d.only(d.child(false, ""))

	check(t, d.store().Update(f.ID, func(f *corpus.Finding) { f.Known = "bug 1" }))
	d.child(true, "")
	d.child(true, "20x")
}

func TestSlowTargets(t *testing.T) {
	seed := "SEED=" + failingInput(t)
	for _, step := range []string{"minimising", "confirming"} {
		t.Run(step, func(t *testing.T) {
			d := folder{t, t.TempDir()}
			out := d.child(false, "1h", seed, "SLOW="+step)
			if f := d.only(out); f.Count != 1 || len(d.saved()) > 0 {
				t.Errorf("counted %d, and blamed %v:\n%s", f.Count, d.saved(), out)
			}
		})
	}
	t.Run("at the end of the run", func(t *testing.T) {
		d := folder{t, t.TempDir()}
		d.only(d.child(false, "3x", seed, "SLOW=minimising", "UNROLLFUZZ_KEEP_GOING=1"))
	})
	t.Run("unconfirmed", func(t *testing.T) { folder{t, t.TempDir()}.child(true, "5x", seed, "SLOW=flake") })
}

func TestKeepGoing(t *testing.T) {
	d := folder{t, t.TempDir()}
	for range 2 { // The second night only meets an old finding.
		out := d.child(false, "50x", "SEED="+failingInput(t), "UNROLLFUZZ_KEEP_GOING=1")
		if d.only(out); len(d.saved()) > 0 || !strings.Contains(out, "execs: 50 ") {
			t.Fatalf("the run was cut short:\n%s", out)
		}
	}
}

func TestPlainRunWritesNothing(t *testing.T) {
	d := folder{t, t.TempDir()}
	d.child(true, "", "UNROLLFUZZ_TARGET=builtin")
	if entries, _ := os.ReadDir(d.dir); len(entries) > 0 {
		t.Errorf("it wrote %v", entries)
	}
}
