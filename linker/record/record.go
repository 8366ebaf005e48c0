// Package record describes what one link decided, and why.
//
// The linker fills a Record from the same results that it writes the output from. Things refer to
// each other by their index in the Record's slices, and None stands for "no such thing".
// A failed link gives the record up to the failure; Reached says how far that is.
package record

import "debug/elf"

// These are indexes into a Record's Files, Symbols, Sections and Outputs.
type (
	FileID    int32
	SymbolID  int32
	SectionID int32
	OutputID  int32
)

// None is the value of an ID or an index that refers to nothing.
const None = -1

// Stage is how far a link got.
type Stage uint8

// A link passes through these in order.
const (
	Scanning  Stage = iota // stopped among the inputs: Files, Steps and Symbols are partial
	Resolved               // every input was scanned: the sets of files and symbols are final
	Placed                 // every section and symbol has its address; Relocations can be asked for
	Completed              // the output was made; Origin can be asked for
)

// Kind is the kind of file that a link makes.
type Kind string

const (
	Executable  Kind = "executable" // at fixed addresses
	PIE         Kind = "pie"
	Library     Kind = "shared"
	Relocatable Kind = "relocatable"
)

// Record is the story of one link. Nothing in it may be changed.
type Record struct {
	Args    []string // the command line, with @files expanded
	Machine elf.Machine
	Kind    Kind
	Flat    bool // the output is a flat binary: the image of memory, with no headers or tables
	Reached Stage

	Files    []File
	Steps    []Step
	Symbols  []Symbol // the global symbols, then each object's local ones
	Sections []Section
	Outputs  []Output
	Segments []Segment
	Script   *Script // nil before Placed

	Entry       uint64
	EntrySymbol SymbolID
	Size        uint64 // of the output file

	// Relocations recomputes a section's relocations with the code that applied them.
	// Before the Placed stage it gives only what the input file says.
	Relocations func(SectionID) []Relocation
	// Origin tells where the output byte at a file offset came from. It is nil before Completed.
	Origin func(offset uint64) Origin
}
