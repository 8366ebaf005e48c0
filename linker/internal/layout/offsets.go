package layout

import (
	"cmp"
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
)

// The file holds the headers, the loadable segments, the sections that are not loaded, and last the section headers.

// measureSegments gives the loadable segments their places in the file, and every segment its sizes.
func (b *builder) measureSegments() {
	for _, o := range b.Outputs {
		o.isInSegment, o.pushedBy = false, 0
	}
	var loads []*Segment
	for i := range b.Segments {
		s := &b.Segments[i]
		s.takeFromSections()
		if s.Type == elf.PT_LOAD {
			loads = append(loads, s)
		}
	}
	slices.SortStableFunc(loads, func(x, y *Segment) int {
		return cmp.Or(cmp.Compare(script.Truth(y.hasFileHeader), script.Truth(x.hasFileHeader)), cmp.Compare(x.LoadAddress, y.LoadAddress))
	})
	b.endOfSegments = max(b.headersSize, b.sizeOfHeaders(len(b.Segments)))
	for _, s := range loads {
		b.placeInFile(s)
	}
	for i := range b.Segments { // the other segments only point at what is already placed
		if s := &b.Segments[i]; s.Type != elf.PT_LOAD {
			b.point(s, loads)
		}
	}
}

// takeFromSections gives a segment the address of its first section, and the permissions and alignment that they all need.
func (s *Segment) takeFromSections() {
	if len(s.Outputs) > 0 {
		s.Address = s.Outputs[0].Address
		if !s.hasLoadAddress {
			s.LoadAddress = s.Outputs[0].LoadAddress
		}
	}
	flags := elf.ProgFlag(script.Truth(len(s.Outputs) > 0 || s.hasFileHeader || s.hasProgramHeaders)) * elf.PF_R
	for _, o := range s.Outputs {
		s.Align = max(s.Align, o.strictestAlign())
		if o.Is(elf.SHF_WRITE) {
			flags |= elf.PF_W
		}
		if o.Is(elf.SHF_EXECINSTR) {
			flags |= elf.PF_X
		}
	}
	if !s.hasFlags {
		s.Flags = flags
	}
}

// placeInFile puts a loadable segment at the next offset that suits it. mmap maps whole pages, so the
// segment must start at the same offset within a page in the file as in memory.
func (b *builder) placeInFile(s *Segment) {
	if !b.p.Options.Unpaged {
		s.Align = max(s.Align, b.p.Options.MaxPageSize)
	} else if len(s.Outputs) == 0 {
		s.Align = b.p.Arch.Class.Word()
	}
	s.Offset = b.endOfSegments
	if len(s.Outputs) > 0 {
		s.Offset += (s.Address - s.Offset) % s.Align
	}
	hasHeaders := s.hasFileHeader || s.hasProgramHeaders
	hasBytes := slices.ContainsFunc(s.Outputs, func(o *OutputSection) bool { return o.Type != elf.SHT_NOBITS })
	if hasHeaders {
		b.extendOverHeaders(s, hasBytes)
	}
	for _, o := range s.Outputs {
		b.addToLoad(s, o)
	}
	if hasBytes {
		b.endOfSegments = min(s.Offset+s.FileSize, sizeCap)
	} else if !hasHeaders && len(s.Outputs) > 0 {
		s.Offset %= s.Align // it reads nothing, and must not point past the end of the file
		if b.p.Options.Unpaged {
			s.Offset = 0
		}
	}
}

func (b *builder) extendOverHeaders(s *Segment, hasBytes bool) {
	start := script.Truth(!s.hasFileHeader) * b.p.Arch.Class.HeaderSize()
	before := s.Offset - start
	s.Offset, s.FileSize, s.MemorySize = start, b.sizeOfHeaders(len(b.Segments))-start, before
	if len(s.Outputs) == 0 {
		return
	}
	if s.Address < before || !s.hasLoadAddress && s.LoadAddress < before {
		b.complain(s.where.Blame(report.Error("no-room-for-headers", "section", s.Outputs[0].Name, "address", report.Hex(s.Address), "size", before)))
	}
	s.Address -= before
	if !s.hasLoadAddress {
		s.LoadAddress -= before
	}
	if hasBytes {
		s.FileSize = before
	}
}

// addToLoad extends a loadable segment over its next section, and over any gap before that.
func (b *builder) addToLoad(s *Segment, o *OutputSection) {
	offset := o.LoadAddress - s.LoadAddress
	if o.isThreadZeros() {
		o.Offset, o.isInSegment = s.Offset+s.FileSize, true
		return
	}
	if end := s.LoadAddress + s.MemorySize; o.LoadAddress < end { // a segment cannot hold two sections in one place
		b.complain(o.blame(report.Warning("load-address-adjusted", "section", o.Name, "from", report.Hex(o.LoadAddress), "to", report.Hex(end))))
		offset, o.pushedBy = s.MemorySize, end-o.LoadAddress
	}
	s.MemorySize = min(offset, sizeCap) + o.Size
	if o.Type == elf.SHT_NOBITS {
		o.Offset = s.Offset + s.FileSize
	} else {
		o.Offset, s.FileSize = s.Offset+offset, s.MemorySize
	}
	o.isInSegment = true
}

