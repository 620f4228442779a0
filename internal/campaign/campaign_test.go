package campaign_test

import (
	"context"
	"os"
	"reflect"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func config(t testing.TB, spec string, cases int) campaign.Config {
	return campaign.Config{
		Open: func(ctx context.Context) (target.Target, error) {
			return target.Open(ctx, spec, target.Options{MaxTrips: gen.MaxTrips})
		},
		Policy: gen.DefaultPolicy(), Seed: 7, Cases: cases, Jobs: 1, Store: corpus.Store{Dir: t.TempDir()},
	}
}

// run returns the summary less its times and paths, and the reproducers by ID.
func run(ctx context.Context, t *testing.T, c campaign.Config) (campaign.Summary, map[string]string) {
	t.Helper()
	summary, err := campaign.New(c).Run(ctx)
	if err != nil {
		t.Fatal(err)
	}
	summary.Seconds, summary.CaseSeconds, summary.FailureSeconds = 0, 0, 0
	stored := map[string]string{}
	for i, group := range summary.Findings {
		text, err := os.ReadFile(group.Path)
		if err != nil {
			t.Fatal(err)
		}
		stored[group.ID], summary.Findings[i].Seconds, summary.Findings[i].Path = string(text), 0, ""
	}
	if all, _ := c.Store.List(); len(all.Findings) != len(stored) {
		t.Errorf("the corpus holds %d findings, and the summary %d", len(all.Findings), len(stored))
	}
	return summary, stored
}

func TestResultsDoNotDependOnJobs(t *testing.T) {
	for _, maxFindings := range []int{0, 2} {
		alone := config(t, threeFaults, 700)
		alone.MaxFindings = maxFindings
		together := alone
		together.Jobs, together.Store.Dir = 5, t.TempDir()
		want, wantStored := run(t.Context(), t, alone)
		got, gotStored := run(t.Context(), t, together)
		if len(want.Findings) < 2 || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotStored, wantStored) {
			t.Errorf("one job: %+v\nfive jobs: %+v", want, got)
		}
	}
}

func TestShardsAddUpToTheWhole(t *testing.T) {
	whole, _ := run(t.Context(), t, config(t, "builtin", 1000))
	cases, loops := 0, 0
	for i := range 3 {
		c := config(t, "builtin", 1000)
		c.Shard = corpus.Shard{Index: i, Count: 3}
		part, _ := run(t.Context(), t, c)
		cases, loops = cases+part.Cases, loops+part.Loops
	}
	if cases != 1000 || loops != whole.Loops || len(whole.Findings) > 0 {
		t.Errorf("%d cases and %d loops, against %+v", cases, loops, whole)
	}
}

// interrupting cancels the campaign once it has begun to minimise.
type interrupting struct {
	target.Target
	confirmed bool
	cancel    func()
}

func (i *interrupting) Confirm(ctx context.Context, t *shader.Test) (target.Result, error) {
	i.confirmed = true
	return i.Target.Confirm(ctx, t)
}

func (i *interrupting) Run(ctx context.Context, t *shader.Test) (target.Result, error) {
	if i.confirmed {
		i.cancel()
	}
	return i.Target.Run(ctx, t)
}

func TestAnInterruptLosesNoFailure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := config(t, "builtin:mesa-105670", 0)
	open := c.Open
	c.Open = func(ctx context.Context) (target.Target, error) {
		inner, err := open(ctx)
		return &interrupting{Target: inner, cancel: cancel}, err
	}
	summary, _ := run(ctx, t, c)
	if len(summary.Findings) != 1 {
		t.Fatalf("got %+v", summary)
	}
	if f, err := c.Store.Get(summary.Findings[0].ID); err != nil || f.Minimised {
		t.Errorf("got %+v, %v", f, err)
	}
}
