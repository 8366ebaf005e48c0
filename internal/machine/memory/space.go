// Package memory is a process's address space: mappings with permissions, and
// pages that come into being when they are first touched, as they do on Linux.
package memory

import (
	"maps"
	"slices"
	"sort"
)

const (
	// PageSize is the size of a page in bytes.
	PageSize = 1 << pageBits
	// Top is the first address that a user program cannot map.
	Top = 1<<47 - PageSize

	pageBits = 12
	pageMask = PageSize - 1
)

// PageDown rounds an address down to the start of its page.
func PageDown(addr uint64) uint64 { return addr &^ pageMask }

// PageUp rounds an address up to a page boundary.
func PageUp(addr uint64) uint64 { return PageDown(addr + pageMask) }

// Perm is a set of permissions, or one kind of access. Its values are mmap's PROT_ bits.
type Perm uint8

const (
	Read Perm = 1 << iota
	Write
	Exec
)

// String gives the permissions as /proc/PID/maps does, such as "r-x".
func (p Perm) String() string {
	text := []byte("---")
	for i := range text {
		if p&(1<<i) != 0 {
			text[i] = "rwx"[i]
		}
	}
	return string(text)
}

// allows follows x86 paging, where a page that can be used at all can be read.
func (p Perm) allows(access Perm) bool {
	return p&access != 0 || access == Read && p != 0
}

// A Mapping is a range of pages, backed by a file or by zeros.
type Mapping struct {
	Start, End uint64 // multiples of PageSize
	Perm       Perm
	Name       string // a path, "[heap]", "[stack]" or ""

	// File is the whole backing file, or nil for zeros. Its bytes must never
	// change afterwards: pages and decoded code refer to them in place.
	File   []byte
	Offset uint64 // where in File, or in what is shared, the byte at Start is
	// Shared is 0 for a private mapping. A shared one has no File: its pages are in the space's Store.
	Shared SharedID

	patched bool // some page may differ from File
}

// A Space is one process's memory. It is not safe for concurrent use.
type Space struct {
	tlb      tlb
	mappings []Mapping       // sorted and disjoint
	pages    map[uint64]page // touched pages, by address
	limit    uint64
	watches  []Range
	code     CodeVersion
	store    Store
	borrowed bool         // the TLB may hold pages of the store
	flat     *flatBacking // nil unless the program is translated
}

// New returns an empty space in which at most limit bytes of pages may be touched.
func New(limit uint64) *Space {
	return &Space{pages: map[uint64]page{}, limit: limit, code: newCodeVersion()}
}

// Clone returns an independent copy. The two share each page until one writes to it.
func (s *Space) Clone() *Space {
	s.outgrow()
	for addr, p := range s.pages {
		if p.owned {
			p.owned = false
			s.pages[addr] = p
		}
	}
	clear(s.tlb.write[:])
	return &Space{
		mappings: slices.Clone(s.mappings),
		pages:    maps.Clone(s.pages),
		limit:    s.limit,
		watches:  s.watches,
		code:     s.code,
		store:    s.store,
	}
}

// SetLimit changes how many bytes of pages may be touched.
func (s *Space) SetLimit(limit uint64) { s.limit = limit }

// Resident is the size in bytes of the pages touched so far.
func (s *Space) Resident() uint64 { return uint64(len(s.pages)) * PageSize }

// Mappings lists the mappings in order of address.
func (s *Space) Mappings() []Mapping { return slices.Clone(s.mappings) }

// Find returns the mapping that holds addr.
func (s *Space) Find(addr uint64) (Mapping, bool) {
	if m := s.find(addr); m != nil {
		return *m, true
	}
	return Mapping{}, false
}

func (s *Space) find(addr uint64) *Mapping {
	if i := s.search(addr); i < len(s.mappings) && s.mappings[i].Start <= addr {
		return &s.mappings[i]
	}
	return nil
}

// search returns the index of the first mapping that ends after addr.
func (s *Space) search(addr uint64) int {
	return sort.Search(len(s.mappings), func(i int) bool { return s.mappings[i].End > addr })
}

// IsFree reports whether nothing is mapped in [start, end).
func (s *Space) IsFree(start, end uint64) bool {
	i := s.search(start)
	return i == len(s.mappings) || s.mappings[i].Start >= end
}

