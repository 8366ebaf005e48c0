package memory

// A SharedID names a file or a piece of anonymous memory that several mappings can show at once, as with MAP_SHARED.
type SharedID uint64

// A Store holds the pages of shared mappings. A space keeps none of them but in its TLB: see Refresh.
type Store interface {
	// Load gives a page for reading, or nil if it lies past the end of its file.
	Load(id SharedID, offset uint64) *[PageSize]byte
	// Modify gives a page that Load has, for writing, or nil if there is no room for it. first says that the
	// space has not written to it before, and moved that pages given earlier are out of date.
	Modify(id SharedID, offset uint64, first bool) (data *[PageSize]byte, moved bool)
}

// Zeros gives a page of zeros, which must not be changed.
func Zeros() *[PageSize]byte { return &zeros }

// SetStore says where the pages of shared mappings are. A clone has the same store, as after fork.
func (s *Space) SetStore(store Store) { s.store = store }

// Refresh forgets where shared pages are in the host's memory. It must be called before the processor runs, if
// anything else has used the store since it last did.
func (s *Space) Refresh() {
	if s.borrowed {
		s.tlb, s.borrowed = tlb{}, false
	}
}

func (s *Space) loadShared(m *Mapping, base uint64) *[PageSize]byte {
	return s.store.Load(m.Shared, m.Offset+(base-m.Start))
}

// touchShared is touch for a shared mapping. The page's entry has no data, and only records the use.
func (s *Space) touchShared(m *Mapping, addr uint64, access Perm) (*[PageSize]byte, *Fault) {
	base := PageDown(addr)
	p, present := s.pages[base]
	data := s.loadShared(m, base)
	switch {
	case data == nil:
		return nil, &Fault{addr, access, PastFileEnd}
	case !present && s.Resident()+PageSize > s.limit:
		return nil, &Fault{addr, access, OverLimit}
	case access == Write:
		var moved bool
		data, moved = s.store.Modify(m.Shared, m.Offset+(base-m.Start), !p.written)
		if data == nil {
			return nil, &Fault{addr, access, OverLimit}
		}
		if moved {
			s.Refresh()
		}
		p.written = true
	}
	s.pages[base], s.borrowed = p, true
	return data, nil
}
