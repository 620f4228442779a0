package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/gen"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

const defaultFuzzTime = 30 * time.Second

// shownInFull is how many findings fuzz prints whole. The table lists them all.
const shownInFull = 3

func fuzzCommand() *cli.Command {
	return &cli.Command{
		Name:   "fuzz",
		Usage:  "generate loops, judge a target on them, and minimise what fails",
		Before: argumentCount(0),
		Action: fuzz,
		Flags: append(withDriverFlags(
			targetFlag(),
			&cli.StringSliceFlag{Name: "stage", DefaultText: "all that the target has", Usage: "generate for this stage: fragment, vertex or compute; may be repeated"},
			&cli.DurationFlag{Name: "time", DefaultText: "30s, or no limit with --cases", Usage: "stop after this long, such as 90s or 8h"},
			limitFlag("cases", "stop after `N` cases"),
			limitFlag("max-findings", "stop at `N` groups of failures"),
			seedFlag(),
			countFlag("jobs", runtime.GOMAXPROCS(0), "run `N` cases at once"),
			&cli.StringFlag{Name: "shard", Usage: "run only part `I/N` of the cases"},
			corpusFlag(),
			&cli.BoolFlag{Name: "no-reduce", Usage: "keep failures as they were found"},
			&cli.StringFlag{Name: "from", Usage: "mutate and splice the shaders and findings in this `DIR`"},
			&cli.BoolFlag{Name: "stats", Usage: "show the spread of loop features and trip counts"},
			jsonFlag(),
		), policyFlags()...),
	}
}

// runResult is what --json prints.
type runResult struct {
	Target string `json:"target"`
	Seed   uint64 `json:"seed"`
	campaign.Summary
	Stats *report.Spread `json:"stats,omitempty"`
}

func fuzz(c *cli.Context) error {
	config, err := fuzzConfig(c)
	if err != nil {
		return err
	}
	first, err := config.Open(c.Context)
	if err != nil {
		return err
	}
	info := first.Info()
	first.Close()
	if config.Stages, err = stagesOf(c.StringSlice("stage"), info); err != nil {
		return err
	}
	if err := config.Store.Create(); err != nil {
		return err
	}
	debug.SetGCPercent(campaign.GCPercent)

	fmt.Fprintf(os.Stderr, "Fuzzing %s with --seed %d --jobs %d\n", strings.TrimSuffix(info.Name+" ("+info.Version+")", " ()"), config.Seed, config.Jobs)
	display := newProgress(config)
	config.Found = display.found
	run := campaign.New(config)
	stopDisplay := display.follow(run.Summary)
	summary, err := run.Run(c.Context)
	stopDisplay()

	result := runResult{Target: c.String("target"), Seed: config.Seed, Summary: summary}
	if c.Bool("stats") {
		result.Stats = report.SpreadOf(run.Spread())
	}
	if c.Bool("json") {
		err = errors.Join(err, printJSON(result))
	} else {
		if result.Stats != nil {
			fmt.Println(result.Stats)
		}
		err = errors.Join(err, printSummary(config.Store, summary))
	}
	switch {
	case err == nil && summary.Unknown() > 0:
		return exitStatus(exitFinding)
	case err == nil && summary.Loops == 0 && summary.Cases > 1 && c.Err() == nil:
		return &target.Unsupported{Why: info.Name + " could run none of the cases"}
	}
	return err
}

func stagesOf(names []string, info target.Info) ([]shader.Stage, error) {
	var stages []shader.Stage
	for _, name := range strings.FieldsFunc(strings.Join(names, ","), func(r rune) bool { return r == ',' }) {
		stage, err := shader.StageNamed(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(info.Stages, stage) {
			return nil, &target.Unsupported{Why: fmt.Sprintf("%s is not fuzzed in the %s stage; it has %v", info.Name, stage, info.Stages)}
		}
		stages = append(stages, stage)
	}
	return stages, nil
}

func fuzzConfig(c *cli.Context) (campaign.Config, error) {
	config := campaign.Config{
		Open: func(ctx context.Context) (target.Target, error) {
			return target.Open(ctx, c.String("target"), targetOptions(c, gen.MaxTrips))
		},
		Policy: policyOf(c), Seed: seedOf(c), Store: storeOf(c), NoReduce: c.Bool("no-reduce"),
		Cases: c.Int("cases"), Time: c.Duration("time"), MaxFindings: c.Int("max-findings"), Jobs: c.Int("jobs"),
	}
	const mostJobs = 4096
	switch {
	case config.Jobs > mostJobs:
		return config, fmt.Errorf("--jobs must be at most %d", mostJobs)
	case c.IsSet("time") && config.Time <= 0:
		return config, errors.New("--time must be positive")
	case config.Time == 0 && config.Cases == 0:
		config.Time = defaultFuzzTime
	}
	var err error
	config.Shard, err = shardOf(c)
	if err == nil && c.IsSet("from") {
		config.Seeds, err = seedsIn(c.String("from"))
	}
	return config, err
}

func seedsIn(dir string) ([]*shader.Shader, error) {
	files, passedOver, err := load.Dir(dir)
	warnPassedOver(passedOver)
	var seeds []*shader.Shader
	for _, file := range files {
		seeds = append(seeds, judge.Searchable(file.Test.Desktop())...)
	}
	if err == nil && len(seeds) == 0 {
		err = fmt.Errorf("%s holds no shader to start from", dir)
	}
	return seeds, err
}

// printSummary puts the new findings first and the known ones last, each smallest first.
func printSummary(store corpus.Store, s campaign.Summary) error {
	groups := slices.SortedStableFunc(slices.Values(s.Findings), func(a, b campaign.Group) int {
		return cmp.Or(cmp.Compare(a.Status(), b.Status()), cmp.Compare(a.Size, b.Size))
	})
	for _, group := range groups[:min(s.Unknown(), shownInFull)] {
		f, err := store.Whole(group.ID)
		if err != nil {
			return err
		}
		fmt.Printf("== %s: %s\n", f.ID, report.Text(f, group.Path))
	}
	for _, why := range slices.Sorted(maps.Keys(s.Unsupported)) {
		fmt.Printf("Not judged, %s: %s\n", countOf(s.Unsupported[why], "case"), why)
	}
	fmt.Printf("%d cases with %d loops in %.1f s", s.Cases, s.Loops, s.Seconds)
	if s.Unrolled > 0 {
		fmt.Printf(", %d%% of them unrolled", 100*s.Unrolled/s.Loops)
	}
	if s.FailureSeconds > 0 {
		fmt.Printf(", with %.0f%% of the time on new cases", 100*s.CaseSeconds/(s.CaseSeconds+s.FailureSeconds))
	}
	fmt.Printf(": %s.\n", countOf(len(groups), "finding"))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	for _, g := range groups {
		fmt.Fprintf(table, "%s\v%s\v%dx\v%s\v%s\v%s\n", g.ID, g.Kind, g.Count, g.Status(), g.Blamed, g.Shape)
	}
	return table.Flush()
}

func countOf(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
