package desk

import (
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/engine/folder"
	"glasslink/internal/engine/runner"
	"glasslink/internal/recipe"
	"glasslink/internal/scene"
	"glasslink/internal/workspace"
)

// A purpose is why a line is run.
type purpose uint8

const (
	typed    purpose = iota // the student typed or pressed it
	building                // it is the recipe's own line, from which the recipe has nothing to learn
	opening                 // it fills the views of a desk that has just opened, whose states are set already
)

// Command is the last command.
func (d *Desk) Command() *runner.Command { return d.command }

// Run runs a line that the student typed or pressed.
func (d *Desk) Run(line string) { d.start(line, typed) }

// Hold makes a line the last command, without running it. RunHeld runs it.
func (d *Desk) Hold(line string) { d.command = runner.Remembered(scene.Command{Line: line}) }

// RunHeld runs the last command, if it has not been run. A link that it may need is made first.
func (d *Desk) RunHeld() {
	if d.command.State() == scene.NotRun && d.command.Line() != "" {
		if d.remakeLink() {
			d.Step()
		}
		d.start(d.command.Line(), opening)
	}
}

func (d *Desk) start(line string, why purpose) {
	d.Runner.Stop()
	by := folder.Command
	if d.isLessonLine(strings.TrimSpace(line)) {
		by = folder.Lesson
	}
	d.Folder.BeginCommand(by)
	d.lesson.results.previous = d.command
	d.rebuilding = rebuilding{watch: &stopwatch{}}
	hasLinked := false
	d.command = d.Runner.Run(d.workspace, line, d.rebuilding.watch.listen(workspace.Terminal{
		OnCompile: d.noteOrigin,
		OnCommand: func(c recipe.Command, script *recipe.Command) {
			if why != building {
				d.updateRecipe(func(r *recipe.Recipe) { r.Note(c, script) })
			}
		},
		OnLink: func(made *workspace.Link) {
			d.adopt(made, hasLinked)
			hasLinked = true
			d.link.line = strings.TrimSpace(line)
			if why != opening {
				clear(d.States)
			}
		},
	}))
}

// isLessonLine tells whether a line is one of the commands of the example or of its lesson.
func (d *Desk) isLessonLine(line string) bool {
	if d.Item.Snapshot == nil && slices.ContainsFunc(d.Item.Commands, func(c examples.Command) bool { return c.Line == line }) {
		return true
	}
	for _, step := range d.Steps() {
		for _, c := range step.Commands {
			if c.Line == line {
				return true
			}
		}
	}
	return false
}
