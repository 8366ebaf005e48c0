package synthetic

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// symbolEntry gives a symbol's entry for .symtab or .dynsym, less its name. It is the entry of the
// file that defines the symbol, with the final address and the output's section index.
func (p *Placed) symbolEntry(id resolve.SymbolID) elfio.Symbol {
	entry := p.p.InputSymbol(id)
	if p.p.IsGlobal(id) {
		p.applyResolution(id, &entry)
	}
	if index, isDefined := p.layout.SymbolOutputIndex(id); isDefined {
		entry.Section = index
	}
	if entry.Section != elfio.Common { // a COMMON that ld -r leaves has its alignment there
		entry.Value = p.layout.SymbolAddress(id)
	}
	if entry.Type() == elf.STT_TLS && entry.InSection() { // a thread-local variable has an offset, and no one address
		start, _ := p.layout.ThreadLocalBounds()
		entry.Value -= start
	}
	if entry.Type() == elf.STT_GNU_IFUNC || entry.Bind() == elfio.BindUnique {
		p.usesGNU.Store(true)
	}
	return entry
}

// applyResolution corrects a global symbol's entry with what all the files together said of it.
func (p *Placed) applyResolution(id resolve.SymbolID, entry *elfio.Symbol) {
	sym := &p.p.Globals[id]
	bind, kind := entry.Bind(), elf.SymType(sym.Type)
	switch {
	case sym.State == resolve.Common:
		bind, entry.Size, entry.Value = elf.STB_GLOBAL, p.p.Commons[id].Size, p.p.Commons[id].Align
	case sym.DefinedHere() && sym.File == resolve.None: // the linker defines it
		bind = elf.STB_GLOBAL
	case sym.DefinedHere() || p.Aux(id).Storage != 0:
	default: // to the output it is undefined, and weak if every object's reference is
		bind, entry.Section, entry.Size = elf.STB_GLOBAL, elfio.Undefined, 0
		if sym.Is(resolve.InObject) && !sym.Is(resolve.NeededByObject) {
			bind = elf.STB_WEAK
		}
		if kind == elf.STT_GNU_IFUNC && p.p.Options.Kind != record.Relocatable {
			kind = elf.STT_FUNC
		}
	}
	entry.Info, entry.Other = elf.ST_INFO(bind, kind), sym.Visibility
}
