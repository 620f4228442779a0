package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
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

func passesFlag() cli.Flag {
	return &cli.StringFlag{Name: "passes", DefaultText: "for spirv-opt the loop passes in turn, and otherwise -O", Usage: "spirv-opt's passes: a `LIST`, -O, -Os or -Oconfig=FILE"}
}

// withDriverFlags adds the flags that choose among the drivers of a target.
func withDriverFlags(flags ...cli.Flag) []cli.Flag {
	const category = "Drivers:"
	return append(flags,
		&cli.StringFlag{Name: "driver", Category: category, Usage: "the software driver: llvmpipe or softpipe"},
		&cli.StringFlag{Name: "device", Category: category, Usage: "run on the hardware with this `NAME` or number, with a guard in each loop"},
		passesFlag(),
		&cli.BoolFlag{Name: "unguarded", Category: category, Usage: "leave the guard out; a miscompiled loop can then hang the GPU"},
	)
}

func targetOptions(c *cli.Context, maxTrips int) target.Options {
	return target.Options{
		MaxTrips: maxTrips, Driver: c.String("driver"), Device: c.String("device"), Unguarded: c.Bool("unguarded"), Passes: c.String("passes"),
	}
}

// targetFlags is all that selects a target.
type targetFlags struct {
	spec    string
	options target.Options
}

func (f targetFlags) open(c *cli.Context) (target.Target, error) {
	return target.Open(c.Context, f.spec, f.options)
}

func openTarget(c *cli.Context, spec string) (target.Target, error) {
	return target.Open(c.Context, spec, targetOptions(c, c.Int("max-trips")))
}

// targetFor returns the target that the user named, or else the one that a finding
// was found on. It takes no program or path from a corpus, which may be someone else's.
func targetFor(c *cli.Context, spec string, found *corpus.Finding) (targetFlags, error) {
	flags := targetFlags{cmp.Or(spec, target.Default), targetOptions(c, c.Int("max-trips"))}
	if spec != "" || found == nil {
		return flags, nil
	}
	flags.spec = found.Target
	switch family, argument, _ := strings.Cut(found.Target, ":"); {
	case family != target.Default && argument != "":
		return flags, fmt.Errorf("%s was found on %q; as that names a program, give it with --target", found.ID, found.Target)
	case c.IsSet("driver") || c.IsSet("device"):
	case found.Device != "":
		return flags, fmt.Errorf("%s was found on %q; give --device, or --target to try it in software", found.ID, found.Device)
	default:
		flags.options.Driver = found.Driver
	}
	return flags, nil
}
