// Package layout gives every section its address and its place in the output file.
//
// gather.go joins input sections into outputs, order.go walks through the address space as GNU ld's
// default script does, segments.go tells the loader what to map, and offsets.go lays out the file.
package layout

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/tables"
	"glasslink/linker/record"
)

// Layout is where everything goes.
type Layout struct {
	Outputs      []*OutputSection // Outputs[i] has the ELF section index i+1
	Segments     []Segment
	Placements   []Placement // by SectionID
	sectionNames []byte      // .shstrtab

	SectionTable uint64 // the offset of the section headers
	Size         uint64 // of the file
	// TLS is the start of the thread-local variables' template, and TP where the thread pointer
	// would be if the template were a thread's own copy.
	TLS, TP uint64

	all   []*OutputSection // with the empty ones, which get no header but may hold symbols
	marks map[string]Location
}

// OutputSection is a section of the output file.
type OutputSection struct {
	elfio.SectionHeader
	Name     string
	Sections []resolve.SectionID
	Fixed    bool // its address came from the command line
	// Index is its ELF section index. An empty output has none of its own, and borrows a neighbour's.
	Index uint32
	Empty bool

	number int32 // in all, from 1
}

// Placement is where an input section, or one that the linker made, lies within its output.
type Placement struct {
	Offset, Size uint64
	Padding      uint32 // bytes skipped before it
	output       int32
}

// Segment is a program header and the outputs that it covers.
type Segment struct {
	elfio.ProgramHeader
	Outputs []*OutputSection

	hasHeaders bool
}

// Location is an address, and the output that a symbol there is said to belong to.
type Location struct {
	Address uint64
	Output  *OutputSection
}

// Assign lays out the output.
func Assign(p *resolve.Program, kept *sections.Selection, t *tables.Tables, cuts *sections.Fragments, log *report.Log) *Layout {
	b := newBuilder(p, t, cuts, log)
	if p.Options.Kind == record.Relocatable {
		b.assignPartial()
		return b.Layout
	}
	if t.HasFrameHeader() {
		t.Made[tables.FrameHeader].Size = frameHeaderSize + 8*uint64(cuts.NumFunctions())
	}
	b.createOutputSections(kept)
	b.assignAddresses()
	b.finish()
	b.checkAddresses()
	return b.Layout
}

// frameHeaderSize is the size of .eh_frame_hdr before its table.
const frameHeaderSize = 12

// builder is a Layout under construction.
type builder struct {
	*Layout
	p    *resolve.Program
	t    *tables.Tables
	cuts *sections.Fragments
	log  *report.Log

	headersSize          uint64
	relroStart, relroEnd uint64
}

func newBuilder(p *resolve.Program, t *tables.Tables, cuts *sections.Fragments, log *report.Log) *builder {
	return &builder{Layout: &Layout{Placements: make([]Placement, t.NumSections()), marks: map[string]Location{}}, p: p, t: t, cuts: cuts, log: log}
}

// OutputOf gives the output that a section joined, or nil.
func (l *Layout) OutputOf(id resolve.SectionID) *OutputSection {
	if number := l.Placements[id].output; number > 0 {
		return l.all[number-1]
	}
	return nil
}

// Address gives a section's address, or 0 if it is not in the output.
func (l *Layout) Address(id resolve.SectionID) uint64 {
	if o := l.OutputOf(id); o != nil {
		return o.Address + l.Placements[id].Offset
	}
	return 0
}

// FileOffset gives where in the file a section of the output lies.
func (l *Layout) FileOffset(id resolve.SectionID) uint64 {
	return l.OutputOf(id).Offset + l.Placements[id].Offset
}

// Named gives the output of a name, or nil.
func (l *Layout) Named(name string) *OutputSection {
	for _, o := range l.all {
		if o.Name == name {
			return o
		}
	}
	return nil
}

// Locate gives the spot that one of the linker's symbols stands for: a mark, or an output's edge.
func (l *Layout) Locate(name string, atEnd bool) Location {
	switch o := l.Named(name); {
	case name == resolve.MarkTLS && atEnd:
		return Location{l.TP, l.marks[name].Output}
	case o != nil && atEnd:
		return Location{o.End(), o}
	case o != nil:
		return Location{o.Address, o}
	}
	return l.marks[name]
}

// Is tells whether the output has any of the flags.
func (o *OutputSection) Is(flags elf.SectionFlag) bool { return o.Flags&flags != 0 }

// End is the address after the output's last byte.
func (o *OutputSection) End() uint64 { return o.Address + o.Size }

// FileSize is how many bytes of the file it takes.
func (o *OutputSection) FileSize() uint64 {
	if o.Type == elf.SHT_NOBITS {
		return 0
	}
	return o.Size
}

// memorySize is how much address space it takes. Only the threads' copies of .tbss take any.
func (o *OutputSection) memorySize() uint64 {
	if o.Type == elf.SHT_NOBITS && o.Is(elf.SHF_TLS) {
		return 0
	}
	return o.Size
}
