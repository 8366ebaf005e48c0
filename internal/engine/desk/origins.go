package desk

import (
	"maps"

	"glasslink/internal/objfile"
	"glasslink/internal/origin"
)

const (
	originsSubkey = "origins"
	// manyOrigins is how many products the stored ledger may hold before those no longer in use are forgotten.
	manyOrigins = 200
)

// readOrigins merges the stored ledger into the desk's, and returns the stored one.
func (d *Desk) readOrigins() (stored origin.Ledger) {
	if !d.store.Read(d.key(originsSubkey), &stored) || stored == nil {
		stored = origin.Ledger{}
	}
	maps.Copy(d.origins, stored)
	return stored
}

func (d *Desk) noteOrigin(product []byte, from origin.Sources) {
	if len(from) == 0 {
		return
	}
	stored := d.readOrigins()
	if len(stored) > manyOrigins {
		before := stored
		stored = d.inUse(before)
		maps.DeleteFunc(d.origins, func(hash origin.Hash, _ origin.Sources) bool { return before[hash] != nil && stored[hash] == nil })
	}
	hash := d.origins.Note(product, from)
	stored[hash] = d.origins[hash]
	d.store.Write(d.key(originsSubkey), stored)
}

// inUse gives the part of a ledger that is about the files, their members, and the last link.
func (d *Desk) inUse(all origin.Ledger) origin.Ledger {
	used := origin.Ledger{}
	take := func(hash origin.Hash) {
		if sources := all[hash]; sources != nil {
			used[hash] = sources
		}
	}
	for _, f := range d.Files() {
		take(origin.HashOf(f.Data))
		if objfile.IsArchive(f.Data) {
			for _, member := range objfile.ReadArchive(f.Data).Members {
				take(origin.HashOf(member.Data))
			}
		}
	}
	if d.link != nil {
		take(d.link.value.Output)
		for _, in := range d.link.value.Inputs {
			take(in.Hash)
		}
	}
	return used
}
