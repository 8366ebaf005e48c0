package desk

import (
	"slices"
	"strings"

	"glasslink/internal/engine/runner"
	"glasslink/internal/engine/store"
	"glasslink/internal/origin"
	"glasslink/internal/recipe"
	"glasslink/internal/scene"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
)

// Scene gives what the desk shows, packed to be stored beside its files.
func (d *Desk) Scene() scene.Scene {
	s := scene.Scene{
		Command: d.command.Shown(), Shell: d.workspace.Shell(), Step: d.lesson.step, Progress: d.lesson.progress,
		Selection: scene.SelectionOf(d.Selection), States: map[string]map[string]string{}, Lasting: d.Lasting.Values(),
	}
	if s.Command.State == scene.Running { // storing a running command's output would write it ten times a second
		s.Command.Output, s.Command.Cut = "", s.Command.Output != ""
	}
	for id, state := range d.States {
		if values := state.Values(); values != nil {
			s.States[id] = values
		}
	}
	if d.link != nil {
		s.Link = new(d.link.value)
	}
	if last := d.workspace.LastRun; last != nil && last.Ended {
		s.Run = new(last.Record())
	} else if last == nil && d.run != nil {
		s.Run = &d.run.record
	}
	return s.Packed(d.workspace)
}

// Restore shows a scene. It runs no command: Resume makes the link and the run again.
func (d *Desk) Restore(s scene.Scene) {
	d.Runner.Stop()
	s = s.Unpacked(func(place string, hash origin.Hash) []byte {
		if blob := d.store.Blob(hash); blob != nil {
			return blob
		}
		return d.Folder.Find(strings.TrimPrefix(place, workspace.DefaultHome+"/"), hash)
	})
	d.command, d.link, d.run, d.trace, d.workspace.LastRun = runner.Remembered(s.Command), nil, nil, nil, nil
	d.digests, d.previous, d.numbering, d.rebuilding = nil, previous{}, numbering{}, rebuilding{}
	if s.Link != nil {
		d.link = &link{value: *s.Link}
	}
	if s.Run != nil {
		d.run = &run{record: *s.Run}
	}
	d.workspace.SetShell(s.Shell)
	d.lesson = lessonState{step: max(s.Step, 0), progress: s.Progress}
	d.Selection, d.States, d.Lasting = s.Selection.Place(), map[string]view.State{}, view.StateOf(s.Lasting)
	for id, values := range s.States {
		d.States[id] = view.StateOf(values)
	}
}

// RestoreStored shows the desk as it was last left, if it has been open before.
func (d *Desk) RestoreStored() (found bool) {
	var s scene.Scene
	found = d.store.Read(d.key(store.Scene), &s)
	if !found {
		s, found = d.sceneFromLegacy()
	}
	if found {
		d.Restore(s)
	}
	return found
}

// Begin shows the desk in its initial state. If the item has a first command, that is held for RunHeld.
func (d *Desk) Begin() {
	switch shared := d.Item.Snapshot; {
	case shared != nil && shared.Desk != nil:
		d.Restore(shared.Desk.Scene)
	case shared != nil:
		d.Restore(scene.Scene{Step: shared.Step, Selection: shared.Selection, States: map[string]map[string]string{shared.View: shared.State}})
		d.Hold(shared.Command)
	default:
		d.Restore(scene.Scene{})
		if len(d.Item.Commands) > 0 {
			d.Hold(d.Item.Commands[0].Line)
		}
	}
}

// legacyScene is how the first release stored a scene and a recipe.
type legacyScene struct {
	Line     string
	Linked   bool     // Line made the link
	Args     []string // of the link
	Digest   string   // the SHA-256 of its output, a space, and that of its diagnostics
	LinkedBy struct{ Folder string }
	Recipe   recipe.Recipe
	Step     int
}

func (d *Desk) readLegacyScene() (l legacyScene, found bool) {
	found = d.store.Read(d.key("last"), &l)
	return l, found
}

// sceneFromLegacy converts a legacyScene. Its link lists no inputs, so it is made again from the current files.
func (d *Desk) sceneFromLegacy() (s scene.Scene, found bool) {
	l, found := d.readLegacyScene()
	s = scene.Scene{Command: scene.Command{Line: l.Line, Linked: l.Linked}, Step: l.Step}
	sum, _, _ := strings.Cut(l.Digest, " ")
	output, linked := origin.Shorten(sum)
	if output == origin.HashOf(nil) {
		// The link had failed. It is remade only if its inputs can still be found, or it would now fail for
		// another reason.
		isTemporary := func(arg string) bool { return strings.HasPrefix(arg, "/tmp/") }
		output, linked = "", !slices.ContainsFunc(l.Args, isTemporary) && !strings.Contains(l.LinkedBy.Folder, "/")
	}
	if linked {
		s.Link = &scene.Link{Link: workspace.Link{Args: l.Args, Dir: workspace.DefaultHome, Output: output}}
	}
	return s, found
}
