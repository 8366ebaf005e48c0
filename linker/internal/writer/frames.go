package writer

import (
	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/fragments"
)

// linkFrames corrects the fields by which the records of .eh_frame find each other. Records have
// been dropped and have lost their padding, so each length and each FDE's distance to its CIE may be new.
func (w *Writer) linkFrames() {
	offsetOf := func(frame fragments.Frame) uint64 {
		return w.layout.FileOffset(frame.Section) + uint64(frame.OutputOffset)
	}
	for _, frame := range w.merged.Frames {
		if !w.layout.IsInFile(frame.Section) {
			continue
		}
		start := offsetOf(frame)
		elfio.Put(w.file[start:], 4, uint64(frame.Size)-4)
		if !frame.IsFDE() || !w.layout.IsInFile(w.merged.Frames[frame.CIE].Section) {
			continue
		}
		pointer := start + ehframe.CIEPointerOffset
		elfio.Put(w.file[pointer:], 4, pointer-offsetOf(w.merged.Frames[frame.CIE]))
		if _, isSynthetic := w.synthetic.KindOf(frame.Section); isSynthetic { // it has no relocation for its code's address
			place := w.layout.Address(frame.Section) + uint64(frame.OutputOffset) + ehframe.AddressOffset
			elfio.Put(w.file[start+ehframe.AddressOffset:], 4, w.layout.Address(frame.Function)-place)
		}
	}
}
