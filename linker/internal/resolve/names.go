package resolve

import (
	"hash/maphash"
	"slices"
)

// nameTable finds a global symbol by name. A large link looks up a million long names, so this is
// an open-addressed table with no pointers, rather than a map: the garbage collector never scans it, and
// growing it hashes no name again.
type nameTable struct {
	seed    maphash.Seed
	slots   []nameSlot
	touched uint32 // prefetch.go
}

type nameSlot struct {
	hash   uint32
	number SymbolID // the symbol's ID plus one, so that zero is an empty slot
}

func newNameTable() nameTable {
	return nameTable{seed: maphash.MakeSeed(), slots: make([]nameSlot, 1<<10)}
}

func (t *nameTable) hash(name string) uint32 { return uint32(maphash.String(t.seed, name)) }

// probe gives the slot that holds name, or the empty one where it belongs.
func (t *nameTable) probe(symbols []Symbol, name string, hash uint32) *nameSlot {
	mask := uint32(len(t.slots) - 1)
	for i := hash; ; i++ {
		slot := &t.slots[i&mask]
		if slot.number == 0 || slot.hash == hash && symbols[slot.number-1].Name == name {
			return slot
		}
	}
}

func (t *nameTable) find(symbols []Symbol, name string) SymbolID {
	return t.probe(symbols, name, t.hash(name)).number - 1
}

func (t *nameTable) grow() {
	old := t.slots
	t.slots = make([]nameSlot, 4*len(old))
	mask := uint32(len(t.slots) - 1)
	for _, slot := range old {
		if slot.number != 0 {
			i := slot.hash
			for t.slots[i&mask].number != 0 {
				i++
			}
			t.slots[i&mask] = slot
		}
	}
}

// intern gives the one ID of a name, and makes a Symbol if the name is new. That may move Globals,
// so a pointer into Globals must not be used after a call.
func (p *Program) intern(name string) SymbolID { return p.internHashed(name, p.names.hash(name)) }

func (p *Program) internHashed(name string, hash uint32) SymbolID {
	if 2*len(p.Globals) >= len(p.names.slots) {
		p.names.grow()
	}
	slot := p.names.probe(p.Globals, name, hash)
	if slot.number == 0 {
		if len(p.Globals) == cap(p.Globals) {
			p.Globals = slices.Grow(p.Globals, max(len(p.Globals), 256))
		}
		p.Globals = append(p.Globals, Symbol{Name: name, File: None})
		*slot = nameSlot{hash, SymbolID(len(p.Globals))}
	}
	return slot.number - 1
}
