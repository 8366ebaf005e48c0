package synthetic

import (
	"cmp"
	"debug/elf"
	"maps"
	"slices"

	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// This file holds habits of GNU ld that teach nothing about linking. They are copied because they
// change the sizes of tables or the order of variables, and so the addresses that students compare.

// strongAliases finds __environ when the program uses environ, since GNU ld lists both in .dynsym.
func (s *Sections) strongAliases() map[resolve.SymbolID]bool {
	isWeak := func(id resolve.SymbolID) bool { return s.p.InputSymbol(id).Bind() == elf.STB_WEAK }
	aliases := map[resolve.SymbolID]bool{}
	for id := range resolve.SymbolID(len(s.p.Globals)) {
		isImportedVariable := s.needs.Traits[id]&(relocs.Imported|relocs.ImportedFunction) == relocs.Imported
		if isImportedVariable && s.isDynamic(id) && isWeak(id) {
			if first := s.needs.Aliases(id)[0]; !isWeak(first) {
				aliases[first] = true
			}
		}
	}
	return aliases
}

// gnuHashesAnyway is true of an imported function whose entry in .plt.got could serve as its
// address. GNU ld puts such a function in .gnu.hash as if the output defined it.
func (s *Sections) gnuHashesAnyway(id resolve.SymbolID) bool {
	kind := s.p.Options.Kind
	couldBeAddress := kind == record.Executable || kind == record.PIE && s.p.Arch.Rela
	return couldBeAddress && s.Aux(id).directPLT != 0 && s.needs.Traits[id]&relocs.Imported != 0
}

// gnuLeavesGlobal is true of the hidden symbols of an executable that GNU ld lists as GLOBAL HIDDEN
// in .symtab, where it lists those of a library as LOCAL.
func (s *Sections) gnuLeavesGlobal(id resolve.SymbolID) bool {
	sym, byLinker, o := &s.p.Globals[id], s.p.LinkerSymbol(id), s.p.Options
	hiddenByFile := sym.File != resolve.None || byLinker != nil && !byLinker.Hidden
	return !sym.HasDefaultVisibility() && hiddenByFile && o.Kind != record.Library && !o.ExportDynamic
}

// commonsInGNUOrder lists the symbols that are still COMMON after resolution, in the order in which they get space.
func (s *Sections) commonsInGNUOrder() []resolve.SymbolID {
	p := s.p
	commons := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Commons)), func(id resolve.SymbolID) bool { return p.Globals[id].State != resolve.Common })
	p.SortAsGNU(commons)
	if order := p.Options.SortCommon; order != "" {
		const strictest = 16 // GNU ld does not tell larger alignments apart
		slices.SortStableFunc(commons, func(a, b resolve.SymbolID) int {
			if order == "descending" {
				return cmp.Compare(min(p.Commons[b].Align, strictest), min(p.Commons[a].Align, strictest))
			}
			return cmp.Compare(min(p.Commons[a].Align, 2*strictest), min(p.Commons[b].Align, 2*strictest))
		})
	}
	return commons
}
