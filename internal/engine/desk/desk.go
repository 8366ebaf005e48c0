// Package desk is the work on one example, or on the student's own files: the files, the last
// command, link and run, and the place in the lesson. It owns what is true now. The engine only
// tells it what the student asks for, and draws what it says.
package desk

import (
	"cmp"
	"strings"
	"time"

	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/folder"
	"glasslink/internal/engine/runner"
	"glasslink/internal/engine/store"
	"glasslink/internal/lang"
	"glasslink/internal/origin"
	"glasslink/internal/scene"
	"glasslink/internal/view"
	"glasslink/internal/view/exercise"
	"glasslink/internal/workspace"
)

// Desk is the open desk. Only one is open at a time, since all use the same workspace.
type Desk struct {
	Item   *catalogue.Item
	Folder *folder.Folder
	Runner runner.Runner

	// Selection, States, Lasting and Memory belong to the views. See view.Context.
	Selection view.Selection
	States    map[string]view.State
	Lasting   view.State
	Memory    view.Memory

	// QuickBuild is the longest that a build may take, and still be repeated as the student types.
	QuickBuild time.Duration

	store     *store.Store
	workspace *workspace.Workspace
	origins   origin.Ledger

	command *runner.Command
	link    *link // nil before the first link
	run     *run  // nil unless the last run has yet to be made again
	trace   *view.Trace
	lesson  lessonState

	rebuilding rebuilding
	digests    []digest // the latest last
	previous   previous
	numbering  numbering
}

// Open puts an item's files in a workspace. The desk shows nothing until Restore, Begin or Run.
func Open(s *store.Store, item *catalogue.Item, w *workspace.Workspace) *Desk {
	w.Clear()
	d := &Desk{Item: item, Folder: folder.Open(s, item.ID, item.Given(), w), store: s, workspace: w, origins: item.Origins(), QuickBuild: 3 * time.Second}
	d.Restore(scene.Scene{})
	d.readOrigins()
	return d
}

// Stop ends the work under way. A link or run that was being remade is not tried again.
func (d *Desk) Stop() {
	if d.link != nil && d.Runner.Runs(d.link.remaking) {
		d.link.lost = &msgNotRemade
	}
	if d.run != nil && d.Runner.Runs(d.run.remaking) {
		d.run.lost = &msgRunNotRemade
	}
	d.Runner.Stop()
	d.Folder.Settle()
}

// Step does a slice of the work under way.
func (d *Desk) Step() {
	wasUnderWay := d.command.State().UnderWay()
	d.timedStep()
	d.finishRebuild()
	if wasUnderWay && d.command.State() == scene.Ended {
		d.revealIfAnswered(d.command.Line())
		d.keepResult()
	}
}

// Resume starts the desk's next background task, if it has one and is idle. wantsRun says that the last run
// is about to be shown, and so must be remade.
func (d *Desk) Resume(wantsRun bool) (began bool) {
	return d.Runner.Idle() && (d.remakeLink() || d.startRebuild() || wantsRun && d.remakeRun() || d.probe())
}

// Sync takes in what another tab has saved.
func (d *Desk) Sync() {
	d.Folder.Reload()
	d.readOrigins()
}

func (d *Desk) key(subkey string) string { return store.Key(d.Item.ID, subkey) }

// ID turns an item's ID into the desk's ID for use in actions. Unlike an item's ID, it is never empty.
func ID(item string) string { return item + "/" }

// ItemOf undoes ID.
func ItemOf(id string) string { return strings.TrimSuffix(id, "/") }

// Context is what the desk gives a view.
func (d *Desk) Context(l lang.Lang, viewID string) *view.Context {
	_, linkComing := d.LinkNote()
	return &view.Context{
		Lang: l, Files: d.Files(), Given: d.Item.Files, Origins: d.origins, DeskID: ID(d.Item.ID), Dir: d.dir(),
		Link: d.currentLink(), LinkComing: linkComing, Run: d.workspace.LastRun, RunChanged: d.runChanged(), Command: d.command.WithRefusals(l),
		Fixed: exercise.SessionOf(&d.Memory).Fixed(), Trace: d.trace, StagesLine: d.stagesLine,
		Selection: d.Selection, State: d.States[viewID], Lasting: d.Lasting, Memory: &d.Memory,
	}
}

// Files lists the regular files.
func (d *Desk) Files() (files []view.File) {
	for _, f := range d.workspace.Files() {
		files = append(files, view.File{Name: f.Name, Data: f.Data})
	}
	return files
}

// dir is the shell's folder, as an absolute path.
func (d *Desk) dir() string { return cmp.Or(d.workspace.Shell().Dir, workspace.DefaultHome) }
