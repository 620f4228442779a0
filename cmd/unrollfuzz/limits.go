package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/limits"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

func limitsCommand() *cli.Command {
	return &cli.Command{
		Name:   "limits",
		Usage:  "grow arrays, nesting and trips to the first size that fails",
		Before: argumentCount(0),
		Action: measureLimits,
		Flags: withDriverFlags(
			targetFlag(), corpusFlag(), jsonFlag(),
			&cli.StringFlag{Name: "family", DefaultText: "all", Usage: "measure only the families with `TEXT` in their name"},
			&cli.DurationFlag{Name: "patience", Value: limits.DefaultPatience, Usage: "the CPU `TIME` after which one size counts as a stall"},
		),
	}
}

// limitsResult is what limits --json prints.
type limitsResult struct {
	runResult
	Version string     `json:"target_version"`
	Limits  []limitRow `json:"limits"`
}

type limitRow struct {
	limits.Limit
	Path string `json:"path,omitempty"`
}

func measureLimits(c *cli.Context) error {
	start, store := time.Now(), storeOf(c)
	families := slices.DeleteFunc(limits.Families(), func(f limits.Family) bool { return !strings.Contains(f.Name, c.String("family")) })
	if len(families) == 0 {
		return usageError(c, fmt.Errorf("no family has %q in its name", c.String("family")), false)
	}
	if c.Duration("patience") <= 0 {
		return usageError(c, errors.New("--patience must be more than 0"), false)
	}
	on, err := target.Open(c.Context, c.String("target"), targetOptions(c, limits.MaxTrips))
	if err != nil {
		return err
	}
	defer on.Close()
	if variants := target.Variants(on); c.IsSet("passes") {
		on = variants[len(variants)-1]
	}

	result := limitsResult{runResult: runResult{Target: c.String("target")}, Version: on.Info().Version}
	result.Findings = []campaign.Group{}
	for i, family := range families {
		fmt.Fprintf(os.Stderr, "%.1f s: %s (%d of %d)\n", time.Since(start).Seconds(), family.Name, i+1, len(families))
		limit, err := limits.Measure(c.Context, on, family, c.Duration("patience"))
		if err != nil {
			return err
		}
		row := limitRow{Limit: limit}
		if f := limit.Finding; f != nil {
			isNew, err := store.Add(f)
			if err != nil {
				return err
			}
			if f, err = store.Record(f.ID); err != nil {
				return err
			}
			row.Path = store.Path(f.ID)
			result.Findings = append(result.Findings, campaign.GroupOf(f, store, time.Since(start), isNew))
		}
		result.Cases, result.Loops, result.Limits = result.Cases+limit.Cases, result.Loops+limit.Loops, append(result.Limits, row)
	}

	if result.Seconds = time.Since(start).Seconds(); c.Bool("json") {
		err = printJSON(result)
	} else {
		err = printLimits(result)
	}
	switch {
	case err != nil:
		return err
	case result.Unknown() > 0:
		return exitStatus(exitFinding)
	case result.Cases == 0:
		return exitStatus(exitNoTarget)
	}
	return nil
}

func printLimits(result limitsResult) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Limits of %s\n\nFAMILY\tUNIT\tPASSED\tFAILED\tRESULT\n", strings.TrimSpace(result.Target+" "+result.Version))
	size := func(n int) string {
		if n == 0 {
			return "-"
		}
		return strconv.Itoa(n)
	}
	for _, row := range result.Limits {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", row.Family, cmp.Or(row.Unit, "-"), size(row.Passed), size(row.Failed), row.outcome())
	}
	if len(result.Findings) > 0 {
		fmt.Fprintln(table, "\nReproducers:")
	}
	for _, found := range result.Findings {
		fmt.Fprintf(table, "%s\t%s\n", found.Shape, found.Path)
	}
	return table.Flush()
}

func (row limitRow) outcome() string {
	switch {
	case row.Exact:
		return fmt.Sprintf("%s (exact): %s", row.Kind, row.Detail)
	case row.Failed > 0:
		return fmt.Sprintf("%s (range): %s", row.Kind, row.Detail)
	case row.NotTried != "" && row.Passed > 0:
		return "larger sizes not tried: " + row.NotTried
	case row.NotTried != "":
		return "not tried: " + row.NotTried
	case row.Unit == "":
		return "passes"
	}
	return fmt.Sprintf("no limit up to %d", row.Passed)
}
