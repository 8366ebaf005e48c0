package writer

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/record"
)

// writeEmittedRelocs fills the tables of --emit-relocs.
func (w *Writer) writeEmittedRelocs() {
	r := w.newRelocator()
	for section, table := range w.synthetic.Emitted {
		if !w.layout.IsInFile(table) {
			continue
		}
		out := w.at(w.bytesOf(table))
		for r.start(w.p.SectionFile(section)); r.Next(); {
			r.compute()
			out.Reloc(r.emitted())
		}
	}
}

// emitted gives the current relocation as it was applied, with its place's address. One that was not becomes R_*_NONE.
func (r *relocator) emitted() elfio.Reloc {
	w := r.w
	if r.outcome != record.Applied && r.outcome != record.Deferred && r.outcome != record.Unresolved {
		return elfio.Reloc{Offset: r.address}
	}
	entry := elfio.Reloc{Offset: r.address + r.Offset + r.shift, Type: r.Type, Addend: r.Addend, Symbol: w.synthetic.SymTabIndex(r.Symbol)}
	if r.Rewrite != record.NotRewritten { // the new instruction has another kind of field
		entry.Type = uint32(max(0, slices.IndexFunc(w.p.Arch.RelocTypes, func(t arch.RelocType) bool {
			return t.Linkable && t.Formula == r.Formula && t.Width == r.Width && t.Range == r.Range
		})))
	}
	// A symbol that .symtab lacks, such as an input section's own, is an offset from its output section's symbol.
	if symbol := r.File.Object.Symbol(int(r.Entry.Symbol)); entry.Symbol == 0 && symbol.InSection() {
		entry.Symbol, _ = w.layout.SymbolOutputIndex(r.Symbol)
		if entry.Symbol == 0 || int(entry.Symbol) > len(w.layout.SectionSymbols()) || symbol.Type() == elf.STT_TLS {
			return elfio.Reloc{Offset: entry.Offset}
		}
		entry.Addend += int64(r.symbolValue() - w.layout.SectionSymbols()[entry.Symbol-1])
	}
	return entry
}
