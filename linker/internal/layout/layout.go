package layout

import (
	"debug/elf"
	"sort"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/fragments"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/record"
)

// Layout is the result of the pass.
type Layout struct {
	Outputs    []*OutputSection // once the layout is done, Outputs[i] has the ELF section index i+1
	Segments   []Segment
	Placements []Placement // by SectionID

	Entry        uint64 // the address at which the program starts
	EntrySymbol  resolve.SymbolID
	SectionTable uint64 // the file offset of the section headers
	Size         uint64 // of the file

	Regions []*Region // those that MEMORY names
	Steps   []Step    // the script as it ran; nil unless the record was asked for

	p         *resolve.Program
	synthetic *synthetic.Sections
	merged    *fragments.Map

	all                []*OutputSection // with the empty ones, which get no header but may hold symbols
	byName             map[string][]*OutputSection
	addresses          []uint64   // by SymbolID
	linkerSymbols      []Location // by index in Program.LinkerSymbols
	sectionSymbols     []uint64
	sectionNames       []byte
	tls, threadPointer uint64
	firstThreadLocal   *OutputSection
}

// OutputSection is a section of the output file.
type OutputSection struct {
	elfio.SectionHeader
	Name       string
	Sections   []resolve.SectionID // the input and synthetic sections that it is made of, in order
	Written    []Written           // what the script itself puts between them
	Compressed []byte              // under --compress-debug-sections, what the file has in place of all those
	// LoadAddress is where its bytes are put. Only a script makes that differ from Address, where they run.
	LoadAddress uint64
	Fixed       bool // its address came from the command line
	// Index is its ELF section index. An empty section has none of its own, and borrows a neighbour's.
	Index uint32
	Empty bool

	number     int32           // its index in Layout.all, plus one
	statement  *script.Section // an orphan's is made up
	runs       []*run          // what each of its patterns took, and then the orphans of its name
	fills      []fill
	attributes      // attributes.go
	placing         // addresses.go
	isFlat     bool // it is in a flat binary, which holds only what is loaded
}

// Where makes an output section a step of the script.
func (o *OutputSection) Where() script.Span { return o.statement.Span }

// Written is a run of bytes that the script makes: data such as LONG(1), or a gap that it skips.
type Written struct {
	Offset, Size uint64
	Data         []byte // nil for a gap
	Step         int    // index in Layout.Steps
}

// fill is what the gaps from an offset on are filled with.
type fill struct {
	from  uint64
	bytes []byte
}

// FillAt gives the bytes that the script wants repeated in a gap that starts at an offset, or nil.
func (o *OutputSection) FillAt(offset uint64) []byte {
	after := sort.Search(len(o.fills), func(i int) bool { return o.fills[i].from > offset })
	if after == 0 {
		return o.statement.Fill
	}
	return o.fills[after-1].bytes
}

// Placement is where an input or synthetic section lies within its output section.
type Placement struct {
	Offset, Size uint64
	Padding      uint32 // the bytes skipped before it, for its alignment
	output       int32  // that section's number, or 0
}

// Location is an address, and the output section that a symbol there is said to belong to. An absolute symbol has none.
type Location struct {
	Address uint64
	Output  *OutputSection
}

// builder is a Layout under construction.
type builder struct {
	*Layout
	selection *sections.Selection
	log       *report.Log

	steps         []script.Statement // the script's top level, with an *OutputSection for each of its sections
	alignments    []uint8            // by SectionID, as powers of two
	defaultRegion *Region            // all of memory
	regionsByName map[string]*Region

	headersSize          uint64 // of the ELF header and the program headers
	wantsHeaders         bool   // the script leaves room for them, with SIZEOF_HEADERS
	hasRelro             bool
	relroStart, relroEnd uint64
	endOfSegments        uint64             // in the file
	problems             []*diag.Diagnostic // those of the latest round, since an earlier one's may be gone
}

// Assign gives every section and symbol its address, and every section its place in the file.
func Assign(p *resolve.Program, selection *sections.Selection, s *synthetic.Sections, merged *fragments.Map, log *report.Log) *Layout {
	b := &builder{selection: selection, log: log, alignments: make([]uint8, s.NumSectionIDs()), Layout: &Layout{
		p: p, synthetic: s, merged: merged, Placements: make([]Placement, s.NumSectionIDs()), byName: map[string][]*OutputSection{},
	}}
	b.createRegions() // regions.go
	if p.Options.Kind == record.Relocatable {
		b.createPartialOutputs()
	} else {
		b.createOutputSections() // outputs.go, with orphans.go
	}
	c := b.assignAddresses() // rounds.go runs the script with addresses.go, and makes the segments with segments.go
	b.addTables()            // headers.go
	b.assignFileOffsets()    // offsets.go
	b.check()
	for _, o := range b.Outputs {
		o.LoadAddress += o.pushedBy
	}
	b.assignSymbolAddresses(c) // symbols.go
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

// IsInFile tells whether a section is in the output, and in a part of it that has bytes in the file.
func (l *Layout) IsInFile(id resolve.SectionID) bool {
	o := l.OutputOf(id)
	return o != nil && o.FileSize() > 0
}

// SizeOf gives a section's size in the output.
func (l *Layout) SizeOf(id resolve.SectionID) uint64 { return l.Placements[id].Size }

// SectionSymbols gives the addresses of the output sections that --emit-relocs adds a symbol for, which are the first so many.
func (l *Layout) SectionSymbols() []uint64 { return l.sectionSymbols }

// OutputBounds gives the address and size of the output section of a name, or zeros.
func (l *Layout) OutputBounds(name string) (address, size uint64) {
	if o := l.present(name); o != nil {
		return o.Address, o.Size
	}
	return 0, 0
}

// ThreadLocalBounds gives the start of the thread-local variables' template, and where the thread
// pointer would be if the template were a thread's own copy.
func (l *Layout) ThreadLocalBounds() (start, threadPointer uint64) { return l.tls, l.threadPointer }

// SectionNames gives the bytes of .shstrtab.
func (l *Layout) SectionNames() []byte { return l.sectionNames }

// named gives the first output section of a name, even if it is empty, or nil.
func (l *Layout) named(name string) *OutputSection {
	if list := l.byName[name]; len(list) > 0 {
		return list[0]
	}
	return nil
}

// present gives the first output section of a name that is not empty, or nil.
func (l *Layout) present(name string) *OutputSection {
	for _, o := range l.byName[name] {
		if !o.Empty {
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

// HoldsCode tells whether any of its input sections is executable.
func (o *OutputSection) HoldsCode() bool { return o.has(code) }

// End gives the address after the section's last byte.
func (o *OutputSection) End() uint64 { return o.Address + o.Size }

// FileSize gives how many bytes of the file the section takes. .bss takes none.
func (o *OutputSection) FileSize() uint64 {
	if o.Type == elf.SHT_NOBITS || o.isFlat && !(o.has(allocated) && o.has(loaded)) {
		return 0
	}
	return o.Size
}

// memorySize gives how much address space the section takes.
// .tbss takes none: only each thread's copy of it does.
func (o *OutputSection) memorySize() uint64 {
	if o.isThreadZeros() {
		return 0
	}
	return o.Size
}
