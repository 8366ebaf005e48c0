package layout

import (
	"cmp"
	"debug/elf"
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/record"
)

// Segment is a program header, and the output sections that it covers. Sections are for linkers and
// debuggers. The kernel and the dynamic loader read only segments: a PT_LOAD is a run of pages to
// map with one set of permissions, and each other type points at something that they need.
type Segment struct {
	elfio.ProgramHeader
	Outputs []*OutputSection

	hasFileHeader, hasProgramHeaders bool // it starts with these
	hasFlags, hasLoadAddress         bool // they are given, and do not come from its sections
	where                            script.Span
}

// makeSegments lists the program headers, and works out their numbers.
func (c *counter) makeSegments() {
	c.Segments = nil
	switch o := c.p.Options; {
	case o.Flat || o.Kind == record.Relocatable:
	case len(c.p.Script.Headers) > 0:
		c.listScriptsSegments() // phdrs.go
	default:
		c.listSegments()
	}
	c.measureSegments() // offsets.go
}

// inMemory lists the output sections that take memory, in the order in which they are stored.
func (b *builder) inMemory() []*OutputSection {
	return byLoadAddress(slices.DeleteFunc(slices.Clone(b.Outputs), func(o *OutputSection) bool { return o.Empty || !o.has(allocated) }))
}

// byLoadAddress sorts sections. At one address, those that take no room come first, and .bss last.
func byLoadAddress(list []*OutputSection) []*OutputSection {
	rank := func(o *OutputSection) uint64 {
		switch {
		case o.has(loaded):
			return o.Size
		case o.memorySize() > 0:
			return 2 * sizeCap
		}
		return 0
	}
	slices.SortStableFunc(list, func(x, y *OutputSection) int {
		return cmp.Or(cmp.Compare(x.LoadAddress, y.LoadAddress), cmp.Compare(x.Address, y.Address), cmp.Compare(rank(x), rank(y)))
	})
	return list
}

// listSegments chooses the program headers when the script has no PHDRS. They are in GNU ld's order.
func (b *builder) listSegments() {
	cover := func(kind elf.ProgType, o *OutputSection) {
		if o != nil && !o.Empty && o.has(loaded) {
			b.addSegment(kind, o)
		}
	}
	interp := b.present(".interp")
	hasLoader := interp != nil && interp.has(loaded) && interp.Size > 0
	loads := b.mapHeaders(b.makeLoads(b.inMemory()), hasLoader)
	if hasLoader {
		b.addSegment(elf.PT_PHDR).hasProgramHeaders = true
		cover(elf.PT_INTERP, interp)
	}
	b.Segments = append(b.Segments, loads...)
	cover(elf.PT_DYNAMIC, b.present(".dynamic"))
	b.addNotes()
	if list := b.threadLocalOutputs(); len(list) > 0 {
		b.addSegment(elf.PT_TLS, byLoadAddress(list)...).setFlags(elf.PF_R)
	}
	cover(elf.PT_GNU_PROPERTY, b.present(sections.PropertyNote))
	cover(elf.PT_GNU_EH_FRAME, b.outputOfKind(synthetic.EHFrameHeader))
	if b.selection.Notes.Stack != 0 {
		const stackAlign = 16
		stack := b.addSegment(elf.PT_GNU_STACK)
		stack.MemorySize, stack.Align = b.p.Options.StackSize, stackAlign
		stack.setFlags(b.selection.Notes.Stack)
	}
	if list := b.relroOutputs(); len(list) > 0 {
		b.addSegment(elf.PT_GNU_RELRO, list...).setFlags(elf.PF_R)
	}
}

func (b *builder) addSegment(kind elf.ProgType, outputs ...*OutputSection) *Segment {
	b.Segments = append(b.Segments, Segment{ProgramHeader: elfio.ProgramHeader{Type: kind}, Outputs: outputs})
	return &b.Segments[len(b.Segments)-1]
}

func (s *Segment) setFlags(flags elf.ProgFlag) { s.Flags, s.hasFlags = flags, true }

// makeLoads groups the output sections into the runs of pages that the loader maps.
func (b *builder) makeLoads(list []*OutputSection) (loads []Segment) {
	var isWritable, isCode bool // of the latest segment
	for i, o := range list {
		if i == 0 || b.startsSegment(list[i-1], o, isWritable, isCode) {
			loads, isWritable, isCode = append(loads, Segment{ProgramHeader: elfio.ProgramHeader{Type: elf.PT_LOAD}}), false, false
		}
		last := &loads[len(loads)-1]
		last.Outputs, isWritable, isCode = append(last.Outputs, o), isWritable || !o.has(readOnly), isCode || o.has(code)
	}
	if n := len(loads) - 1; n >= 0 && len(loads[n].Outputs) == 1 && loads[n].Outputs[0].isThreadZeros() {
		return loads[:n]
	}
	return loads
}

