package layout

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/fragments"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/record"
)

// Layout is the result of the pass.
type Layout struct {
	Outputs    []*OutputSection // Outputs[i] has the ELF section index i+1
	Segments   []Segment
	Placements []Placement // by SectionID

	Entry        uint64 // the address at which the program starts
	EntrySymbol  resolve.SymbolID
	SectionTable uint64 // the file offset of the section headers
	Size         uint64 // of the file

	p         *resolve.Program
	synthetic *synthetic.Sections
	merged    *fragments.Map

	all                []*OutputSection // with the empty ones, which get no header but may hold symbols
	marks              map[string]Location
	addresses          []uint64 // by SymbolID
	sectionNames       []byte
	tls, threadPointer uint64
}

// OutputSection is a section of the output file.
type OutputSection struct {
	elfio.SectionHeader
	Name     string
	Sections []resolve.SectionID // the input and synthetic sections that it is made of, in order
	Fixed    bool                // its address came from the command line
	// Index is its ELF section index. An empty section has none of its own, and borrows a neighbour's.
	Index uint32
	Empty bool

	number int32 // its index in Layout.all, plus one
}

// Placement is where an input or synthetic section lies within its output section.
type Placement struct {
	Offset, Size uint64
	Padding      uint32 // the bytes skipped before it, for its alignment
	output       int32  // that section's number, or 0
}

// Location is an address, and the output section that a symbol there is said to belong to.
type Location struct {
	Address uint64
	Output  *OutputSection
}

// builder is a Layout under construction.
type builder struct {
	*Layout
	selection *sections.Selection
	log       *report.Log

	headersSize          uint64 // of the ELF header and the program headers
	relroStart, relroEnd uint64
}

// Assign gives every section and symbol its address, and every section its place in the file.
func Assign(p *resolve.Program, selection *sections.Selection, s *synthetic.Sections, merged *fragments.Map, log *report.Log) *Layout {
	b := &builder{selection: selection, log: log, Layout: &Layout{
		p: p, synthetic: s, merged: merged, Placements: make([]Placement, s.NumSectionIDs()), marks: map[string]Location{},
	}}
	if p.Options.Kind == record.Relocatable {
		b.createPartialOutputs()
	} else {
		b.createOutputSections() // outputs.go
		b.assignAddresses()      // addresses.go, with segments.go
	}
	b.addTables()         // headers.go
	b.assignFileOffsets() // offsets.go
	b.check()
	b.assignSymbolAddresses() // symbols.go
	return b.Layout
}

// OutputOf gives the output section that a section joined, or nil.
func (l *Layout) OutputOf(id resolve.SectionID) *OutputSection {
	if number := l.Placements[id].output; number > 0 {
		return l.all[number-1]
	}
	return nil
}

// OutputIndex gives the ELF index of the output section that a section joined, or 0.
func (l *Layout) OutputIndex(id resolve.SectionID) uint32 {
	if o := l.OutputOf(id); o != nil {
		return o.Index
	}
	return 0
}

// Address gives a section's address, or 0 if it is not in the output.
func (l *Layout) Address(id resolve.SectionID) uint64 {
	if o := l.OutputOf(id); o != nil {
		return o.Address + l.Placements[id].Offset
	}
	return 0
}

// FileOffset gives where in the output file a section lies. The section must be in the output.
func (l *Layout) FileOffset(id resolve.SectionID) uint64 {
	return l.OutputOf(id).Offset + l.Placements[id].Offset
}

// OutputBounds gives the address and size of the output section of a name, which must exist.
func (l *Layout) OutputBounds(name string) (address, size uint64) {
	o := l.named(name)
	return o.Address, o.Size
}

// ThreadLocalBounds gives the start of the thread-local variables' template, and where the thread
// pointer would be if the template were a thread's own copy.
func (l *Layout) ThreadLocalBounds() (start, threadPointer uint64) { return l.tls, l.threadPointer }

// SectionNames gives the bytes of .shstrtab.
func (l *Layout) SectionNames() []byte { return l.sectionNames }

// named gives the output section of a name, or nil.
func (l *Layout) named(name string) *OutputSection {
	for _, o := range l.all {
		if o.Name == name {
			return o
		}
	}
	return nil
}

// outputOfKind gives the output section that a synthetic section joined, or nil.
func (l *Layout) outputOfKind(kind synthetic.Kind) *OutputSection {
	return l.OutputOf(l.synthetic.ID(kind))
}

// Is tells whether the section has any of the flags.
func (o *OutputSection) Is(flags elf.SectionFlag) bool { return o.Flags&flags != 0 }

// End gives the address after the section's last byte.
func (o *OutputSection) End() uint64 { return o.Address + o.Size }

// FileSize gives how many bytes of the file the section takes. .bss takes none.
func (o *OutputSection) FileSize() uint64 {
	if o.Type == elf.SHT_NOBITS {
		return 0
	}
	return o.Size
}

// memorySize gives how much address space the section takes.
// .tbss takes none: only each thread's copy of it does.
func (o *OutputSection) memorySize() uint64 {
	if o.Type == elf.SHT_NOBITS && o.Is(elf.SHF_TLS) {
		return 0
	}
	return o.Size
}
