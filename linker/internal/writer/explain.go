package writer

import (
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Explain computes a section's relocations again, for the record. Symbols have package resolve's IDs.
func (w *Writer) Explain(f *resolve.File, section int) (list []record.Relocation) {
	id, r := f.SectionID(section), w.newRelocator()
	r.start(f, section)
	for r.Next() {
		entry := r.Describe()
		switch {
		case !w.selection.Fates[id].Live() || !w.layout.IsInFile(id):
			entry.Outcome = record.Dropped
		case w.needs.RelocError(&r.Reader) != nil:
			entry.Outcome = record.Refused
		case w.p.Options.Kind == record.Relocatable:
			w.explainCarried(&r.Reader, &entry)
		default:
			r.compute()
			r.explain(&entry, w.layout.FileOffset(id))
		}
		if o := w.layout.OutputOf(id); o != nil && o.Compressed != nil {
			entry.FileOffset = o.Offset // the place has no offset of its own
		}
		list = append(list, entry)
	}
	return list
}

func (r *relocator) explain(entry *record.Relocation, sectionOffset uint64) {
	entry.Outcome = r.outcome
	if r.outcome == record.Ignored || r.outcome == record.Dropped {
		return
	}
	start, end := r.extent()
	entry.Place, entry.Width, entry.Rewrite = r.address+r.Offset+r.shift, int(r.Width), r.Rewrite
	entry.Terms, entry.Value = r.formula.Terms(&r.operands), r.value
	entry.Start, entry.FileOffset, entry.Before = start, sectionOffset+start+r.shift, r.Contents[start:end]
	if r.forLoader.Type != 0 {
		entry.Dynamic = r.w.p.Arch.TypeName(r.forLoader.Type)
	}
	if r.outcome != record.Overflowed || r.w.p.Options.WriteAnyway {
		entry.After = append([]byte(nil), entry.Before...)
		r.patch(entry.After, start+r.shift)
	}
}

func (w *Writer) explainCarried(r *relocs.Reader, entry *record.Relocation) {
	carried, changesBytes := w.carry(r)
	entry.Outcome, entry.Place, entry.Value = record.Carried, carried.Offset, uint64(carried.Addend)
	entry.FileOffset = w.layout.OutputOf(r.File.SectionID(r.Section)).Offset + carried.Offset
	entry.After = append([]byte(nil), entry.Before...)
	if changesBytes {
		elfio.Put(entry.After, r.Width, uint64(carried.Addend))
	}
}
