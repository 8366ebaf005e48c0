package desk

import (
	"cmp"
	"slices"

	"glasslink/internal/engine/folder"
	"glasslink/internal/recipe"
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
)

// Edit gives a file the content that the student has given it in an editor.
func (d *Desk) Edit(name string, data []byte) error {
	d.noteEdit(name)
	d.protectFromBuild(name)
	return d.Folder.Edit(folder.Edited, name, data)
}

// Add writes files that the student has brought, and calls failed for each that it cannot.
func (d *Desk) Add(entries []userfile.Entry, failed func(name string, err error)) {
	// Each file is dated as it is written. Sources go last, so that make rebuilds any object that came with them.
	entries = slices.SortedStableFunc(slices.Values(entries), func(a, b userfile.Entry) int {
		return cmp.Compare(workspace.Plain(a.Name, a.Data).Date, workspace.Plain(b.Name, b.Data).Date)
	})
	_ = d.Folder.Change(folder.Replaced, func(w *workspace.Workspace) error {
		for _, e := range entries {
			if old, err := w.ReadFile(e.Name); err == nil && !slices.Equal(old, e.Data) {
				d.protectFromBuild(e.Name)
			}
			if err := w.Put(e); err != nil {
				failed(e.Name, err)
			}
		}
		return nil
	})
}

// Remove takes a file away.
func (d *Desk) Remove(name string) error {
	return d.Folder.Change(folder.Removed, func(w *workspace.Workspace) error { return w.Remove(name) })
}

// Rename moves a file to a name that is free. The commands of the recipe follow it.
func (d *Desk) Rename(from, to string) error {
	err := d.Folder.Change(folder.Renamed, func(w *workspace.Workspace) error { return w.Rename(from, to) })
	if err == nil {
		d.updateRecipe(func(r *recipe.Recipe) {
			*r = r.After(workspace.DefaultHome, d.Item.Build)
			r.Rename(inHome(from), inHome(to))
		})
	}
	return err
}

// RestoreVersion makes a version of a file the current one.
func (d *Desk) RestoreVersion(v folder.Version) error {
	if v.Class != folder.Built && v.Cause != "" {
		d.protectFromBuild(v.Name)
	}
	return d.Folder.Restore(v)
}

// Reset gives the desk back the files and the recipe that it came with.
func (d *Desk) Reset() {
	d.Runner.Stop()
	d.Folder.Reset()
	d.store.Write(d.key(beforeResetSubkey), d.recipe())
	d.store.Write(d.key(recipeSubkey), d.givenRecipe())
}

// Undo takes back the change for which the folder offers an undo.
func (d *Desk) Undo() error {
	d.Folder.Settle()
	var before recipe.Recipe
	offer, found := d.Folder.Undo()
	if found && offer.Cause == folder.WasReset && d.store.Read(d.key(beforeResetSubkey), &before) {
		d.store.Write(d.key(recipeSubkey), before)
	}
	err := d.Folder.TakeBack()
	for _, name := range offer.Names {
		// The command that overwrote the file is now in the recipe, and Build must not overwrite the file again.
		if data, _ := d.workspace.ReadFile(name); offer.Cause == folder.Overwritten && d.origins.Of(data) == nil {
			d.protectFromBuild(name)
		}
	}
	return err
}
