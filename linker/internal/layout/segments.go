package layout

import (
	"cmp"
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
)

// Segment is a program header, and the output sections that it covers. Sections are for linkers and
// debuggers. The kernel and the dynamic loader read only segments: a PT_LOAD is a run of pages to
// map with one set of permissions, and each other type points at something that they need.
type Segment struct {
	elfio.ProgramHeader
	Outputs []*OutputSection

	hasHeaders bool // it starts with the ELF header and the program headers
}

// loadedOutputs lists the output sections that are loaded, by address.
func (b *builder) loadedOutputs() []*OutputSection {
	list := slices.DeleteFunc(slices.Clone(b.Outputs), func(o *OutputSection) bool { return o.Empty || !o.Is(elf.SHF_ALLOC) })
	slices.SortStableFunc(list, func(x, y *OutputSection) int { return cmp.Compare(x.Address, y.Address) })
	return list
}

// makeSegments lists the program headers in GNU ld's order. Their file offsets come later.
func (b *builder) makeSegments() {
	list, class := b.loadedOutputs(), b.p.Arch.Class
	loads := b.makeLoads(list)
	b.Segments = nil
	cover := func(kind elf.ProgType, o *OutputSection) {
		if o != nil && !o.Empty && o.Is(elf.SHF_ALLOC) {
			b.Segments = append(b.Segments, covering(kind, o))
		}
	}
	if interp := b.named(".interp"); interp != nil && !interp.Empty && len(loads) > 0 && loads[0].hasHeaders {
		b.Segments = append(b.Segments, Segment{ProgramHeader: elfio.ProgramHeader{
			Type: elf.PT_PHDR, Flags: elf.PF_R, Offset: class.HeaderSize(), Address: loads[0].Address + class.HeaderSize(), Align: class.Word(),
		}})
	}
	cover(elf.PT_INTERP, b.named(".interp"))
	b.Segments = append(b.Segments, loads...)
	cover(elf.PT_DYNAMIC, b.outputOfKind(synthetic.Dynamic))
	b.addNotes(list)
	b.addThreadLocal()
	cover(elf.PT_GNU_PROPERTY, b.named(sections.PropertyNote))
	cover(elf.PT_GNU_EH_FRAME, b.outputOfKind(synthetic.EHFrameHeader))
	if b.selection.Notes.Stack != 0 {
		const stackAlign = 16
		b.Segments = append(b.Segments, Segment{ProgramHeader: elfio.ProgramHeader{
			Type: elf.PT_GNU_STACK, Flags: b.selection.Notes.Stack, MemorySize: b.p.Options.StackSize, Align: stackAlign,
		}})
	}
	b.addRelro(list)
}

func covering(kind elf.ProgType, outputs ...*OutputSection) Segment {
	s := Segment{ProgramHeader: elfio.ProgramHeader{Type: kind, Flags: elf.PF_R, Address: outputs[0].Address}}
	for _, o := range outputs {
		s.add(o)
	}
	return s
}

func (s *Segment) add(o *OutputSection) {
	s.Outputs, s.Align = append(s.Outputs, o), max(s.Align, o.Align)
	if o.memorySize() > 0 || s.Type == elf.PT_TLS {
		s.MemorySize = o.End() - s.Address
	}
	if o.FileSize() > 0 {
		s.FileSize = s.MemorySize
	}
	if o.Is(elf.SHF_WRITE) {
		s.Flags |= elf.PF_W
	}
	if o.Is(elf.SHF_EXECINSTR) {
		s.Flags |= elf.PF_X
	}
}

// makeLoads groups the output sections into the runs of pages that the loader maps.
func (b *builder) makeLoads(list []*OutputSection) (loads []Segment) {
	page := b.p.Options.MaxPageSize
	for _, o := range list {
		if len(loads) == 0 || b.startsSegment(&loads[len(loads)-1], o) {
			loads = append(loads, Segment{ProgramHeader: elfio.ProgramHeader{Type: elf.PT_LOAD, Flags: elf.PF_R, Address: o.Address, Align: page}})
		}
		loads[len(loads)-1].add(o)
	}
	if len(list) == 0 || list[0].Address < b.headersSize {
		return loads
	}
	return b.mapHeaders(loads)
}

