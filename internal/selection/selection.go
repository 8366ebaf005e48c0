// Package selection names a place in an ELF file, for views and for homework alike.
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
)

// A Selection is a place in an ELF file, in that file's own numbering, so that it means the
// same in every view and needs no link. Fields that its Kind does not use are zero, and two
// selections are compared with ==. It comes from the page: check indexes before use.
type Selection struct {
	Kind Kind
	// File is a name as the linker prints it: "main.o", "libm.a(sin.o)", or the output's.
	File string
	// Section is a section header index: of the Section, or of the one a Relocation patches.
	Section int
	// Index is a Symbol's or Relocation's index in its table, or a Byte's offset in File.
	Index int
}
