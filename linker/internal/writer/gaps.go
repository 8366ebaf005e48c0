package writer

import (
	"glasslink/linker/internal/layout"
)

// writeScriptsBytes writes what the script itself puts in the output: its data, and the gaps that it skips.
func (w *Writer) writeScriptsBytes(outputs []*layout.OutputSection) {
	for _, o := range outputs {
		for _, written := range o.Written {
			if o.FileSize() == 0 || o.Compressed != nil {
				break
			} else if written.Data != nil {
				copy(w.file[o.Offset+written.Offset:], written.Data)
			} else {
				w.fillGap(o, written.Offset, written.Size)
			}
		}
	}
}

// fillGap repeats the script's fill in a gap. If there is none, a gap in code gets instructions that do
// nothing, and any other stays zero.
func (w *Writer) fillGap(o *layout.OutputSection, offset, size uint64) {
	gap := w.file[o.Offset+offset:][:size]
	if fill := o.FillAt(offset); len(fill) > 0 {
		for len(gap) > 0 {
			gap = gap[copy(gap, fill):]
		}
	} else if o.HoldsCode() {
		w.p.Arch.FillWithNops(gap)
	}
}
