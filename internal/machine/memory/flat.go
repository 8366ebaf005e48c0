package memory

// Flat is memory in one piece, where translated code finds each byte by its address alone.
type Flat interface {
	Read(addr uint64, buf []byte)
	Write(addr uint64, data []byte)
	Clear(addr, size uint64)
}

// flatBacking is the state of a space whose bytes are in a Flat. The space borrows a copy of each page that the
// interpreter or the kernel touches, until GiveBack. Code is never borrowed: it stays as its file has it.
type flatBacking struct {
	Flat
	size     uint64
	borrowed []uint64
	spare    []*[PageSize]byte
	outgrown bool
}

// NewFlat returns an empty space that keeps its bytes in flat, which holds the addresses below size.
func NewFlat(flat Flat, size uint64) *Space {
	s := New(size)
	s.flat = &flatBacking{Flat: flat, size: size}
	return s
}

// Outgrown reports whether the space was asked for what a Flat cannot give: more room, shared pages or a second copy. Its
// contents cannot be trusted after that.
func (s *Space) Outgrown() bool { return s.flat != nil && s.flat.outgrown }

func (s *Space) outgrow() {
	if s.flat != nil {
		s.flat.outgrown = true
	}
}

// GiveBack stores in the Flat each borrowed page that has changed. Translated code may then run.
func (s *Space) GiveBack() {
	for _, addr := range s.flat.borrowed {
		p, present := s.pages[addr]
		if !present || !p.owned {
			continue // it has been unmapped since
		}
		if p.written {
			s.flat.Write(addr, p.data[:])
		}
		s.flat.spare = append(s.flat.spare, p.data)
		delete(s.pages, addr)
		s.tlb.forget(addr)
	}
	s.flat.borrowed = s.flat.borrowed[:0]
}

// isFlat reports whether a mapping's bytes must be read from the Flat.
func (s *Space) isFlat(m *Mapping) bool {
	return s.flat != nil && m.Perm&Exec == 0 && m.End <= s.flat.size
}

func (f *flatBacking) borrow(base uint64) page {
	if len(f.spare) == 0 {
		f.spare = append(f.spare, new([PageSize]byte))
	}
	data := f.spare[len(f.spare)-1]
	f.spare, f.borrowed = f.spare[:len(f.spare)-1], append(f.borrowed, base)
	f.Read(base, data[:])
	return page{data: data, owned: true}
}

// fill gives the mapped pages of [start, end) their first contents, since translated code takes no page faults.
func (s *Space) fill(start, end uint64) {
	if s.flat == nil {
		return
	}
	for _, m := range s.mappings[s.search(start):] {
		from, to := max(start, m.Start), min(end, m.End)
		if from >= to {
			return
		}
		if to > s.flat.size || m.Shared != 0 {
			s.outgrow()
			return
		}
		data := m.File[min(m.Offset+from-m.Start, uint64(len(m.File))):]
		data = data[:min(to-from, uint64(len(data)))]
		s.flat.Write(from, data)
		s.flat.Clear(from+uint64(len(data)), to-from-uint64(len(data)))
	}
}
