package main

import (
	"fmt"
	"os"
	"strings"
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

// defaultTarget also applies a finding's driver. It does not take a command from
// a corpus, which may have come from someone else.
func defaultTarget(c *cli.Context, found *corpus.Finding) (string, error) {
	switch {
	case found == nil:
		return target.Default, nil
	case found.Target != "gl" && !strings.HasPrefix(found.Target, "builtin"):
		return "", fmt.Errorf("%s was found on %q; as that names a program, give it with --target", found.ID, found.Target)
	case c.IsSet("driver") || c.IsSet("device"):
		return found.Target, nil
	case found.Device != "":
		return "", fmt.Errorf("%s was found on %s; give --device, or --driver to try it in software", found.ID, found.Device)
	}
	return found.Target, c.Set("driver", found.Driver)
}

// attempt is what came of a file on one target.
type attempt struct {
	trials        []judge.Trial
	verdict       judge.Verdict
	inputs        []judge.InputVerdict // of the trial that failed
	investigation *judge.Investigation // nil if nothing failed
}

func attemptOn(c *cli.Context, spec string, file load.File, store *corpus.Store) (a attempt, err error) {
	t, err := openTarget(c, spec)
	if err != nil {
		return a, err
	}
	defer t.Close()
	triage := judge.Triage{Judge: judge.Judge{Target: t, MaxTrips: c.Int("max-trips")}, Store: store}
	if a.trials, err = judge.Trials(file.Test, triage.Reference(), c.StringSlice("set")); err != nil {
		return a, err
	}
	if a.verdict, err = triage.FirstFailure(c.Context, a.trials); err != nil || !a.verdict.Failed() {
		return a, err
	}
	if store != nil {
		if a.inputs, err = triage.EachInput(c.Context, a.verdict); err != nil {
			return a, err
		}
	}
	a.investigation, err = triage.Investigate(c.Context, judge.Suspect{Test: a.verdict.Shortened(), Origin: file.Name})
	return a, err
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
		spec, err := defaultTarget(c, found)
		if err != nil {
			return err
		}
		specs = []string{spec}
	}
	result := reproResult{runResult{Target: specs[0], Summary: campaign.Summary{Findings: []campaign.Group{}}}, []string{}, map[string][]judge.InputVerdict{}}
	for _, spec := range specs {
		a, err := attemptOn(c, spec, file, &store)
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
		if f.Minimised { // A user's reproducer must not be taken for another of the same shape.
			f.ID = corpus.NewID(f.Target, f.Driver, f.Reduced)
		}
		isNew, err := f.File()
		if err != nil {
			return err
		}
		result.Affected, result.Inputs[spec] = append(result.Affected, spec), a.inputs
		result.Findings = append(result.Findings, campaign.Group{
			ID: f.ID, Kind: f.Kind, Count: 1, Seconds: f.Began.Sub(start).Seconds(), Path: store.Path(f.ID), Shape: f.Shape, New: isNew,
		})
		if !c.Bool("json") {
			fmt.Printf("%s\n== %s: %s\n", report.Inputs(a.inputs), f.ID, report.Text(f.Finding, store.Path(f.ID)))
		}
	}
	if result.Seconds = time.Since(start).Seconds(); c.Bool("json") {
		err = printJSON(result)
	} else if len(specs) > 1 {
		fmt.Print(report.Affected(specs, result.Affected))
	}
	if err == nil && len(result.Findings) > 0 {
		return exitStatus(exitFinding)
	}
	return err
}

func reduce(c *cli.Context) error {
	file, found, err := loadArgument(c, original)
	if err != nil {
		return err
	}
	spec := c.String("target")
	if spec == "" {
		if spec, err = defaultTarget(c, found); err != nil {
			return err
		}
	}
	a, err := attemptOn(c, spec, file, nil)
	switch {
	case err != nil:
		return err
	case a.investigation == nil:
		fmt.Fprintf(os.Stderr, "%s does not fail on %s, so nothing was written.\n", file.Name, spec)
		return nil
	case !a.investigation.Minimised:
		fmt.Fprintln(os.Stderr, "Minimising did not finish, so the test is larger than it need be.")
	}
	if err := writeOutput(c, a.investigation.Reduced); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%s on %s: %s\n", a.investigation.Kind, spec, a.investigation.Shape)
	return exitStatus(exitFinding)
}
