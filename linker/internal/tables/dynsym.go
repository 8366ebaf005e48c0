package tables

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"slices"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// planDynamicSymbols lists .dynsym: what the output takes from libraries, then what it offers, in
// the order of the hash table by which the loader looks names up.
func (t *Tables) planDynamicSymbols() {
	var imports, offers []resolve.SymbolID
	strongNames := t.strongNames()
	for i := range t.p.Globals {
		if id := resolve.SymbolID(i); !t.isDynamic(id) && !strongNames[id] {
			continue
		} else if t.isHashed(id) {
			offers = append(offers, id)
		} else {
			imports = append(imports, id)
		}
	}
	t.p.SortAsGNU(imports)
	offers = append(offers, t.versionSymbols()...)
	if t.p.Options.GNUHash {
		t.fill(GNUHash, t.gnuHashTable(offers, 1+len(imports)))
	}
	t.DynamicSymbols = []NamedSymbol{{ID: resolve.None}}
	for _, id := range append(imports, offers...) {
		if id >= 0 {
			t.edit(id).Dynamic = uint32(len(t.DynamicSymbols))
		}
		t.DynamicSymbols = append(t.DynamicSymbols, NamedSymbol{ID: id})
	}
	t.reserve(DynSym, len(t.DynamicSymbols))
	if t.p.Options.SysVHash {
		t.fill(SysVHash, t.sysvHashTable())
	}
}

func (t *Tables) isDynamic(id resolve.SymbolID) bool {
	sym := &t.p.Globals[id]
	if sym.DefinedHere() {
		return sym.Is(resolve.Exported) && t.Traits[id]&Dead == 0
	}
	used := sym.Is(resolve.InObject) && (t.kept.Reached == nil || t.kept.Reached[id] || t.needs[id] != 0)
	return t.Entry(id).Storage != 0 || used && sym.Is(resolve.Preemptible) && !t.IsZero(id)
}

// strongNames finds __environ for environ. GNU ld lists both, and the size of .dynsym can move .text.
func (t *Tables) strongNames() map[resolve.SymbolID]bool {
	names := map[resolve.SymbolID]bool{}
	for i := range t.p.Globals {
		if id := resolve.SymbolID(i); t.Traits[id]&(Imported|Function) == Imported && t.isDynamic(id) && t.p.InputSymbol(id).Bind() == elf.STB_WEAK {
			if first := t.aliases(id)[0]; t.p.InputSymbol(first).Bind() != elf.STB_WEAK {
				names[first] = true
			}
		}
	}
	return names
}

// isHashed tells whether the loader may be looking for this entry.
func (t *Tables) isHashed(id resolve.SymbolID) bool {
	entry, kind := t.Entry(id), t.p.Options.Kind
	// GNU ld also counts a function in .plt.got as defined, where that entry could be its address.
	addressable := entry.DirectPLT != 0 && t.Traits[id]&Imported != 0 && (kind == record.Executable || kind == record.PIE && t.p.Arch.Rela)
	return t.p.Globals[id].DefinedHere() || entry.Storage != 0 || t.IsCanonical(id) || addressable
}

// Each version that the output defines is also a symbol, with an ID below None.
func (t *Tables) versionSymbols() (ids []resolve.SymbolID) {
	for i := range t.p.Versions {
		ids = append(ids, resolve.SymbolID(-resolve.FirstVersion-i))
	}
	return ids
}

func (t *Tables) dynamicName(id resolve.SymbolID) string {
	if id < 0 {
		return t.p.Versions[-id-resolve.FirstVersion].Name
	}
	return resolve.BareName(t.p.Globals[id].Name)
}

// bucketCount is GNU ld's choice: the largest of these that is not more than the number of names.
func bucketCount(names int) uint32 {
	count := uint32(1)
	for _, prime := range []uint32{3, 17, 37, 67, 97, 131, 197, 263, 521, 1031, 2053, 4099, 8209, 16411, 32771} {
		if int(prime) <= names {
			count = prime
		}
	}
	return count
}

func gnuHash(name string) uint32 {
	hash := uint32(5381)
	for i := range len(name) {
		hash = hash*33 + uint32(name[i])
	}
	return hash
}