// startsSegment tells whether an output section cannot share a segment with the one before it.
func (b *builder) startsSegment(last, o *OutputSection, isWritable, isCode bool) bool {
	page, isPaged := b.p.Options.MaxPageSize, !b.p.Options.Unpaged
	end := last.LoadAddress + last.memorySize()
	switch nextPage := elfio.AlignUp(end, page) + page; {
	case o.LoadAddress-o.Address != last.LoadAddress-last.Address: // a segment is moved as a whole
		return true
	case b.named(o.Name).chosenRegion != b.named(last.Name).chosenRegion:
		return true
	case o.LoadAddress < end:
		return true
	case isPaged && (end-1)/page == o.LoadAddress/page: // a page has one set of permissions
		return false
	case o.LoadAddress >= nextPage && nextPage > last.LoadAddress: // one segment would store the gap in the file
		return true
	case !last.has(loaded|threadLocal) && o.has(loaded|threadLocal): // one segment would store the zeros of .bss
		return true
	case !isPaged:
		return false
	case b.p.Options.SeparateCode && isCode != o.has(code):
		return true
	}
	return !isWritable && !o.has(readOnly)
}

// mapHeaders maps the ELF header and the program headers too, just below the first section, if the script
// seems to have left room for them. If that section is code they get a page of their own, so that they are not executable.
func (b *builder) mapHeaders(loads []Segment, hasLoader bool) []Segment {
	if len(loads) == 0 || b.p.Options.Unpaged {
		return loads
	}
	first, page, size := loads[0].Outputs[0], b.p.Options.MaxPageSize, b.headersSize
	if !b.wantsHeaders && !hasLoader && first.LoadAddress%page < size%page || first.LoadAddress < size {
		return loads
	}
	start := (first.LoadAddress - size) &^ (page - 1)
	sharesPage := (start+size-1)/page == first.LoadAddress/page
	if !b.p.Options.SeparateCode || !first.has(code) || sharesPage && start < page {
		loads[0].hasFileHeader, loads[0].hasProgramHeaders = true, true
		return loads
	}
	return slices.Insert(loads, 0, Segment{hasFileHeader: true, hasProgramHeaders: true, hasLoadAddress: true, ProgramHeader: elfio.ProgramHeader{
		Type: elf.PT_LOAD, Address: (first.Address - size) &^ (page - 1), LoadAddress: start - script.Truth(sharesPage)*page,
	}})
}

// addNotes covers each run of neighbouring notes with one segment.
func (b *builder) addNotes() {
	var previous *OutputSection
	for _, o := range b.Outputs {
		switch {
		case o.Empty:
			continue
		case !o.isNote():
		case previous != nil && previous.isNote() && previous.strictestAlign() == o.strictestAlign() &&
			elfio.AlignUp(previous.LoadAddress+previous.Size, o.strictestAlign()) == o.LoadAddress:
			last := &b.Segments[len(b.Segments)-1]
			last.Outputs = append(last.Outputs, o)
		default:
			b.addSegment(elf.PT_NOTE, o)
		}
		previous = o
	}
}

func (b *builder) threadLocalOutputs() []*OutputSection {
	return slices.DeleteFunc(slices.Clone(b.Outputs), func(o *OutputSection) bool { return o.Empty || !o.has(threadLocal) })
}

// findThreadLocal finds the template of each thread's variables. On x86 a thread's copy ends at the thread pointer.
func (b *builder) findThreadLocal() {
	list := b.threadLocalOutputs()
	if len(list) == 0 || b.p.Options.Kind == record.Relocatable {
		return
	}
	first, last := list[0], list[len(list)-1]
	if !b.p.Options.Flat { // a thread's block is aligned as a whole, so from the next round on its template starts at the strictest alignment in it
		for _, o := range list {
			first.align = max(first.align, o.align, o.scriptAlign)
		}
	}
	b.firstThreadLocal, b.tls, b.threadPointer = first, first.Address, first.Address+elfio.AlignUp(last.End()-first.Address, first.strictestAlign())
	for i := 1; i < len(list); i++ { // GNU ld does this to orphans if it meets .tbss first
		if list[i-1].isThreadZeros() && !list[i].isThreadZeros() && list[i].Address < list[i-1].End() {
			problem := overlap(list[i], list[i-1], "VMA", func(o *OutputSection) uint64 { return o.Address })
			problem.Severity = diag.Caution
			b.complain(problem)
		}
	}
	if len(b.p.Script.Headers) == 0 && !b.p.Options.Flat {
		b.checkAdjacent(first, last)
	}
}

// checkAdjacent reports a section that splits the template of the thread-local variables, in the script or in memory.
func (b *builder) checkAdjacent(first, last *OutputSection) {
	from, to := slices.Index(b.Outputs, first), slices.Index(b.Outputs, last)
	for i, o := range b.Outputs {
		liesBetween := last.Fixed && last != first && o.has(allocated) && min(first.Address, last.Address) < o.Address && o.Address <= max(first.Address, last.Address)
		if !o.Empty && !o.has(threadLocal) && (from < i && i < to || liesBetween) {
			b.complain(o.blame(report.Error("tls-apart", "section", o.Name, "first", first.Name, "last", last.Name)))
			return
		}
	}
}

// relroOutputs lists the sections that the loader is to make read-only once it has relocated them.
func (b *builder) relroOutputs() []*OutputSection {
	return slices.DeleteFunc(b.inMemory(), func(o *OutputSection) bool {
		return o.Address < b.relroStart || o.Address >= b.relroEnd || o.memorySize() == 0
	})
}
