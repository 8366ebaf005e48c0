package synthetic

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
)

// newPLTRelocs makes .rela.plt, which has a relocation for each function's slot in .got.plt. It is
// apart from .rela.dyn so that the loader can leave each entry until the function's first call.
//
// A static executable has no loader and no .rela.dyn, but it may have IFUNCs. All their relocations
// go here, where the C library's start-up code finds and applies them.
func (s *Sections) newPLTRelocs() Section {
	count, symbols := len(s.plt.relocated), DynSym
	if !s.p.Dynamic {
		count, symbols = count+s.got.numRelocs(), SymTab
	}
	section := s.relocTable(".plt", count)
	section.Flags, section.Link, section.InfoSection = readOnly|elf.SHF_INFO_LINK, s.ID(symbols), s.ID(GOTPLT)
	section.write, section.symbolAt = (*Placed).writePLTRelocs, symbolsAfter(0, s.plt.relocated)
	return section
}

// numberPLTRelocs puts the IFUNCs' relocations last, because a resolver may call other functions.
func (s *Sections) numberPLTRelocs() {
	for _, ifuncs := range []bool{false, true} {
		for _, id := range s.plt.lazy {
			if s.isIFunc(id) == ifuncs && !s.needs.IsUndefinedAtZero(id) {
				s.plt.relocated = append(s.plt.relocated, id)
				s.editAux(id).pltReloc = uint32(len(s.plt.relocated))
			}
		}
	}
}

func (p *Placed) writePLTRelocs(out []byte) {
	w, types := p.writer(out), &p.p.Arch.DynamicTypes
	for _, id := range p.plt.relocated {
		if p.isIFunc(id) {
			w.Reloc(elfio.Reloc{Offset: p.PLTSlotAddress(id), Type: types[arch.DynIRelative], Addend: int64(p.layout.SymbolAddress(id))})
		} else {
			w.Reloc(elfio.Reloc{Offset: p.PLTSlotAddress(id), Type: types[arch.DynJumpSlot], Symbol: p.Aux(id).DynSymIndex})
		}
	}
	if !p.p.Dynamic {
		p.writeDynRelocs(w.Rest)
	}
}
