package engine

import (
	"bytes"
	"cmp"
	"slices"

	"glasslink/examples"
	"glasslink/internal/lesson"
	"glasslink/internal/objfile"
	"glasslink/internal/origin"
	"glasslink/internal/recipe"
	"glasslink/internal/task"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

// A desk is the work on one example, or on the student's own files. Each has its own files,
// so that opening one never overwrites another. The open desk's are in the workspace.
type desk struct {
	example   examples.Example // the zero value for the student's own
	command   frame.Command
	link      *view.Link
	digest    string // of link's outcome
	selection view.Selection
	states    map[string]view.State // by view

	lasting view.State
	memory  view.Memory
	origins origin.Ledger

	recipe     recipe.Recipe
	trace      *view.Trace
	replaying  bool   // the command is the recipe's own line
	lackedPack bool   // the command could not run without a pack
	commandDir string // where the latest simple command ran

	typed, linkedBy typed // the last line, and the one that made link
	// promised is a snapshot's states. They wait for its command to end, since a link clears them.
	promised map[string]view.State

	step       int // of the example's lesson, from 1; 0 while the lesson is closed
	progress   lesson.Progress
	steps      []lesson.Step
	lessonText string // that steps were read from
	pointed    int    // how many of the lesson's pointers have been followed
}

// openDesk puts a desk's files in the workspace, and shows it as it was left. One that is
// new opens on its example's first link. If mayLink is false, no link is made at all.
func (e *Engine) openDesk(id string, mayLink bool) {
	e.stop()
	if e.desk != nil {
		e.keep()
	}
	e.desk, e.undo = &desk{states: map[string]view.State{}}, nil
	e.desk.example, _ = e.findExample(id)
	e.desk.origins = objfile.GivenOrigins(e.desk.example.Files)
	arriving := e.settings.Example != e.desk.example.ID
	e.settings.Example = e.desk.example.ID
	e.workspace.Clear()
	e.restoreFiles()

	last, visited := e.lastCommand()
	e.desk.command.Line, e.desk.typed = last.Line, typed{last.Line, cmp.Or(last.Folder, "~")}
	e.desk.recipe = last.Recipe
	e.desk.step = last.Step
	switch {
	case !mayLink:
	case visited:
		e.relink(last)
		// A link with the pack's files cannot be made at once. The example's own line is safe to run again.
		isLast := func(c examples.Command) bool { return c.Line == last.Line }
		if example := e.desk.example; e.desk.link == nil && example.Pack && !e.changed() && slices.ContainsFunc(example.Commands, isLast) {
			e.run(last.Line)
		}
	case len(e.desk.example.Commands) > 0:
		e.run(e.desk.example.Commands[0].Line)
	}
	e.openExercise(arriving)
	e.reply.Command = new(e.desk.command.Line)
}

func (e *Engine) findExample(id string) (x examples.Example, found bool) {
	if i := slices.IndexFunc(e.examples, func(x examples.Example) bool { return x.ID == id }); i >= 0 {
		return e.examples[i], true
	}
	return x, false
}

func (e *Engine) files() []view.File {
	var files []view.File
	for _, f := range e.workspace.Files() {
		files = append(files, view.File{Name: f.Name, Data: f.Data})
	}
	return files
}

// changed tells whether any of the example's own files is no longer as it came.
func (e *Engine) changed() bool {
	for name, original := range e.desk.example.Files {
		if data, err := e.workspace.ReadFile(name); err != nil || !bytes.Equal(data, original) {
			return true
		}
	}
	return false
}

// viewsDesk is the open desk as views may use it.
type viewsDesk struct{ e *Engine }

func (d viewsDesk) Save(f view.File) { d.e.download(f) }

func (d viewsDesk) Start(t *task.Task) {
	d.e.stop()
	d.e.task, d.e.reply.Working = t, true
}

func (d viewsDesk) Write(name string, data []byte) {
	if d.e.write(name, data) {
		d.e.changedByHand(name)
	}
}

func (d viewsDesk) Show(line, id string) {
	if d.e.settings.View = id; line != "" {
		d.e.run(line)
		d.e.reply.Command = &line
	}
}
