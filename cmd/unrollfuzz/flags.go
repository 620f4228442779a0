package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/corpus"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/interp"
)

func corpusFlag() cli.Flag {
	return &cli.StringFlag{Name: "corpus", Value: corpus.DefaultDir, EnvVars: []string{"UNROLLFUZZ_CORPUS"}, Usage: "the `DIR` that holds findings"}
}

func jsonFlag() cli.Flag { return &cli.BoolFlag{Name: "json", Usage: "print JSON on standard output"} }

func seedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", DefaultText: "random", Usage: "the seed `N` that decides the cases"}
}

func outputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Value: "-", DefaultText: "standard output", Usage: "the `FILE` to write"}
}

func maxTripsFlag() cli.Flag {
	return countFlag("max-trips", interp.DefaultMaxTrips, "give up on an input after `N` loop trips")
}

// countFlag is a flag for a positive whole number.
func countFlag(name string, value int, usage string) *cli.IntFlag {
	return countFlagUpTo(name, value, 1<<50, usage)
}

func countFlagUpTo(name string, value, most int, usage string) *cli.IntFlag {
	return &cli.IntFlag{Name: name, Value: value, Usage: usage, Action: func(_ *cli.Context, n int) error {
		if n < 1 || n > most {
			return fmt.Errorf("--%s must be from 1 to %d, not %d", name, most, n)
		}
		return nil
	}}
}

// limitFlag is a countFlag that by default sets no limit.
func limitFlag(name, usage string) cli.Flag {
	f := countFlag(name, 0, usage)
	f.DefaultText = "no limit"
	return f
}

func storeOf(c *cli.Context) corpus.Store { return corpus.Store{Dir: c.String("corpus")} }

// seedOf keeps a random seed short enough to type, and for JSON readers to hold exactly.
func seedOf(c *cli.Context) uint64 {
	if c.IsSet("seed") {
		return c.Uint64("seed")
	}
	return uint64(rand.Uint32())
}

func stageFlag() cli.Flag {
	return &cli.StringFlag{Name: "stage", DefaultText: "by the file's name", Usage: "the stage of a bare shader: fragment, vertex or compute"}
}

func setFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "set", Usage: "pin an input, as `NAME=VALUE`; may be repeated"}
}

func loadFile(c *cli.Context, path string) (load.File, error) {
	file, err := load.Path(path, load.Options{Stage: c.String("stage")})
	for _, assumption := range file.Assumed {
		fmt.Fprintln(os.Stderr, "Assuming that", assumption)
	}
	return file, err
}

// loadArgument reads FILE|ID. For an ID it also returns the finding, and pick
// chooses among its files.
func loadArgument(c *cli.Context, pick func(corpus.Files) string) (load.File, *corpus.Finding, error) {
	name := c.Args().First()
	file, err := loadFile(c, name)
	if input, ok := errors.AsType[*load.FuzzInput](err); ok {
		file, err = rebuild(c, input)
		return file, nil, err
	}
	// Inside the corpus, an ID is also the name of a folder.
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.EISDIR) {
		return file, nil, err
	}
	finding, err := storeOf(c).Get(name)
	if errors.Is(err, corpus.ErrNotFound) {
		return file, nil, fmt.Errorf("%s is neither a file nor a finding in %s", name, storeOf(c).Dir)
	} else if err != nil {
		return file, nil, err
	}
	file, err = load.Text(finding.ID, pick(finding.Files), load.Options{})
	return file, finding, err
}

func writeOutput(c *cli.Context, text string) error {
	if path := c.String("output"); path != "-" {
		return os.WriteFile(path, []byte(text), 0o666)
	}
	_, err := fmt.Print(text)
	return err
}

func printJSON[T any](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
