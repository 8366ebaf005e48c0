package synthetic

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
)

// dynsymContents lists the entries of .dynsym.
type dynsymContents struct {
	// ids starts with None, for the null entry. Each version that the output defines has an entry
	// too, whose ID is minus the version's number.
	ids       []resolve.SymbolID
	gnuHashes []uint32 // of the last entries, which .gnu.hash covers
}

// newDynSym makes .dynsym, the symbol table that the dynamic loader reads. Unlike .symtab it is
// loaded into memory, and holds only the names that cross from one module to another.
func (s *Sections) newDynSym() Section {
	const firstGlobal = 1
	size := s.p.Arch.Class.SymbolSize()
	return Section{
		Name: ".dynsym", Type: elf.SHT_DYNSYM, Flags: readOnly, Align: s.word, EntrySize: size, Size: size * uint64(len(s.dynsym.ids)),
		Link: s.ID(DynStr), Info: firstGlobal, write: (*Placed).writeDynSym, symbolAt: symbolsAfter(0, s.dynsym.ids),
	}
}

// listDynamicSymbols lists what the output takes from libraries, and then what the loader can find in it.
func (s *Sections) listDynamicSymbols() {
	var imports, hashed []resolve.SymbolID
	strongAliases := s.strongAliases()
	for id := range resolve.SymbolID(len(s.p.Globals)) {
		switch {
		case !s.isDynamic(id) && !strongAliases[id]:
		case s.isHashed(id):
			hashed = append(hashed, id)
		default:
			imports = append(imports, id)
		}
	}
	s.p.SortAsGNU(imports)
	for i := range s.p.Versions {
		hashed = append(hashed, resolve.SymbolID(-resolve.FirstVersion-i))
	}
	if s.p.Options.GNUHash {
		s.dynsym.gnuHashes = s.sortByGNUBucket(hashed)
	}
	s.dynsym.ids = slices.Concat([]resolve.SymbolID{resolve.None}, imports, hashed)
	for i, id := range s.dynsym.ids {
		if id >= 0 {
			s.editAux(id).DynSymIndex = uint32(i)
		}
	}
}

// isDynamic tells whether the output exports a symbol, or uses one that the loader must find.
func (s *Sections) isDynamic(id resolve.SymbolID) bool {
	sym := &s.p.Globals[id]
	if sym.DefinedHere() {
		return sym.Is(resolve.Exported) && s.needs.Traits[id]&relocs.Discarded == 0
	}
	isUsed := sym.Is(resolve.InObject) && (s.selection.IsReached(id) || s.needs.Of(id) != 0)
	return s.Aux(id).Storage != 0 || isUsed && sym.Is(resolve.Preemptible) && (sym.State == resolve.Undefined || !s.needs.IsUndefinedAtZero(id))
}

// isHashed tells whether the loader may search the output for this symbol.
func (s *Sections) isHashed(id resolve.SymbolID) bool {
	return s.p.Globals[id].DefinedHere() || s.Aux(id).Storage != 0 || s.hasCanonicalPLT(id) || s.gnuHashesAnyway(id)
}

func (s *Sections) dynamicName(id resolve.SymbolID) string {
	if id < 0 {
		return s.p.Versions[-id-resolve.FirstVersion].Name
	}
	return resolve.BareName(s.p.Globals[id].Name)
}

func (p *Placed) writeDynSym(out []byte) {
	w := p.writer(out)
	w.Symbol(elfio.Symbol{})
	for _, id := range p.dynsym.ids[1:] {
		entry := p.dynamicSymbolEntry(id)
		entry.NameOffset = p.dynstr.offsets[p.dynamicName(id)]
		w.Symbol(entry)
	}
}

// versionSymbol is the entry that names a version in either symbol table.
func versionSymbol() elfio.Symbol {
	return elfio.Symbol{Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_OBJECT), Section: elfio.Absolute}
}

func (p *Placed) dynamicSymbolEntry(id resolve.SymbolID) elfio.Symbol {
	if id < 0 { // a version
		return versionSymbol()
	}
	entry := p.symbolEntry(id)
	if !p.hasCanonicalPLT(id) {
		return entry
	}
	// The loader gives this address to every library, so that pointers to the function compare equal.
	entry.Value = p.PLTAddress(id)
	if entry.Type() == elf.STT_GNU_IFUNC { // the entry is an ordinary function, and not a resolver
		entry.Info, entry.Size = elf.ST_INFO(entry.Bind(), elf.STT_FUNC), 0
		entry.Section = p.layout.OutputIndex(p.ID(p.calledPLT()))
	}
	return entry
}
