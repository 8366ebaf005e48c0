package tables

import (
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Word is one word of the GOT.
type Word struct {
	Symbol   resolve.SymbolID
	Holds    Content
	Reloc    uint32 // the relocation that the loader applies to it, or 0
	Symbolic bool   // that relocation names Symbol
}

// Content is what the linker writes in a Word, which is also the addend of its relocation.
type Content uint8

// The contents.
const (
	Zero Content = iota
	Address
	ResolverAddress
	FirstModule
	ModuleOffset
	NegatedModuleOffset
	ThreadOffset
	NegatedThreadOffset
)

// ReservedSlots is how many words of .got.plt come before the functions': the address of .dynamic,
// and two that the loader fills in.
const ReservedSlots = 3

// allocateSlots gives out GOT slots and PLT entries in GNU ld's order: local symbols, then global ones.
func (t *Tables) allocateSlots() {
	var globals, localIFuncs []resolve.SymbolID
	for i, needs := range t.needs {
		switch id := resolve.SymbolID(i); {
		case needs&(anySlot|needCall) == 0:
		case t.p.IsGlobal(id):
			globals = append(globals, id)
		case t.Traits[id]&IFunc != 0:
			localIFuncs = append(localIFuncs, id)
		default:
			t.allocateFor(id)
		}
	}
	if t.findings.usesModule {
		t.ModuleSlot = uint64(len(t.GOT)) * t.p.Arch.Class.Word()
		t.GOT = append(t.GOT, t.moduleWord(resolve.None), Word{Symbol: resolve.None})
	}
	t.p.SortAsGNU(globals)
	for _, id := range append(globals, localIFuncs...) {
		t.allocateFor(id)
	}
	t.sizeSlots()
}

func (t *Tables) allocateFor(id resolve.SymbolID) {
	needs, traits := t.needs[id], t.Traits[id]
	hasSlot := needs&(1<<arch.AddressSlot) != 0
	switch {
	case needs&needCall == 0 || !t.callsThroughPLT(id):
	case hasSlot && traits&IFunc == 0 && needs&needIdentity == 0:
		// Its slot is filled at start-up anyway, so there is nothing to bind lazily.
		t.DirectPLT = append(t.DirectPLT, id)
		t.edit(id).DirectPLT = int32(len(t.DirectPLT))
	default:
		t.PLT = append(t.PLT, id)
		t.edit(id).PLT = int32(len(t.PLT))
		if traits&IFunc != 0 && !t.IsCanonical(id) {
			needs &^= 1 << arch.AddressSlot // the PLT's slot holds the same answer
		}
	}
	for kind := range arch.LocalDynamicSlots {
		if needs&(1<<kind) != 0 {
			t.edit(id).Slots[kind] = uint32(len(t.GOT)) + 1
			t.GOT = append(t.GOT, t.wordsFor(id, kind)...)
		}
	}
}

func (t *Tables) callsThroughPLT(id resolve.SymbolID) bool {
	if t.IsZero(id) { // a PIE cannot call address 0 directly, so the call goes through a slot that holds it
		return t.p.Options.PIC() && t.p.Globals[id].Visibility == 0
	}
	return t.Traits[id]&(Preemptible|IFunc) != 0 && t.Entry(id).Storage == 0
}

// IsCanonical tells whether a function's PLT entry is its address for the whole process.
func (t *Tables) IsCanonical(id resolve.SymbolID) bool {
	return t.needs[id]&needIdentity != 0 && t.Entry(id).PLT != 0 && !t.IsZero(id) &&
		(t.p.Options.Kind == record.Executable || t.Traits[id]&IFunc == 0)
}

func (t *Tables) wordsFor(id resolve.SymbolID, kind arch.SlotKind) []Word {
	types, traits := t.p.Arch.DynamicTypes, t.Traits[id]
	known := func(holds Content, reloc uint32) Word { return Word{Symbol: id, Holds: holds, Reloc: reloc} }
	// inLibrary gives the word for a thread-local offset, which only a program can know in full.
	inLibrary := func(library, program Content, reloc uint32) Word {
		if t.p.Options.Kind == record.Library {
			return known(library, reloc)
		}
		return known(program, 0)
	}
	if traits&Preemptible != 0 && !t.IsZero(id) {
		byName := func(reloc uint32) Word { return Word{Symbol: id, Reloc: reloc, Symbolic: true} }
		return [][]Word{
			arch.AddressSlot:         {byName(types[arch.DynGlobalData])},
			arch.TPOffsetSlot:        {byName(types[arch.DynTPOffset])},
			arch.NegatedTPOffsetSlot: {byName(types[arch.DynNegatedTPOffset])},
			arch.GeneralDynamicSlots: {byName(types[arch.DynModule]), byName(types[arch.DynModuleOffset])},
			arch.DescriptorSlots:     {byName(types[arch.DynDescriptor]), known(Zero, 0)},
		}[kind]
	}
	switch {
	case kind == arch.TPOffsetSlot:
		return []Word{inLibrary(ModuleOffset, ThreadOffset, types[arch.DynTPOffset])}
	case kind == arch.NegatedTPOffsetSlot:
		return []Word{inLibrary(NegatedModuleOffset, NegatedThreadOffset, types[arch.DynNegatedTPOffset])}
	case kind == arch.GeneralDynamicSlots:
		return []Word{t.moduleWord(id), known(ModuleOffset, 0)}
	case kind == arch.DescriptorSlots: // RELA's addend is taken from the first word here, and REL's from the second
		return []Word{known(ModuleOffset, types[arch.DynDescriptor]), known(ModuleOffset, 0)}
	case traits&IFunc != 0 && !t.IsCanonical(id):
		return []Word{known(ResolverAddress, types[arch.DynIRelative])}
	case t.p.Options.PIC() && traits&(absolute|Missing) == 0:
		return []Word{known(Address, types[arch.DynRelative])}
	}
	return []Word{known(Address, 0)}
}

func (t *Tables) moduleWord(id resolve.SymbolID) Word {
	if t.p.Options.Kind == record.Library {
		return Word{Symbol: id, Reloc: t.p.Arch.DynamicTypes[arch.DynModule]}
	}
	return Word{Symbol: id, Holds: FirstModule}
}

func (t *Tables) sizeSlots() {
	t.Stubs = t.p.Arch.PLT(t.BranchTracking, t.p.Options.PIC())
	direct := uint64(len(t.Stubs.Direct.Code))
	t.Made[DirectPLT].EntrySize, t.Made[DirectPLT].Align = direct, direct
	t.reserve(DirectPLT, len(t.DirectPLT))
	t.reserve(GOT, len(t.GOT))
	switch {
	case !t.p.Dynamic: // with no loader nothing is lazy, and an entry is just a jump
		t.Made[PLT].EntrySize, t.Made[PLT].Align = direct, direct
		t.reserve(PLT, len(t.PLT))
	case len(t.PLT)+len(t.DirectPLT) > 0:
		t.reserve(PLT, 1+len(t.PLT))
		if t.BranchTracking {
			t.reserve(SecondPLT, len(t.PLT))
		}
	}
	if t.findings.usesGOT || t.Has(GOT) || t.Has(PLT) {
		t.reserve(GOTPLT, ReservedSlots+len(t.PLT))
	}

	// A resolver may call other functions, so the IFUNCs' relocations come last.
	relocs := 0
	for _, ifuncs := range []Traits{0, IFunc} {
		for _, id := range t.PLT {
			if t.IsZero(id) {
				t.edit(id).PLTReloc = resolve.None
			} else if t.Traits[id]&IFunc == ifuncs {
				t.edit(id).PLTReloc = int32(relocs)
				relocs++
			}
		}
	}
	t.reserve(PLTRelocs, relocs)
}
