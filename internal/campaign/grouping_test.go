package campaign_test

import (
	"context"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
	"github.com/unrollfuzz/unrollfuzz/unroll/fault"
)

// These each fail a few cases in a hundred, so a change to the generator still meets them.
const threeFaults = "builtin:mesa-105670+continue-skips-step+carried-copy-left-dangling"

// opaque hides a target's passes, so that its failures are grouped as a driver's are.
type opaque struct{ target.Target }

func (o opaque) Info() target.Info {
	info := o.Target.Info()
	info.Passes, info.PassLists, info.PassesAreBugs = nil, nil, false
	return info
}

func wrapped(c campaign.Config, wrap func(target.Target) target.Target) campaign.Config {
	open := c.Open
	c.Open = func(ctx context.Context) (target.Target, error) {
		t, err := open(ctx)
		return wrap(t), err
	}
	return c
}

func hidden(c campaign.Config) campaign.Config {
	return wrapped(c, func(t target.Target) target.Target { return opaque{t} })
}

func counts(t *testing.T, s corpus.Store) map[string]int {
	t.Helper()
	contents, err := s.List()
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]int{}
	for _, f := range contents.Findings {
		byID[f.ID] = f.Count
	}
	return byID
}

func TestShardsMergeToTheGroupsOfOneRun(t *testing.T) {
	for _, c := range []campaign.Config{config(t, threeFaults, 600), hidden(config(t, threeFaults, 200))} {
		run(t.Context(), t, c)
		whole, merged := counts(t, c.Store), corpus.Store{Dir: t.TempDir()}
		for i := range 4 {
			c.Shard, c.Store.Dir = corpus.Shard{Index: i, Count: 4}, t.TempDir()
			run(t.Context(), t, c)
			if _, err := merged.MergeFrom(c.Store); err != nil {
				t.Fatal(err)
			}
		}
		// The counts are left out, as all these runs are one process and count as one.
		if got, want := slices.Sorted(maps.Keys(counts(t, merged))), slices.Sorted(maps.Keys(whole)); len(want) < 3 || !slices.Equal(got, want) {
			t.Errorf("the shards have %v, and one run %v", got, want)
		}
	}
}

// limited ends a timed run once the target has been asked so many times.
type limited struct {
	target.Target
	left *int
	stop func()
}

func (l limited) Run(ctx context.Context, t *shader.Test) (target.Result, error) {
	if *l.left--; *l.left == 0 {
		l.stop()
	}
	return l.Target.Run(ctx, t)
}

func TestRepeatsAreRecognisedWithoutMinimising(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	runs := 8000
	c := wrapped(hidden(config(t, "builtin:exit-only-leaves-switch", 0)), func(on target.Target) target.Target { return limited{on, &runs, stop} })
	summary, _ := run(ctx, t, c)
	failures := 0
	for _, g := range summary.Findings {
		failures += g.Count
	}
	// Minimising takes about a hundred runs of the target.
	if spent := 8000 - summary.Cases; failures < 20 || spent > 50*failures || len(summary.Findings) > 4 {
		t.Errorf("%d failures took %d runs: %+v", failures, spent, summary)
	}
}

func TestASecondRunCarriesOn(t *testing.T) {
	c := config(t, "builtin:carried-copy-left-dangling", 500)
	first, _ := run(t.Context(), t, c)
	if len(first.Findings) != 1 || !first.Findings[0].New || first.Unknown() != 1 {
		t.Fatalf("got %+v", first)
	}
	id := first.Findings[0].ID
	if err := c.Store.Update(id, func(f *corpus.Finding) { f.Known = "link" }); err != nil {
		t.Fatal(err)
	}
	second, _ := run(t.Context(), t, c)
	if g := second.Findings[0]; g.ID != id || g.New || second.Unknown() > 0 || counts(t, c.Store)[id] != 2*g.Count {
		t.Errorf("got %+v", second)
	}

	// Once its reproducer passes, a failure of the same shape is another bug.
	fixed := "[fragment shader]\nvoid main() { gl_FragColor = vec4(0); }\n[test]\ndraw rect -1 -1 2 2\n"
	for _, text := range []string{fixed, ""} { // An empty one is damaged.
		c.Store.Dir = t.TempDir()
		run(t.Context(), t, c)
		if err := os.WriteFile(c.Store.Path(id), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		third, err := campaign.New(c).Run(t.Context())
		if err != nil || len(third.Findings) != 1 || third.Findings[0].ID == id || !third.Findings[0].New {
			t.Errorf("got %+v, %v", third, err)
		}
	}
}

func TestTheNextRunFinishesWhatWasCutShort(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := config(t, "builtin:zero-step-divides", 0)
	cut, _ := run(ctx, t, wrapped(c, func(on target.Target) target.Target { return &interrupting{Target: opaque{on}, cancel: cancel} }))
	c.MaxFindings = 1
	finished, stored := run(t.Context(), t, hidden(c))
	if len(cut.Findings) != 1 || len(stored) != 1 || finished.Cases > 0 || finished.Findings[0].Size >= cut.Findings[0].Size {
		t.Errorf("first %+v, then %+v", cut, finished)
	}
}

var (
	faultSets = flag.Int("sets", 1, "try this many random sets of five faults")
	setTime   = flag.Duration("set-time", 0, "fuzz each set for this long, and not for a number of cases")
	noBlame   = flag.Bool("no-blame", false, "hide which faults are on, and only report the groups")
)

func TestFiveFaultsAtOnce(t *testing.T) {
	for set := range uint64(*faultSets) {
		faults, steps := fault.All(), map[string]bool{}
		rand.New(rand.NewPCG(*firstSeed, set)).Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		var names []string
		for _, f := range faults {
			if len(names) < 5 && !steps[f.Step] {
				names, steps[f.Step] = append(names, f.Name), true
			}
		}
		c := config(t, "builtin:"+strings.Join(names, "+"), 20_000)
		if c.Seed, c.Jobs = *firstSeed+set, 2; *setTime > 0 {
			c.Cases, c.Time = 0, *setTime
		}
		if *noBlame {
			c = hidden(c)
		}
		summary, _ := run(t.Context(), t, c)
		shown := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !showsAlone(t, c.Store, summary, name) })
		t.Logf("%d of 5 faults in %d groups: %v", len(shown), len(summary.Findings), names)
		if !*noBlame && (len(shown) < 5 || len(summary.Findings) > 10) {
			t.Errorf("%v shows %v in %+v", names, shown, summary.Findings)
		}
	}
}

// Together these two fail far more often than the second does alone.
func TestAPairOfFaultsDoesNotHideOneOfThem(t *testing.T) {
	c := config(t, "builtin:else-break-not-inverted+nan-assumed-absent", 100_000)
	c.MaxFindings, c.Jobs = 3, 2
	if summary, _ := run(t.Context(), t, c); !showsAlone(t, c.Store, summary, "nan-assumed-absent") {
		t.Errorf("got %+v", summary.Findings)
	}
}

// showsAlone reports whether some group's reproducer fails with only that fault on.
func showsAlone(t *testing.T, store corpus.Store, s campaign.Summary, name string) bool {
	on, err := config(t, "builtin:"+name, 0).Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(s.Findings, func(g campaign.Group) bool {
		f, err := store.Get(g.ID)
		if err != nil {
			t.Fatal(err)
		}
		f.Variants = nil
		v, err := judge.Judge{Target: on}.Replay(t.Context(), f, nil)
		return err == nil && v.Failed()
	})
}
