package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/internal/target"
)

func targetsCommand() *cli.Command {
	return &cli.Command{
		Name:   "targets",
		Usage:  "list what this machine can test, and how to get the rest",
		Before: argumentCount(0),
		Flags:  []cli.Flag{jsonFlag()},
		Action: func(c *cli.Context) error {
			offers := target.Offers(c.Context)
			if c.Bool("json") {
				return printJSON(offers)
			}
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			for _, offer := range offers {
				fmt.Fprintf(table, "%s\t%s\t%s\n", map[bool]string{true: "usable", false: "missing"}[offer.Usable], offer.Flags, offer.Detail)
			}
			return table.Flush()
		},
	}
}

const targetUsage = "the compiler to test, such as builtin:FAULT, gl or gl:PREFIX; see \"unrollfuzz targets\""

func targetFlag() cli.Flag {
	return &cli.StringFlag{Name: "target", Value: target.Default, Usage: targetUsage}
}

// withDriverFlags adds the flags that choose among the drivers of a target.
func withDriverFlags(flags ...cli.Flag) []cli.Flag {
	const category = "Drivers:"
	return append(flags,
		&cli.StringFlag{Name: "driver", Category: category, Usage: "the software driver: llvmpipe or softpipe"},
		&cli.StringFlag{Name: "device", Category: category, Usage: "run on the hardware with this `NAME` or number, with a guard in each loop"},
		&cli.BoolFlag{Name: "unguarded", Category: category, Usage: "leave the guard out; a miscompiled loop can then hang the GPU"},
	)
}

func targetOptions(c *cli.Context, maxTrips int) target.Options {
	return target.Options{MaxTrips: maxTrips, Driver: c.String("driver"), Device: c.String("device"), Unguarded: c.Bool("unguarded")}
}

func openTarget(c *cli.Context, spec string) (target.Target, error) {
	return target.Open(c.Context, spec, targetOptions(c, c.Int("max-trips")))
}