// mapHeaders maps the ELF header and the program headers too, just below the first section.
// If that section is code, they get a page of their own, so that they are not executable.
func (b *builder) mapHeaders(loads []Segment) []Segment {
	first, page := &loads[0], b.p.Options.MaxPageSize
	own := (first.Address&^(page-1) - b.headersSize) &^ (page - 1)
	if b.p.Options.SeparateCode && first.Outputs[0].Is(elf.SHF_EXECINSTR) && own < first.Address {
		return slices.Insert(loads, 0, Segment{hasHeaders: true, ProgramHeader: elfio.ProgramHeader{
			Type: elf.PT_LOAD, Flags: elf.PF_R, Address: own, FileSize: b.headersSize, MemorySize: b.headersSize, Align: page,
		}})
	}
	start := (first.Address - b.headersSize) &^ (page - 1)
	first.FileSize += first.Address - start
	first.MemorySize += first.Address - start
	first.Address, first.hasHeaders = start, true
	if bits := first.Align | start; bits&-bits < first.Align {
		first.Align = bits & -bits
	}
	return loads
}

// startsSegment tells whether an output section cannot share the segment before it.
func (b *builder) startsSegment(s *Segment, o *OutputSection) bool {
	page, last := b.p.Options.MaxPageSize, s.Outputs[len(s.Outputs)-1]
	end := last.Address + last.memorySize()
	switch {
	case o.Address < end:
		return true
	case (end-1)/page == o.Address/page: // a page has one set of permissions
		return false
	case o.Address >= elfio.AlignUp(end, page)+page: // one segment would store the gap in the file
		return true
	case last.FileSize() < last.memorySize() && o.FileSize() == o.memorySize(): // one segment would store the zeros of .bss
		return true
	case b.p.Options.SeparateCode && (s.Flags&elf.PF_X != 0) != o.Is(elf.SHF_EXECINSTR):
		return true
	}
	return s.Flags&elf.PF_W == 0 && o.Is(elf.SHF_WRITE)
}

// addNotes covers each run of neighbouring notes with one segment.
func (b *builder) addNotes(list []*OutputSection) {
	var previous *OutputSection
	for _, o := range list {
		switch {
		case o.Type != elf.SHT_NOTE:
			continue
		case previous != nil && previous.Align == o.Align && elfio.AlignUp(previous.End(), o.Align) == o.Address:
			b.Segments[len(b.Segments)-1].add(o)
		default:
			b.Segments = append(b.Segments, covering(elf.PT_NOTE, o))
		}
		previous = o
	}
}

func (b *builder) threadLocal() []*OutputSection {
	return slices.DeleteFunc(b.loadedOutputs(), func(o *OutputSection) bool { return !o.Is(elf.SHF_TLS) })
}

func (b *builder) firstThreadLocal() *OutputSection {
	if list := b.threadLocal(); len(list) > 0 {
		return list[0]
	}
	return nil
}

// addThreadLocal describes the template of each thread's variables. On x86 a thread's copy ends at the thread pointer.
func (b *builder) addThreadLocal() {
	if list := b.threadLocal(); len(list) > 0 {
		s := covering(elf.PT_TLS, list...)
		s.Flags = elf.PF_R
		b.Segments = append(b.Segments, s)
		b.tls, b.threadPointer = s.Address, s.Address+elfio.AlignUp(s.MemorySize, s.Align)
	}
}

// addRelro tells the loader which addresses to make read-only once it has relocated them.
func (b *builder) addRelro(list []*OutputSection) {
	list = slices.DeleteFunc(slices.Clone(list), func(o *OutputSection) bool {
		return o.Address < b.relroStart || o.Address >= b.relroEnd || o.memorySize() == 0
	})
	if len(list) == 0 {
		return
	}
	s := covering(elf.PT_GNU_RELRO, list...)
	s.Flags, s.Align, s.MemorySize = elf.PF_R, 1, b.relroEnd-s.Address
	s.FileSize = min(s.FileSize, s.MemorySize)
	b.Segments = append(b.Segments, s)
	// The loader protects whole pages, and they must all be mapped.
	for i := range b.Segments {
		if load := &b.Segments[i]; load.Type == elf.PT_LOAD && slices.Contains(load.Outputs, list[len(list)-1]) {
			load.MemorySize = max(load.MemorySize, b.relroEnd-load.Address)
		}
	}
}
