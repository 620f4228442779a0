package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
)

func corpusCommand() *cli.Command {
	return &cli.Command{
		Name:   "corpus",
		Usage:  "look at, mark and merge stored findings",
		Action: needsCommand,
		Subcommands: []*cli.Command{
			{
				Name: "list", Usage: "list the findings: the new, the old and the known, each smallest first",
				Before: argumentCount(0), Action: listFindings,
				Flags: []cli.Flag{corpusFlag(), jsonFlag(), &cli.BoolFlag{Name: "check", Usage: "exit 1 if a finding is not known"}},
			},
			replayCommand(),
			{Name: "show", Usage: "show one finding", ArgsUsage: "ID", Before: argumentCount(1), Action: showFinding, Flags: []cli.Flag{corpusFlag(), jsonFlag()}},
			{
				Name: "known", Usage: "mark a finding as tracked at LINK, so that it fails no run", ArgsUsage: "ID LINK", Action: markKnown,
				Flags: []cli.Flag{corpusFlag(), &cli.BoolFlag{Name: "clear", Usage: "take the mark off; give no LINK"}},
			},
			{Name: "merge", Usage: "take in the findings and runs of other corpora", ArgsUsage: "DIR...", Action: mergeCorpora, Flags: []cli.Flag{corpusFlag()}},
		},
	}
}

// storedFinding is a finding as --json prints it.
type storedFinding struct {
	*corpus.Finding
	Status corpus.Status `json:"status"`
	Path   string        `json:"path"`
}

type findingList struct {
	Findings []storedFinding `json:"findings"`
}

func listFindings(c *cli.Context) error {
	store := storeOf(c)
	contents, err := store.List()
	if err != nil {
		return err
	}
	warnPassedOver(contents.PassedOver)
	switch {
	case c.Bool("json"):
		list := findingList{[]storedFinding{}}
		for _, f := range contents.Findings {
			list.Findings = append(list.Findings, storedFinding{f, contents.StatusOf(f), store.Path(f.ID)})
		}
		err = printJSON(list)
	case len(contents.Findings) == 0:
		fmt.Printf("No findings in %s.\n", store.Dir)
	default:
		err = report.List(os.Stdout, contents)
	}
	if err = cmp.Or(err, contents.TooNew()); err != nil {
		return err
	}
	if c.Bool("check") && slices.ContainsFunc(contents.Findings, func(f *corpus.Finding) bool { return f.Known == "" }) {
		return exitStatus(exitFinding)
	}
	return nil
}

func markKnown(c *cli.Context) error {
	link, arguments := strings.TrimSpace(c.Args().Get(1)), 2
	if c.Bool("clear") {
		arguments = 1
	}
	if err := argumentCount(arguments)(c); err != nil {
		return err
	}
	if link == "" && !c.Bool("clear") {
		return usageError(c, errors.New("LINK is empty"), false)
	}
	store := storeOf(c)
	f, err := store.Get(c.Args().First())
	if err != nil {
		return err
	}
	if err := store.Update(f.ID, func(f *corpus.Finding) { f.Known = link }); err != nil {
		return err
	}
	if link == "" {
		fmt.Printf("%s is not marked as known.\n", f.ID)
	} else {
		fmt.Printf("%s is known: %s\n", f.ID, corpus.Printable(link))
	}
	return nil
}

func mergeCorpora(c *cli.Context) error {
	if c.NArg() == 0 {
		return usageError(c, errors.New("missing DIR"), false)
	}
	var sources []corpus.Store
	for _, dir := range c.Args().Slice() {
		sources = append(sources, corpus.Store{Dir: dir})
	}
	store := storeOf(c)
	merged, err := store.MergeFrom(sources...)
	warnPassedOver(merged.PassedOver)
	if err == nil || len(merged.Added) > 0 {
		fmt.Printf("Added %s to %s; %d already there.\n", countOf(len(merged.Added), "finding"), store.Dir, merged.Joined)
	}
	return cmp.Or(err, report.List(os.Stdout, corpus.Contents{Findings: merged.Added}))
}

func warnPassedOver(passedOver []error) {
	for _, problem := range passedOver {
		fmt.Fprintln(os.Stderr, "unrollfuzz: passed over:", problem)
	}
}

func showFinding(c *cli.Context) error {
	store := storeOf(c)
	f, err := store.Get(c.Args().First())
	if err != nil {
		return err
	}
	if c.Bool("json") {
		contents, err := store.List()
		if err != nil {
			return err
		}
		return printJSON(storedFinding{f, contents.StatusOf(f), store.Path(f.ID)})
	}
	fmt.Printf("== %s: %s", f.ID, report.Text(f, store.Path(f.ID)))
	return nil
}
