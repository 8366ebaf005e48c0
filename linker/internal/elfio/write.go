package elfio

import "debug/elf"

// Put writes the low 1, 2, 4 or 8 bytes of value, least significant first.
func Put(b []byte, width uint8, value uint64) {
	switch width {
	case 1:
		b[0] = byte(value)
	case 2:
		le.PutUint16(b, uint16(value))
	case 4:
		le.PutUint32(b, uint32(value))
	case 8:
		le.PutUint64(b, value)
	}
}

// Writer fills a buffer from front to back.
type Writer struct {
	Class Class
	Rest  []byte
}

func (w *Writer) put(width uint8, value uint64) {
	Put(w.Rest, width, value)
	w.Rest = w.Rest[width:]
}

func (w *Writer) U16(value uint16)     { w.put(2, uint64(value)) }
func (w *Writer) U32(value uint32)     { w.put(4, uint64(value)) }
func (w *Writer) Address(value uint64) { w.put(uint8(w.Class), value) }
func (w *Writer) Text(text string)     { w.Rest = w.Rest[copy(w.Rest, text):] }

// Header writes the ELF header.
func (w *Writer) Header(h Header) {
	c := w.Class
	copy(w.Rest, elf.ELFMAG)
	w.Rest[elf.EI_CLASS] = byte(c.pick(uint64(elf.ELFCLASS32), uint64(elf.ELFCLASS64)))
	w.Rest[elf.EI_DATA] = byte(elf.ELFDATA2LSB)
	w.Rest[elf.EI_VERSION] = byte(elf.EV_CURRENT)
	w.Rest[elf.EI_OSABI] = byte(h.OSABI)
	w.Rest = w.Rest[elf.EI_NIDENT:]
	w.U16(uint16(h.Type))
	w.U16(uint16(h.Machine))
	w.U32(uint32(elf.EV_CURRENT))
	w.Address(h.Entry)
	w.Address(h.ProgramOffset)
	w.Address(h.SectionOffset)
	w.U32(0) // x86 has no flags
	w.U16(uint16(c.HeaderSize()))
	w.U16(uint16(c.ProgramHeaderSize()) * min(h.ProgramCount, 1))
	w.U16(h.ProgramCount)
	w.U16(uint16(c.SectionHeaderSize()))
	w.U16(h.SectionCount)
	w.U16(h.SectionNames)
}

// SectionHeader writes an entry of the section table.
func (w *Writer) SectionHeader(h SectionHeader) {
	w.U32(h.NameOffset)
	w.U32(uint32(h.Type))
	w.Address(uint64(h.Flags))
	w.Address(h.Address)
	w.Address(h.Offset)
	w.Address(h.Size)
	w.U32(h.Link)
	w.U32(h.Info)
	w.Address(h.Align)
	w.Address(h.EntrySize)
}

// ProgramHeader writes an entry of the segment table.
func (w *Writer) ProgramHeader(h ProgramHeader) {
	w.U32(uint32(h.Type))
	if w.Class == ELF64 {
		w.U32(uint32(h.Flags))
	}
	w.Address(h.Offset)
	w.Address(h.Address)
	w.Address(h.LoadAddress)
	w.Address(h.FileSize)
	w.Address(h.MemorySize)
	if w.Class == ELF32 {
		w.U32(uint32(h.Flags))
	}
	w.Address(h.Align)
}

// Symbol writes an entry of a symbol table.
func (w *Writer) Symbol(s Symbol) {
	w.U32(s.NameOffset)
	if w.Class == ELF32 {
		w.Address(s.Value)
		w.Address(s.Size)
	}
	w.U16(uint16(s.Other)<<8 | uint16(s.Info))
	w.U16(ShortIndex(s.Section))
	if w.Class == ELF64 {
		w.Address(s.Value)
		w.Address(s.Size)
	}
}

// Reloc writes a RELA entry for ELF64, and a REL entry for ELF32.
func (w *Writer) Reloc(r Reloc) {
	w.Address(r.Offset)
	if w.Class == ELF32 {
		w.U32(r.Symbol<<8 | r.Type)
		return
	}
	w.U32(r.Type)
	w.U32(r.Symbol)
	w.Address(uint64(r.Addend))
}
