package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/report"
)

func corpusCommand() *cli.Command {
	return &cli.Command{
		Name:   "corpus",
		Usage:  "look at stored findings",
		Action: needsCommand,
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list the findings", Before: argumentCount(0), Action: listFindings, Flags: []cli.Flag{corpusFlag(), jsonFlag()}},
			replayCommand(),
			{Name: "show", Usage: "show one finding", ArgsUsage: "ID", Before: argumentCount(1), Action: showFinding, Flags: []cli.Flag{corpusFlag(), jsonFlag()}},
		},
	}
}

// storedFinding is a finding as --json prints it.
type storedFinding struct {
	*corpus.Finding
	Path string `json:"path"`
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
	list, rows := findingList{[]storedFinding{}}, []findingRow{}
	for _, f := range contents.Findings {
		list.Findings = append(list.Findings, storedFinding{f, store.Path(f.ID)})
		rows = append(rows, findingRow{f.ID, f.Kind, f.Count, f.Target, f.Shape})
	}
	if c.Bool("json") {
		return printJSON(list)
	}
	if len(rows) == 0 {
		fmt.Printf("No findings in %s.\n", store.Dir)
	}
	return printTable(rows)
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
		return printJSON(storedFinding{f, store.Path(f.ID)})
	}
	fmt.Printf("== %s: %s", f.ID, report.Text(f, store.Path(f.ID)))
	return nil
}

type findingRow struct {
	id     string
	kind   corpus.Kind
	count  int
	target string
	shape  string
}

func printTable(rows []findingRow) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	for _, row := range rows {
		fmt.Fprintf(table, "%s\v%s\v%dx\v%s\v%s\n", row.id, row.kind, row.count, row.target, row.shape)
	}
	return table.Flush()
}
