package sections

import (
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/resolve"
)

// Frame is a record of the output's .eh_frame. Its length, and an FDE's pointer to its CIE, change.
type Frame struct {
	Section            resolve.SectionID
	OutputOffset, Size uint32
	CIE                int32 // for an FDE, the index of its CIE in Cuts.Frames; negative otherwise

	// An FDE's function is at this offset of this section.
	Function       resolve.SectionID
	FunctionOffset uint64
}

// StubFrames are the records that describe the linker's own code. They follow those of After.
type StubFrames struct {
	After  *resolve.File
	Frames []StubFrame
}

// StubFrame is a section of one CIE and one FDE, for the section Code.
type StubFrame struct {
	Section, Code resolve.SectionID
	Data          []byte
}

// cieKey is equal for CIEs that mean the same: their bytes, and the personality routine if any.
type cieKey struct {
	text        string
	personality resolve.SymbolID
	addend      int64
}

// editFrames drops the FDEs of dropped code and all but the first of equal CIEs.
func (c *Fragments) editFrames(p *resolve.Program, s *Selection, stubs StubFrames) {
	var all []*frameSection
	align, records := uint64(4), 0
	for n, f := range p.Objects {
		all = append(all, s.frames[n]...)
		if f == stubs.After {
			all = append(all, stubs.sections(p.Arch.Class)...)
		}
	}
	for _, section := range all {
		align, records = max(align, section.align), records+len(section.records)
	}
	c.Frames = make([]Frame, 0, records)
	known := map[cieKey]int32{}
	for i, section := range all {
		c.editSection(section, s.Fates, known, i == len(all)-1)
	}
	c.closeGaps(align)
}

func (stubs StubFrames) sections(class elfio.Class) (all []*frameSection) {
	for _, stub := range stubs.Frames {
		section := &frameSection{id: stub.Section, align: class.Word(), data: stub.Data}
		section.parse(nil, class)
		section.records[1].function = stub.Code
		all = append(all, section)
	}
	return all
}

func (c *Fragments) editSection(s *frameSection, fates []Fate, known map[cieKey]int32, isLast bool) {
	keep := make([]bool, len(s.records))
	for i, r := range s.records {
		if r.function != resolve.None && (s.file == nil || fates[r.function].Live()) {
			keep[i], keep[r.cie] = true, true
		}
	}
	// Only the terminator at the very end may stay, or the unwinder would stop early.
	if last := len(s.records) - 1; isLast && s.records[last].cie == isTerminator {
		keep[last] = true
	}
	cut := &Split{Fragments: make([]Fragment, len(s.records))}
	c.bySection[s.id] = cut
	placed := map[int32]int32{} // this section's CIEs, as indexes in Frames
	for i, r := range s.records {
		frame := Frame{Section: s.id, OutputOffset: uint32(cut.Size), Size: r.used, CIE: r.cie, Function: r.function}
		cut.Fragments[i] = Fragment{InputOffset: r.at, Size: r.used, Section: resolve.None, OutputOffset: frame.OutputOffset}
		if keep[i] && r.cie == isCIE {
			key := s.keyOf(r)
			if _, seen := known[key]; seen {
				keep[i] = false
			} else {
				known[key] = int32(len(c.Frames))
			}
			placed[int32(i)] = known[key]
		} else if keep[i] && r.cie >= 0 {
			frame.CIE, frame.FunctionOffset = placed[r.cie], s.functionOffset(r)
		}
		if keep[i] {
			cut.Fragments[i].Section, cut.Fragments[i].Written = s.id, true
			cut.Size += uint64(r.used)
			c.Frames = append(c.Frames, frame)
		}
	}
}

func (s *frameSection) keyOf(cie frameRecord) cieKey {
	key := cieKey{text: elfio.View(s.data[cie.at:][:cie.size]), personality: resolve.None}
	if len(cie.relocs) > 0 {
		key.personality, key.addend = s.file.SymbolID(int(cie.relocs[0].Symbol)), cie.relocs[0].Addend
	}
	return key
}

func (s *frameSection) functionOffset(fde frameRecord) uint64 {
	if s.file == nil {
		return 0
	}
	reloc := fde.relocs[0]
	if s.file.Object.Class == elfio.ELF32 {
		reloc.Addend = elfio.Signed(s.data[reloc.Offset:], fde.addressSize)
	}
	return s.file.Object.Symbol(int(reloc.Symbol)).Value + uint64(reloc.Addend)
}

// closeGaps lengthens each section's last record to the alignment of the next. Zeros between two
// sections would read as a terminator.
func (c *Fragments) closeGaps(align uint64) {
	final := len(c.Frames) - 1
	if final >= 0 && c.Frames[final].CIE == isTerminator {
		final--
	}
	for i := range final {
		if frame := &c.Frames[i]; frame.Section != c.Frames[i+1].Section {
			cut := c.bySection[frame.Section]
			padded := elfio.AlignUp(cut.Size, align)
			frame.Size += uint32(padded - cut.Size)
			cut.Size = padded
		}
	}
}

// NumFunctions counts the FDEs.
func (c *Fragments) NumFunctions() (count int) {
	for _, frame := range c.Frames {
		if frame.CIE >= 0 {
			count++
		}
	}
	return count
}
