package layout

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
)

// WithCompressed gives a layout in which some sections that are not loaded have these bytes in place of
// their own. No address changes. Only the file's tail moves up.
func (l *Layout) WithCompressed(contents map[*OutputSection][]byte) *Layout {
	shrunk := *l
	shrunk.all, shrunk.Outputs = slices.Clone(l.all), slices.Clone(l.Outputs)
	word, next := l.p.Arch.Class.Word(), uint64(0) // next stays 0 until the first that shrinks
	for i, old := range l.Outputs {
		packed := contents[old]
		if old.isInSegment || next == 0 && packed == nil {
			continue
		} else if next == 0 {
			next = old.Offset
		}
		o := *old
		if packed != nil {
			o.Compressed, o.Size, o.Align, o.Flags = packed, uint64(len(packed)), word, o.Flags|elf.SHF_COMPRESSED
		}
		o.Offset = elfio.AlignUp(next, o.Align)
		next, shrunk.Outputs[i], shrunk.all[o.number-1] = o.Offset+o.FileSize(), &o, &o
		shrunk.SectionTable = elfio.AlignUp(next, word)
	}
	shrunk.Size = shrunk.SectionTable + l.Size - l.SectionTable
	return &shrunk
}
