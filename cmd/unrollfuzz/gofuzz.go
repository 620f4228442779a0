package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/internal/campaign"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

// rebuild returns the test that FuzzUnroll makes of an input, on the first target named.
func rebuild(c *cli.Context, input *load.FuzzInput) (load.File, error) {
	spec := target.Default
	if specs := c.StringSlice("target"); len(specs) > 0 {
		spec = specs[0]
	} else if c.IsSet("target") {
		spec = c.String("target")
	}
	t, err := openTarget(c, spec)
	if err != nil {
		return load.File{}, err
	}
	defer t.Close()
	var totals campaign.Totals
	suspect, ran, err := campaign.NewBytesWorker(t, nil).Glance(c.Context, input.Data, &totals)
	if err != nil {
		return load.File{}, err
	}
	if suspect.Verdict.Test != nil {
		return load.File{Name: input.Name, Test: suspect.Verdict.Test, Pack: suspect.Pack, Passes: ran.Info().Passes}, nil
	}
	for why := range totals.Unsupported {
		return load.File{}, &target.Unsupported{Why: why}
	}
	return load.File{}, fmt.Errorf("%s makes no case that can be judged on %s", input.Name, spec)
}
