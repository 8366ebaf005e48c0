package memory

import (
	"slices"
	"unsafe"
)

const tlbSize = 2048

// The tlb remembers where recently used pages are in the host's memory, so that
// most loads and stores cost one comparison.
type tlb struct {
	read, write [tlbSize]translation
}

type translation struct {
	last uint64 // the page's last address; zero, as when cleared, matches no page
	data unsafe.Pointer
}

func (t *tlb) forget(addr uint64) {
	t.read[addr>>pageBits%tlbSize].last = 0
	t.write[addr>>pageBits%tlbSize].last = 0
}

// Readable is the processor's fast path for a load. It gives the host address of size bytes at addr, if
// they lie in one page that Translate has seen lately.
func (s *Space) Readable(addr, size uint64) (unsafe.Pointer, bool) {
	t := &s.tlb.read[addr>>pageBits%tlbSize]
	return unsafe.Add(t.data, addr&pageMask), t.last == (addr+size-1)|pageMask
}

// Writable is Readable for a store.
func (s *Space) Writable(addr, size uint64) (unsafe.Pointer, bool) {
	t := &s.tlb.write[addr>>pageBits%tlbSize]
	return unsafe.Add(t.data, addr&pageMask), t.last == (addr+size-1)|pageMask
}

// Translate touches the page at addr, and prepares Readable or Writable for it.
// A page with a watched byte never becomes Writable.
func (s *Space) Translate(addr uint64, access Perm) *Fault {
	data, fault := s.touch(addr, access, false)
	if fault != nil {
		return fault
	}
	entry := translation{addr | pageMask, unsafe.Pointer(data)}
	s.tlb.read[addr>>pageBits%tlbSize] = entry
	if access == Write && !s.Watched(PageDown(addr), PageSize) {
		s.tlb.write[addr>>pageBits%tlbSize] = entry
	}
	return nil
}

// A Range is the addresses [Start, End).
type Range struct{ Start, End uint64 }

// Watch sets the watched ranges: the processor stops after a store to any of them.
func (s *Space) Watch(ranges ...Range) {
	s.watches = slices.Clone(ranges)
	clear(s.tlb.write[:])
}

// Watches returns what Watch last set.
func (s *Space) Watches() []Range { return slices.Clone(s.watches) }

// Watched reports whether any of size bytes at addr is watched.
func (s *Space) Watched(addr, size uint64) bool {
	for _, r := range s.watches {
		if addr < r.End && r.Start < addr+size {
			return true
		}
	}
	return false
}
