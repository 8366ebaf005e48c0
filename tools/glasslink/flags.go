package main

import (
	"flag"
	"io"
	"os"
	"strings"

	"glasslink/linker"
)

// latestFlagSet is how completion learns a command's flags from their definitions.
var latestFlagSet *flag.FlagSet

// newFlagSet is where every command's flags come from. The command prints its own usage and errors.
func newFlagSet(name string) *flag.FlagSet {
	latestFlagSet = flag.NewFlagSet(name, flag.ContinueOnError)
	latestFlagSet.SetOutput(io.Discard)
	return latestFlagSet
}

// parseAnywhere reads the flags wherever they stand among the operands, up to "--".
func parseAnywhere(flags *flag.FlagSet, args []string) (operands []string, err error) {
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		read, taken := len(args)-flags.NArg(), min(flags.NArg(), 1)
		if read > 0 && args[read-1] == "--" {
			taken = flags.NArg()
		}
		operands, args = append(operands, flags.Args()[:taken]...), flags.Args()[taken:]
	}
	return operands, nil
}

// oneOf takes the place of a flag's usage text, which is never printed, and gives completion the flag's values.
func oneOf(values ...string) string { return strings.Join(values, " ") }

// flags lists a command's flags. It has the command define them by asking for its help, which does nothing else.
func (c command) flags() (flags []linker.Flag) {
	if c.name == "ld" {
		return linker.Flags()
	}
	stdout := os.Stdout
	os.Stdout, latestFlagSet = nil, nil // a write to a nil file only fails
	c.run([]string{"--help"})
	os.Stdout = stdout
	if latestFlagSet == nil {
		return nil
	}
	latestFlagSet.VisitAll(func(f *flag.Flag) {
		name := "--" + f.Name
		if len(f.Name) == 1 {
			name = "-" + f.Name
		}
		boolean, ok := f.Value.(interface{ IsBoolFlag() bool })
		flags = append(flags, linker.Flag{Name: name, NeedsValue: !ok || !boolean.IsBoolFlag(), Choices: strings.Fields(f.Usage)})
	})
	return append(flags, linker.Flag{Name: "--help"})
}
