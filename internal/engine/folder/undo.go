package folder

import (
	"slices"

	"glasslink/internal/engine/store"
)

const undoThing = "undo"

// Undo is the offer to take back the latest loss. It is stored, so it outlasts a reload.
type Undo struct {
	Cause Cause    `json:"cause"`
	Began int64    `json:"began"`
	Names []string `json:"names"`
	Keys  []string `json:"keys"` // of their versions
}

// Undo gives the offer, if there is one.
func (f *Folder) Undo() (offer Undo, found bool) {
	found = f.store.Read(store.Key(f.desk, undoThing), &offer)
	return offer, found && slices.ContainsFunc(offer.Keys, f.store.Has)
}

// DropUndo ends the offer. The versions stay in the history.
func (f *Folder) DropUndo() { f.store.Delete(store.Key(f.desk, undoThing)) }

// offerUndo offers back all that the student asked to lose, or what a command took that
// they will miss. Removals in a row make one offer.
func (f *Folder) offerUndo(c change, lost []file) {
	if !c.cause.isAskedFor() {
		lost = slices.DeleteFunc(lost, func(old file) bool { return c.cause != Overwritten || !f.isMissed(old) })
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
	f.store.Write(store.Key(f.desk, undoThing), offer)
}

// isMissed says that a command has taken a file that is worth a notice. A text that one command
// wrote and the next writes again, such as a program's output, is not.
func (f *Folder) isMissed(old file) bool {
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
