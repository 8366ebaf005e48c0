package synthetic

import (
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Thread-local storage (TLS) gives each thread its own copy of a variable. Such a variable has no one
// address, so the linker deals in offsets.
//
// The linker joins the thread-local variables into a template: .tdata, and then .tbss for those
// that start as zero. The C library gives each thread a copy of it, called a block. Each module (the
// executable, or a library) has its own block. A register, the thread pointer (TP), tells
// a thread where its blocks are. On x86 the executable's block lies just below it.
//
// Code can reach a variable in four ways. The choice depends on two things: whether the variable is
// known to be in this module, and whether its block is known to lie at a fixed distance from TP, as
// do the blocks of the executable and of the libraries loaded at start-up.
//
//	known    way              what the code does
//	neither  general dynamic  calls __tls_get_addr with a module and an offset, from two GOT slots
//	module   local dynamic    makes that call once for its own block, and adds constant offsets
//	distance initial exec     adds TP to an offset from one GOT slot
//	both     local exec       adds TP to a constant; only for the executable's own variables
//
// tally.o defines two thread-local ints, hits and misses, and takes the address of misses. It was
// compiled with -fPIC, so it uses the first way, which works anywhere. A library keeps it:
//
//	$ ld -shared tally.o
//	0x1021: data16 lea 0x1faf(%rip),%rdi  # 0x2fd8
//	0x1029: data16 data16 callq 0x1010
//	.rela.dyn: R_X86_64_DTPMOD64 at 0x2fd8 for misses
//	.rela.dyn: R_X86_64_DTPOFF64 at 0x2fe0 for misses
//
// The loader stores the module's number in the first slot and the variable's offset in the second,
// and the code passes their address to __tls_get_addr. The data16 prefixes do nothing. They pad the
// sequence to 16 bytes, so that the linker has room to replace it. In an executable it does:
//
//	$ ld -e where tally.o
//	0x401001: mov %fs:0,%rax
//	0x40100a: lea -0x4(%rax),%rax
//	S + A - TP = 0x402ffc + 0x0 - 0x403000 = -0x4
//
// The block is 8 bytes long and ends at the thread pointer, so misses is 4 bytes below it. S and TP
// are both addresses in the template, and their difference holds for every thread's copy.
//
// This file makes the GOT slots. Each processor's relaxtls.go replaces the instructions.

// threadLocalWords makes a thread-local variable's GOT slots of one kind.
func (s *Sections) threadLocalWords(id resolve.SymbolID, kind arch.SlotKind) []gotWord {
	if s.isLeftToLoader(id) {
		byName := func(reloc arch.DynamicKind) gotWord { return gotWord{symbol: id, reloc: reloc, byName: true} }
		return [][]gotWord{
			arch.TPOffsetSlot:        {byName(arch.DynTPOffset)},
			arch.NegatedTPOffsetSlot: {byName(arch.DynNegatedTPOffset)},
			arch.GeneralDynamicSlots: {byName(arch.DynModule), byName(arch.DynModuleOffset)},
			arch.DescriptorSlots:     {byName(arch.DynDescriptor), {symbol: id}},
		}[kind]
	}
	// The variable is in this module, so its offset in the module's block is known. An executable also
	// knows where its block lies, but for a library the loader must add that.
	inLibrary := s.p.Options.Kind == record.Library
	switch {
	case kind == arch.GeneralDynamicSlots:
		return []gotWord{s.ownModuleWord(id), {symbol: id, holds: moduleOffset}}
	case kind == arch.DescriptorSlots: // RELA's addend is taken from the first word, and REL's from the second
		return []gotWord{{symbol: id, holds: moduleOffset, reloc: arch.DynDescriptor}, {symbol: id, holds: moduleOffset}}
	case kind == arch.TPOffsetSlot && inLibrary:
		return []gotWord{{symbol: id, holds: moduleOffset, reloc: arch.DynTPOffset}}
	case kind == arch.TPOffsetSlot:
		return []gotWord{{symbol: id, holds: tpOffset}}
	case inLibrary:
		return []gotWord{{symbol: id, holds: negatedModuleOffset, reloc: arch.DynNegatedTPOffset}}
	}
	return []gotWord{{symbol: id, holds: negatedTPOffset}}
}

// ownModuleWord makes a word that holds the output's own module number. An executable's is always 1.
func (s *Sections) ownModuleWord(id resolve.SymbolID) gotWord {
	if s.p.Options.Kind == record.Library {
		return gotWord{symbol: id, reloc: arch.DynModule}
	}
	return gotWord{symbol: id, holds: firstModule}
}

// allocateLocalDynamicSlots makes the pair that asks __tls_get_addr for offset 0 of the output's own block.
func (s *Sections) allocateLocalDynamicSlots() {
	if s.needs.UsesLocalDynamic {
		s.got.localDynamic = len(s.got.words)
		s.got.words = append(s.got.words, s.ownModuleWord(resolve.None), gotWord{symbol: resolve.None})
	}
}

func (p *Placed) threadLocalValue(word gotWord) uint64 {
	if word.holds == firstModule {
		return 1
	}
	variable := p.layout.SymbolAddress(word.symbol)
	start, threadPointer := p.layout.ThreadLocalBounds()
	switch word.holds {
	case moduleOffset:
		return variable - start
	case negatedModuleOffset:
		return start - variable
	case tpOffset:
		return variable - threadPointer
	}
	return threadPointer - variable
}
