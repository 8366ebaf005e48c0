package synthetic

import (
	"cmp"
	"debug/elf"
	"slices"
)

// newEHFrameHeader makes .eh_frame_hdr, an index of .eh_frame. It has a row for each function, in
// order of address, so that an unwinder can find the FDE for a return address by binary search.
func (s *Sections) newEHFrameHeader() Section {
	if !s.p.Options.EHFrameHeader || !s.selection.HasEHFrame() {
		return Section{}
	}
	const headerSize, rowSize = 12, 8
	return Section{
		Name: ".eh_frame_hdr", Type: elf.SHT_PROGBITS, Flags: readOnly, Align: 4, Size: headerSize + rowSize*s.countFDEs(),
		write: (*Placed).writeEHFrameHeader,
	}
}

func (s *Sections) countFDEs() (count uint64) {
	for _, list := range s.selection.EHFrames {
		for _, section := range list {
			for i := range section.Records {
				if s.selection.DescribesLiveCode(section, &section.Records[i]) {
					count++
				}
			}
		}
	}
	for _, pair := range describedBy {
		if s.describesStubs(pair[0]) {
			count++
		}
	}
	return count
}

func (p *Placed) writeEHFrameHeader(out []byte) {
	type row struct{ function, fde int32 } // each measured from the start of this section
	start := p.address(EHFrameHeader)
	rows := make([]row, 0, len(p.merged.Frames))
	for _, frame := range p.merged.Frames {
		if frame.IsFDE() {
			function, fde := p.layout.Address(frame.Function)+frame.FunctionOffset, p.layout.Address(frame.Section)+uint64(frame.OutputOffset)
			rows = append(rows, row{int32(function - start), int32(fde - start)})
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.function, b.function), cmp.Compare(a.fde, b.fde)) })

	// The version comes first, and then the encodings of the pointer to .eh_frame, the count and the rows.
	const version, encodedUnsigned, encodedFromStart = 1, 0x03, 0x3b
	ehFrame, _ := p.layout.OutputBounds(".eh_frame")
	w := p.writer(out)
	w.Text(string([]byte{version, encodedPCRelative, encodedUnsigned, encodedFromStart}))
	w.U32(uint32(ehFrame - (start + 4)))
	w.U32(uint32(len(rows)))
	for _, r := range rows {
		w.U32(uint32(r.function))
		w.U32(uint32(r.fde))
	}
}
