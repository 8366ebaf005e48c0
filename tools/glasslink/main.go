// Command glasslink is an ELF linker that shows its work, and the tools around it.
package main

import (
	"fmt"
	"io"
	"os"

	"glasslink/internal/display"
	"glasslink/internal/earlylink"
	"glasslink/internal/lang"
)

// A command is one subcommand. Each lives in a file of its own.
type command struct {
	name    string
	summary lang.Message
	run     func(args []string) (status int)
}

var commands = []command{
	// The subcommands are in the order that the usage text lists them.
	{"ld", msgLD, ldCommand},
	{"why", msgWhySummary, whyCommand},
	{"size", msgSizeSummary, sizeCommand},
	{"diff", msgDiffSummary, diffCommand},
	{"run", msgRunSummary, runCommand},
	{"sh", msgShellSummary, shellCommand},
	{"doctor", msgDoctorSummary, doctorCommand},
	{"lesson", msgLessonSummary, lessonCommand},
	{"bundle", msgBundle, bundleCommand},
	{"pack", msgPackSummary, packCommand},
	{"new", msgNewSummary, newCommand},
	{"assign", msgAssignSummary, assignCommand},
	{"check", msgCheckSummary, checkCommand},
	{"export", msgExportSummary, exportCommand},
	{"serve", msgServe, serve},
	{"completion", msgCompletionSummary, completionCommand},
	{"version", msgVersionSummary, versionCommand},
}

var (
	msgUsage          = lang.M("Usage: glasslink COMMAND [ARGUMENTS]", "用法：glasslink 命令 [参数]")
	msgMoreHelp       = lang.M("Run 'glasslink COMMAND --help' for a command's arguments.", "运行 glasslink 命令 --help 查看该命令的参数。")
	msgUnknownCommand = lang.M("glasslink: unknown command '%s'", "glasslink：未知命令“%s”")
)

func main() { os.Exit(dispatch(earlylink.Arguments())) }

func dispatch(args []string) int {
	if len(args) == 0 {
		usage(os.Stderr)
		return 2
	}
	switch args[0] {
	case "help", "--help", "-h":
		usage(os.Stdout)
		return 0
	case "--version":
		return versionCommand(args[1:])
	case "__complete":
		return complete(args[1:])
	}
	for _, c := range commands {
		if c.name == args[0] {
			return c.run(args[1:])
		}
	}
	fmt.Fprintln(os.Stderr, msgUnknownCommand.In(locale(), display.Printable(args[0])))
	usage(os.Stderr)
	return 2
}

func usage(w io.Writer) {
	l := locale()
	fmt.Fprintf(w, "%s\n\n", msgUsage.In(l))
	for _, c := range commands {
		fmt.Fprintf(w, "  %-10s %s\n", c.name, c.summary.In(l))
	}
	fmt.Fprintf(w, "\n%s\n", msgMoreHelp.In(l))
}

func locale() lang.Lang { return earlylink.Locale() }
