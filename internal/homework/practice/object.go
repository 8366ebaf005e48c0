package practice

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
)

// This file writes small relocatable objects and archives, so that practice needs no compiler.

// The sections that hold symbols, by index. Only an object that uses .bss or .rodata has those two.
const (
	text = iota + 1
	data
	bss
	rodata
)

type symbol struct {
	name        string
	bind        elf.SymBind
	section     elf.SectionIndex // one of the above, SHN_UNDEF or SHN_COMMON
	value, size uint64
}

func (s symbol) kind() elf.SymType {
	switch s.section {
	case elf.SHN_UNDEF:
		return elf.STT_NOTYPE
	case text:
		return elf.STT_FUNC
	}
	return elf.STT_OBJECT
}

type relocation struct {
	offset uint64
	kind   uint32
	symbol string
	addend int64
}

// An object is being assembled. Its listing is the source that GNU as turns into the same code.
type object struct {
	is32        bool
	contents    [rodata + 1][]byte // by section
	aligns      [rodata + 1]uint64
	symbols     []symbol
	relocations []relocation
	listing     string
}

func (o *object) list(format string, args ...any) { o.listing += fmt.Sprintf(format, args...) + "\n" }

// emit adds an instruction.
func (o *object) emit(source string, code ...byte) {
	o.list("\t%s", source)
	o.contents[text] = append(o.contents[text], code...)
}

// refer adds an instruction with a four-byte field to be relocated between its opcode and its tail.
func (o *object) refer(source string, opcode []byte, kind uint32, name string, addend int64, tail ...byte) {
	o.relocations = append(o.relocations, relocation{uint64(len(o.contents[text]) + len(opcode)), kind, name, addend})
	if !o.is32 {
		addend = 0 // RELA keeps it in the entry
	}
	o.emit(source, slices.Concat(opcode, word(addend), tail)...)
}

func word(n int64) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }

func (o *object) call(name string) {
	kind := uint32(elf.R_X86_64_PLT32)
	if o.is32 {
		kind = uint32(elf.R_386_PC32)
	}
	o.refer("call\t"+name, []byte{0xe8}, kind, name, -4)
}

func (o *object) function(name string, body func()) {
	start := uint64(len(o.contents[text]))
	o.list("\t.text\n\t.globl\t%s\n%[1]s:", name)
	body()
	o.emit("ret", 0xc3)
	o.symbols = append(o.symbols, symbol{name, elf.STB_GLOBAL, text, start, uint64(len(o.contents[text])) - start})
}

// variable defines an array of ints in .data.
func (o *object) variable(name string, bind elf.SymBind, values ...int) {
	var content []byte
	o.list("\t.data\n\t.balign\t4\n\t.globl\t%s\n%[1]s:", name)
	for _, value := range values {
		o.list("\t.long\t%d", value)
		content = append(content, word(int64(value))...)
	}
	o.define(name, bind, data, 4, content)
}

// define puts a variable at the next aligned place in a section. It adds nothing to the listing.
func (o *object) define(name string, bind elf.SymBind, section elf.SectionIndex, align uint64, content []byte) {
	padding := -uint64(len(o.contents[section])) % align
	o.symbols = append(o.symbols, symbol{name, bind, section, uint64(len(o.contents[section])) + padding, uint64(len(content))})
	o.contents[section] = slices.Concat(o.contents[section], make([]byte, padding), content)
	o.aligns[section] = max(o.aligns[section], align)
}

// common adds an int that the linker is to make room for.
func (o *object) common(name string) {
	o.symbols = append(o.symbols, symbol{name, elf.STB_GLOBAL, elf.SHN_COMMON, 4, 4})
}

// source gives the listing as a file.
func (o *object) source() []byte {
	return []byte(o.listing + "\t.section .note.GNU-stack, \"\", @progbits\n")
}

// A record is bytes being written, whose addresses have the object's width.
type record struct {
	bytes []byte
	is32  bool
}

// put appends fields. A uint64 is as wide as an address.
func (r *record) put(fields ...any) {
	for _, field := range fields {
		if address, ok := field.(uint64); ok && r.is32 {
			field = uint32(address)
		}
		r.bytes, _ = binary.Append(r.bytes, binary.LittleEndian, field) // each field has a fixed size
	}
}

