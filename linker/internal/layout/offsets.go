package layout

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/tables"
)

// finish numbers the outputs, adds the symbol table, and lays out the file.
func (b *builder) finish() {
	for _, kind := range []tables.Kind{tables.SymTab, tables.StrTab} {
		if b.t.Has(kind) {
			b.Outputs = append(b.Outputs, b.outputFor(kind))
		}
	}
	b.nameOutputs()
	b.numberOutputs()
	b.linkOutputs()
	b.assignOffsets()
}

// outputFor gives one of the linker's sections an output to itself.
func (b *builder) outputFor(kind tables.Kind) *OutputSection {
	o := b.newOutput(b.t.Made[kind].Name)
	o.Address, o.Fixed, o.Sections = 0, false, []resolve.SectionID{b.t.ID(kind)}
	b.concatenate(o)
	return o
}

func (b *builder) nameOutputs() {
	names := &b.t.Made[tables.SectionNames]
	offsets := map[string]uint32{}
	b.sectionNames = []byte{0}
	offsetOf := func(name string) uint32 {
		if offsets[name] == 0 {
			offsets[name] = uint32(len(b.sectionNames))
			b.sectionNames = append(append(b.sectionNames, name...), 0)
		}
		return offsets[name]
	}
	for _, o := range b.Outputs {
		if !o.Empty {
			o.NameOffset = offsetOf(o.Name)
		}
	}
	own := offsetOf(names.Name)
	names.Data, names.Size = b.sectionNames, uint64(len(b.sectionNames))
	o := b.outputFor(tables.SectionNames)
	o.NameOffset, b.Outputs = own, append(b.Outputs, o)
}

// numberOutputs drops the empty outputs. A symbol in one is filed under the output before it.
func (b *builder) numberOutputs() {
	count := uint32(0)
	for _, o := range b.Outputs {
		if !o.Empty {
			count++
		}
		o.Index = max(count, 1)
		if !o.Is(elf.SHF_ALLOC) && !o.Fixed {
			o.Address = 0
		}
	}
	b.Outputs = slices.DeleteFunc(b.Outputs, func(o *OutputSection) bool { return o.Empty })
}

// linkOutputs fills in the header fields by which one table names another.
func (b *builder) linkOutputs() {
	t := b.t
	index := func(kind tables.Kind) uint32 {
		if o := b.locationOf(kind).Output; o != nil {
			return o.Index
		}
		return 0
	}
	link := func(from, to tables.Kind, info uint64) {
		if o := b.locationOf(from).Output; o != nil {
			o.Link, o.Info = index(to), uint32(info)
		}
	}
	symbols := tables.DynSym
	if !t.Has(symbols) {
		symbols = tables.SymTab
	}
	link(tables.SysVHash, tables.DynSym, 0)
	link(tables.GNUHash, tables.DynSym, 0)
	link(tables.DynSym, tables.DynStr, 1)
	link(tables.VersionIndexes, tables.DynSym, 0)
	link(tables.VersionDefinitions, tables.DynStr, t.DynamicValue(elf.DT_VERDEFNUM))
	link(tables.VersionNeeds, tables.DynStr, t.DynamicValue(elf.DT_VERNEEDNUM))
	link(tables.DynRelocs, symbols, 0)
	link(tables.PLTRelocs, symbols, uint64(index(tables.GOTPLT)))
	link(tables.Dynamic, tables.DynStr, 0)
	link(tables.SymTab, tables.StrTab, uint64(t.FirstGlobal))
	if o := b.locationOf(tables.PLTRelocs).Output; o != nil {
		o.Flags |= elf.SHF_INFO_LINK
	}
}

// assignOffsets lays out the file. mmap maps whole pages, so each segment must start at the same
// offset within a page in the file as in memory.
func (b *builder) assignOffsets() {
	class, next := b.p.Arch.Class, b.headersSize
	for i := range b.Segments {
		s := &b.Segments[i]
		if s.Type != elf.PT_LOAD {
			continue
		}
		if !s.hasHeaders {
			s.Offset = next + (s.Address-next)%s.Align
		}
		for _, o := range s.Outputs {
			o.Offset = s.Offset + o.Address - s.Address
			if o.Type == elf.SHT_NOBITS && !o.Is(elf.SHF_TLS) {
				o.Offset = s.Offset + s.FileSize
			}
		}
		if s.FileSize > 0 {
			next = min(s.Offset+s.FileSize, sizeCap)
		} else {
			s.Offset %= s.Align // it reads nothing, and must not point past the end of the file
		}
	}
	for i := range b.Segments {
		switch s := &b.Segments[i]; {
		case s.Type == elf.PT_PHDR:
			s.FileSize = uint64(len(b.Segments)) * class.ProgramHeaderSize()
			s.MemorySize = s.FileSize
		case s.Type != elf.PT_LOAD && len(s.Outputs) > 0:
			s.Offset = s.Outputs[0].Offset
		}
	}
	for _, o := range b.Outputs {
		if !o.Is(elf.SHF_ALLOC) || len(b.Segments) == 0 {
			o.Offset = elfio.AlignUp(next, o.Align)
			next = min(o.Offset+o.FileSize(), sizeCap)
		}
	}
	b.SectionTable = elfio.AlignUp(next, class.Word())
	b.Size = b.SectionTable + uint64(1+len(b.Outputs))*class.SectionHeaderSize()
}
