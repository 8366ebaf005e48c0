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
	Outputs  []*Output // Outputs[i] has the ELF section index i+1
	Segments []Segment
	Places   []Place // by SectionID
	Names    []byte  // .shstrtab

	SectionTable uint64 // the offset of the section headers
	Size         uint64 // of the file
	// TLS is the start of the thread-local variables' template, and TP where the thread pointer
	// would be if the template were a thread's own copy.
	TLS, TP uint64

	all   []*Output // with the empty ones, which get no header but may hold symbols
	marks map[string]Spot
}

// Output is a section of the output file.
type Output struct {
	elfio.SectionHeader
	Title    string
	Sections []resolve.SectionID
	Fixed    bool // its address came from the command line
	// Index is its ELF section index. An empty output has none of its own, and borrows a neighbour's.
	Index uint32
	Empty bool

	number int32 // in all, from 1
}

// Place is where an input section, or one that the linker made, lies within its output.
type Place struct {
	At, Size uint64
	Padding  uint32 // bytes skipped before it
	output   int32
}

// Segment is a program header and the outputs that it covers.
type Segment struct {
	elfio.ProgramHeader
	Outputs []*Output

	hasHeaders bool
}

// Spot is an address, and the output that a symbol there is said to belong to.
type Spot struct {
	Address uint64
	Output  *Output
}

// Assign lays out the output.
func Assign(p *resolve.Program, kept *sections.Selection, t *tables.Tables, cuts *sections.Cuts, log *report.Log) *Layout {
	b := newBuilder(p, t, cuts, log)
	if p.Options.Kind == record.Relocatable {
		b.assignPartial()
		return b.Layout
	}
	if t.HasFrameHeader() {
		t.Made[tables.FrameHeader].Size = frameHeaderSize + 8*uint64(cuts.NumFunctions())
	}
	b.gather(kept)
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
	cuts *sections.Cuts
	log  *report.Log

	headersSize          uint64
	relroStart, relroEnd uint64
}

func newBuilder(p *resolve.Program, t *tables.Tables, cuts *sections.Cuts, log *report.Log) *builder {
	return &builder{Layout: &Layout{Places: make([]Place, t.NumSections()), marks: map[string]Spot{}}, p: p, t: t, cuts: cuts, log: log}
}

// OutputOf gives the output that a section joined, or nil.
func (l *Layout) OutputOf(id resolve.SectionID) *Output {
	if number := l.Places[id].output; number > 0 {
		return l.all[number-1]
	}
	return nil
}

// Address gives a section's address, or 0 if it is not in the output.
func (l *Layout) Address(id resolve.SectionID) uint64 {
	if o := l.OutputOf(id); o != nil {
		return o.Address + l.Places[id].At
	}
	return 0
}

// Offset gives where in the file a section of the output lies.
func (l *Layout) Offset(id resolve.SectionID) uint64 { return l.OutputOf(id).Offset + l.Places[id].At }

// Named gives the output of a name, or nil.
func (l *Layout) Named(name string) *Output {
	for _, o := range l.all {
		if o.Title == name {
			return o
		}
	}
	return nil
}

// Locate gives the spot that one of the linker's symbols stands for: a mark, or an output's edge.
func (l *Layout) Locate(name string, atEnd bool) Spot {
	switch o := l.Named(name); {
	case name == resolve.MarkTLS && atEnd:
		return Spot{l.TP, l.marks[name].Output}
	case o != nil && atEnd:
		return Spot{o.End(), o}
	case o != nil:
		return Spot{o.Address, o}
	}
	return l.marks[name]
}

// Is tells whether the output has any of the flags.
func (o *Output) Is(flags elf.SectionFlag) bool { return o.Flags&flags != 0 }

// End is the address after the output's last byte.
func (o *Output) End() uint64 { return o.Address + o.Size }

// FileSize is how many bytes of the file it takes.
func (o *Output) FileSize() uint64 {
	if o.Type == elf.SHT_NOBITS {
		return 0
	}
	return o.Size
}

// span is how much address space it takes. Only the threads' copies of .tbss take any.
func (o *Output) span() uint64 {
	if o.Type == elf.SHT_NOBITS && o.Is(elf.SHF_TLS) {
		return 0
	}
	return o.Size
}
