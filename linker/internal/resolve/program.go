package resolve

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
)

// Files, symbols and sections are known by number, so that each pass can store its findings in plain slices.
type (
	FileID    int32 // index in Program.Files
	SymbolID  int32 // the global symbols, then the local ones of each object in turn
	SectionID int32 // the sections of each object in turn, then the synthetic ones
)

// None is the ID of nothing.
const None = -1

// Program is the result of the pass: which files are in the link, and what each name means.
type Program struct {
	Options *options.Options
	Arch    *arch.Arch

	Files     []*File  // everything that was opened
	Objects   []*File  // the set E, in the order it grew
	Libraries []*File  // the shared libraries that the output needs
	Globals   []Symbol // by SymbolID; their states make up the sets U and D

	Commons       map[SymbolID]CommonBlock
	LinkerSymbols []LinkerSymbol   // the symbols that the linker defines, and no file
	Versions      []script.Version // those that the output defines, numbered from FirstVersion
	// KeptCopies gives, for debug information in a dropped COMDAT group, the copy that was kept.
	KeptCopies map[SectionID]SectionID
	Script     *script.Layout // the linker script: the user's, the default, or both
	// Assignments gives the symbol that each of its assignments defines. It lacks a PROVIDE that nothing wants.
	Assignments  map[*script.Assignment]SymbolID
	Entry        string
	EntryIsGuess bool // no flag or script names an entry, so it is no mistake if there is none
	Dynamic      bool // the output has a .dynamic section

	NumSymbols  int // global and local
	NumSections int
	InputSize   uint64
	Complete    bool     // every input could be read
	Trace       []string // the lines that -t prints
	Journal     *Journal // nil unless the record was asked for

	names          nameTable
	loaded         []*File  // shared libraries whose symbols are in the table
	localOwners    []FileID // by SymbolID, less the number of globals
	sectionOwners  []FileID // by SectionID
	gnuTableLength uint32
	versionedNames []versionedName
}

// IsGlobal tells whether id is an index in Globals.
func (p *Program) IsGlobal(id SymbolID) bool { return int(id) < len(p.Globals) }

// Lookup finds a global symbol by name, or gives None.
func (p *Program) Lookup(name string) SymbolID {
	if id := p.names.find(p.Globals, name); id != None && p.Globals[id].State != Unseen {
		return id
	}
	return None
}

// DefiningFile gives the file that defines a symbol, and the symbol's index there. The file is nil if
// the symbol is undefined, or if the linker defines it.
func (p *Program) DefiningFile(id SymbolID) (*File, int) {
	if p.IsGlobal(id) {
		if s := &p.Globals[id]; s.State.IsDefined() && s.File != None {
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

// SectionOf gives the section that an object's symbol lies in. The symbol must be in one.
func (p *Program) SectionOf(f *File, entry elfio.Symbol) SectionID {
	id := f.SectionID(int(entry.Section))
	if len(p.KeptCopies) > 0 && entry.Type() == elf.STT_SECTION {
		if kept, ok := p.KeptCopies[id]; ok {
			return kept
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
