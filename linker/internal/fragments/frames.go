package fragments

import (
	"glasslink/linker/internal/ehframe"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// Frame is a record of the output's .eh_frame. Package ehframe has the lesson on that section.
type Frame struct {
	Section      resolve.SectionID
	OutputOffset uint32
	Size         uint32
	CIE          int32 // for an FDE, the index of its CIE in Map.Frames; otherwise negative

	// An FDE's function is at this offset of this section.
	Function       resolve.SectionID
	FunctionOffset uint64
}

// IsFDE tells whether the record describes a function.
func (f *Frame) IsFDE() bool { return f.CIE >= 0 }

// cieKey is equal for CIEs that mean the same: their bytes, and the personality routine if any.
type cieKey struct {
	text        string
	personality resolve.SymbolID
	addend      int64
}

func keyOf(s *ehframe.Section, cie *ehframe.Record) cieKey {
	key := cieKey{text: elfio.View(s.Data[cie.Offset:][:cie.Size]), personality: resolve.None}
	if len(cie.Relocs) > 0 {
		key.personality, key.addend = s.File.SymbolID(int(cie.Relocs[0].Symbol)), cie.Relocs[0].Addend
	}
	return key
}

// mergeFrames drops the FDEs of dropped code, and all but the first of equal CIEs.
func (m *Map) mergeFrames(all []*ehframe.Section, selection *sections.Selection) {
	align, records := max(4, selection.FrameAlign()), 0
	for _, s := range all {
		align = max(align, s.Align)
		records += len(s.Records)
	}
	m.Frames = make([]Frame, 0, records)
	cies := map[cieKey]int32{} // those written so far, as indexes in Frames
	for i, s := range all {
		m.addFrames(s, neededRecords(s, selection, i == len(all)-1), cies)
	}
	m.closeGaps(align)
}

// neededRecords marks the FDEs of live code, and their CIEs.
func neededRecords(s *ehframe.Section, selection *sections.Selection, isLastSection bool) []bool {
	needed := make([]bool, len(s.Records))
	for i := range s.Records {
		if r := &s.Records[i]; selection.DescribesLiveCode(s, r) {
			needed[i], needed[r.CIE] = true, true
		}
	}
	// Only a terminator at the very end may stay, or the unwinder would stop early.
	if last := len(s.Records) - 1; isLastSection && s.Records[last].CIE == ehframe.IsTerminator {
		needed[last] = true
	}
	return needed
}

func (m *Map) addFrames(s *ehframe.Section, needed []bool, cies map[cieKey]int32) {
	split := &Split{Fragments: make([]Fragment, len(s.Records))}
	m.bySection[s.ID] = split
	cieInOutput := map[int32]int32{} // from an index in s.Records to one in Frames
	for i := range s.Records {
		r, fragment := &s.Records[i], &split.Fragments[i]
		*fragment = Fragment{InputOffset: r.Offset, Size: r.TrimmedSize, Section: resolve.None, OutputOffset: uint32(split.Size)}
		if !needed[i] {
			continue
		}
		frame := Frame{Section: s.ID, OutputOffset: fragment.OutputOffset, Size: r.TrimmedSize, CIE: r.CIE, Function: r.Function}
		if frame.IsFDE() {
			frame.CIE, frame.FunctionOffset = cieInOutput[r.CIE], s.FunctionOffset(r)
		} else if r.CIE == ehframe.IsCIE {
			key := keyOf(s, r)
			if earlier, seen := cies[key]; seen {
				cieInOutput[int32(i)] = earlier
				continue
			}
			cies[key] = int32(len(m.Frames))
			cieInOutput[int32(i)] = cies[key]
		}
		fragment.Section, fragment.Written = s.ID, true
		split.Size += uint64(frame.Size)
		m.Frames = append(m.Frames, frame)
	}
}

// closeGaps lengthens each section's last record up to the alignment of the next section.
// Zeros between two sections would read as a terminator.
func (m *Map) closeGaps(align uint64) {
	final := len(m.Frames) - 1
	if final >= 0 && m.Frames[final].CIE == ehframe.IsTerminator {
		final--
	}
	for i := range final {
		if frame := &m.Frames[i]; frame.Section != m.Frames[i+1].Section {
			split := m.bySection[frame.Section]
			padded := elfio.AlignUp(split.Size, align)
			frame.Size += uint32(padded - split.Size)
			split.Size = padded
		}
	}
}
