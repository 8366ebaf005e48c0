package image

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/tables"
	"glasslink/linker/record"
)

func (im *Image) writeSymbolTable() {
	entries, names, size := im.made(tables.SymTab), im.made(tables.StrTab), im.p.Arch.Class.SymbolSize()
	parallel.Chunks(len(im.t.Symbols), func(i int) {
		listed := im.t.Symbols[i]
		if i == 0 {
			return
		}
		entry := elfio.Symbol{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_FILE), Section: elfio.Absolute}
		if listed.ID < resolve.None {
			entry = elfio.Symbol{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_SECTION), Section: uint32(resolve.None - listed.ID)}
		} else if listed.ID != resolve.None && !im.isNullSymbol(listed.ID) {
			entry = im.symbol(listed.ID)
			// A library's function whose address the program takes is known by its PLT entry, as in .dynsym.
			if entry.Section == elfio.Undefined && im.t.IsCanonical(listed.ID) {
				entry.Value = im.PLT(listed.ID)
			}
		}
		entry.NameOffset = listed.Name
		if i < im.t.FirstGlobal && entry.Bind() != elf.STB_LOCAL {
			entry.Info, entry.Other = elf.ST_INFO(elf.STB_LOCAL, entry.Type()), 0
		}
		if listed.Name != 0 {
			copy(names[listed.Name:], im.t.ListedName(listed.ID))
		}
		w := elfio.Writer{Class: im.p.Arch.Class, Rest: entries[uint64(i)*size:]}
		w.Symbol(entry)
	})
}

func (im *Image) isNullSymbol(id resolve.SymbolID) bool {
	if im.p.IsGlobal(id) {
		return false
	}
	_, index := im.p.DefiningFile(id)
	return index == 0
}

func (im *Image) writeDynamicSymbols() {
	w := im.writer(im.made(tables.DynSym))
	for _, listed := range im.t.DynamicSymbols {
		var entry elfio.Symbol
		switch {
		case listed.ID < resolve.None: // the name of a version
			entry = elfio.Symbol{Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_OBJECT), Section: elfio.Absolute}
		case listed.ID == resolve.None:
		case im.t.IsCanonical(listed.ID):
			// The loader hands this address to every library, so that pointers to the function compare equal.
			entry = im.symbol(listed.ID)
			entry.Value = im.PLT(listed.ID)
			if entry.Type() == elf.STT_GNU_IFUNC {
				entry.Info, entry.Size = elf.ST_INFO(entry.Bind(), elf.STT_FUNC), 0
				entry.Section = im.l.OutputOf(im.t.ID(im.stubsCalled())).Index
			}
		default:
			entry = im.symbol(listed.ID)
		}
		entry.NameOffset = listed.Name
		w.Symbol(entry)
	}
}

func (im *Image) stubsCalled() tables.Kind {
	if im.t.Has(tables.SecondPLT) {
		return tables.SecondPLT
	}
	return tables.PLT
}

// symbol gives a symbol's entry in the output, less its name.
func (im *Image) symbol(id resolve.SymbolID) elfio.Symbol {
	entry := im.p.InputSymbol(id)
	if im.p.IsGlobal(id) {
		im.describeGlobal(id, &entry)
	}
	if entry.Section != elfio.Common {
		entry.Value = im.addresses[id]
	}
	if home := im.Home(id); home != resolve.None {
		entry.Section = indexOf(im.l.OutputOf(home))
	} else if im.p.LinkerSymbol(id) != nil {
		entry.Section = im.sectionOfDefined(id)
	}
	if im.t.Entry(id).Storage != 0 {
		entry.Value = im.addresses[id]
	}
	if entry.Type() == elf.STT_TLS && entry.InSection() {
		entry.Value -= im.l.TLS
	}
	if entry.Type() == elf.STT_GNU_IFUNC || entry.Bind() == elfio.BindUnique {
		im.usesGNU.Store(true)
	}
	return entry
}

func (im *Image) describeGlobal(id resolve.SymbolID, entry *elfio.Symbol) {
	sym := &im.p.Globals[id]
	bind, kind := entry.Bind(), elf.SymType(sym.Type)
	switch {
	case sym.State == resolve.Common:
		bind, entry.Size, entry.Value = elf.STB_GLOBAL, im.p.Commons[id].Size, im.p.Commons[id].Align
	case sym.DefinedHere() && sym.File == resolve.None:
		bind = elf.STB_GLOBAL
	case sym.DefinedHere() || im.t.Entry(id).Storage != 0:
	default:
		bind, entry.Section, entry.Size = elf.STB_WEAK, elfio.Undefined, 0
		if sym.Is(resolve.NeededByObject) || !sym.Is(resolve.InObject) {
			bind = elf.STB_GLOBAL
		}
		if kind == elf.STT_GNU_IFUNC && im.p.Options.Kind != record.Relocatable {
			kind = elf.STT_FUNC
		}
	}
	entry.Info, entry.Other = elf.ST_INFO(bind, kind), sym.Visibility
}

func indexOf(o *layout.OutputSection) uint32 {
	if o == nil {
		return 1
	}
	return o.Index
}

// sectionOfDefined gives the section index of a symbol that the linker or the command line defines.
func (im *Image) sectionOfDefined(id resolve.SymbolID) uint32 {
	switch d := im.p.LinkerSymbol(id); {
	case d.Value == nil:
		return indexOf(im.l.Locate(d.Section, d.AtEnd).Output)
	case d.Base == resolve.None:
		return elfio.Absolute
	default:
		return im.symbol(d.Base).Section
	}
}
