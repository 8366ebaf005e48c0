package folder

import (
	"slices"
	"time"

	"glasslink/internal/userfile"
)

// ReplacesTyped tells whether a rebuild has changed or removed a file that the student last wrote in an editor.
func (f *Folder) ReplacesTyped(before, after []userfile.Entry) bool {
	return slices.ContainsFunc(before, func(old userfile.Entry) bool {
		return f.files[old.Name].by == Typist && old.Mode.IsRegular() &&
			!slices.ContainsFunc(after, func(e userfile.Entry) bool { return e.Name == old.Name && e.SameContent(old) })
	})
}

// TakeRebuilt makes the files those that a rebuild has left in a copy of them. A rebuild follows each pause in
// typing, so the objects and programs that it replaces are not put in the history, and nor is what the rebuild
// before it wrote. Any other file is kept, as when a command overwrites it.
func (f *Folder) TakeRebuilt(entries []userfile.Entry) {
	f.Settle()
	for name, now := range f.files {
		f.fresh[name] = now.isBuilt() || f.rebuilt && f.fresh[name]
	}
	f.running, f.rebuilt = change{Overwritten, Command, time.Now()}, true
	clear(f.meanwhile)
	_, _ = f.workspace.Become(entries) // the copy held them, so they can be written
	f.Settle()
}
