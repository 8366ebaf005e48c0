package synthetic

import "debug/elf"

// newSysVHash makes .hash, the original table by which the loader finds a name in .dynsym. It holds
// the first symbol of each bucket, and for each symbol the next in its bucket.
func (s *Sections) newSysVHash() Section {
	if !s.p.Dynamic || !s.p.Options.SysVHash {
		return Section{}
	}
	count := uint32(len(s.dynsym.ids))
	buckets := bucketCount(int(count) - 1)
	table := make([]byte, 4*(2+buckets+count))
	le.PutUint32(table, buckets)
	le.PutUint32(table[4:], count)
	firsts, nexts := table[8:], table[8+4*buckets:]
	for i := uint32(1); i < count; i++ {
		first := firsts[4*(sysvHash(s.dynamicName(s.dynsym.ids[i]))%buckets):]
		le.PutUint32(nexts[4*i:], le.Uint32(first))
		le.PutUint32(first, i)
	}
	return Section{Name: ".hash", Type: elf.SHT_HASH, Flags: readOnly, Align: s.word, EntrySize: 4, Link: s.ID(DynSym), Data: table}
}

// sysvHash is the hash function of the ELF specification.
func sysvHash(name string) (hash uint32) {
	for i := range len(name) {
		hash = hash<<4 + uint32(name[i])
		hash = (hash ^ hash>>24&0xf0) & 0x0fffffff
	}
	return hash
}

// bucketCount chooses as GNU ld does: the largest of these primes that is not more than the number of names.
func bucketCount(names int) uint32 {
	count := uint32(1)
	for _, prime := range []uint32{3, 17, 37, 67, 97, 131, 197, 263, 521, 1031, 2053, 4099, 8209, 16411, 32771} {
		if int(prime) <= names {
			count = prime
		}
	}
	return count
}
