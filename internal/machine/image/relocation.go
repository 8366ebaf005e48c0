package image

import (
	"debug/elf"

	"glasslink/internal/objfile"
	"glasslink/linker/reloc"
)

// Relocation is a place that the dynamic loader has to fill in.
type Relocation struct {
	Slot   uint64
	Type   string       // such as "R_X86_64_JUMP_SLOT"
	Action reloc.Action // NoAction if the type is unknown
	Symbol string       // "" if it names none
	Size   uint64       // of the symbol
	Addend int64        // r_addend; 0 for a REL entry, whose addend is in the slot
	PLT    uint64       // the entry that jumps through Slot, or 0
}

// readRelocations takes the relocations in the tables that are loaded, which are the loader's.
func (im *Image) readRelocations(f *objfile.File) {
	for _, table := range f.RelocationTables() {
		if !table.IsLoaded() {
			continue
		}
		for _, entry := range f.Relocations(table.Index) {
			if entry.Type == 0 { // NONE, on every processor
				continue
			}
			t, _ := reloc.Lookup(f.Machine, entry.Type)
			r := Relocation{Slot: entry.Offset, Type: t.Name, Action: t.AtLoad}
			if entry.HasAddend() {
				r.Addend = entry.Addend
			}
			if s := f.SymbolOf(&entry); s != nil && s.Type != elf.STT_SECTION {
				r.Symbol, r.Size = s.Name, s.Size
			}
			im.Relocations = append(im.Relocations, r)
		}
	}
	// RELATIVE has the same number on both architectures.
	relative, _ := reloc.Lookup(f.Machine, uint32(elf.R_X86_64_RELATIVE))
	for _, slot := range f.PackedRelocations() {
		im.Relocations = append(im.Relocations, Relocation{Slot: slot, Type: relative.Name, Action: relative.AtLoad})
	}
}
