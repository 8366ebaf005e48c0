package synthetic

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// The procedure linkage table (PLT) lets an ordinary call reach a function in a shared library.
//
// A compiler emits the same call instruction wherever the function may turn out to be. That
// instruction holds a fixed distance, and the distance to a library is not known until the program
// is loaded. So the linker gives the function a PLT entry: a few instructions, at a known distance,
// that jump to whatever address a GOT slot holds. Calls go to the entry, and the loader has only to
// fill in the slot.
//
// The entry has a second purpose. A program may name thousands of functions and call few of them, so
// the loader can put off each lookup until the first call. This is lazy binding.
//
// Here main.o calls twice, which is in libnum.so:
//
//	$ ld main.o libnum.so
//	0x401026: callq 0x401010                   main.o's call
//
//	0x401010: jmpq *0x1fea(%rip)  # 0x403000   twice's PLT entry
//	0x401016: pushq $0x0
//	0x40101b: jmpq 0x401000
//
//	0x401000: pushq 0x1fea(%rip)  # 0x402ff0   the PLT's header
//	0x401006: jmpq *0x1fec(%rip)  # 0x402ff8
//
//	the slot at 0x403000 holds 0x401016
//	.rela.plt: R_X86_64_JUMP_SLOT at 0x403000 for twice
//
// On the first call, the slot still points back into the entry, so the jump goes nowhere but to the
// next instruction. That pushes 0, the index of twice's relocation in .rela.plt, and goes to the
// header. The header pushes GOT[1], which tells the loader which module is asking, and jumps through
// GOT[2] into the loader. The loader finds twice, stores its address in the slot, and jumps to it.
//
// On every later call, the entry's first instruction goes straight to twice.
//
// With -z now the loader fills every slot at start-up, and only that first instruction ever runs.
// The instructions themselves are in each processor's plt.go, and the slots are in gotplt.go.

type pltContents struct {
	stubs     arch.PLT
	lazy      []resolve.SymbolID // the functions of .plt, each with a slot in .got.plt
	direct    []resolve.SymbolID // those of .plt.got, each with a slot in .got
	relocated []resolve.SymbolID // those of lazy, in the order of .rela.plt
}

// allocatePLTEntry gives a function an entry, if a call to it cannot go straight there.
func (s *Sections) allocatePLTEntry(id resolve.SymbolID) {
	need := s.needs.Of(id)
	if need&relocs.NeedsPLT == 0 || !s.isCalledThroughPLT(id) {
		return
	}
	if need&relocs.NeedsSlot(arch.AddressSlot) != 0 && need&relocs.NeedsPointerEquality == 0 && !s.isIFunc(id) {
		// The loader fills its slot in .got at start-up anyway, so there is nothing to bind lazily.
		s.plt.direct = append(s.plt.direct, id)
		s.editAux(id).directPLT = uint32(len(s.plt.direct))
	} else {
		s.plt.lazy = append(s.plt.lazy, id)
		s.editAux(id).plt = uint32(len(s.plt.lazy))
	}
}

func (s *Sections) isCalledThroughPLT(id resolve.SymbolID) bool {
	if s.needs.IsUndefinedAtZero(id) { // code that can move cannot call address 0 directly, so it uses a slot that holds 0
		return s.p.Options.PIC() && s.p.Globals[id].HasDefaultVisibility()
	}
	return s.needs.Traits[id]&(relocs.Preemptible|relocs.IFunc) != 0 && s.Aux(id).Storage == 0
}

// hasCanonicalPLT tells whether a function's PLT entry serves as its address, for the whole process.
// That happens when an executable holds the function's absolute address where the loader cannot patch it.
func (s *Sections) hasCanonicalPLT(id resolve.SymbolID) bool {
	return s.needs.Of(id)&relocs.NeedsPointerEquality != 0 && s.Aux(id).plt != 0 && !s.needs.IsUndefinedAtZero(id) &&
		(s.p.Options.Kind == record.Executable || !s.isIFunc(id))
}

// newPLT makes .plt: the header, and then a lazy entry for each function.
func (s *Sections) newPLT() Section {
	if !s.p.Dynamic { // only IFUNCs have entries, and with no loader to call each is just a jump
		return s.stubSection(PLT, ".plt", s.plt.stubs.Direct, s.plt.lazy)
	}
	if len(s.plt.lazy)+len(s.plt.direct) == 0 {
		return Section{}
	}
	size := uint64(len(s.plt.stubs.Lazy.Code))
	return Section{
		Name: ".plt", Type: elf.SHT_PROGBITS, Flags: executable, Align: size, EntrySize: size, Size: size * uint64(1+len(s.plt.lazy)),
		write: (*Placed).writeLazyPLT, symbolAt: symbolsAfter(1, s.plt.lazy),
	}
}

