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

// bfdHash is the hash function of that table. BFD is the library that GNU ld is built on.
func bfdHash(name string) (hash uint64) {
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

// addToGNUTable notes that GNU ld would now add a name to its table, and gives the name's serial number.
func (p *Program) addToGNUTable() uint32 {
	p.gnuTableLength++
	return p.gnuTableLength - 1
}

// versionedName is an entry that GNU ld's table has besides the plain name: name@V or name@@V.
type versionedName struct {
	library   FileID
	index     int32
	serial    uint32
	isDefault bool
}

func (p *Program) addVersionedToGNUTable(m *mention, isDefault bool) uint32 {
	p.versionedNames = append(p.versionedNames, versionedName{m.file.ID, int32(m.index), p.gnuTableLength, isDefault})
	return p.addToGNUTable()
}

type gnuEntry struct {
	id     SymbolID
	serial uint32
	hash   uint64
}

// gnuTable works out the order of a few entries without building the whole table.
type gnuTable struct {
	p       *Program
	buckets map[int]map[uint64][]gnuEntry // by level, made only if two names have one hash
}

// SortAsGNU puts global symbols in the order in which GNU ld visits them.
func (p *Program) SortAsGNU(ids []SymbolID) {
	entries := make([]gnuEntry, len(ids))
	for i, id := range ids {
		name := p.Globals[id].Name
		if version := p.ImportedVersion(id); version != "" && BareName(name) == name {
			name += "@@" + version
		}
		entries[i] = gnuEntry{id, p.Globals[id].gnuSerial, bfdHash(name)}
	}
	last := 0
	for last+1 < len(gnuTableSizes) && p.gnuTableLength > gnuCapacity(last) {
		last++
	}
	table := gnuTable{p, map[int]map[uint64][]gnuEntry{}}
	slices.SortFunc(entries, func(a, b gnuEntry) int { return table.compare(a, b, last) })
	for i, e := range entries {
		ids[i] = e.id
	}
}

// compare orders two entries once the table has grown level times. A new name goes to the front of
// its bucket. Growing reverses those that share a bucket, but moves neighbours of one hash together.
func (t gnuTable) compare(a, b gnuEntry, level int) int {
	switch size := gnuTableSizes[level]; {
	case a.hash%size != b.hash%size:
		return cmp.Compare(a.hash%size, b.hash%size)
	case level == 0 || max(a.serial, b.serial) > gnuCapacity(level-1):
		return cmp.Compare(b.serial, a.serial)
	case a.hash == b.hash && t.areNeighbours(a, b, level-1):
		return t.compare(a, b, level-1)
	}
	return t.compare(b, a, level-1)
}

// areNeighbours tells whether no entry of another hash lies between two entries of one hash.
func (t gnuTable) areNeighbours(a, b gnuEntry, level int) bool {
	// The exact answer needs the whole table, which is slow to build. The order is promised only for a
	// small link with no libraries but libc and its loader, so other links take the likely answer.
	const lastPromised, libc = 4, 2
	if level > lastPromised || len(t.p.loaded) > libc {
		return true
	}
	if t.buckets[level] == nil {
		t.buckets[level] = t.fill(level)
	}
	return !slices.ContainsFunc(t.buckets[level][a.hash%gnuTableSizes[level]], func(c gnuEntry) bool {
		return c.hash != a.hash && t.compare(a, c, level) != t.compare(b, c, level)
	})
}

// fill gives the buckets as they were just before the table grew past a level.
func (t gnuTable) fill(level int) map[uint64][]gnuEntry {
	buckets := map[uint64][]gnuEntry{}
	add := func(name string, serial uint32) {
		if serial <= gnuCapacity(level) {
			hash := bfdHash(name)
			buckets[hash%gnuTableSizes[level]] = append(buckets[hash%gnuTableSizes[level]], gnuEntry{serial: serial, hash: hash})
		}
	}
	for _, sym := range t.p.Globals {
		if sym.State != Unseen {
			add(sym.Name, sym.gnuSerial)
		}
	}
	for _, v := range t.p.versionedNames {
		lib := t.p.Files[v.library].Library
		version, _ := lib.Version(int(v.index))
		if v.isDefault {
			version = "@" + version
		}
		add(lib.NameAt(lib.Symbol(int(v.index)))+"@"+version, v.serial)
	}
	return buckets
}
