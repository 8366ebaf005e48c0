package synthetic

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
)

// The global offset table (GOT) exists so that code never has to be patched when it is loaded.
//
// A shared library's code is mapped into many processes, which share one copy of it in memory. That
// works only while none of them writes to it. Yet the code uses variables whose addresses differ from
// one process to the next: they may be in another library, and each library can be loaded anywhere.
//
// The way out is that a library's data always lies at the same distance from its code, and each process
// has its own copy of the data. So the linker makes a table in the data, with one slot for each such
// address. The code loads the address from its slot, which it reaches by that fixed distance.
// The dynamic loader fills in the slots, and never touches the code.
//
// peek.o returns the variable limit, and was compiled with -fPIC. Here it becomes a library:
//
//	$ ld -shared peek.o
//	0x1000: mov 0x1fd9(%rip),%rax  # 0x2fe0
//	0x1007: mov (%rax),%eax
//	.rela.dyn: R_X86_64_GLOB_DAT at 0x2fe0 for limit
//
// The first instruction reads limit's address from the slot at 0x2fe0, and the second reads limit.
// The dynamic relocation tells the loader to look limit up, and store its address in that slot.
// All that the linker patched is the distance to the slot. G is the slot's offset from the GOT's
// address, which is negative because that address is the start of the next section, .got.plt:
//
//	G + GOT + A - P = -0x8 + 0x2fe8 - 0x4 - 0x1003 = 0x1fd9
//
// The extra load is the price of not knowing where limit is. If the linker does know, it can often
// do without the slot. Here it relaxes the instruction, so that it computes the address and loads nothing:
//
//	$ ld -pie -e peek peek.o limit.o
//	0x1000: lea 0x1ff9(%rip),%rax  # 0x3000
//	0x1007: mov (%rax),%eax
//	limit is at 0x3000

type gotContents struct {
	words        []gotWord
	localDynamic int // the index of the pair of words that all local-dynamic TLS code shares
}

// gotWord is one word of .got.
type gotWord struct {
	symbol resolve.SymbolID
	holds  content          // what the linker writes there, which is also the addend of reloc
	reloc  arch.DynamicKind // what the loader then does to it
	byName bool             // the loader must look symbol up
}

type content uint8

const (
	zero content = iota
	address
	resolverAddress
	// The rest are for thread-local variables: see tls.go.
	firstModule
	moduleOffset
	negatedModuleOffset
	tpOffset
	negatedTPOffset
)

func (s *Sections) newGOT() Section {
	return Section{
		Name: ".got", Type: elf.SHT_PROGBITS, Flags: writable, Align: s.word, EntrySize: s.word, Size: s.word * uint64(len(s.got.words)),
		write: (*Placed).writeGOT, symbolAt: func(index int) resolve.SymbolID { return s.got.words[index].symbol },
	}
}

// addressWord makes the slot that holds a symbol's address.
func (s *Sections) addressWord(id resolve.SymbolID) gotWord {
	switch {
	case s.isLeftToLoader(id): // only the loader knows which module defines it
		return gotWord{symbol: id, reloc: arch.DynGlobalData, byName: true}
	case s.isIFunc(id) && !s.hasCanonicalPLT(id):
		return gotWord{symbol: id, holds: resolverAddress, reloc: arch.DynIRelative}
	case s.p.Options.PIC() && s.needs.Traits[id]&(relocs.Absolute|relocs.Undefined) == 0: // it is in the output, which can move
		return gotWord{symbol: id, holds: address, reloc: arch.DynRelative}
	}
	return gotWord{symbol: id, holds: address}
}

func (s *Sections) isLeftToLoader(id resolve.SymbolID) bool {
	return s.needs.Traits[id]&relocs.Preemptible != 0 && !s.needs.IsUndefinedAtZero(id)
}

func (s *Sections) isIFunc(id resolve.SymbolID) bool { return s.needs.Traits[id]&relocs.IFunc != 0 }