// point makes a segment that is not loadable cover its sections, or the headers.
func (b *builder) point(s *Segment, loads []*Segment) {
	class := b.p.Arch.Class
	if s.hasProgramHeaders || s.hasFileHeader || s.Type == elf.PT_PHDR {
		b.pointAtHeaders(s, loads)
	}
	if len(s.Outputs) == 0 {
		s.Align = cmp.Or(s.Align, class.Word())
		return
	}
	if o := s.Outputs[0]; o.isThreadZeros() && !o.isInSegment {
		o.Offset, o.isInSegment = b.endOfSegments+(o.Address-b.endOfSegments)%o.strictestAlign(), true
	}
	s.Offset, s.MemorySize = s.Outputs[0].Offset, 0
	for _, o := range s.Outputs {
		if o.Type != elf.SHT_NOBITS {
			s.FileSize = o.Offset + o.Size - s.Offset
		}
		if s.Type == elf.PT_TLS {
			s.MemorySize = max(s.MemorySize, max(o.LoadAddress, s.LoadAddress)-s.LoadAddress) + o.Size
		} else if s.Type == elf.PT_NOTE && o.has(allocated) {
			s.MemorySize = s.FileSize
		} else if o.has(allocated) {
			s.MemorySize += o.memorySize()
		}
	}
	if s.Type == elf.PT_GNU_RELRO && b.relroEnd > s.Address {
		b.extendToEndOfRelro(s, loads)
	}
}

func (b *builder) pointAtHeaders(s *Segment, loads []*Segment) {
	i := slices.IndexFunc(loads, func(load *Segment) bool { return load.hasProgramHeaders })
	if i < 0 && s.Type == elf.PT_PHDR {
		b.complain(s.where.Blame(report.Error("headers-not-loaded")))
	}
	if !s.hasProgramHeaders && !s.hasFileHeader {
		return
	}
	s.Offset = script.Truth(!s.hasFileHeader) * b.p.Arch.Class.HeaderSize()
	s.FileSize = b.sizeOfHeaders(len(b.Segments)) - s.Offset
	s.MemorySize = s.FileSize
	if i >= 0 {
		s.Address = loads[i].Address + s.Offset - loads[i].Offset
		if !s.hasLoadAddress {
			s.LoadAddress = loads[i].LoadAddress + s.Offset - loads[i].Offset
		}
	}
}

func (b *builder) extendToEndOfRelro(s *Segment, loads []*Segment) {
	s.Align, s.MemorySize = 1, b.relroEnd-s.Address
	for _, load := range loads {
		if !slices.Contains(load.Outputs, s.Outputs[len(s.Outputs)-1]) {
			continue
		}
		s.FileSize = min(s.MemorySize, max(load.Address+load.FileSize, s.Address)-s.Address)
		// The loader protects whole pages, and they must all be mapped.
		if elfio.AlignUp(load.Address+load.MemorySize, b.p.Options.CommonPageSize) < b.relroEnd {
			load.MemorySize = b.relroEnd - load.Address
		}
	}
}

// assignFileOffsets places what no loadable segment holds.
func (b *builder) assignFileOffsets() {
	if b.p.Options.Flat {
		b.placeInImage()
		return
	}
	class, next := b.p.Arch.Class, b.endOfSegments
	for _, o := range b.Outputs {
		if o.isInSegment {
			continue
		}
		o.Offset = elfio.AlignUp(next, o.Align)
		if o.has(allocated) && len(b.Segments) > 0 && !o.isThreadZeros() && o.Size > 0 {
			b.log.Add(o.blame(report.Warning("section-in-no-segment", "section", o.Name)))
			o.Offset = next + (o.Address-next)%max(o.Align, b.p.Options.MaxPageSize)
		}
		next = min(o.Offset+o.FileSize(), sizeCap)
	}
	for i := range b.Segments {
		s := &b.Segments[i]
		if s.Type != elf.PT_LOAD && len(s.Outputs) > 0 && !s.Outputs[0].isInSegment {
			b.point(s, nil)
		}
	}
	b.SectionTable = elfio.AlignUp(next, class.Word())
	b.Size = b.SectionTable + uint64(1+len(b.Outputs))*class.SectionHeaderSize()
}

// placeInImage lays out a flat binary. It is a picture of memory from the lowest load address to the
// highest, with zeros in the gaps, and nothing in it says what those addresses are.
func (b *builder) placeInImage() {
	stored := slices.DeleteFunc(b.inMemory(), func(o *OutputSection) bool { return o.FileSize() == 0 })
	for _, o := range stored {
		o.Offset = o.LoadAddress - stored[0].LoadAddress
		b.Size = max(b.Size, o.Offset+o.Size, o.Offset)
	}
	b.SectionTable = b.Size
}
