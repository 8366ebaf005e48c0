package resolve

import (
	"strings"

	"glasslink/linker/internal/input/archive"
	"glasslink/linker/internal/input/object"
)

// In a large link, looking up a name waits for memory three times: for its slot, for the slot's Symbol,
// and for that Symbol's name. The processor can wait for many reads at once if none depends on another.
// So names are looked up a batch at a time, after short loops have brought all three into the cache.

const (
	batchSize    = 64
	fitsTheCache = 1 << 16 // slots
)

// internGlobals is internVersioned for the name of each of an object's global symbols.
func (s *scanner) internGlobals(o *object.File) []SymbolID {
	nameAt := func(i int) string { return o.NameAt(o.Symbol(o.FirstGlobal + i)) }
	return s.internAll(o.NumSymbols-o.FirstGlobal, nameAt, s.internVersioned)
}

// internIndex is intern for each name of an archive's index, less any default version.
func (s *scanner) internIndex(index []archive.Entry) []SymbolID {
	return s.internAll(len(index), func(i int) string { return index[i].Name }, func(name string) SymbolID {
		name, _, _ = strings.Cut(name, "@@")
		return s.intern(name)
	})
}

// internAll interns n names in order. It leaves those that have an "@" to withVersion.
func (p *Program) internAll(n int, nameAt func(i int) string, withVersion func(name string) SymbolID) []SymbolID {
	ids := make([]SymbolID, n)
	var names [batchSize]string
	var hashes [batchSize]uint32
	for first := 0; first < n; first += batchSize {
		size := min(batchSize, n-first)
		for i := range size {
			names[i] = nameAt(first + i)
			hashes[i] = p.names.hash(names[i])
		}
		p.names.prefetch(p.Globals, hashes[:size])
		for i, name := range names[:size] {
			if strings.IndexByte(name, '@') < 0 {
				ids[first+i] = p.internHashed(name, hashes[i])
			} else {
				ids[first+i] = withVersion(name)
			}
		}
	}
	return ids
}

// prefetch reads what probe will. It stores a sum of what it reads, or the compiler would drop the reads.
func (t *nameTable) prefetch(symbols []Symbol, hashes []uint32) {
	if len(t.slots) <= fitsTheCache {
		return
	}
	var slots [batchSize]nameSlot
	var names [batchSize]string
	for i, hash := range hashes {
		slots[i] = t.slots[hash&uint32(len(t.slots)-1)]
	}
	for i, slot := range slots[:len(hashes)] {
		names[i] = symbols[max(slot.number-1, 0)].Name
	}
	for _, name := range names[:len(hashes)] {
		if name != "" {
			t.touched += uint32(name[0])
		}
	}
}
