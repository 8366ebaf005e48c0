package synthetic

import (
	"sync/atomic"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/fragments"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
)

// Layout is what the synthetic sections must know before their bytes can be written. Package layout
// provides it. That package needs their sizes first, so this one cannot import it.
type Layout interface {
	// Address gives a section's address, or 0 if it is not in the output.
	Address(resolve.SectionID) uint64
	// OutputIndex gives the ELF index of the output section that a section joined.
	OutputIndex(resolve.SectionID) uint32
	// IsInFile tells whether a section has bytes in the output. A script may discard it, or mark it NOLOAD.
	IsInFile(resolve.SectionID) bool
	// SizeOf gives a section's size in the output.
	SizeOf(resolve.SectionID) uint64
	// SectionSymbols gives the addresses of the output sections that --emit-relocs adds a symbol for. They follow the null entry.
	SectionSymbols() []uint64
	// OutputBounds gives the address and size of the output section of a name.
	OutputBounds(name string) (address, size uint64)
	// SymbolAddress gives where a symbol's definition is. For an IFUNC that is its resolver.
	SymbolAddress(resolve.SymbolID) uint64
	// SymbolOutputIndex gives the section index for a symbol's entry, if the output defines the symbol.
	SymbolOutputIndex(resolve.SymbolID) (uint32, bool)
	// ThreadLocalBounds gives the terms TLS and TP of a relocation's formula.
	ThreadLocalBounds() (start, threadPointer uint64)
	// SectionNames gives the bytes of .shstrtab.
	SectionNames() []byte
}

// Placed is the synthetic sections once everything has its address. The writer uses it.
type Placed struct {
	*Sections
	layout Layout
	merged *fragments.Map

	dynamicRelocs [][]elfio.Reloc // while writing: every dynamic relocation but the PLT's and the copies'
	usesGNU       atomic.Bool     // a symbol was written whose type or binding only GNU systems know
}

// Place joins the sections with what the later passes found.
func (s *Sections) Place(layout Layout, merged *fragments.Map) *Placed {
	return &Placed{Sections: s, layout: layout, merged: merged}
}

// Write writes the sections whose bytes depend on addresses, except the two that WriteDynamic writes.
// bytesOf gives a section's place in the output.
func (p *Placed) Write(bytesOf func(resolve.SectionID) []byte) {
	parallel.For(len(p.all), func(i int) {
		if kind := Kind(i); kind != DynRelocs && kind != Dynamic {
			p.writeSection(kind, bytesOf)
		}
	})
}

// WriteDynamic writes .rela.dyn, and .dynamic, which counts some of its entries. They must wait for
// fromInputs: the dynamic relocations that relocating the input sections leaves over.
func (p *Placed) WriteDynamic(bytesOf func(resolve.SectionID) []byte, fromInputs [][]elfio.Reloc) {
	p.dynamicRelocs = p.withoutPacked(append(fromInputs, p.gotRelocs()))
	p.writeSection(DynRelocs, bytesOf)
	p.writeSection(Dynamic, bytesOf)
}

func (p *Placed) writeSection(kind Kind, bytesOf func(resolve.SectionID) []byte) {
	if section, id := &p.all[kind], p.ID(kind); section.write != nil && p.layout.IsInFile(id) {
		section.write(p, bytesOf(id))
	}
}

// UsesGNUExtensions tells, after Write, whether the ELF header must say that the file is for GNU systems.
func (p *Placed) UsesGNUExtensions() bool { return p.usesGNU.Load() }

func (p *Placed) address(kind Kind) uint64 { return p.layout.Address(p.ID(kind)) }

func (s *Sections) writer(out []byte) *elfio.Writer {
	return &elfio.Writer{Class: s.p.Arch.Class, Rest: out}
}
