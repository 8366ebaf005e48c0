// Package graph describes what holds each part of a link in the output, and how large each part is.
//
// Two things decide what is in a program. A file's undefined names pull members out of archives, and under
// --gc-sections a section's relocations keep other sections alive. A Graph has the edges of both. It is much
// smaller than a record.Record, needs none of the inputs, and can be saved: see Encode and Decode.
//
// Things refer to each other by their index in the Graph's slices, and None stands for "no such thing".
// A file has the same ID as in the link's Record. Symbols and sections do not.
package graph

import (
	"debug/elf"

	"glasslink/linker/record"
)

// These are indexes into a Graph's Files, Symbols, Sections and Outputs.
type (
	FileID    = record.FileID
	SymbolID  int32
	SectionID int32
	OutputID  = record.OutputID
)

// None is the value of an ID that refers to nothing.
const None = record.None

// Graph is one link. One that failed has what was known by then, which includes sizes once it has Reached record.Placed.
type Graph struct {
	Place     string // the output's absolute path, if whoever saved the graph gave it
	Output    string // as -o gave it
	Args      []string
	Kind      record.Kind
	Flat      bool // the output is a flat binary
	Reached   record.Stage
	Collected bool  // --gc-sections was in force
	Size      Bytes // of the whole output; its memory is that of its LOAD segments
	Headers   Bytes // the ELF header and the two tables of headers

	Files    []File
	Symbols  []Symbol  // the global names, then each object's local ones
	Sections []Section // each object's in turn, then the linker's own; second copies of COMDAT groups are left out
	Outputs  []Output

	Required []SymbolID // the names that the command line or a script put in the set U
	Roots    []Root     // where --gc-sections starts, or would start
	Ties     []Tie
	Shares   []Share

	// Lines and LineStrings are the output's .debug_line and .debug_line_str, uncompressed. The addresses in
	// Lines are not the output's: see Section.LineAddress.
	Lines, LineStrings []byte
	AddressSize        uint8
}

// Bytes is a size in the output file, and in memory once that is loaded.
type Bytes struct{ File, Memory uint64 }

// File is an input.
type File struct {
	Kind     record.FileKind
	Name     string // as messages give it
	Path     string // for a member, its archive's
	Member   string // the second of one name in an archive is "util.o#2", here and in Name
	Source   string // the source that an object names in its symbol table, or ""
	Parent   FileID
	Included bool

	// Action is how the file came into the link, or else the last that the scan did with it. It was wanted For a
	// name, By a file, if both are not None. Step orders the actions of all files. A library that --as-needed dropped
	// keeps that Action, and has a By if it was later read for another that needs it.
	Action record.Action
	For    SymbolID
	By     FileID
	Step   int32

	Mentions []Mention
	Tables   uint32 // the bytes of .symtab and .strtab that are for it, but for none of Symbols
}

// Mention is a file's entry for a global name.
type Mention struct {
	Symbol SymbolID
	Role   Role
}

// Role is what a file does with a name.
type Role uint8

const (
	Uses          Role = iota
	UsesWeakly         // which pulls no member
	Defines            // strongly, or in a shared library
	DefinesWeakly      // with STB_WEAK
	DefinesCommon      // as a COMMON
	Repeats            // in a COMDAT group that an earlier file had supplied
	Offers             // the file has a definition, but is a member that was not pulled or a library that the output does not name
	numRoles
)

// Symbol is a global name, or one object's local symbol.
type Symbol struct {
	Name  string
	Local bool
	State record.State
	Type  elf.SymType
	File  FileID // whose definition won; None if there is none, or if it is the linker's
	Index uint32 // in that file's symbol table

	Section      SectionID
	Offset, Size uint64 // Offset is within Section, as the input has it

	// These count the bytes of the linker's tables that are for it: loaded ones such as the GOT, and the rest.
	LoadedTables, Tables uint32
}

// Section is an input section, or one that the linker made.
type Section struct {
	Name  string
	File  FileID // None for one of the linker's, except that COMMON names the file that won
	Index int32  // in the file's section table, or None
	Flags elf.SectionFlag
	Fate  record.Fate
	Group SectionID // the first loaded section of its group, which stays or goes whole; None outside any

	Output  OutputID // None if it is not in the output
	Address uint64
	Size    uint64 // in the output or, if it is not there, in the input
	// LineAddress is where it starts in its file's part of Lines, even if it was dropped. It is 0 if it has no lines.
	LineAddress uint64

	// LoadedTables counts the bytes elsewhere that are for it: its unwinding records and its dynamic relocations.
	LoadedTables uint32
	// References leaves out repeats, if they are sure to come from one function or variable.
	References []Reference
}

// Target is what an edge leads to: a symbol or, if that has no name, its section.
type Target struct {
	Symbol  SymbolID
	Section SectionID // None unless Symbol is
}

// Reference is an edge from a section.
type Reference struct {
	Target
	Offset uint32 // of the relocation, in the section
	Kind   Kind
}

// Kind is why an edge exists.
type Kind uint8

const (
	Relocation Kind = iota
	Unwinding       // the section's records in .eh_frame refer to the target, as to a table of exception handlers
	LinkOrder       // the target has SHF_LINK_ORDER, and describes the section
	Grouped         // the two are in one group; a Graph has Section.Group for this, and no edge
	Bounds          // the symbol is __start_X or __stop_X, and the target is a section named X
	Expression      // a script or --defsym computes the symbol from the target
	numKinds
)

// Tie is an edge from a symbol that the linker defines.
type Tie struct {
	From SymbolID
	Target
	Kind Kind
}

// Root is something that stays though nothing refers to it, provided that its file is in the link.
type Root struct {
	Target
	Reason Reason
}

// Reason is why something is a root.
type Reason uint8

const (
	Entry      Reason = iota
	Asked             // by -u, --require-defined or a script
	Exported          // it is in .dynsym, or --gc-keep-exported asks for it
	InitOrFini        // it is the function of DT_INIT or DT_FINI
	Kept              // by KEEP in the script
	Retained          // by SHF_GNU_RETAIN
	Note              // it is of type SHT_NOTE
	StartUp           // ld -r keeps what the start-up code will use
	Binary            // it is a file that -b binary took
	numReasons
)

// Share says that some bytes of a section also stand in for equal ones of another, as a merged string does.
type Share struct {
	Section      SectionID
	Offset, Size uint32
	User         SectionID // None for a section that is not loaded, whose users are too many to list
}

// Output is a section of the output file.
type Output struct {
	Name       string
	Size       Bytes
	Compressed bool // so Size.File is less than the sum of its parts
}