// allocateGOTAndPLT gives each symbol the GOT slots and the PLT entry that the relocations asked for.
// Any order would work. This is GNU ld's: local symbols, then global ones, then local IFUNCs.
func (s *Sections) allocateGOTAndPLT() {
	s.plt.stubs = s.p.Arch.PLT(s.tracksBranches(), s.p.Options.PIC())
	var globals, localIFuncs []resolve.SymbolID
	for id := range resolve.SymbolID(s.p.NumSymbols) {
		switch {
		case s.needs.Of(id)&(relocs.NeedsAnySlot|relocs.NeedsPLT) == 0:
		case s.p.IsGlobal(id):
			globals = append(globals, id)
		case s.isIFunc(id):
			localIFuncs = append(localIFuncs, id)
		default:
			s.allocateSlots(id)
		}
	}
	s.allocateLocalDynamicSlots()
	s.p.SortAsGNU(globals)
	for _, id := range append(globals, localIFuncs...) {
		s.allocatePLTEntry(id)
		s.allocateSlots(id)
	}
	s.numberPLTRelocs()
}

func (s *Sections) allocateSlots(id resolve.SymbolID) {
	for kind := range arch.LocalDynamicSlots { // every kind before that one, which belongs to no symbol
		if s.needs.Of(id)&relocs.NeedsSlot(kind) == 0 || kind == arch.AddressSlot && s.sharesPLTSlot(id) {
			continue
		}
		s.editAux(id).slots[kind] = uint32(len(s.got.words)) + 1
		if kind == arch.AddressSlot {
			s.got.words = append(s.got.words, s.addressWord(id))
		} else {
			s.got.words = append(s.got.words, s.threadLocalWords(id, kind)...)
		}
	}
}

// sharesPLTSlot tells whether an IFUNC needs no slot in .got, because its slot in .got.plt holds the same address.
func (s *Sections) sharesPLTSlot(id resolve.SymbolID) bool {
	return s.isIFunc(id) && s.Aux(id).plt != 0 && !s.hasCanonicalPLT(id)
}

// SlotAddress gives the address of a symbol's GOT slot of some kind, or 0.
func (p *Placed) SlotAddress(id resolve.SymbolID, kind arch.SlotKind) uint64 {
	switch slot := p.Aux(id).slots[kind]; {
	case kind == arch.LocalDynamicSlots:
		return p.address(GOT) + uint64(p.got.localDynamic)*p.word
	case slot != 0:
		return p.address(GOT) + uint64(slot-1)*p.word
	case kind == arch.AddressSlot && p.isIFunc(id):
		return p.PLTSlotAddress(id)
	}
	return 0
}

// FirstSlotAddress gives the address of a symbol's first slot in .got, of whatever kind, or 0.
func (p *Placed) FirstSlotAddress(id resolve.SymbolID) uint64 {
	for kind, slot := range p.Aux(id).slots {
		if slot != 0 {
			return p.SlotAddress(id, arch.SlotKind(kind))
		}
	}
	return 0
}

func (p *Placed) writeGOT(out []byte) {
	w := p.writer(out)
	for _, word := range p.got.words {
		w.Address(p.valueOf(word))
	}
}

func (p *Placed) valueOf(word gotWord) uint64 {
	switch word.holds {
	case zero:
		return 0
	case address:
		return p.SymbolValue(word.symbol)
	case resolverAddress:
		return p.layout.SymbolAddress(word.symbol)
	}
	return p.threadLocalValue(word)
}

// gotRelocs gives the relocations by which the loader completes .got.
func (p *Placed) gotRelocs() (list []elfio.Reloc) {
	for i, word := range p.got.words {
		if word.reloc == arch.NotDynamic {
			continue
		}
		reloc := elfio.Reloc{Offset: p.address(GOT) + uint64(i)*p.word, Type: p.p.Arch.DynamicTypes[word.reloc], Addend: int64(p.valueOf(word))}
		if word.byName {
			reloc.Symbol = p.Aux(word.symbol).DynSymIndex
		}
		list = append(list, reloc)
	}
	return list
}

func (g *gotContents) numRelocs() (count int) {
	for _, word := range g.words {
		if word.reloc != arch.NotDynamic {
			count++
		}
	}
	return count
}
