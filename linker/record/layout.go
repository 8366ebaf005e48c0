package record

import "debug/elf"

// Fate is what became of an input section.
type Fate string

const (
	Copied     Fate = "copied"
	Merged     Fate = "merged"      // equal strings or constants are kept once, so it may have shrunk
	Edited     Fate = "edited"      // .eh_frame, less repeated CIEs and the FDEs of dropped code; .stab, less repeated entries
	Duplicate  Fate = "duplicate"   // dropped: its COMDAT group was already in the link
	Unused     Fate = "unused"      // dropped by --gc-sections
	Stripped   Fate = "stripped"    // dropped by -s or -S
	Discarded  Fate = "discarded"   // dropped by the script's /DISCARD/, or by --orphan-handling=discard
	Consumed   Fate = "consumed"    // a note to the linker, such as .note.GNU-stack
	Made       Fate = "made"        // a synthetic section, which the linker made: .got, .plt, COMMON and so on
	NotReached Fate = "not-reached" // the link failed first
)

// Section is an input section, or a synthetic one, which the linker made.
type Section struct {
	File      FileID // None for a synthetic section, except that COMMON names the file that won
	Index     int    // in the file's section table, or None
	Name      string
	Type      elf.SectionType
	Flags     elf.SectionFlag
	Align     uint64
	InputSize uint64
	Fate      Fate
	Statement StatementID // the pattern that matched it, or the TakeSections of an orphan; None if there is neither

	Output      OutputID // None if it is not in the output
	Address     uint64
	Offset      uint64 // in the output file
	Size        uint64 // in the output
	Padding     uint64 // bytes skipped before it, for its alignment
	Relocations int    // how many it has
}

// Output is a section of the output file. Outputs[i] has the ELF section index i+1.
type Output struct {
	Name     string
	Type     elf.SectionType
	Flags    elf.SectionFlag
	Align    uint64
	Address  uint64
	Offset   uint64
	Size     uint64
	Fixed    bool // its address came from the command line
	Sections []SectionID

	LoadAddress uint64      // where its bytes are put, if that is not where they run; otherwise Address
	FileSize    uint64      // 0 for .bss, and in a flat binary for all that is not loaded
	Statement   StatementID // its OpenSection, or None for a table such as .symtab
}

// Segment is a program header.
type Segment struct {
	Type        elf.ProgType
	Flags       elf.ProgFlag
	Address     uint64
	Offset      uint64
	FileSize    uint64
	MemorySize  uint64
	Align       uint64
	Outputs     []OutputID
	LoadAddress uint64 // p_paddr
}

// Source is the kind of place that output bytes come from.
type Source string

const (
	FromELFHeader      Source = "elf-header"
	FromProgramHeader  Source = "program-header"  // number Index
	FromSectionHeader  Source = "section-header"  // number Index
	FromInput          Source = "input"           // Section, from InputOffset on, unchanged
	FromRelocation     Source = "relocation"      // Section's relocation number Index
	FromEdit           Source = "edit"            // a length or CIE pointer of .eh_frame, or a field of .stab, rewritten
	FromTable          Source = "table"           // the synthetic Section; entry Index, for Symbol, if it has entries
	FromCompression    Source = "compression"     // all of Output, which --compress-debug-sections has packed
	FromScript         Source = "script"          // in Output, the data or the gap that the script's statement number Index made
	FromSectionPadding Source = "section-padding" // inside Output, to align Section
	FromFilePadding    Source = "file-padding"    // between sections, before Output (None: before the section headers)
)

// Origin describes the run of output bytes from Start up to End.
type Origin struct {
	Start, End  uint64
	Source      Source
	Output      OutputID
	Section     SectionID
	InputOffset uint64 // within Section (uncompressed), of the byte at Start
	Index       int
	Symbol      SymbolID
}
