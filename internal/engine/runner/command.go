package runner

import (
	"strings"

	"glasslink/internal/diagnosis"
	"glasslink/internal/lang"
	"glasslink/internal/recipe"
	"glasslink/internal/scene"
	"glasslink/internal/task"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
)

// maxReports is how many reports the page shows, from the end of a loop that fails again and again.
const maxReports = 3

// A Command is a command line in the page's terminal. Its state is read from its job, so the two
// cannot disagree.
type Command struct {
	frame.Turn
	// IsRebuild says that the page ran it by itself, after an edit.
	IsRebuild bool

	job *workspace.Job // nil for a Remembered command
	// known holds the parts of the command's state that do not come from the job.
	known  scene.Command
	output transcript
	marker marker
	// diagnosticText is what the latest link printed. Shown removes it from the output, because the page
	// draws diagnostics itself.
	diagnosticText string
}

// Remembered is a command that ran before a reload, or for someone else, or has not run.
func Remembered(c scene.Command) *Command { return &Command{known: c} }

// Run starts a line in a workspace. The caller sets only the terminal's listeners, which must include
// OnCommand, OnStage and OnLink.
func (r *Runner) Run(w *workspace.Workspace, line string, listeners workspace.Terminal) *Command {
	c := &Command{known: scene.Command{Line: strings.TrimSpace(line)}, marker: marker{workspace: w}}
	r.turns++
	c.Number, c.output.lang = r.turns, w.Lang
	t := listeners
	t.Stdout, t.Stderr, t.Interactive = c, c, [3]bool{true, true, true}
	t.OnCommand = func(simple recipe.Command, script *recipe.Command) {
		c.marker.dir = simple.Dir
		listeners.OnCommand(simple, script)
	}
	t.OnStage = func(dir string) {
		c.marker.dir = dir
		listeners.OnStage(dir)
	}
	t.OnLink = func(link *workspace.Link) {
		c.diagnosticText, c.known.Linked = diagnosis.AsTyped(w.Lang, link.Typed, link.Args, link.Result.Diagnostics), true
		c.known.Diagnosed = c.diagnosticText != ""
		listeners.OnLink(link)
	}
	t.OnReport = func(r diagnosis.RunReport) {
		c.known.Reports = append(c.known.Reports[max(0, len(c.known.Reports)-maxReports+1):], r)
	}
	c.job = w.Start(line, t)
	r.Start(c.job.Task)
	return c
}

func (c *Command) Write(data []byte) (int, error) {
	c.output.add(data)
	c.known.Marks = c.marker.read(c.known.Marks, data)
	return len(data), nil
}

// printed gives what is kept of the output, and how many bytes came before that.
func (c *Command) printed() (output []byte, dropped int) {
	if c.job == nil {
		return []byte(c.known.Output), 0
	}
	if c.State() != scene.Running || c.job.Asleep() > 0 { // no more of the line is coming for now
		c.output.release()
	}
	return c.output.text, c.output.dropped
}

// repeats says that two rebuilds came out alike. The terminal shows only the first, or typing would fill it.
func (c *Command) repeats(earlier *Command) bool {
	return c.IsRebuild && earlier.IsRebuild && c.Line() == earlier.Line() && c.job.Status() == earlier.job.Status() &&
		string(c.output.text) == string(earlier.output.text)
}

// Line is what was typed.
func (c *Command) Line() string { return c.known.Line }

// State is where the command stands.
func (c *Command) State() scene.State {
	switch job := c.job; {
	case job == nil:
		return c.known.State
	case job.State() == task.Running:
		return scene.Running
	case job.State() == task.NeedsInput:
		return scene.Reading
	case job.State() == task.NeedsFile:
		return scene.Fetching
	case job.Unfetched() != "":
		return scene.Unfetched
	case job.Stopped():
		return scene.Stopped
	case job.LackedPack():
		return scene.Unable
	}
	return scene.Ended
}

// Shown is the command as the page shows it.
func (c *Command) Shown() scene.Command {
	shown := c.known
	if c.job != nil {
		shown.State, shown.Status = c.State(), c.job.Status()
		shown.Output, shown.Cut = c.OutputAround(""), c.output.dropped > 0
	}
	return shown
}

// OutputAround gives the output with another text in the place of the link's diagnostics.
func (c *Command) OutputAround(text string) string {
	output, _ := c.printed()
	if c.diagnosticText == "" {
		return string(output)
	}
	return strings.Replace(string(output), c.diagnosticText, text, 1)
}

// WithRefusals is Shown for the views that repeat the end of the output, such as the hex editor. The output
// then also says why execve refused a file, since its error number alone tells little.
func (c *Command) WithRefusals(l lang.Lang) scene.Command {
	shown := c.Shown()
	for _, r := range shown.Reports {
		for _, d := range r.Diagnostics {
			if !r.Ran && len(d.Notes) > 0 {
				shown.Output += diagnosis.Sentence(l, d.Notes[0]) + "\n"
			}
		}
	}
	return shown
}

// Activity is the program that the command is running, and the file that it last asked for.
func (c *Command) Activity() (busy workspace.Activity, file string) {
	if !c.State().UnderWay() {
		return busy, ""
	}
	return c.job.Activity(), c.job.Wanted().For
}

// Type gives the command some input. As from a terminal, one read gets at most a line of it, and an empty
// text is the end of input.
func (c *Command) Type(text string) {
	if !c.State().UnderWay() {
		return
	}
	if text == "" {
		c.job.EndInput()
	}
	c.output.add([]byte(text)) // a terminal echoes
	for line := range strings.Lines(text) {
		c.job.Type([]byte(line))
	}
}
