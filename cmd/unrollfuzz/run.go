package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/internal/judge"
	"github.com/unrollfuzz/unrollfuzz/internal/load"
	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/shader"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "run the commands of shader_tests, as piglit's shader_runner does",
		ArgsUsage: "FILE...",
		Action:    runFiles,
		Flags: withDriverFlags(
			&cli.StringFlag{Name: "target", Usage: targetUsage, DefaultText: "none: interpret"},
			maxTripsFlag(),
		),
	}
}

func runFiles(c *cli.Context) error {
	if c.NArg() == 0 {
		return usageError(c, errors.New("missing FILE"), false)
	}
	t := target.Interpreter(c.Int("max-trips"))
	if c.IsSet("target") {
		var err error
		if t, err = openTarget(c, c.String("target")); err != nil {
			return err
		}
	}
	defer t.Close()
	status, ran := exitClean, false
	for _, path := range c.Args().Slice() {
		outcome, why, err := runFile(c, t, path)
		switch {
		case c.Err() != nil:
			return c.Err()
		case err != nil:
			outcome, why, status = judge.Fail, err.Error(), exitBadInput
		case outcome != judge.Pass && outcome != judge.Skip:
			status = max(status, exitFinding)
		}
		if ran = ran || outcome != judge.Skip; why != "" {
			fmt.Fprintln(os.Stderr, why)
		}
		fmt.Printf("PIGLIT: {\"result\": %q }\n", outcome)
	}
	if !ran {
		status = exitNoTarget
	}
	return exitStatus(status)
}

func runFile(c *cli.Context, t target.Target, path string) (judge.Outcome, string, error) {
	file, err := load.Path(path, load.Options{})
	if refusal, ok := errors.AsType[*shader.Error](err); ok && refusal.Unsupported {
		return judge.Skip, refusal.Error(), nil
	}
	if err != nil {
		return "", "", err
	}
	if file.Bare {
		return "", "", fmt.Errorf("%s is a shader with no commands; give it to repro", file.Name)
	}
	outcome, why, err := judge.AsPiglit(c.Context, t, file.Test, c.Int("max-trips"))
	if why != "" {
		why = file.Name + ": " + why
	}
	return outcome, why, err
}