func (o *object) encode() []byte {
	names := []byte{0} // of sections and of symbols
	intern := func(name string) uint32 {
		at := len(names)
		names = append(append(names, name...), 0)
		return uint32(at)
	}
	symbols, locals := o.allSymbols()
	table, relocations := record{is32: o.is32}, record{is32: o.is32}
	for i, s := range symbols {
		name, info := uint32(0), elf.ST_INFO(s.bind, s.kind())
		if i > 0 {
			name = intern(s.name)
		}
		if o.is32 {
			table.put(name, s.value, s.size, info, uint8(0), uint16(s.section))
		} else {
			table.put(name, info, uint8(0), uint16(s.section), s.value, s.size)
		}
	}
	for _, r := range o.relocations {
		index := uint32(slices.IndexFunc(symbols, func(s symbol) bool { return s.name == r.symbol }))
		if o.is32 {
			relocations.put(r.offset, elf.R_INFO32(index, r.kind))
		} else {
			relocations.put(r.offset, elf.R_INFO(index, r.kind), r.addend)
		}
	}

	class, machine, width, headerSize, entrySize := elf.ELFCLASS64, elf.EM_X86_64, uint64(8), 64, 64
	relName, relType, relSize, symbolSize := ".rela.text", elf.SHT_RELA, uint64(24), uint64(24)
	if o.is32 {
		class, machine, width, headerSize, entrySize = elf.ELFCLASS32, elf.EM_386, 4, 52, 40
		relName, relType, relSize, symbolSize = ".rel.text", elf.SHT_REL, 8, 16
	}
	body, headers := make([]byte, headerSize), record{make([]byte, entrySize), o.is32}
	pad := func() { body = append(body, make([]byte, -len(body)&7)...) }
	section := func(name uint32, kind elf.SectionType, flags elf.SectionFlag, content []byte, link, info int, align, each uint64) {
		pad()
		headers.put(name, uint32(kind), uint64(flags), uint64(0), uint64(len(body)), uint64(len(content)), uint32(link), uint32(info), align, each)
		if kind != elf.SHT_NOBITS {
			body = append(body, content...)
		}
	}
	section(intern(".text"), elf.SHT_PROGBITS, elf.SHF_ALLOC|elf.SHF_EXECINSTR, o.contents[text], 0, 0, 1, 0)
	section(intern(".data"), elf.SHT_PROGBITS, elf.SHF_ALLOC|elf.SHF_WRITE, o.contents[data], 0, 0, cmp.Or(o.aligns[data], 4), 0)
	stackNote := data + 1
	if o.contents[bss] != nil || o.contents[rodata] != nil {
		section(intern(".bss"), elf.SHT_NOBITS, elf.SHF_ALLOC|elf.SHF_WRITE, o.contents[bss], 0, 0, max(o.aligns[bss], 1), 0)
		section(intern(".rodata"), elf.SHT_PROGBITS, elf.SHF_ALLOC, o.contents[rodata], 0, 0, max(o.aligns[rodata], 1), 0)
		stackNote = rodata + 1
	}
	symbolTable, stringTable := stackNote+2, stackNote+3
	section(intern(".note.GNU-stack"), elf.SHT_PROGBITS, 0, nil, 0, 0, 1, 0)
	section(intern(relName), relType, elf.SHF_INFO_LINK, relocations.bytes, symbolTable, text, width, relSize)
	section(intern(".symtab"), elf.SHT_SYMTAB, 0, table.bytes, stringTable, locals, width, symbolSize)
	last := intern(".strtab")
	section(last, elf.SHT_STRTAB, 0, names, 0, 0, 1, 0)
	pad()

	header := record{is32: o.is32}
	header.put([elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(class), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		uint16(elf.ET_REL), uint16(machine), uint32(elf.EV_CURRENT), uint64(0), uint64(0), uint64(len(body)), uint32(0),
		[]uint16{uint16(headerSize), 0, 0, uint16(entrySize), uint16(stringTable + 1), uint16(stringTable)})
	copy(body, header.bytes)
	return append(body, headers.bytes...)
}

// allSymbols gives the symbol table: the null entry and the locals, the others that are defined,
// then those that are only referred to.
func (o *object) allSymbols() (symbols []symbol, locals int) {
	symbols = append([]symbol{{}}, o.symbols...)
	slices.SortStableFunc(symbols, func(a, b symbol) int { return int(a.bind) - int(b.bind) })
	for _, r := range o.relocations {
		if !slices.ContainsFunc(symbols, func(s symbol) bool { return s.name == r.symbol }) {
			symbols = append(symbols, symbol{name: r.symbol, bind: elf.STB_GLOBAL})
		}
	}
	return symbols, slices.IndexFunc(symbols, func(s symbol) bool { return s.bind != elf.STB_LOCAL })
}

// archive packs objects that each define one function, and are named after it.
func archive(members []*object) []byte {
	const magic, headerSize = "!<arch>\n", 60
	entry := func(name string, content []byte) []byte {
		header := fmt.Appendf(nil, "%-16s%-12d%-6d%-6d%-8o%-10d`\n", name, 0, 0, 0, 0o644, len(content))
		return slices.Concat(header, content, []byte("\n")[:len(content)%2])
	}
	var names, body []byte
	for _, member := range members {
		names = append(append(names, member.symbols[0].name...), 0)
	}
	index := binary.BigEndian.AppendUint32(nil, uint32(len(members)))
	start := len(magic) + headerSize + 4 + 4*len(members) + len(names) + len(names)%2
	for _, member := range members {
		index = binary.BigEndian.AppendUint32(index, uint32(start+len(body)))
		body = append(body, entry(member.symbols[0].name+".o/", member.encode())...)
	}
	return slices.Concat([]byte(magic), entry("/", append(index, names...)), body)
}
