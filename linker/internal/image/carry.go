package image

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/tables"
	"glasslink/linker/record"
)

// carry gives the current relocation as the output of ld -r has it. A section's symbol now stands
// for the joined section, so the addend grows by how far into that the section lies.
func (im *Image) carry(w *tables.Walk) (carried elfio.Reloc, changesAddend bool) {
	carried = w.Entry
	carried.Offset += im.l.Placements[w.File.SectionID(w.Section)].Offset
	if w.Type == 0 || w.Traits&tables.Dead != 0 {
		return elfio.Reloc{Offset: carried.Offset}, w.Type != 0
	}
	carried.Symbol = im.t.CarriedAs(w.Symbol)
	if w.File.Object.Symbol(int(w.Entry.Symbol)).Type() == elf.STT_SECTION {
		carried.Addend += int64(im.addresses[w.Symbol])
	}
	return carried, carried.Addend != w.Entry.Addend
}

// writeCarried writes the relocation tables of ld -r, once the sections have been copied.
func (im *Image) writeCarried() {
	for _, part := range im.t.Parts {
		if part.Relocs == 0 {
			continue
		}
		table := im.writer(im.made(part.Relocs))
		for _, id := range part.Sections {
			if int(id) >= im.p.NumSections {
				continue
			}
			for w := im.t.Walk(im.p.SectionFile(id)); w.Next(); {
				carried, changed := im.carry(w)
				table.Reloc(carried)
				if changed && !im.p.Arch.Rela {
					elfio.Put(im.file[im.l.OutputOf(id).Offset+carried.Offset:], w.Width, uint64(carried.Addend))
				}
			}
		}
	}
}

func (im *Image) explainCarried(w *tables.Walk, entry *record.Relocation) {
	carried, changed := im.carry(w)
	entry.Outcome, entry.Place, entry.Value = record.Carried, carried.Offset, uint64(carried.Addend)
	entry.FileOffset = im.l.OutputOf(w.File.SectionID(w.Section)).Offset + carried.Offset
	entry.After = append([]byte(nil), entry.Before...)
	if changed && !im.p.Arch.Rela {
		elfio.Put(entry.After, w.Width, uint64(carried.Addend))
	}
}
