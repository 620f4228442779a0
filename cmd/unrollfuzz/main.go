// Command unrollfuzz finds loops that a shader compiler gets wrong, and hands
// back a small piglit test for each.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/unrollfuzz/unrollfuzz/internal/target"
	"github.com/unrollfuzz/unrollfuzz/internal/version"
)

// The exit codes suit git bisect run.
const (
	exitClean    = 0
	exitFinding  = 1
	exitBadInput = 2
	exitNoTarget = 125
)

// exitStatus ends the program with a code, and no message of its own.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	target.ServeWorker()
	os.Exit(run())
}

func run() int {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer restoreSignals()
	context.AfterFunc(ctx, restoreSignals) // A second Ctrl-C then ends the program at once.

	app := newApp()
	err := app.RunContext(ctx, flagsFirst(app, os.Args))
	if err == nil {
		return exitClean
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(os.Stderr, "unrollfuzz:", err)
	_, unavailable := errors.AsType[*target.Unavailable](err)
	if _, unsupported := errors.AsType[*target.Unsupported](err); unavailable || unsupported {
		return exitNoTarget
	}
	return exitBadInput
}

func newApp() *cli.App {
	app := &cli.App{
		Name:    "unrollfuzz",
		Usage:   "find loops that a shader compiler gets wrong",
		Version: version.String(),
		Description: "Exit codes: 0 nothing wrong, 1 a finding or a failed test, 2 bad usage or bad input,\n" +
			"125 the target cannot be started or can run none of it.",
		Commands: []*cli.Command{
			fuzzCommand(), reproCommand(), reduceCommand(), exportCommand(), runCommand(),
			unrollCommand(), genCommand(), corpusCommand(), reportCommand(), limitsCommand(), targetsCommand(), faultsCommand(),
		},
		Action:                    needsCommand,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {},
		DisableSliceFlagSeparator: true,
	}
	explainUsageErrors(app.Commands)
	return app
}

func explainUsageErrors(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError = usageError
		command.HideHelpCommand = true // "help" may be the name of a file.
		explainUsageErrors(command.Subcommands)
	}
}

func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w; see %s --help", err, c.Command.HelpName)
}

func needsCommand(c *cli.Context) error {
	if c.Args().Present() {
		return usageError(c, fmt.Errorf("there is no command %q", c.Args().First()), false)
	}
	return errors.Join(cli.ShowSubcommandHelp(c), exitStatus(exitBadInput))
}
