package synthetic

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/resolve"
)

// ReservedSlots is how many words of .got.plt come before the functions' slots. GOT[0] is the
// address of .dynamic, and the loader fills in GOT[1] and GOT[2] for the PLT's header to use.
const ReservedSlots = 3

// newGOTPLT makes .got.plt, the part of the GOT that the PLT jumps through. It is apart from .got
// because lazy binding writes to it while the program runs, when .got has been made read-only.
func (s *Sections) newGOTPLT() Section {
	if !s.needs.UsesGOT && len(s.got.words) == 0 && !s.Has(PLT) {
		return Section{}
	}
	return Section{
		Name: ".got.plt", Type: elf.SHT_PROGBITS, Flags: writable, Align: s.word, EntrySize: s.word,
		Size:  s.word * uint64(ReservedSlots+len(s.plt.lazy)),
		write: (*Placed).writeGOTPLT, symbolAt: symbolsAfter(ReservedSlots, s.plt.lazy),
	}
}

// GOTAddress gives the term GOT of a formula. It is the symbol _GLOBAL_OFFSET_TABLE_, which lies at
// the start of .got.plt. .got comes just before that, so its slots have negative offsets.
func (p *Placed) GOTAddress() uint64 { return p.address(GOTPLT) }

// PLTSlotAddress gives the address of the slot that a function's PLT entry jumps through, or 0.
func (p *Placed) PLTSlotAddress(id resolve.SymbolID) uint64 {
	switch aux := p.Aux(id); {
	case aux.plt != 0:
		return p.GOTAddress() + uint64(ReservedSlots+aux.plt-1)*p.word
	case aux.directPLT != 0:
		return p.SlotAddress(id, arch.AddressSlot)
	}
	return 0
}

func (p *Placed) writeGOTPLT(out []byte) {
	w := p.writer(out)
	w.Address(p.address(Dynamic))
	w.Address(0)
	w.Address(0)
	for _, id := range p.plt.lazy {
		switch {
		case p.needs.IsUndefinedAtZero(id):
			w.Address(0)
		case p.isIFunc(id):
			w.Address(p.layout.SymbolAddress(id)) // on i386 the relocation takes its resolver from here
		default:
			w.Address(p.lazyEntryAddress(id) + p.plt.stubs.Resume) // back into the entry, which calls the loader
		}
	}
}
