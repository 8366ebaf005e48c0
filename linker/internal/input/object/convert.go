package object

import (
	"debug/elf"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
)

// Two flags bring in a file that is not linked as an object. Each such file is first turned into an
// object, so that no later pass needs a case for it.

// FromBinary serves -b binary, by which a kernel carries its first program or a font. It makes an
// object whose .data is the file's bytes, with symbols for their start, end and size.
func FromBinary(name string, data []byte, class elfio.Class, machine elf.Machine) []byte {
	b := newBuilder(class, machine)
	section := b.addSection(".data", elfio.SectionHeader{Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elf.SHF_WRITE, Align: 1}, data)
	stem, size, global := binaryStem(name), uint64(len(data)), elf.ST_INFO(elf.STB_GLOBAL, elf.STT_NOTYPE)
	b.addSymbol(stem+"_start", elfio.Symbol{Info: global, Section: section})
	b.addSymbol(stem+"_end", elfio.Symbol{Info: global, Section: section, Value: size})
	b.addSymbol(stem+"_size", elfio.Symbol{Info: global, Section: elfio.Absolute, Value: size})
	return b.finish()
}

// binaryStem makes a C name of a path as it was typed: obj/a-1.bin gives _binary_obj_a_1_bin. It goes
// by bytes, so a Chinese character becomes three underscores.
func binaryStem(path string) string {
	stem := []byte("_binary_" + path)
	for i, c := range stem {
		if !('0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z') {
			stem[i] = '_'
		}
	}
	return string(stem)
}

// FromSymbols serves --just-symbols, by which a program calls code that is already in memory, such as a
// ROM's. Of an executable or an object, it makes an object that has the global symbols as absolute
// addresses, and no code or data.
func FromSymbols(name string, data []byte, machine elf.Machine) ([]byte, *diag.Diagnostic) {
	f, problem := input.ParseELF(name, data)
	if problem != nil {
		return nil, problem
	}
	b := newBuilder(f.Class, machine)
	var table int
	var extended []byte
	for i := 1; i < f.NumSections; i++ {
		switch h := f.Section(i); {
		case h.Type == elf.SHT_SYMTAB:
			table = i
		case h.Type == elf.SHT_SYMTAB_SHNDX:
			extended = f.Bytes(h)
		case f.NameOf(h) == ".note.gnu.property" && len(b.headers) == 1: // GNU ld counts what the file's code needs
			b.addSection(f.NameOf(h), elfio.SectionHeader{Type: elf.SHT_NOTE, Flags: elf.SHF_ALLOC, Align: f.Class.Word()}, f.Bytes(h))
		}
	}
	if table == 0 { // it was stripped
		return b.finish(), nil
	}
	symbols, problem := f.ParseSymbols(table, extended)
	if problem != nil {
		return nil, problem
	}
	for i := symbols.FirstGlobal; i < symbols.NumSymbols; i++ {
		s := symbols.Symbol(i)
		isImported := s.Section == elfio.Undefined && strings.Contains(symbols.NameAt(s), "@")
		if s.Type() == elf.STT_TLS || isImported { // neither has an address in the file
			continue
		}
		if s.InSection() {
			if f.Header.Type == elf.ET_REL {
				s.Value += f.Section(int(s.Section)).Address
			}
			s.Section = elfio.Absolute
		}
		b.addSymbol(symbols.NameAt(s), s)
	}
	return b.finish(), nil
}
