package synthetic

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"slices"

	"glasslink/linker/internal/resolve"
)

// newGNUHash makes .gnu.hash, the table by which today's loaders find a name in .dynsym.
//
// The loader asks each library in turn for each name, so most searches fail. The table therefore
// starts with a Bloom filter, which turns most of them away at once. Then come the first symbol of
// each bucket, and each symbol's hash. A bucket's symbols are neighbours in .dynsym, so no links are needed.
func (s *Sections) newGNUHash() Section {
	if !s.p.Dynamic || !s.p.Options.GNUHash {
		return Section{}
	}
	hashes, wordBits := s.dynsym.gnuHashes, uint32(8*s.word)
	buckets, shift, firstHashed := gnuBucketCount(len(hashes)), bloomShift(len(hashes), wordBits), len(s.dynsym.ids)-len(hashes)
	filter := make([]uint64, 1<<shift/wordBits)
	for _, hash := range hashes { // each name sets two bits of one word
		filter[int(hash/wordBits)%len(filter)] |= 1<<(hash%wordBits) | 1<<(hash>>shift%wordBits)
	}
	if len(hashes) == 0 {
		buckets, shift, firstHashed = 1, 0, 1
	}

	table := make([]byte, 16+len(filter)*int(s.word)+4*int(buckets)+4*len(hashes))
	w := s.writer(table)
	for _, field := range []uint32{buckets, uint32(firstHashed), uint32(len(filter)), shift} {
		w.U32(field)
	}
	for _, word := range filter {
		w.Address(word)
	}
	firsts, chain := w.Rest, w.Rest[4*buckets:]
	for i, hash := range slices.Backward(hashes) {
		first, entry := firsts[4*(hash%buckets):], hash&^1
		if le.Uint32(first) == 0 {
			entry |= 1 // the low bit marks the last symbol of a bucket
		}
		le.PutUint32(first, uint32(firstHashed+i))
		le.PutUint32(chain[4*i:], entry)
	}

	section := Section{Name: ".gnu.hash", Type: elf.SHT_GNU_HASH, Flags: readOnly, Align: s.word, Link: s.ID(DynSym), Data: table}
	if s.word == 4 { // only then are all its fields of one size
		section.EntrySize = 4
	}
	return section
}

// sortByGNUBucket puts symbols in the order that the table needs, and gives their hashes.
func (s *Sections) sortByGNUBucket(ids []resolve.SymbolID) (hashes []uint32) {
	type hashed struct {
		id   resolve.SymbolID
		hash uint32
	}
	symbols, buckets := make([]hashed, len(ids)), gnuBucketCount(len(ids))
	for i, id := range ids {
		symbols[i] = hashed{id, gnuHash(s.dynamicName(id))}
	}
	slices.SortStableFunc(symbols, func(a, b hashed) int { return cmp.Compare(a.hash%buckets, b.hash%buckets) })
	hashes = make([]uint32, len(ids))
	for i, symbol := range symbols {
		ids[i], hashes[i] = symbol.id, symbol.hash
	}
	return hashes
}

func gnuBucketCount(names int) uint32 { return max(bucketCount(names), 2) }

func gnuHash(name string) uint32 {
	hash := uint32(5381)
	for i := range len(name) {
		hash = hash*33 + uint32(name[i])
	}
	return hash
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
