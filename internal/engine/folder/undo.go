package folder

import (
	"slices"

	"glasslink/internal/engine/store"
)

const undoSubkey = "undo"

// Undo is the offer to take back the latest loss. It is stored, so it outlasts a reload.
type Undo struct {
	Cause Cause    `json:"cause"`
	Began int64    `json:"began"`
	Names []string `json:"names"`
	Keys  []string `json:"keys"` // of their versions
}

// Undo gives the offer, if there is one.
func (f *Folder) Undo() (offer Undo, found bool) {
	found = f.store.Read(store.Key(f.desk, undoSubkey), &offer)
	return offer, found && slices.ContainsFunc(offer.Keys, f.store.Has)
}

// DropUndo ends the offer. The versions stay in the history.
func (f *Folder) DropUndo() { f.store.Delete(store.Key(f.desk, undoSubkey)) }

// offerUndo offers to bring back the lost files: all of them if the student asked for the change, and only
// those worth a notice if a command overwrote them. Consecutive removals make one offer.
func (f *Folder) offerUndo(c change, lost []file) {
	if !c.cause.isAskedFor() {
		lost = slices.DeleteFunc(lost, func(old file) bool { return c.cause != Overwritten || !f.isWorthNotice(old) })
	}
	if len(lost) == 0 {
		return
	}
	offer, _ := f.Undo()
	if offer.Cause != c.cause || c.cause != Removed && offer.Began != c.began.UnixNano() {
		offer = Undo{Cause: c.cause, Began: c.began.UnixNano()}
	}
	for _, old := range lost {
		if !slices.Contains(offer.Names, old.Name) {
			offer.Names, offer.Keys = append(offer.Names, old.Name), append(offer.Keys, f.versionKey(old.Entry))
		}
	}
	slices.Sort(offer.Names)
	slices.Sort(offer.Keys)
	f.store.Write(store.Key(f.desk, undoSubkey), offer)
}

// isWorthNotice tells whether the student should be told that a command replaced or removed a file. A text
// that one command wrote and the next writes again, such as a program's output, is not worth a notice.
func (f *Folder) isWorthNotice(old file) bool {
	now, exists := f.files[old.Name]
	return old.isByHand() || old.by == published || old.isWork() && (!exists || now.isBuilt())
}

// withdrawUndo ends an offer that would now overwrite newer work on a file.
func (f *Folder) withdrawUndo(name string, c change) {
	if offer, found := f.Undo(); found && offer.Began != c.began.UnixNano() && slices.Contains(offer.Names, name) {
		f.DropUndo()
	}
}

// TakeBack does what Undo offers.
func (f *Folder) TakeBack() error {
	offer, _ := f.Undo()
	var versions []Version
	for _, key := range offer.Keys {
		if v, ok := readVersion(f.store, key); ok {
			versions = append(versions, v)
		}
	}
	defer f.DropUndo()
	return f.Restore(versions...)
}
