package resolve

import (
	"cmp"
	"slices"
)

// GNU ld gives out COMMON space, PLT entries and GOT slots as it walks its hash table of symbols.
// That order means nothing, but it decides addresses that students check, so it is reproduced here.

// gnuTableSizes are the bucket counts that the table goes through. It grows when three quarters full.
var gnuTableSizes = []uint64{4051, 4093, 8191, 16381, 32749, 65521, 131071, 262139, 524287, 1048573,
	2097143, 4194301, 8388593, 16777213}

func gnuHash(name string) (hash uint64) {
	mix := func(value uint64) {
		hash += value + value<<17
		hash ^= hash >> 2
	}
	for i := range len(name) {
		mix(uint64(name[i]))
	}
	mix(uint64(len(name)))
	return hash
}

func gnuCapacity(level int) uint32 { return uint32(gnuTableSizes[level] * 3 / 4) }

// arrive notes that GNU ld would now add a name to its table.
func (p *Program) arrive() uint32 {
	p.arrivals++
	return p.arrivals - 1
}

// SortAsGNU puts global symbols in the order in which GNU ld visits them.
func (p *Program) SortAsGNU(ids []SymbolID) {
	type entry struct {
		id      SymbolID
		arrival uint32
		hash    uint64
	}
	entries := make([]entry, len(ids))
	for i, id := range ids {
		name := p.Globals[id].Name
		if version := p.ImportedVersion(id); version != "" && BareName(name) == name {
			name += "@@" + version
		}
		entries[i] = entry{id, p.Globals[id].arrival, gnuHash(name)}
	}
	last := 0
	for last+1 < len(gnuTableSizes) && p.arrivals > gnuCapacity(last) {
		last++
	}
	// A new name goes to the front of its bucket, and each growth reverses those that share one,
	// unless their whole hashes are equal.
	var compare func(a, b entry, level int) int
	compare = func(a, b entry, level int) int {
		if order := cmp.Compare(a.hash%gnuTableSizes[level], b.hash%gnuTableSizes[level]); order != 0 {
			return order
		}
		if level == 0 || a.hash == b.hash || max(a.arrival, b.arrival) > gnuCapacity(level-1) {
			return cmp.Compare(b.arrival, a.arrival)
		}
		return compare(b, a, level-1)
	}
	slices.SortFunc(entries, func(a, b entry) int { return compare(a, b, last) })
	for i, e := range entries {
		ids[i] = e.id
	}
}
