package object

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
)

// builder writes a small object that has global symbols and no relocations. The first section's
// bytes directly follow the ELF header.
type builder struct {
	class   elfio.Class
	machine elf.Machine
	file    []byte
	headers []elfio.SectionHeader

	symbols, symbolNames, sectionNames []byte
}

func newBuilder(class elfio.Class, machine elf.Machine) *builder {
	return &builder{
		class: class, machine: machine, file: make([]byte, class.HeaderSize()), headers: []elfio.SectionHeader{{}},
		symbols: make([]byte, class.SymbolSize()), symbolNames: []byte{0}, sectionNames: []byte("\x00.shstrtab\x00"),
	}
}

// addSection gives the new section's index.
func (b *builder) addSection(name string, h elfio.SectionHeader, data []byte) uint32 {
	h.NameOffset = addName(&b.sectionNames, name)
	return b.place(h, data)
}

func (b *builder) place(h elfio.SectionHeader, data []byte) uint32 {
	h.Offset, h.Size = b.align(h.Align), uint64(len(data))
	b.file, b.headers = append(b.file, data...), append(b.headers, h)
	return uint32(len(b.headers) - 1)
}

func (b *builder) align(to uint64) (offset uint64) {
	offset = elfio.AlignUp(uint64(len(b.file)), to)
	b.extend(&b.file, offset-uint64(len(b.file)))
	return offset
}

func (b *builder) addSymbol(name string, s elfio.Symbol) {
	s.NameOffset = addName(&b.symbolNames, name)
	b.extend(&b.symbols, b.class.SymbolSize()).Symbol(s)
}

func addName(table *[]byte, name string) (offset uint32) {
	offset = uint32(len(*table))
	*table = append(append(*table, name...), 0)
	return offset
}

// extend adds zeros to a table, and gives a writer that fills them in.
func (b *builder) extend(table *[]byte, size uint64) *elfio.Writer {
	start := len(*table)
	*table = append(*table, make([]byte, size)...)
	return &elfio.Writer{Class: b.class, Rest: (*table)[start:]}
}

// finish adds the tables, and gives the file.
func (b *builder) finish() []byte {
	const firstGlobal = 1
	names := b.addSection(".strtab", elfio.SectionHeader{Type: elf.SHT_STRTAB, Align: 1}, b.symbolNames)
	b.addSection(".symtab", elfio.SectionHeader{Type: elf.SHT_SYMTAB, Link: names, Info: firstGlobal, Align: b.class.Word(), EntrySize: b.class.SymbolSize()}, b.symbols)
	last := b.place(elfio.SectionHeader{NameOffset: 1, Type: elf.SHT_STRTAB, Align: 1}, b.sectionNames)
	header := elfio.Header{
		Type: elf.ET_REL, Machine: b.machine, SectionOffset: b.align(b.class.Word()),
		SectionHeaderSize: uint16(b.class.SectionHeaderSize()), SectionCount: uint16(len(b.headers)), SectionNames: uint16(last),
	}
	for _, h := range b.headers {
		b.extend(&b.file, b.class.SectionHeaderSize()).SectionHeader(h)
	}
	(&elfio.Writer{Class: b.class, Rest: b.file}).Header(header)
	return b.file
}
