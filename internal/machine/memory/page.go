package memory

import (
	"cmp"
	"fmt"
	"slices"
)

// Cause is why an access failed.
type Cause uint8

const (
	Unmapped    Cause = iota + 1 // nothing is mapped there: SIGSEGV
	Forbidden                    // the mapping's permissions refuse the access: SIGSEGV
	PastFileEnd                  // the page lies wholly beyond its file: SIGBUS
	OverLimit                    // one more page would pass the space's limit
)

// A Fault is an access that could not be made.
type Fault struct {
	Addr   uint64
	Access Perm // Read, Write or Exec
	Cause  Cause
}

func (f *Fault) Error() string {
	access := map[Perm]string{Read: "read", Write: "write", Exec: "execute"}[f.Access]
	cause := [...]string{"", "not mapped", "not permitted", "past the end of the file", "over the memory limit"}[f.Cause]
	return fmt.Sprintf("cannot %s %#x: %s", access, f.Addr, cause)
}

type page struct {
	data    *[PageSize]byte
	owned   bool // data is this space's alone, not a file's or shared with a clone
	written bool
}

// zeros stands in for every page that has been read but never written.
var zeros [PageSize]byte

// A Page is a page that has been touched.
type Page struct {
	Addr    uint64
	Written bool
}

// Touched lists the pages of [start, end) that have been read, written or executed, in order.
func (s *Space) Touched(start, end uint64) []Page {
	var touched []Page
	s.eachPage(start, end, func(addr uint64, p page) { touched = append(touched, Page{addr, p.written}) })
	slices.SortFunc(touched, func(a, b Page) int { return cmp.Compare(a.Addr, b.Addr) })
	return touched
}

// eachPage visits the touched pages of a range, in no order, quickly even if the range is vast.
func (s *Space) eachPage(start, end uint64, visit func(uint64, page)) {
	start, end = PageDown(start), min(end, Top)
	if (end-start)/PageSize < uint64(len(s.pages)) {
		for addr := start; addr < end; addr += PageSize {
			if p, ok := s.pages[addr]; ok {
				visit(addr, p)
			}
		}
		return
	}
	for addr, p := range s.pages {
		if start <= addr && addr < end {
			visit(addr, p)
		}
	}
}

// initial returns what the page at base holds before any write, or nil past the file's end.
func (m *Mapping) initial(base uint64) *[PageSize]byte {
	if m.File == nil {
		return &zeros
	}
	offset := m.Offset + (base - m.Start)
	if offset >= uint64(len(m.File)) || offset < m.Offset {
		return nil
	}
	rest := m.File[offset:]
	if len(rest) >= PageSize {
		return (*[PageSize]byte)(rest)
	}
	last := new([PageSize]byte)
	copy(last[:], rest)
	return last
}

// touch is the page-fault handler: it brings in the page at addr, and copies it before a first write.
func (s *Space) touch(addr uint64, access Perm, force bool) (*[PageSize]byte, *Fault) {
	m := s.find(addr)
	if m == nil {
		return nil, &Fault{addr, access, Unmapped}
	}
	if !force && !m.Perm.allows(access) {
		return nil, &Fault{addr, access, Forbidden}
	}
	if m.Shared != 0 {
		return s.touchShared(m, addr, access)
	}
	base := PageDown(addr)
	p, present := s.pages[base]
	if !present {
		if s.Resident()+PageSize > s.limit {
			return nil, &Fault{addr, access, OverLimit}
		}
		if s.isFlat(m) {
			p = s.flat.borrow(base)
		} else {
			p.data = m.initial(base)
		}
		if p.data == nil {
			return nil, &Fault{addr, access, PastFileEnd}
		}
		s.pages[base] = p
	}
	if access == Write && !p.owned {
		s.outgrow() // a Flat lends pages that need no copy, so this is one of code
		private := *p.data
		p = page{data: &private, owned: true, written: true}
		s.pages[base] = p
		s.tlb.forget(base)
		m.patched = true
	}
	if access == Write && !p.written {
		p.written, m.patched = true, true
		s.pages[base] = p
	}
	if access == Write && m.Perm&Write == 0 {
		s.changed(*m)
	}
	return p.data, nil
}

// Read fills buf from addr, as a load by the program would.
func (s *Space) Read(addr uint64, buf []byte) *Fault {
	for len(buf) > 0 {
		data, fault := s.touch(addr, Read, false)
		if fault != nil {
			return fault
		}
		n := copy(buf, data[addr&pageMask:])
		buf, addr = buf[n:], addr+uint64(n)
	}
	return nil
}

// Write stores data at addr, as the program would. After a fault nothing has been stored.
func (s *Space) Write(addr uint64, data []byte) *Fault { return s.write(addr, data, false) }

// Poke is Write without regard to permissions, for a loader or a debugger.
func (s *Space) Poke(addr uint64, data []byte) *Fault { return s.write(addr, data, true) }

func (s *Space) write(addr uint64, data []byte, force bool) *Fault {
	for done := uint64(0); done < uint64(len(data)); done += PageSize - (addr+done)&pageMask {
		if _, fault := s.touch(addr+done, Write, force); fault != nil {
			return fault
		}
	}
	for len(data) > 0 {
		page, _ := s.touch(addr, Write, force)
		n := copy(page[addr&pageMask:], data)
		data, addr = data[n:], addr+uint64(n)
	}
	return nil
}

// Peek reads without regard to permissions and without touching a page, so that
// looking changes nothing. It returns how many bytes there were to read.
func (s *Space) Peek(addr uint64, buf []byte) int {
	done := 0
	for done < len(buf) {
		data := s.pages[PageDown(addr)].data
		if data == nil {
			if m := s.find(addr); m != nil && m.Shared != 0 {
				data = s.loadShared(m, PageDown(addr))
			} else if m != nil && s.isFlat(m) {
				data = new([PageSize]byte)
				s.flat.Read(PageDown(addr), data[:])
			} else if m != nil {
				data = m.initial(PageDown(addr))
			}
		}
		if data == nil {
			break
		}
		n := copy(buf[done:], data[addr&pageMask:])
		done, addr = done+n, addr+uint64(n)
	}
	return done
}
