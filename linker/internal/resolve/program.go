// Package resolve scans the inputs from left to right and gives each global name one definition.
//
// It keeps the textbook's three sets. E, the objects that make up the output, is Program.Objects.
// U and D, the names that are wanted and those that are defined, are the State of each Symbol.
// scan.go walks the command line, archives.go pulls members, and rules.go picks between definitions.
package resolve

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/archive"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/record"
)

// Things are known by number, so that later passes can keep their findings in plain slices.
type (
	FileID    int32 // index in Program.Files
	SymbolID  int32 // the global symbols, then the local ones of each object in turn
	SectionID int32 // the sections of each object in turn, then those that the linker makes
)

// None is the ID of nothing.
const None = -1

// Program is the outcome of the scan: which files are in the link, and what each name means.
type Program struct {
	Options *options.Options
	Arch    *arch.Arch

	Files     []*File // everything that was opened
	Objects   []*File // the set E, in the order it grew
	Libraries []*File // the shared libraries that the output needs
	Globals   []Symbol

	Commons       map[SymbolID]CommonBlock
	LinkerSymbols []LinkerSymbol   // symbols that no file defines
	Versions      []script.Version // that the output defines, numbered from FirstVersion
	// KeptCopies gives, for debug information in a dropped COMDAT group, the copy that was kept.
	KeptCopies map[SectionID]SectionID
	Entry      string
	Dynamic    bool // the output has a .dynamic section

	NumSymbols  int // global and local
	NumSections int
	InputSize   uint64
	Complete    bool // every input could be read
	Trace       []string
	Journal     *Journal // nil unless the record was asked for

	names          nameTable
	loaded         []*File  // shared libraries whose symbols are in the table
	localOwners    []FileID // by SymbolID, less the number of globals
	sectionOwners  []FileID // by SectionID
	gnuTableLength uint32
	versionedNames []versionedName
}

