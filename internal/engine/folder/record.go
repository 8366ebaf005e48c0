package folder

import (
	"maps"
	"slices"
	"time"

	"glasslink/internal/textfile"
	"glasslink/internal/userfile"
)

// Cause is why a version of a file is no longer the current one. It is stored.
type Cause string

// Undo takes back any of these but the last four.
const (
	Removed     Cause = "removed"
	Replaced    Cause = "replaced" // by a file that was added
	Converted   Cause = "converted"
	Restored    Cause = "restored" // an earlier version took its place
	WasReset    Cause = "reset"
	Overwritten Cause = "overwritten" // by a command, which may also have removed it
	Edited      Cause = "edited"
	Renamed     Cause = "renamed"
	ByOtherTab  Cause = "tab"
	tidied      Cause = "tidied"
)

// isAskedFor says that the student asked for just this change, and so may want all of it back.
func (c Cause) isAskedFor() bool {
	return slices.Contains([]Cause{Removed, Replaced, Converted, Restored, WasReset}, c)
}

// A change is one thing that is done to some files.
type change struct {
	cause Cause
	by    Author
	began time.Time
}

// While the student types, a version goes into the history at the first edit, then every typingInterval,
// and before any edit that deletes largeDeletion bytes or more.
const (
	typingInterval = 2 * time.Minute
	largeDeletion  = 20
)

// record stores how the workspace differs from the store, and keeps the versions that it replaces.
// It gives the entries that are new or changed.
func (f *Folder) record(c change) (changed []userfile.Entry) {
	left := maps.Clone(f.files)
	for _, e := range f.workspace.Entries() {
		delete(left, e.Name)
		if old, existed := f.files[e.Name]; !existed || !old.Same(e) {
			changed = append(changed, e)
		}
	}
	var lost []file
	var replacements []userfile.Entry // the entries that overwrote the lost files
	for _, e := range changed {
		now := file{e, c.by}
		old, existed := f.files[e.Name]
		source, moved := movedFrom(left, e)
		switch {
		case existed && old.SameContent(e):
			now.by = old.by
		case existed && f.isWorthKeeping(old, e.Data, c):
			lost, replacements = append(lost, old), append(replacements, e)
		}
		if moved && c.cause != tidied && source.by != Lesson && source.by != published {
			now.by = source.by
		}
		if given, isGiven := f.given[e.Name]; isGiven && given.SameContent(e) {
			now.by = published
		}
		if now.isWork() {
			f.withdrawUndo(e.Name, c)
		}
		if !existed || !old.SameContent(e) {
			f.fresh[e.Name] = c.cause == Overwritten && !moved
		}
		f.files[e.Name] = now
		f.save(now)
	}
	for name, old := range left {
		// A file that was only moved is not lost. But if it was moved over another file, Undo will bring
		// that one back, and must then restore this one under its old name.
		moved := slices.ContainsFunc(changed, old.SameContent) && !slices.ContainsFunc(replacements, old.SameContent) && !c.cause.isAskedFor()
		if !moved && f.isWorthKeeping(old, nil, c) {
			lost = append(lost, old)
		}
		delete(f.files, name)
		f.remove(name, c.by)
	}
	for _, old := range lost {
		f.saveVersion(old, c)
	}
	if len(lost) > 0 {
		f.versions = nil
		f.offerUndo(c, lost)
		f.trim(c.began)
	}
	return changed
}

// movedFrom finds the file that has gone and whose content is now an entry's.
func movedFrom(gone map[string]file, e userfile.Entry) (file, bool) {
	for _, old := range gone {
		if old.SameContent(e) {
			return old, true
		}
	}
	return file{}, false
}

// isWorthKeeping says whether the old version of a file goes to the history when next replaces it.
func (f *Folder) isWorthKeeping(old file, next []byte, c change) bool {
	since, isTyping := f.typing[old.Name]
	if c.cause == Edited && isTyping && old.by == Typist && c.began.Sub(since) < typingInterval && deleted(old.Data, next) < largeDeletion {
		return false
	}
	delete(f.typing, old.Name)
	if c.cause == Edited {
		f.typing[old.Name] = c.began
	}
	switch {
	case old.Mode.IsDir():
		return false
	case c.cause.isAskedFor():
		return true
	case c.cause == Overwritten && f.fresh[old.Name]: // the running command is rewriting a file that it wrote itself
		return false
	case old.by == published: // an original can always be restored, so it is saved only for Undo
		return c.cause == Overwritten && c.by == Command && textfile.IsText(old.Data)
	}
	return !(old.by == Lesson && old.isBuilt())
}

// deleted counts the bytes that an edit removes or replaces: those of before that lie between the common
// prefix and the common suffix.
func deleted(before, after []byte) int {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return len(before)
}