// newDirectPLT makes .plt.got, for the functions that need no lazy binding.
func (s *Sections) newDirectPLT() Section {
	return s.stubSection(DirectPLT, ".plt.got", s.plt.stubs.Direct, s.plt.direct)
}

// newSecondPLT makes .plt.sec. With branch tracking (Intel CET), each entry must start with an endbr
// instruction. A lazy entry then has no room for its jump, so the jumps move here, and calls come here first.
func (s *Sections) newSecondPLT() Section {
	if !s.p.Dynamic || !s.tracksBranches() {
		return Section{}
	}
	return s.stubSection(SecondPLT, ".plt.sec", s.plt.stubs.Direct, s.plt.lazy)
}

func (s *Sections) tracksBranches() bool {
	return s.p.Options.BranchPLT || s.selection.Notes.Features&options.FeatureIBT != 0
}

// stubSection makes a section with one copy of a stub for each function, and no header.
func (s *Sections) stubSection(kind Kind, name string, stub arch.Stub, functions []resolve.SymbolID) Section {
	size := uint64(len(stub.Code))
	return Section{
		Name: name, Type: elf.SHT_PROGBITS, Flags: executable, Align: size, EntrySize: size, Size: size * uint64(len(functions)),
		symbolAt: symbolsAfter(0, functions),
		write: func(p *Placed, out []byte) {
			for i, id := range functions {
				p.writeStub(kind, out, i, stub, id)
			}
		},
	}
}

// PLTAddress gives the term L of a formula: the entry that calls to a function go to. It is 0 if there is none.
func (p *Placed) PLTAddress(id resolve.SymbolID) uint64 {
	aux, size := &p.aux[p.auxOf[id]], uint64(len(p.plt.stubs.Direct.Code))
	switch {
	case aux.directPLT != 0:
		return p.address(DirectPLT) + uint64(aux.directPLT-1)*size
	case aux.plt == 0:
		return 0
	case p.p.Dynamic && !p.Has(SecondPLT):
		return p.lazyEntryAddress(id)
	}
	return p.address(p.calledPLT()) + uint64(aux.plt-1)*size
}

// calledPLT gives the section that calls to the functions of .plt go to.
func (s *Sections) calledPLT() Kind {
	if s.Has(SecondPLT) {
		return SecondPLT
	}
	return PLT
}

func (p *Placed) lazyEntryAddress(id resolve.SymbolID) uint64 {
	return p.address(PLT) + uint64(p.Aux(id).plt)*p.all[PLT].EntrySize // the header is entry 0
}

// SymbolValue gives the term S of a formula: the symbol's address, unless a PLT entry stands in for it.
func (p *Placed) SymbolValue(id resolve.SymbolID) uint64 {
	if p.needs.Traits[id]&(relocs.Imported|relocs.IFunc) != 0 {
		if entry := p.PLTAddress(id); entry != 0 {
			return entry
		}
	}
	return p.layout.SymbolAddress(id)
}

func (p *Placed) writeLazyPLT(out []byte) {
	p.writeStub(PLT, out, 0, p.plt.stubs.Header, resolve.None)
	for i, id := range p.plt.lazy {
		p.writeStub(PLT, out, 1+i, p.plt.stubs.Lazy, id)
	}
}

// writeStub copies a stub's instructions to an entry of a section, and fills in their fields.
func (p *Placed) writeStub(kind Kind, out []byte, index int, stub arch.Stub, id resolve.SymbolID) {
	const fieldSize = 4
	start := uint64(index * len(stub.Code))
	copy(out[start:], stub.Code)
	for _, field := range stub.Fields {
		value := p.operand(field.Holds, id)
		switch field.From {
		case arch.FromNextInstruction:
			value -= p.address(kind) + start + field.Offset + fieldSize
		case arch.FromGOT:
			value -= p.GOTAddress()
		}
		elfio.Put(out[start+field.Offset:], fieldSize, value)
	}
}

func (p *Placed) operand(operand arch.Operand, id resolve.SymbolID) uint64 {
	switch operand {
	case arch.OwnSlot:
		return p.PLTSlotAddress(id)
	case arch.LinkMapSlot:
		return p.GOTAddress() + p.word
	case arch.LazyBinderSlot:
		return p.GOTAddress() + 2*p.word
	case arch.PLTHeader:
		return p.address(PLT)
	}
	index := uint64(max(p.Aux(id).pltReloc, 1) - 1)
	if operand == arch.RelocOffset {
		return index * p.relocSize()
	}
	return index
}
