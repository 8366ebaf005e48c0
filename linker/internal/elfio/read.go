package elfio

import "debug/elf"

// Address reads a value as wide as an address.
func (c Class) Address(b []byte) uint64 {
	if c == ELF64 {
		return le.Uint64(b)
	}
	return uint64(le.Uint32(b))
}

// Signed reads a field of 1, 2, 4 or 8 bytes and extends its sign.
func Signed(b []byte, width uint8) int64 {
	switch width {
	case 1:
		return int64(int8(b[0]))
	case 2:
		return int64(int16(le.Uint16(b)))
	case 4:
		return int64(int32(le.Uint32(b)))
	case 8:
		return int64(le.Uint64(b))
	}
	return 0
}

// Header reads the ELF header.
func (c Class) Header(b []byte) Header {
	w := c.Word()
	counts := b[28+3*w:]
	return Header{
		Type: elf.Type(le.Uint16(b[16:])), Machine: elf.Machine(le.Uint16(b[18:])), OSABI: elf.OSABI(b[elf.EI_OSABI]),
		Entry: c.Address(b[24:]), ProgramOffset: c.Address(b[24+w:]), SectionOffset: c.Address(b[24+2*w:]),
		ProgramCount: le.Uint16(counts[4:]), SectionHeaderSize: le.Uint16(counts[6:]),
		SectionCount: le.Uint16(counts[8:]), SectionNames: le.Uint16(counts[10:]),
	}
}

// The next readers fill in the caller's structure. A large link reads millions of these entries, and
// copying one that has just been filled in takes longer than reading it.

// ReadSectionHeader reads entry i of a section table.
func (c Class) ReadSectionHeader(table []byte, i int, h *SectionHeader) {
	if c == ELF64 {
		b := (*[64]byte)(table[i*64:])
		h.NameOffset, h.Type, h.Flags = le.Uint32(b[0:]), elf.SectionType(le.Uint32(b[4:])), elf.SectionFlag(le.Uint32(b[8:]))
		h.Address, h.Offset, h.Size = le.Uint64(b[16:]), le.Uint64(b[24:]), le.Uint64(b[32:])
		h.Link, h.Info, h.Align, h.EntrySize = le.Uint32(b[40:]), le.Uint32(b[44:]), le.Uint64(b[48:]), le.Uint64(b[56:])
		return
	}
	b := (*[40]byte)(table[i*40:])
	h.NameOffset, h.Type, h.Flags = le.Uint32(b[0:]), elf.SectionType(le.Uint32(b[4:])), elf.SectionFlag(le.Uint32(b[8:]))
	h.Address, h.Offset, h.Size = c.Address(b[12:]), c.Address(b[16:]), c.Address(b[20:])
	h.Link, h.Info, h.Align, h.EntrySize = le.Uint32(b[24:]), le.Uint32(b[28:]), c.Address(b[32:]), c.Address(b[36:])
}

// ReadSymbol reads entry i of a symbol table.
func (c Class) ReadSymbol(table []byte, i int, s *Symbol) {
	if c == ELF64 {
		b := (*[24]byte)(table[i*24:])
		s.NameOffset, s.Info, s.Other, s.Section = le.Uint32(b[0:]), b[4], b[5], widen(le.Uint16(b[6:]))
		s.Value, s.Size = le.Uint64(b[8:]), le.Uint64(b[16:])
		return
	}
	b := (*[16]byte)(table[i*16:])
	s.NameOffset, s.Info, s.Other, s.Section = le.Uint32(b[0:]), b[12], b[13], widen(le.Uint16(b[14:]))
	s.Value, s.Size = uint64(le.Uint32(b[4:])), uint64(le.Uint32(b[8:]))
}

func widen(section uint16) uint32 {
	if section >= uint16(elf.SHN_LORESERVE) {
		return reserved | uint32(section)
	}
	return uint32(section)
}

// ProgramHeader reads entry i of a segment table.
func (c Class) ProgramHeader(table []byte, i int) ProgramHeader {
	b := table[uint64(i)*c.ProgramHeaderSize():]
	w := c.Word()
	return ProgramHeader{
		Type: elf.ProgType(le.Uint32(b)), Flags: elf.ProgFlag(le.Uint32(b[c.pick(24, 4):])),
		Offset: c.Address(b[w:]), Address: c.Address(b[2*w:]),
		FileSize: c.Address(b[4*w:]), MemorySize: c.Address(b[5*w:]), Align: c.Address(b[c.pick(28, 48):]),
	}
}

// Relocs is a section's relocation table, as it lies in the file.
type Relocs struct {
	Table []byte
	Count int
	Class Class
	Rela  bool // the entries have addends; otherwise each addend is in the bytes to be patched
}

// At gives entry i.
func (r *Relocs) At(i int) (entry Reloc) {
	r.Read(i, &entry)
	return entry
}

// Read is At without copying the entry, which saves time in the loops that read millions.
func (r *Relocs) Read(i int, entry *Reloc) {
	if r.Rela {
		b := (*[24]byte)(r.Table[i*24:])
		entry.Offset, entry.Type, entry.Symbol, entry.Addend = le.Uint64(b[0:]), le.Uint32(b[8:]), le.Uint32(b[12:]), int64(le.Uint64(b[16:]))
		return
	}
	// x86-64 always uses RELA and i386 always REL; object.Parse refuses the other two forms.
	b := (*[8]byte)(r.Table[i*8:])
	info := le.Uint32(b[4:])
	entry.Offset, entry.Type, entry.Symbol, entry.Addend = uint64(le.Uint32(b[0:])), info&0xff, info>>8, 0
}
