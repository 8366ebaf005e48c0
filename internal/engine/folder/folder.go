// Package folder keeps one desk's files in the store, and every version of them that is replaced.
//
// Commands and the page change the files in the workspace. Nothing is stored but by comparing the
// workspace with what was stored before, and that same comparison puts the old versions in the
// history. So no change, whatever makes it, can lose a file.
package folder

import (
	"maps"
	"slices"
	"time"

	"glasslink/internal/engine/store"
	"glasslink/internal/textfile"
	"glasslink/internal/userfile"
	"glasslink/internal/workspace"
)

// Author is who made a version of a file. It is stored.
type Author string

// A file that is as the example gave it has no stored author.
const (
	Student   Author = ""        // added it, or had it restored
	Typist    Author = "typing"  // the student, in an editor
	Command   Author = "command" // a line that the student typed
	Lesson    Author = "lesson"  // a line that the example or its lesson offers
	published Author = "given"
)

// A file is an entry and its author.
type file struct {
	userfile.Entry
	by Author
}

// isBuilt says that a command made the file and can make it again. A text file never counts as built,
// because a student may write one with echo, cat or sed.
func (f file) isBuilt() bool {
	return (f.by == Command || f.by == Lesson) && f.Mode.IsRegular() && !textfile.IsText(f.Data)
}

func (f file) isByHand() bool { return f.by == Student || f.by == Typist }

// isWork says that the file is the student's own work, which no command or example could give back.
func (f file) isWork() bool {
	return !f.Mode.IsDir() && !f.isBuilt() && f.by != Lesson && f.by != published
}

// Folder is the files of the open desk.
type Folder struct {
	deskStore
	workspace *workspace.Workspace
	files     map[string]file // as they are stored
	// running is the change to which Settle attributes whatever the page did not do itself.
	running change
	// fresh holds the files that the running command has written.
	fresh map[string]bool
	// rebuilt says that the running command is a rebuild, which continues the one before it.
	rebuilt bool
	// meanwhile holds the files that the page has written since that command began.
	meanwhile map[string]bool
	// typing holds, for each file being edited, when a version of it was last put in the history.
	typing map[string]time.Time
	// versions is the history, or nil if that has to be read again.
	versions []Version
}

// Open fills a workspace with a desk's files: the given ones, with the stored changes applied.
func Open(s *store.Store, desk string, given []userfile.Entry, w *workspace.Workspace) *Folder {
	f := &Folder{deskStore: deskStore{s, desk, map[string]userfile.Entry{}}, workspace: w, running: change{Overwritten, Command, time.Now()},
		fresh: map[string]bool{}, meanwhile: map[string]bool{}, typing: map[string]time.Time{}}
	for _, e := range given {
		f.given[e.Name] = e
	}
	f.Reload()
	return f
}

// Reload makes the workspace hold what the store says, after another tab has changed that.
func (f *Folder) Reload() {
	files := f.load()
	var entries []userfile.Entry
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !files[name].Same(f.files[name].Entry) {
			delete(f.typing, name)
			delete(f.fresh, name)
		}
		entries = append(entries, files[name].Entry)
	}
	f.files, f.versions = files, nil
	_, _ = f.workspace.Become(entries) // a file that cannot be written, such as a/b beside a file a, goes to the history
	f.record(change{Replaced, Student, time.Now()})
}

// BeginCommand attributes all further changes in the workspace to a new command.
func (f *Folder) BeginCommand(by Author) {
	f.Settle()
	f.running, f.rebuilt = change{Overwritten, by, time.Now()}, false
	clear(f.fresh)
	clear(f.meanwhile)
	clear(f.typing) // the next edit must save the version that this command builds or runs
}

// Settle stores what commands have changed.
func (f *Folder) Settle() {
	if f.record(f.running) == nil || len(f.meanwhile) == 0 {
		return
	}
	// A compiler that was running during an edit read the older text. The edited file is dated again, so
	// that make sees it as newer than that compiler's output.
	for name := range f.meanwhile {
		if edited, exists := f.files[name]; exists && edited.isByHand() && textfile.IsText(edited.Data) {
			edited.Date = 0
			_ = f.workspace.Put(edited.Entry) // the file exists already, so this cannot fail
		}
	}
	f.record(f.running)
}

// Change lets the page change files for the student, and stores the result.
func (f *Folder) Change(cause Cause, do func(*workspace.Workspace) error) error {
	f.Settle()
	c := change{cause, Student, time.Now()}
	if cause == Edited {
		c.by = Typist
	}
	err := do(f.workspace)
	for _, e := range f.record(c) {
		f.meanwhile[e.Name] = true
	}
	return err
}

// Edit gives a file new content, and leaves its permissions. A file that has gone is made again.
func (f *Folder) Edit(cause Cause, name string, data []byte) error {
	return f.Change(cause, func(w *workspace.Workspace) error {
		e := workspace.Plain(name, data)
		if old, exists := f.files[name]; exists && old.Mode.IsRegular() {
			e.Mode = old.Mode
		}
		e.Date = 0
		return w.Put(e)
	})
}

// Reset leaves only the files that the desk came with.
func (f *Folder) Reset() { f.become(WasReset, slices.Collect(maps.Values(f.given))) }

// Tidy undoes what the lesson's own commands did, so that each step begins as its text assumes.
// An object that the student rebuilt from unchanged sources is put back too.
func (f *Folder) Tidy() {
	f.Settle()
	edited := slices.ContainsFunc(f.Differing(), func(name string) bool {
		now, exists := f.files[name]
		return exists && now.isWork()
	})
	var entries []userfile.Entry
	for name, now := range f.files {
		if _, isGiven := f.given[name]; !isGiven && now.by != Lesson {
			entries = append(entries, now.Entry)
		}
	}
	for name, given := range f.given {
		switch now, exists := f.fileOrRemoval(name); {
		case now.by == Lesson || now.isBuilt() && !edited:
			entries = append(entries, given)
		case exists:
			entries = append(entries, now.Entry)
		}
	}
	f.become(tidied, entries)
}

func (f *Folder) become(cause Cause, entries []userfile.Entry) {
	f.Settle()
	_, _ = f.workspace.Become(entries) // a file that cannot be written goes to the history
	f.record(change{cause, Student, time.Now()})
}

// fileOrRemoval returns a file. For a file that was removed, only the author is set, to whoever removed it.
func (f *Folder) fileOrRemoval(name string) (now file, exists bool) {
	now, exists = f.files[name]
	if !exists {
		now = file{by: f.readMetadata(name).By}
	}
	return now, exists
}

// Changed says that the student has changed or removed one of the files that the desk came with. Rebuilding
// one of its objects does not count.
func (f *Folder) Changed() bool {
	return slices.ContainsFunc(f.Differing(), func(name string) bool {
		now, _ := f.fileOrRemoval(name)
		return now.by != Lesson && !now.isBuilt()
	})
}

// Differing lists the files that the desk came with and that are not as they came, for whatever reason.
func (f *Folder) Differing() (names []string) {
	for name, given := range f.given {
		if now, exists := f.files[name]; !exists || !now.SameContent(given) {
			names = append(names, name)
		}
	}
	return names
}

// Work lists the files that the student has written, changed or brought.
func (f *Folder) Work() (names []string) {
	for name, now := range f.files {
		if now.isWork() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// CommandTexts lists the text files whose latest version was written by one of the student's commands.
func (f *Folder) CommandTexts() (entries []userfile.Entry) {
	for _, now := range f.files {
		if now.by == Command && now.isWork() {
			entries = append(entries, now.Entry)
		}
	}
	return entries
}
