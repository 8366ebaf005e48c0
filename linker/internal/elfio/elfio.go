// Package elfio reads and writes ELF's fixed-size structures in place, in both widths.
//
// ELF32 and ELF64 have the same fields in different sizes and orders. The rest of the linker sees
// only the wide forms declared here. x86 is little-endian, so nothing else is handled.
package elfio

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"unsafe"
)

var le = binary.LittleEndian

// Class is ELF32 or ELF64. Its value is the size of an address in bytes.
type Class uint8

const (
	ELF32 Class = 4
	ELF64 Class = 8
)

func (c Class) pick(narrow, wide uint64) uint64 {
	if c == ELF64 {
		return wide
	}
	return narrow
}

// These methods give the sizes of the structures, in bytes. A word is the size of an address.

func (c Class) Word() uint64              { return uint64(c) }
func (c Class) HeaderSize() uint64        { return c.pick(52, 64) }
func (c Class) ProgramHeaderSize() uint64 { return c.pick(32, 56) }
func (c Class) SectionHeaderSize() uint64 { return c.pick(40, 64) }
func (c Class) SymbolSize() uint64        { return c.pick(16, 24) }
func (c Class) DynamicSize() uint64       { return 2 * c.Word() }

// RelocSize is the size of a REL entry, or of a RELA entry, which adds an addend.
func (c Class) RelocSize(rela bool) uint64 {
	if rela {
		return 3 * c.Word()
	}
	return 2 * c.Word()
}

// Header is the ELF header, less the fields that are the same in every file.
type Header struct {
	Type              elf.Type
	Machine           elf.Machine
	OSABI             elf.OSABI
	Entry             uint64
	ProgramOffset     uint64
	SectionOffset     uint64
	ProgramCount      uint16
	SectionHeaderSize uint16
	SectionCount      uint16
	SectionNames      uint16
}

// SectionHeader is an entry of the section table.
type SectionHeader struct {
	NameOffset            uint32
	Type                  elf.SectionType
	Flags                 elf.SectionFlag
	Link, Info            uint32
	Address, Offset, Size uint64
	Align, EntrySize      uint64
}

// ProgramHeader is an entry of the segment table.
type ProgramHeader struct {
	Type                 elf.ProgType
	Flags                elf.ProgFlag
	Offset, Address      uint64
	LoadAddress          uint64 // p_paddr: where a boot loader or a ROM holds the bytes. Linux ignores it.
	FileSize, MemorySize uint64
	Align                uint64
}

// Symbol is an entry of a symbol table.
type Symbol struct {
	NameOffset  uint32
	Section     uint32 // a section's index, or one of the values below
	Info, Other uint8
	Value, Size uint64
}

// These are the special values of Symbol.Section. ELF's own have 16 bits. They are moved up here, so
// that they cannot be mistaken for real indexes in a file with 65,280 sections or more.
const (
	Undefined   uint32 = 0
	reserved    uint32 = 0xffff0000
	LargeCommon        = reserved | 0xff02
	Absolute           = reserved | uint32(elf.SHN_ABS)
	Common             = reserved | uint32(elf.SHN_COMMON)
	Extended           = reserved | uint32(elf.SHN_XINDEX)
)

func (s Symbol) Bind() elf.SymBind      { return elf.ST_BIND(s.Info) }
func (s Symbol) Type() elf.SymType      { return elf.ST_TYPE(s.Info) }
func (s Symbol) Visibility() elf.SymVis { return elf.ST_VISIBILITY(s.Other) }

// InSection tells whether Section is a real section's index.
func (s Symbol) InSection() bool { return s.Section != Undefined && s.Section < reserved }

// ShortIndex gives a section's index as a field of 16 bits has it. One that is too large is kept elsewhere.
func ShortIndex(index uint32) uint16 {
	if index >= uint32(elf.SHN_LORESERVE) && index < reserved {
		return uint16(elf.SHN_XINDEX)
	}
	return uint16(index)
}

// Reloc is a REL or RELA entry.
type Reloc struct {
	Offset       uint64
	Type, Symbol uint32
	Addend       int64
}

// These are the constants of GNU and the psABI that debug/elf lacks.
const (
	BindUnique     elf.SymBind     = 10
	SectionUnwind  elf.SectionType = 0x70000001
	SectionAddrsig elf.SectionType = 0x6fff4c03
	SectionRelr    elf.SectionType = 19
	TagRelrSize    elf.DynTag      = 35
	TagRelr        elf.DynTag      = 36
	TagRelrEntry   elf.DynTag      = 37
	FlagRetain     elf.SectionFlag = 0x200000
	FlagLarge      elf.SectionFlag = 0x10000000
	FlagExclude    elf.SectionFlag = 0x80000000
	GroupComdat                    = 1
	VersionHidden                  = 0x8000
)

// A note is a header, its owner's name and a body. These are for notes whose owner is "GNU".
const (
	NoteHeaderSize = 16 // with the owner's name
	NoteBuildID    = 3
	NoteProperties = 5
)

// String gives the NUL-terminated string at an offset of a string table, without copying it.
func String(table []byte, offset uint32) string {
	if uint64(offset) >= uint64(len(table)) {
		return ""
	}
	rest := table[offset:]
	if end := bytes.IndexByte(rest, 0); end >= 0 {
		rest = rest[:end]
	}
	return View(rest)
}

// View gives input bytes as a string without copying them. Inputs never change, so this is safe.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// AlignUp rounds value up to a multiple of align, which is a power of two or zero.
func AlignUp(value, align uint64) uint64 {
	if align == 0 {
		return value
	}
	return (value + align - 1) &^ (align - 1)
}

// Fits tells whether size bytes at offset lie within limit, without overflowing.
func Fits(offset, size, limit uint64) bool { return offset <= limit && size <= limit-offset }
