package writer

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/relocs"
)

// writeCarriedRelocs writes the relocation tables of ld -r, once the sections have been copied.
func (w *Writer) writeCarriedRelocs() {
	for _, part := range w.synthetic.Parts {
		if part.Relocs == 0 {
			continue
		}
		table := w.at(w.bytesOf(part.Relocs))
		for _, id := range part.Sections {
			if _, isSynthetic := w.synthetic.KindOf(id); isSynthetic {
				continue
			}
			for r := w.needs.Read(w.p.SectionFile(id)); r.Next(); {
				carried, changesBytes := w.carry(r)
				table.Reloc(carried)
				if changesBytes && w.layout.IsInFile(id) && w.layout.OutputOf(id).Compressed == nil {
					elfio.Put(w.file[w.layout.OutputOf(id).Offset+carried.Offset:], r.Width, uint64(carried.Addend))
				}
			}
		}
	}
}

// carry gives the current relocation as the output of ld -r has it. Its section is now part of a
// larger one, so its offset grows. So does its addend, if its symbol stands for such a section.
// A REL entry keeps its addend in the section's bytes, which must then change too.
func (w *Writer) carry(r *relocs.Reader) (carried elfio.Reloc, changesBytes bool) {
	carried = r.Entry
	carried.Offset += w.layout.Placements[r.File.SectionID(r.Section)].Offset
	if r.Type == 0 || r.Traits&relocs.Discarded != 0 {
		return elfio.Reloc{Offset: carried.Offset}, r.Type != 0 && !w.p.Arch.Rela // it becomes R_*_NONE
	}
	carried.Symbol = w.synthetic.SymTabIndex(r.Symbol)
	if r.File.Object.Symbol(int(r.Entry.Symbol)).Type() == elf.STT_SECTION {
		carried.Addend += int64(w.layout.SymbolAddress(r.Symbol))
	}
	return carried, carried.Addend != r.Entry.Addend && !w.p.Arch.Rela
}
