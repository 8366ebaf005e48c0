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

// A run of typing goes into the history when it begins, at this interval, and before an edit that
// deletes so many bytes.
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
	var usurpers []userfile.Entry // each took the place of one of those
	for _, e := range changed {
		now := file{e, c.by}
		old, existed := f.files[e.Name]
		source, moved := movedFrom(left, e)
		switch {
		case existed && old.SameContent(e):
			now.by = old.by
		case existed && f.isWorthKeeping(old, e.Data, c):
			lost, usurpers = append(lost, old), append(usurpers, e)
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
		// A file that was moved over another needs its own name back when that one returns.
		moved := slices.ContainsFunc(changed, old.SameContent) && !slices.ContainsFunc(usurpers, old.SameContent) && !c.cause.isAskedFor()
		if !moved && f.isWorthKeeping(old, nil, c) {
			lost = append(lost, old)
		}
		delete(f.files, name)
		f.remove(name, c.by)
	}
	for _, old := range lost {
		f.keep(old, c)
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

// isWorthKeeping says whether a version goes to the history, when some bytes take its place.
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
	case c.cause == Overwritten && f.fresh[old.Name]: // the command has not finished with it
		return false
	case old.by == published: // it can be had as it came, but Undo needs a version
		return c.cause == Overwritten && c.by == Command && textfile.IsText(old.Data)
	}
	return !(old.by == Lesson && old.isBuilt())
}

// deleted counts the bytes of a text that lie between what an edit leaves of its start and its end.
func deleted(before, after []byte) int {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return len(before)
}
