package main

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

const recordedTarget = "builtin, or for an ID the target that it was found on"

func reproCommand() *cli.Command {
	return &cli.Command{
		Name:      "repro",
		Usage:     "search for inputs on which a shader fails, then minimise and explain",
		ArgsUsage: "FILE|ID",
		Before:    argumentCount(1),
		Action:    repro,
		Flags: withDriverFlags(
			&cli.StringSliceFlag{Name: "target", Usage: targetUsage + "; may be repeated", DefaultText: recordedTarget},
			stageFlag(), setFlag(), corpusFlag(), maxTripsFlag(), jsonFlag(),
		),
	}
}

func reduceCommand() *cli.Command {
	return &cli.Command{
		Name:      "reduce",
		Usage:     "minimise a failing shader into a piglit test",
		ArgsUsage: "FILE|ID",
		Before:    argumentCount(1),
		Action:    reduce,
		Flags: withDriverFlags(
			&cli.StringFlag{Name: "target", Usage: targetUsage, DefaultText: recordedTarget},
			outputFlag(), stageFlag(), setFlag(), corpusFlag(), maxTripsFlag(),
		),
	}
}

func original(f corpus.Files) string { return f.Original }

// attempt is what came of a file on one target.
type attempt struct {
	trials        []judge.Trial
	verdict       judge.Verdict
	inputs        []judge.InputVerdict // of the trial that failed
	investigation *judge.Investigation // nil if nothing failed
}

// attemptOn tries each list of passes of the target, up to the first that fails.
func attemptOn(c *cli.Context, on targetFlags, file load.File, found *corpus.Finding, store *corpus.Store) (a attempt, err error) {
	t, err := on.open(c)
	if err != nil {
		return a, err
	}
	defer t.Close()
	triage := judge.Triage{Judge: judge.Judge{Target: t, MaxTrips: c.Int("max-trips")}, Store: store}
	if a.trials, err = triage.TrialsFor(file.Test, c.StringSlice("set")); err != nil {
		return a, err
	}
	passes := file.Passes
	if found != nil {
		passes = passesOf(c, found)
	}
	tried, err := judge.FirstFailure(c.Context, triage.For(passes), a.trials)
	if triage.Judge, a.verdict = tried.By, tried.Verdict; err != nil {
		return a, err
	}
	if !a.verdict.Failed() {
		if tried.Idle && on.options.Passes != "" { // The passes are what the user asked about.
			return a, tried.Refusals[0]
		}
		for _, refusal := range tried.Refusals {
			fmt.Fprintf(os.Stderr, "Not all of it was judged on %s: %v\n", on.spec, refusal)
		}
		return a, nil
	}
	if store != nil && !a.verdict.Final {
		if a.inputs, err = triage.EachInput(c.Context, a.verdict); err != nil {
			return a, err
		}
	}
	suspect := judge.Suspect{Verdict: a.verdict, Origin: file.Name, Pack: file.Pack}
	suspect.Verdict.Test = a.verdict.Shortened()
	a.investigation, err = triage.Investigate(c.Context, suspect)
	return a, err
}

// passesOf returns the passes that a finding failed with, unless the user names others.
func passesOf(c *cli.Context, found *corpus.Finding) []string {
	if found == nil || c.IsSet("passes") {
		return nil
	}
	return found.Passes
}

// reproResult is what repro --json prints.
type reproResult struct {
	runResult
	Affected []string `json:"affected"`
	// Inputs has, for each affected target, which inputs fail on it.
	Inputs map[string][]judge.InputVerdict `json:"inputs"`
}

func repro(c *cli.Context) error {
	start, store := time.Now(), storeOf(c)
	file, found, err := loadArgument(c, original)
	if err != nil {
		return err
	}
	specs := c.StringSlice("target")
	if len(specs) == 0 {
		specs = []string{""}
	}
	targets := make([]targetFlags, len(specs))
	for i := range specs {
		if targets[i], err = targetFor(c, specs[i], found); err != nil {
			return err
		}
		specs[i] = targets[i].spec
	}
	for i, spec := range specs {
		if slices.ContainsFunc(specs, target.TakesPasses) && !target.TakesPasses(spec) {
			targets[i].options.Passes = ""
		}
	}
	result := reproResult{runResult{Target: specs[0], Summary: campaign.Summary{Findings: []campaign.Group{}}}, []string{}, map[string][]judge.InputVerdict{}}
	for i, spec := range specs {
		a, err := attemptOn(c, targets[i], file, found, &store)
		if err != nil {
			return err
		}
		result.Cases++
		for _, s := range file.Test.Stages {
			result.Loops += len(s.Loops())
		}
		if a.investigation == nil {
			if !c.Bool("json") {
				fmt.Print(report.Clean(spec, a.trials, a.verdict))
			}
			continue
		}
		f := a.investigation
		isNew, err := f.File()
		if err != nil {
			return err
		}
		stored, err := store.Whole(f.ID)
		if err != nil {
			return err
		}
		result.Affected, result.Inputs[spec] = append(result.Affected, spec), a.inputs
		result.Findings = append(result.Findings, campaign.GroupOf(stored, store, f.Began.Sub(start), isNew))
		if !c.Bool("json") {
			fmt.Printf("%s\n== %s: %s\n", report.Inputs(a.inputs), f.ID, report.Text(stored, store.Path(f.ID)))
		}
	}
	if result.Seconds = time.Since(start).Seconds(); c.Bool("json") {
		err = printJSON(result)
	} else if len(specs) > 1 {
		fmt.Print(report.Affected(specs, result.Affected))
	}
	if err == nil && result.Unknown() > 0 {
		return exitStatus(exitFinding)
	}
	return err
}

func reduce(c *cli.Context) error {
	file, found, err := loadArgument(c, original)
	if err != nil {
		return err
	}
	on, err := targetFor(c, c.String("target"), found)
	if err != nil {
		return err
	}
	a, err := attemptOn(c, on, file, found, nil)
	switch {
	case err != nil:
		return err
	case a.investigation == nil:
		fmt.Fprintf(os.Stderr, "%s does not fail on %s, so nothing was written.\n", file.Name, on.spec)
		return nil
	case !a.investigation.Minimised:
		fmt.Fprintln(os.Stderr, "Minimising did not finish, so the test is larger than it need be.")
	}
	if err := writeOutput(c, a.investigation.Reduced); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%s on %s: %s\n", a.investigation.Kind, on.spec, a.investigation.Shape)
	return exitStatus(exitFinding)
}
