package folder

import (
	"time"

	"glasslink/internal/userfile"
)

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