// gnuHashTable sorts ids by bucket, and gives the table: a Bloom filter that turns most searches
// away at once, the first symbol of each bucket, and each symbol's hash.
func (t *Tables) gnuHashTable(ids []resolve.SymbolID, first int) []byte {
	type hashed struct {
		id   resolve.SymbolID
		hash uint32
	}
	class := t.p.Arch.Class
	wordBits := uint32(8 * class.Word())
	buckets, shift := max(bucketCount(len(ids)), 2), bloomShift(len(ids), wordBits)
	filter := make([]uint64, 1<<shift/wordBits)
	if len(ids) == 0 {
		buckets, shift, first = 1, 0, 1
	}
	symbols := make([]hashed, len(ids))
	for i, id := range ids {
		hash := gnuHash(t.dynamicName(id))
		symbols[i] = hashed{id, hash}
		filter[int(hash/wordBits)%len(filter)] |= 1<<(hash%wordBits) | 1<<(hash>>shift%wordBits)
	}
	slices.SortStableFunc(symbols, func(a, b hashed) int { return cmp.Compare(a.hash%buckets, b.hash%buckets) })

	table := make([]byte, 16+len(filter)*int(class)+4*int(buckets)+4*len(ids))
	w := elfio.Writer{Class: class, Rest: table}
	for _, field := range []uint32{buckets, uint32(first), uint32(len(filter)), shift} {
		w.U32(field)
	}
	for _, word := range filter {
		w.Address(word)
	}
	heads, chain := w.Rest, w.Rest[4*buckets:]
	for i, s := range slices.Backward(symbols) {
		ids[i] = s.id
		bucket, entry := s.hash%buckets, s.hash&^1
		if le.Uint32(heads[4*bucket:]) == 0 {
			entry |= 1 // the last of its bucket
		}
		le.PutUint32(heads[4*bucket:], uint32(first+i))
		le.PutUint32(chain[4*i:], entry)
	}
	return table
}

// bloomShift gives the base-2 logarithm of the filter's size in bits, as GNU ld sizes it.
func bloomShift(names int, wordBits uint32) uint32 {
	shift := uint32(bits.Len(uint(names)))
	switch {
	case shift < 3:
		shift = 5
	case names&(1<<(shift-2)) != 0:
		shift += 3
	default:
		shift += 2
	}
	return max(shift, uint32(bits.TrailingZeros32(wordBits)))
}

func sysvHash(name string) (hash uint32) {
	for i := range len(name) {
		hash = hash<<4 + uint32(name[i])
		hash = (hash ^ hash>>24&0xf0) & 0x0fffffff
	}
	return hash
}

// sysvHashTable is the older table: the first symbol of each bucket, and each symbol's next.
func (t *Tables) sysvHashTable() []byte {
	count := uint32(len(t.DynamicSymbols))
	buckets := bucketCount(int(count) - 1)
	table := append(le.AppendUint32(le.AppendUint32(nil, buckets), count), make([]byte, 4*(buckets+count))...)
	heads, next := table[8:], table[8+4*buckets:]
	for i := uint32(1); i < count; i++ {
		head := heads[4*(sysvHash(t.dynamicName(t.DynamicSymbols[i].ID))%buckets):]
		le.PutUint32(next[4*i:], le.Uint32(head))
		le.PutUint32(head, i)
	}
	return table
}

// stringTable lays out texts once each, and keeps one that is the tail of another only there.
func stringTable(texts []string) ([]byte, map[string]uint32) {
	byEnds := slices.Compact(slices.SortedFunc(slices.Values(texts), sections.CompareEnds))
	hosts := make(map[string]string, len(byEnds))
	host := ""
	for _, text := range slices.Backward(byEnds) {
		if !strings.HasSuffix(host, text) {
			host = text
		}
		hosts[text] = host
	}
	table, offsets := []byte{0}, make(map[string]uint32, len(byEnds))
	for _, text := range texts {
		host := hosts[text]
		if offsets[host] == 0 {
			offsets[host] = uint32(len(table))
			table = append(append(table, host...), 0)
		}
		offsets[text] = offsets[host] + uint32(len(host)-len(text))
	}
	return table, offsets
}