// File is an input.
type File struct {
	ID     FileID
	Kind   record.FileKind
	Name   string
	Path   string
	Parent *File
	Arg    int
	Data   []byte

	Object  *object.File
	Archive *archive.File
	Library *library.File
	Member  int // index in Parent.Archive.Members

	Included  bool
	Globals   []SymbolID // what each of the file's global symbols refers to
	Duplicate []bool     // by section: in a COMDAT group that an earlier file supplied; may be nil
	Soname    string

	// Why a member was pulled, or an --as-needed library kept.
	WantedSymbol SymbolID
	WantedBy     FileID

	Step         int // in the Journal, of the step that added an object
	FirstSection SectionID
	FirstLocal   SymbolID

	position     int        // of a library, where it was named
	copyNeeded   bool       // of a library, --copy-dt-needed-entries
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

// SectionID gives the ID of the section at an index of an object's table.
func (f *File) SectionID(index int) SectionID { return f.FirstSection + SectionID(index) }

// IsDuplicate tells whether a section was dropped with its COMDAT group.
func (f *File) IsDuplicate(section int) bool { return f.Duplicate != nil && f.Duplicate[section] }

// State is how much is known of a name. A later state beats an earlier one, nearly always.
type State uint8

// The states. See record.State.
const (
	Unseen State = iota
	WeakUndefined
	Undefined
	Shared
	Weak
	Common
	Strong
)

// Flags are what has been seen of a name, and what was decided.
type Flags uint32

// The flags.
const (
	InObject        Flags = 1 << iota // an object or the command line mentions it
	NeededByObject                    // by a reference that is not weak
	UsedByLibrary                     // a shared library refers to it
	NeededByLibrary                   // by a reference that is not weak
	InLibrary                         // a shared library defines it, whether or not that one won
	Required                          // the command line or a script needs it to stay
	Assigned                          // --defsym or a script defines it
	Local                             // it is hidden from the dynamic loader
	Exported                          // it is defined here and goes into .dynsym
	Preemptible                       // the dynamic loader chooses its definition

	hiddenVersionInLibrary // a library defines it under a hidden version
	groupSeen              // a COMDAT group of this name is in the link
	wrapped
	traced
)

// Symbol is a global name.
type Symbol struct {
	Name string
	// File defines it. While it is undefined, File is the one that wants it.
	File FileID
	// Index is its place in File's symbol table; with no File, in Program.Definitions.
	Index      uint32
	Flags      Flags
	gnuSerial  uint32 // how many names GNU ld's table would have held before it
	Version    uint16 // its number in .gnu.version, if it is defined here
	State      State
	Type       uint8
	Visibility uint8
}

// Is tells whether the symbol has any of the flags.
func (s *Symbol) Is(flags Flags) bool { return s.Flags&flags != 0 }

// DefinedHere tells whether the output itself will hold the definition.
func (s *Symbol) DefinedHere() bool { return s.State >= Weak }

// IsFunction tells whether the symbol is code.
func (s *Symbol) IsFunction() bool { return isFunction(elf.SymType(s.Type)) }

func isFunction(t elf.SymType) bool { return t == elf.STT_FUNC || t == elf.STT_GNU_IFUNC }

// CommonBlock is the space that a COMMON symbol needs.
type CommonBlock struct{ Size, Align uint64 }

// IsGlobal tells whether id is an index in Globals.
func (p *Program) IsGlobal(id SymbolID) bool { return int(id) < len(p.Globals) }

// Lookup finds a global symbol by name, or gives None.
func (p *Program) Lookup(name string) SymbolID {
	if id := p.names.find(p.Globals, name); id != None && p.Globals[id].State != Unseen {
		return id
	}
	return None
}

// DefiningFile gives the file that defines a symbol and the symbol's index there. The file is nil for
// one that is undefined or the linker's own.
func (p *Program) DefiningFile(id SymbolID) (*File, int) {
	if p.IsGlobal(id) {
		if s := &p.Globals[id]; s.State >= Shared && s.File != None {
			return p.Files[s.File], int(s.Index)
		}
		return nil, 0
	}
	f := p.Files[p.localOwners[int(id)-len(p.Globals)]]
	return f, int(id - f.FirstLocal)
}

// InputSymbol gives a symbol's entry in the file that defines it, or a zero entry if none does.
func (p *Program) InputSymbol(id SymbolID) elfio.Symbol {
	switch f, index := p.DefiningFile(id); {
	case f == nil:
		return elfio.Symbol{}
	case f.Library != nil:
		return f.Library.Symbol(index)
	default:
		return f.Object.Symbol(index)
	}
}

// Name gives any symbol's name.
func (p *Program) Name(id SymbolID) string {
	if p.IsGlobal(id) {
		return p.Globals[id].Name
	}
	f, index := p.DefiningFile(id)
	return f.Object.SymbolName(index)
}

// Size gives the number of bytes that a symbol covers.
func (p *Program) Size(id SymbolID) uint64 {
	if p.IsGlobal(id) && p.Globals[id].State == Common {
		return p.Commons[id].Size
	}
	return p.InputSymbol(id).Size
}

// SectionOf gives the section that an object's symbol lies in. It must be in one.
func (p *Program) SectionOf(f *File, raw elfio.Symbol) SectionID {
	id := f.SectionID(int(raw.Section))
	if len(p.KeptCopies) > 0 && raw.Type() == elf.STT_SECTION {
		if twin, ok := p.KeptCopies[id]; ok {
			return twin
		}
	}
	return id
}

// SectionFile gives the object that an input section belongs to, and its index there.
func (p *Program) SectionFile(id SectionID) (*File, int) {
	f := p.Files[p.sectionOwners[id]]
	return f, int(id - f.FirstSection)
}

// FileName names a file for a message.
func (p *Program) FileName(id FileID) string {
	if id == None {
		return "ld"
	}
	return p.Files[id].Name
}
