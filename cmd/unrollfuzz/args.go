package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags before its other arguments, as cli stops
// reading flags at the first argument.
func flagsFirst(app *cli.App, args []string) []string {
	var command *cli.Command
	start := 1
	for commands := app.Commands; start < len(args); start++ {
		i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(args[start]) })
		if i < 0 {
			break
		}
		command, commands = commands[i], commands[i].Subcommands
	}
	if command == nil || len(command.Subcommands) > 0 {
		return args
	}
	flags, others := slices.Clone(args[:start]), []string{"--"}
	for i := start; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return slices.Concat(flags, others, args[i+1:])
		case arg == "--help" || arg == "-h":
			return append(flags[:start], arg)
		case !strings.HasPrefix(arg, "-") || arg == "-":
			others = append(others, arg)
		case !takesValue(command, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case i+1 == len(args):
			return append(flags, arg) // for cli to report
		default:
			flags = append(flags, arg, args[i+1])
			i++
		}
	}
	return append(flags, others...)
}

func takesValue(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(f cli.Flag) bool {
		documented, ok := f.(cli.DocGenerationFlag)
		return ok && documented.TakesValue() && slices.Contains(f.Names(), name)
	})
}

// argumentCount returns a check that a command got exactly n arguments.
func argumentCount(n int) cli.BeforeFunc {
	return func(c *cli.Context) error {
		switch {
		case c.NArg() > n:
			return usageError(c, fmt.Errorf("unexpected argument %q", c.Args().Get(n)), false)
		case c.NArg() < n:
			return usageError(c, errors.New("missing "+c.Command.ArgsUsage), false)
		}
		return nil
	}
}
