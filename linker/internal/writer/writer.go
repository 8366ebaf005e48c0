package writer

import (
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/fragments"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/record"
)

// Writer makes the output's bytes. It can also explain each relocation, by computing it again.
type Writer struct {
	p         *resolve.Program
	selection *sections.Selection
	needs     *relocs.Needs
	synthetic *synthetic.Placed
	merged    *fragments.Map
	layout    *layout.Layout

	file []byte
}

// New gathers the results of the earlier passes.
func New(p *resolve.Program, selection *sections.Selection, needs *relocs.Needs, s *synthetic.Placed, merged *fragments.Map, l *layout.Layout) *Writer {
	return &Writer{p: p, selection: selection, needs: needs, synthetic: s, merged: merged, layout: l}
}

// Write fills file, which must hold zeros. No two tasks write the same byte, so they need no locks.
func (w *Writer) Write(file []byte, log *report.Log) {
	w.file = file
	batches := w.makeBatches(w.layout.Outputs)
	parallel.Do(
		func() { w.synthetic.Write(w.bytesOf) },
		func() { parallel.For(len(batches), func(i int) { w.writeBatch(&batches[i]) }) },
	)
	var forLoader [][]elfio.Reloc
	for _, b := range batches {
		forLoader = append(forLoader, b.forLoader)
		log.Add(b.errors...)
	}
	parallel.Do(
		func() { w.synthetic.WriteDynamic(w.bytesOf, forLoader) },
		w.linkFrames,
		w.writeCarriedRelocs,
		w.writeEmittedRelocs,
		func() { w.writeScriptsBytes(w.layout.Outputs) },
	)
	for _, o := range w.layout.Outputs {
		if o.Compressed != nil {
			copy(file[o.Offset:], o.Compressed)
		}
	}
	if !w.p.Options.Flat {
		w.writeHeaders()
	}
	w.synthetic.WriteBuildID(file, w.bytesOf)
}

// writeBatch copies some sections into the output, and relocates each.
func (w *Writer) writeBatch(b *batch) {
	r := w.newRelocator()
	for _, id := range b.sections {
		if kind, isSynthetic := w.synthetic.KindOf(id); isSynthetic {
			w.copySection(id, w.synthetic.Get(kind).Data)
			continue
		}
		f, i := w.p.SectionFile(id)
		out := w.copySection(id, f.Object.Contents(i))
		if f.Object.HasRelocs(i) && w.p.Options.Kind != record.Relocatable {
			r.relocateSection(f, i, out, b)
		}
	}
}

// copySection puts a section's bytes in their place in the output, and gives that place.
func (w *Writer) copySection(id resolve.SectionID, contents []byte) []byte {
	if place := w.layout.Placements[id]; place.Padding > 0 {
		w.fillGap(w.layout.OutputOf(id), place.Offset-uint64(place.Padding), uint64(place.Padding))
	}
	out, split := w.bytesOf(id), w.merged.Of(id)
	if split == nil {
		copy(out, contents)
		return out
	}
	for _, fragment := range split.Fragments {
		if fragment.Written {
			copy(out[fragment.OutputOffset:], contents[fragment.InputOffset:][:fragment.Size])
		}
	}
	for _, g := range split.Gathered {
		f, i := w.p.SectionFile(g.From)
		copy(out[g.OutputOffset:], f.Object.Contents(i)[g.InputOffset:][:g.Size])
	}
	for _, edit := range split.Edits {
		elfio.Put(out[edit.Offset:], edit.Width, uint64(edit.Value))
	}
	return out
}

// bytesOf gives a section's place in the output.
func (w *Writer) bytesOf(id resolve.SectionID) []byte {
	size := w.layout.Placements[id].Size
	return w.file[w.layout.FileOffset(id):][:size:size]
}

func (w *Writer) at(out []byte) *elfio.Writer { return &elfio.Writer{Class: w.p.Arch.Class, Rest: out} }
