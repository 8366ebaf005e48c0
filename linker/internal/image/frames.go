package image

import (
	"cmp"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/tables"
)

// writeFrames corrects the records of .eh_frame, which have moved and lost their padding.
func (im *Image) writeFrames() {
	offsetOf := func(frame sections.Frame) uint64 { return im.l.FileOffset(frame.Section) + uint64(frame.OutputOffset) }
	for _, frame := range im.cuts.Frames {
		at := offsetOf(frame)
		elfio.Put(im.file[at:], 4, uint64(frame.Size)-4)
		if frame.CIE < 0 {
			continue
		}
		elfio.Put(im.file[at+4:], 4, at+4-offsetOf(im.cuts.Frames[frame.CIE]))
		if int(frame.Section) >= im.p.NumSections { // the PLT's own record has no relocation to do this
			place := im.l.Address(frame.Section) + uint64(frame.OutputOffset) + sections.FrameAddressOffset
			elfio.Put(im.file[at+sections.FrameAddressOffset:], 4, im.l.Address(frame.Function)-place)
		}
	}
}

// writeFrameHeader writes .eh_frame_hdr: the functions in order of address, for a binary search.
func (im *Image) writeFrameHeader() {
	if !im.t.Has(tables.FrameHeader) {
		return
	}
	type row struct{ function, frame int32 }
	base := im.madeAddress(tables.FrameHeader)
	rows := make([]row, 0, len(im.cuts.Frames))
	for _, frame := range im.cuts.Frames {
		if frame.CIE >= 0 {
			rows = append(rows, row{int32(im.l.Address(frame.Function) + frame.FunctionOffset - base), int32(im.l.Address(frame.Section) + uint64(frame.OutputOffset) - base)})
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.function, b.function), cmp.Compare(a.frame, b.frame)) })

	// The version, then how the pointer to .eh_frame, the count and the rows are encoded.
	const version, unsigned32, fromHeader = 1, 0x03, 0x3b
	w := im.writer(im.made(tables.FrameHeader))
	w.Text(string([]byte{version, tables.RelativeEncoding, unsigned32, fromHeader}))
	w.U32(uint32(im.l.Named(".eh_frame").Address - (base + 4)))
	w.U32(uint32(len(rows)))
	for _, r := range rows {
		w.U32(uint32(r.function))
		w.U32(uint32(r.frame))
	}
}
