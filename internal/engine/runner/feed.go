package runner

import (
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
	"glasslink/internal/view/frame"
)

// These escape sequences dress the lines that the page itself writes in the terminal.
const (
	fullReset = "\x1bc"
	normal    = "\x1b[m"
	bold      = "\x1b[1m"
	red       = "\x1b[31m"
	grey      = "\x1b[90m"
)

// A Feed writes commands for the page's terminal: each one's line, its output and how it ended. The page
// keeps the scrollback, so a Feed gives each byte once. Its zero value begins with an empty screen.
type Feed struct {
	runner  *Runner
	command *Command
	progress
	out strings.Builder
}

// progress is how much of a command has been written.
type progress struct {
	sent       int    // bytes of its output
	unfinished string // the last of those, if they stop inside an escape sequence or a character
	midLine    bool
	ended      bool
}

// Next gives what is new since the last call. c is the latest command of the desk whose runner is r.
func (f *Feed) Next(l lang.Lang, r *Runner, c *Command) string {
	defer f.out.Reset()
	if c.State() == scene.NotRun || c.Line() == "" {
		*f = Feed{} // the page has no screen until there is a command
		return ""
	}
	if c != f.command && f.ended && r == f.runner && c.repeats(f.command) {
		f.command = c
	}
	if c != f.command {
		if r != f.runner || c.job == nil {
			f.out.WriteString(fullReset)
		} else {
			f.follow(l)
			f.out.WriteString("\n")
		}
		f.runner, f.command, f.progress = r, c, progress{}
		f.out.WriteString(grey + "$ " + normal + bold + display.PrintableText(c.Line()) + normal + "\n")
	}
	f.follow(l)
	return f.out.String()
}

func (f *Feed) follow(l lang.Lang) {
	if f.ended {
		return
	}
	output, dropped := f.command.printed()
	if f.sent < dropped || f.command.known.Cut {
		f.remark(grey, frame.CutNote(l)+"\n")
		f.sent, f.unfinished = dropped, ""
	}
	var drawable string
	drawable, f.unfinished = display.Drawable(f.unfinished + string(output[f.sent-dropped:]))
	f.out.WriteString(drawable)
	f.sent = dropped + len(output)
	if plain := display.Unescaped(drawable[max(strings.LastIndexByte(drawable, '\n'), 0):]); plain != "" {
		f.midLine = !strings.HasSuffix(plain, "\n")
	}
	if f.command.State().UnderWay() {
		return
	}
	shown, colour := f.command.Shown(), grey
	if f.command.job == nil && shown.Diagnosed {
		f.remark(grey, frame.DiagnosticsNote(l)+"\n")
	}
	if shown.Status != 0 {
		colour = red
	}
	// The line is left open, since a small terminal has no row to spare.
	f.remark(colour, "["+frame.Ending(l, shown)+"]")
	f.ended = true
}

// remark writes the page's own words at the start of a line.
func (f *Feed) remark(colour, text string) {
	f.out.WriteString(normal)
	if f.midLine {
		f.out.WriteString("\n")
	}
	f.out.WriteString(colour + text + normal)
	f.midLine = false
}
