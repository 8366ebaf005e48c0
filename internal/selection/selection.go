// Package selection names a place in an ELF file or in a source, for views and for homework alike.
package selection

// Kind is the sort of thing that is selected.
type Kind string

const (
	Nothing    Kind = ""
	WholeFile  Kind = "file"
	Section    Kind = "section"
	Symbol     Kind = "symbol"
	Relocation Kind = "relocation"
	Byte       Kind = "byte"
	Line       Kind = "line" // of a source, or a name on it
)

// A Selection is a place in an ELF file, in that file's own numbering, so that it means the
// same in every view and needs no link. Fields that its Kind does not use are zero, and two
// selections are compared with ==. It comes from the page: check indexes before use.
type Selection struct {
	Kind Kind
	// File is a name as the linker prints it: "main.o", "libm.a(sin.o)", or the output's.
	File string
	// Section is a section header index: of the Section, or of the one a Relocation patches.
	// For a Line it is the name's column, in characters from 1, or 0 for the whole line.
	Section int
	// Index is a Symbol's or Relocation's index in its table, a Byte's offset in File, or a Line's number.
	Index int
}

// OfLine selects the name at a column of a source's line or, for column 0, the whole line.
func OfLine(file string, line, column int) Selection {
	return Selection{Kind: Line, File: file, Section: column, Index: line}
}
