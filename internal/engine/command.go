package engine

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"strings"

	"glasslink/internal/diagnosis"
	"glasslink/internal/lang"
	"glasslink/internal/task"
	"glasslink/internal/view"
	"glasslink/internal/view/explain"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
	"glasslink/linker"
)

const maxOutput = 256 << 10 // the page shows the end of a longer output

// command is a command line that is running.
type command struct {
	engine *Engine
	*workspace.Job
	output []byte
	// told is the latest link's diagnostics as text. The page draws them better than that.
	told string
}

func (e *Engine) run(line string) {
	e.stop()
	e.notices = e.lastingNotices()
	e.desk.command = frame.Command{Line: strings.TrimSpace(line)}
	e.desk.typed, e.concealed = typed{e.desk.command.Line, e.workspace.Dir()}, false
	e.workspace.Lang, e.desk.replaying = e.lang, false
	e.history.add(line)
	e.showPane(frame.ViewsPane)
	c := &command{engine: e}
	c.Job = e.workspace.Start(line, workspace.Terminal{Stdout: c, Stderr: c, Interactive: [3]bool{true, true, true}, OnCommand: e.noteCommand, OnLink: c.linked, OnCompile: e.desk.origins.Note})
	e.task = c
}

func (c *command) Write(data []byte) (int, error) {
	c.output = append(c.output, data...)
	if excess := len(c.output) - maxOutput; excess > 0 {
		c.output = c.output[excess+bytes.IndexByte(c.output[excess:], '\n')+1:]
		c.engine.desk.command.Cut = true
	}
	return len(data), nil
}

func (c *command) Step() task.State {
	state := c.Job.Step()
	c.report(state)
	return state
}

func (c *command) Stop() {
	c.Job.Stop()
	c.report(task.Done)
	c.engine.desk.command.Stopped = true
}

// report brings the desk's account of the command up to date.
func (c *command) report(state task.State) {
	shown := &c.engine.desk.command
	shown.Output = strings.Replace(string(c.output), c.told, "", 1)
	shown.Running, shown.Reading, shown.Fetching = state != task.Done, state == task.NeedsInput, ""
	c.engine.desk.lackedPack = c.job.LackedPack()
	shown.Activity = c.job.Activity()
	shown.Activity = c.Job.Activity()
	switch state {
	case task.NeedsFile:
		shown.Fetching = c.Job.Wanted().For
	case task.Done:
		shown.Ended, shown.Status = true, c.Job.Status()
		maps.Copy(c.engine.desk.states, c.engine.desk.promised)
		c.engine.desk.promised = nil
	}
}

// answer gives a running command a line of input, or the end of input.
func (c *command) answer(a view.Action) {
	if a.Verb == "end-input" {
		c.Job.EndInput()
		return
	}
	fmt.Fprintln(c, a.Value()) // a terminal echoes
	c.Job.Type([]byte(a.Value() + "\n"))
}

// ld is the workspace's linker. Its record fills the views.
func (e *Engine) ld(l workspace.Linking) *linker.Result {
	l.Record = true
	result := linker.Link(l.Request)
	told := diagnosis.AsTyped(e.lang, l.Typed, l.Args, result.Diagnostics)
	_, _ = io.WriteString(l.Stdout, result.Stdout) // as in a shell, a closed pipe does not fail the link
	_, _ = io.WriteString(l.Stderr, told)
	e.explain(l, result)
	return result
}

func (c *command) linked(link *workspace.Link) {
	c.told = diagnosis.AsTyped(c.engine.lang, link.Typed, link.Args, link.Result.Diagnostics)
	c.engine.adopt(link)
	c.engine.desk.link.Typed = link.Typed
}

// explain does what --explain asks.
func (e *Engine) explain(l workspace.Linking, result *linker.Result) {
	if !result.Explain || result.Record == nil {
		return
	}
	language := e.lang
	if result.Language != "" {
		language = lang.Parse(result.Language)
	}
	if story := explain.Render(language, result); result.ExplainPath == "" {
		_, _ = l.Stdout.Write(story)
	} else if err := l.WriteFile(result.ExplainPath, story); err != nil {
		e.notify(msgCannotWrite, result.ExplainPath, err.Error())
	}
}

// adopt makes a link the one that the views show.
func (e *Engine) adopt(link *workspace.Link) {
	d, args, result := e.desk, link.Args, link.Result
	d.link = &view.Link{
		Args: args, Output: view.File{Name: result.Path, Data: result.Output},
		Record: result.Record, Diagnostics: result.Diagnostics, Before: link.Before,
		Dir: link.Dir, Sources: view.SourcesOf(result.Record, d.origins),
	}
	d.origins.Note(result.Output, d.link.Sources)
	d.command.Linked, d.linkedBy, d.digest = true, d.typed, digest(args, result)
	clear(d.states)
}

func digest(args []string, result *linker.Result) string {
	return fmt.Sprintf("%x %x", sha256.Sum256(result.Output), sha256.Sum256([]byte(diagnosis.Text(lang.English, args, result.Diagnostics))))
}

// relink fills the views again after a reload. It writes no file, and shows the link only
// if that comes out exactly as it did before.
func (e *Engine) relink(last lastCommand) {
	if last.Digest == "" {
		return
	}
	var made *workspace.Link
	job := e.workspace.RemakeLink(workspace.Link{Args: last.Args, Dir: workspace.DefaultHome}, func(link *workspace.Link) { made = link })
	relinking := task.New(func(t *task.Task) {
		if !t.Await(job.Task) || made == nil || digest(last.Args, made.Result) != last.Digest {
			return
		}
		e.adopt(made)
		if e.desk.command.Linked = last.Linked; !last.Linked {
			e.desk.linkedBy = last.LinkedBy
		}
	})
	for relinking.Step() == task.Running {
	}
	if !relinking.Done() { // it waits for a file of the pack
		e.task = relinking
	}
}
