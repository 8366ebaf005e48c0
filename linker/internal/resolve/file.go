package resolve

import (
	"glasslink/linker/internal/input/archive"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/record"
)

// File is an input: an object, an archive or one of its members, a shared library, or a script.
type File struct {
	ID     FileID
	Kind   record.FileKind
	Name   string // as messages give it
	Path   string // for a member, its archive's
	Typed  string // the word that named it, if that was not -l
	Parent *File  // a member's archive, or the script or library that named the file
	Arg    int    // the index in Args of the word that brought it
	Data   []byte

	Conversion record.Conversion // how Data was made of Original, if it was: see formats.go
	Original   []byte

	Object  *object.File
	Archive *archive.File
	Library *library.File
	Member  int // index in Parent.Archive.Members

	Included  bool       // an object in E, or a library that the output needs
	Globals   []SymbolID // what each of the file's global symbols refers to
	Duplicate []bool     // by section: in a COMDAT group that an earlier file supplied; may be nil
	Soname    string

	// Why a member was pulled, or an --as-needed library added.
	WantedSymbol SymbolID
	WantedBy     FileID

	Step         int // in the Journal, of the step that added an object
	FirstSection SectionID
	FirstLocal   SymbolID

	position     int        // of a library, its place among the files named
	copyNeeded   bool       // of a library, whether --copy-dt-needed-entries applies
	members      []*File    // of an archive, those opened so far
	indexSymbols []SymbolID // of an archive, the name in each line of its index
}

// SymbolID gives the ID of the symbol at an index of an object's table.
func (f *File) SymbolID(index int) SymbolID {
	if index < f.Object.FirstGlobal {
		return f.FirstLocal + SymbolID(index)
	}
	return f.Globals[index-f.Object.FirstGlobal]
}

// IndexSymbols gives the symbol that each line of an archive's index names, or nil if it was never searched.
func (f *File) IndexSymbols() []SymbolID { return f.indexSymbols }

// SectionID gives the ID of the section at an index of an object's table.
func (f *File) SectionID(index int) SectionID { return f.FirstSection + SectionID(index) }

// IsDuplicate tells whether a section was dropped with its COMDAT group.
func (f *File) IsDuplicate(section int) bool { return f.Duplicate != nil && f.Duplicate[section] }
