package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/internal/report"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:   "report",
		Usage:  "write the corpus as one HTML page, or as JUnit XML",
		Before: argumentCount(0),
		Action: writeReport,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", DefaultText: "junit for a .xml file, otherwise html", Usage: "html or junit"},
			outputFlag(), corpusFlag(),
		},
	}
}

func writeReport(c *cli.Context) error {
	render := report.HTML
	switch format := c.String("format"); {
	case format == "junit", format == "" && filepath.Ext(c.String("output")) == ".xml":
		render = report.JUnit
	case format != "html" && format != "":
		return fmt.Errorf("there is no format %q; use html or junit", format)
	}
	store := storeOf(c)
	contents, err := store.List()
	if err != nil {
		return err
	}
	warnPassedOver(contents.PassedOver)
	text, err := render(c.Context, store, contents)
	if err != nil {
		return err
	}
	return cmp.Or(writeOutput(c, text), contents.TooNew())
}
