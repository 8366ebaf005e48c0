package writer

import (
	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/resolve"
)

// batch is a run of neighbouring sections for one thread to write, and what that leaves over.
// Most sections are too small to be worth handing to a thread one by one.
type batch struct {
	sections  []resolve.SectionID
	size      uint64
	forLoader []elfio.Reloc // its dynamic relocations
	errors    []*diag.Diagnostic
}

func (w *Writer) makeBatches(outputs []*layout.OutputSection) (batches []batch) {
	const batchSize = 64 << 10
	for _, o := range outputs {
		if o.FileSize() == 0 || o.Compressed != nil {
			continue
		}
		first := 0
		for i, id := range o.Sections {
			last := w.layout.Placements[id]
			size := last.Offset + last.Size - w.layout.Placements[o.Sections[first]].Offset
			if size >= batchSize || i == len(o.Sections)-1 {
				batches = append(batches, batch{sections: o.Sections[first : i+1], size: size})
				first = i + 1
			}
		}
	}
	return batches
}

// addForLoader notes a dynamic relocation. A batch that has one is often all pointers, so the list
// starts with room for that many.
func (b *batch) addForLoader(reloc elfio.Reloc, pointerSize uint64) {
	if b.forLoader == nil {
		const mostExpected = 1 << 14
		b.forLoader = make([]elfio.Reloc, 0, min(b.size/pointerSize, mostExpected))
	}
	b.forLoader = append(b.forLoader, reloc)
}

func (b *batch) wantsMoreErrors() bool {
	const errorsPerBatch = 10
	return len(b.errors) < errorsPerBatch
}