// FindFree returns the highest start of size free bytes within [low, high), as mmap chooses.
func (s *Space) FindFree(size, low, high uint64) (start uint64, ok bool) {
	for _, m := range slices.Backward(s.mappings) {
		if m.End <= high && high-m.End >= size {
			break
		}
		high = min(high, m.Start)
	}
	ok = high >= low && high-low >= size
	if !ok {
		s.outgrow()
	}
	return high - size, ok
}

// Map adds a mapping, replacing whatever was there, as MAP_FIXED does. It
// reports false, and does nothing, unless the range is whole pages below Top.
func (s *Space) Map(m Mapping) bool {
	if (m.Start|m.End|m.Offset)&pageMask != 0 || m.Start >= m.End || m.End > Top {
		return false
	}
	s.Unmap(m.Start, m.End)
	i := s.search(m.Start)
	s.mappings = slices.Insert(s.mappings, i, m)
	s.changed(m)
	s.join(i, i+1)
	s.fill(m.Start, m.End)
	return true
}

// Unmap removes the pages of [start, end), which need not be mapped.
func (s *Space) Unmap(start, end uint64) {
	start, end = PageDown(start), PageUp(min(end, Top))
	if start >= end || s.IsFree(start, end) {
		return
	}
	first, last := s.split(start), s.split(end)
	for _, m := range s.mappings[first:last] {
		s.changed(m)
	}
	s.mappings = slices.Delete(s.mappings, first, last)
	s.Discard(start, end)
}

// Discard forgets the contents of the pages of [start, end), as MADV_DONTNEED does.
func (s *Space) Discard(start, end uint64) {
	s.eachPage(start, end, func(addr uint64, _ page) {
		if m := s.find(addr); m != nil {
			s.changed(*m)
		}
		delete(s.pages, addr)
		s.tlb.forget(addr)
	})
	s.fill(start, end)
}

// Protect sets the permissions of [start, end). It reports false, and does
// nothing, if part of the range is not mapped.
func (s *Space) Protect(start, end uint64, perm Perm) bool {
	if end > Top || start > end {
		return false
	}
	start, end = PageDown(start), PageUp(end)
	for addr := start; addr < end; {
		m := s.find(addr)
		if m == nil {
			return false
		}
		addr = m.End
	}
	first, last := s.split(start), s.split(end)
	for i := first; i < last; i++ {
		m := &s.mappings[i]
		s.changed(*m)
		m.Perm = perm
		s.changed(*m)
	}
	s.eachPage(start, end, func(addr uint64, _ page) { s.tlb.forget(addr) })
	s.join(first, last)
	return true
}

// split makes addr a boundary between mappings and returns the index of the first one above it.
func (s *Space) split(addr uint64) int {
	i := s.search(addr)
	if i == len(s.mappings) || s.mappings[i].Start >= addr {
		return i
	}
	upper := s.mappings[i]
	if upper.File != nil || upper.Shared != 0 {
		upper.Offset += addr - upper.Start
	}
	upper.Start, s.mappings[i].End = addr, addr
	s.mappings = slices.Insert(s.mappings, i+1, upper)
	s.changed(upper)
	return i + 1
}

// join merges mappings first to last-1 with neighbours that continue them, so
// that a heap grown many times stays one mapping.
func (s *Space) join(first, last int) {
	for i := min(last, len(s.mappings)-1); i >= max(first, 1); i-- {
		lower, upper := &s.mappings[i-1], s.mappings[i]
		if lower.continuesAs(upper) {
			lower.End = upper.End
			lower.patched = lower.patched || upper.patched
			s.mappings = slices.Delete(s.mappings, i, i+1)
			s.changed(upper)
		}
	}
}

func (m *Mapping) continuesAs(next Mapping) bool {
	if m.End != next.Start || m.Perm != next.Perm || m.Name != next.Name || m.Shared != next.Shared {
		return false
	}
	if m.Shared != 0 {
		return m.Offset+(m.End-m.Start) == next.Offset
	}
	if len(m.File) == 0 || len(m.File) != len(next.File) {
		return m.File == nil && next.File == nil
	}
	return &m.File[0] == &next.File[0] && m.Offset+(m.End-m.Start) == next.Offset
}
