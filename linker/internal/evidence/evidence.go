// Package evidence answers questions about a finished link: whose each file is, which tool made it, what it
// defines, and which source line lies behind a place. Packages advice and hazards reason from the answers.
package evidence

import (
	"debug/elf"
	"iter"
	"path"
	"slices"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/ondemand"
	"glasslink/linker/record"
)

// Link answers questions about a link's files and symbols.
type Link struct {
	*record.Record
	FileNamed map[string]record.FileID
	globals   map[string]*record.Symbol
	lookups   int // calls of global so far
	objects   map[record.FileID]*object.File
	debug     map[record.FileID]*debugInfo
	sources   map[record.FileID]string
	typed     map[record.FileID]string
	system    map[string]bool // by path, which all of an archive's members share
	unused    map[string]record.FileID
	families  map[string]*record.Statement
}

// New indexes a record.
func New(rec *record.Record) *Link {
	l := &Link{
		Record: rec, FileNamed: map[string]record.FileID{}, typed: map[record.FileID]string{}, system: map[string]bool{},
		objects: map[record.FileID]*object.File{}, debug: map[record.FileID]*debugInfo{}, sources: map[record.FileID]string{},
	}
	for id, f := range rec.Files {
		l.FileNamed[f.Name] = record.FileID(id)
	}
	return l
}

// Global returns the global symbol with this name. If no file mentioned the name, it returns a symbol with
// no mentions and no definition.
func (l *Link) Global(name string) *record.Symbol {
	// Indexing every symbol costs more than a few linear searches, and a large link with one warning needs
	// only a few.
	const worthIndexing = 8
	l.lookups++
	if l.lookups < worthIndexing {
		for i := range l.Symbols {
			if s := &l.Symbols[i]; s.Name == name && !s.Local {
				return s
			}
		}
	} else if l.globals == nil {
		l.globals = map[string]*record.Symbol{}
		for i := range l.Symbols {
			if s := &l.Symbols[i]; !s.Local {
				l.globals[s.Name] = s
			}
		}
	}
	if s := l.globals[name]; s != nil {
		return s
	}
	return &record.Symbol{Name: name, Winner: record.None, Section: record.None}
}

// Definer is the file whose definition of s won, or None.
func Definer(s *record.Symbol) record.FileID {
	if s.Winner == record.None {
		return record.None
	}
	return s.Mentions[s.Winner].File
}

// UnusedDefinitions maps each name that is defined by a file left out of the link to the first such file.
// The file is an archive member that was not extracted, or a shared library that --as-needed dropped.
func (l *Link) UnusedDefinitions() map[string]record.FileID {
	if l.unused != nil {
		return l.unused
	}
	l.unused = map[string]record.FileID{}
	for id, f := range slices.Backward(l.Files) {
		if !f.Included {
			for name := range DefinedNames(f) {
				l.unused[name] = record.FileID(id)
			}
		}
	}
	return l.unused
}

// DefinedNames gives the names that an archive's member or a shared library defines.
func DefinedNames(f record.File) iter.Seq[string] {
	if f.Kind != record.SharedFile {
		return slices.Values(f.Offers)
	}
	return func(yield func(string) bool) {
		for s := range DynamicSymbols(f.Data) {
			if s.Defined && !s.Retired && !yield(s.Name) {
				return
			}
		}
	}
}

// A DynamicSymbol is a name that a shared library exports or uses.
type DynamicSymbol struct {
	Name, Version string
	Defined       bool
	Retired       bool // it is kept for old programs, and a new link cannot use it
}

// DynamicSymbols reads a shared library's global symbols. Any other file has none.
func DynamicSymbols(data []byte) iter.Seq[DynamicSymbol] {
	return func(yield func(DynamicSymbol) bool) {
		if kind, _, _ := input.Identify("", data); kind != record.SharedFile {
			return
		}
		file, problem := library.Parse("", data)
		for i := 1; problem == nil && i < file.NumSymbols; i++ {
			s := file.Symbol(i)
			version, hidden := file.Version(i)
			if s.Bind() != elf.STB_LOCAL && !yield(DynamicSymbol{file.NameAt(s), version, s.Section != elfio.Undefined, hidden}) {
				return
			}
		}
	}
}

// Symbols reads an ELF file's .symtab or .dynsym. A damaged file has no symbols.
func Symbols(data []byte, table elf.SectionType) iter.Seq2[string, elfio.Symbol] {
	return func(yield func(string, elfio.Symbol) bool) {
		if kind, _, _ := input.Identify("", data); kind != record.ObjectFile && kind != record.SharedFile {
			return
		}
		file, problem := input.ParseELF("", data)
		for i := 1; problem == nil && i < file.NumSections; i++ {
			if file.Section(i).Type != table {
				continue
			}
			symbols, damage := file.ParseSymbols(i, nil)
			for n := 1; damage == nil && n < symbols.NumSymbols; n++ {
				if s := symbols.Symbol(n); !yield(symbols.NameAt(s), s) {
					break
				}
			}
			return
		}
	}
}

// Object parses an object file or an archive member, and caches the result. It returns nil for any other file.
func (l *Link) Object(id record.FileID) *object.File {
	parsed, seen := l.objects[id]
	if !seen {
		f := &l.Files[id]
		if kind, _, _ := input.Identify(f.Name, f.Data); kind == record.ObjectFile {
			parsed, _ = object.Parse(f.Name, f.Data)
		}
		l.objects[id] = parsed
	}
	return parsed
}

// Container returns the archive that holds a member. For any other file it returns the file itself.
func (l *Link) Container(id record.FileID) record.FileID {
	if l.Files[id].Kind == record.MemberFile {
		return l.Files[id].Parent
	}
	return id
}

// Position is the index of the argument at which a file joined the link, or None.
func (l *Link) Position(id record.FileID) int {
	if f := &l.Files[id]; f.Included && f.Step != record.None {
		return l.Steps[f.Step].Arg
	}
	return l.Files[l.Container(id)].Arg
}

var systemFile = ondemand.Regexp(`^(/usr)?/lib(32|64)?/|(^|/)(lib(c|m|mini|gcc\w*|stdc\+\+)\.(a|so[.0-9]*)|[Sr]?crt\w+\.o)$`)

// IsUserFile tells whether a file is the programmer's, and not the compiler's or the system's.
func (l *Link) IsUserFile(id record.FileID) bool {
	file := l.Files[id].Path
	isSystem, known := l.system[file]
	if !known {
		isSystem = IsSystemPath(file)
		l.system[file] = isSystem
	}
	return !isSystem
}

// IsSystemPath tells whether a path is that of one of the compiler's or the system's files.
func IsSystemPath(file string) bool { return systemFile().MatchString(path.Clean(file)) }

// Given sources, gcc compiles to /tmp/ccXXXXXX.o, and clang to /tmp/NAME-xxxxxx.o.
var temporary = ondemand.Regexp(`^/(.*/)?(cc[A-Za-z0-9]{6}|[^/]+-[0-9a-f]{6})\.o$`)

// IsTemporary tells whether a path is that of an object that the compiler driver made, and will remove.
func IsTemporary(file string) bool { return temporary().MatchString(file) }

// DisplayName is the name by which the programmer knows a file. A system file is named without its folder.
func (l *Link) DisplayName(id record.FileID) string {
	if f := &l.Files[id]; !l.IsUserFile(id) {
		folder, _ := path.Split(f.Path)
		return strings.TrimPrefix(f.Name, folder)
	}
	return l.TypedName(id)
}

// TypedName is the name that the programmer typed for a file. For a temporary object of the compiler
// driver, that is the name of its source file.
func (l *Link) TypedName(id record.FileID) string {
	f := &l.Files[id]
	if name, known := l.typed[id]; known {
		return name
	}
	if temporary().MatchString(f.Name) {
		if source := l.Source(id); source != "" {
			return source
		}
	}
	return f.Name
}

// SetTypedName records the path of a temporary object's source, of which the object has at most the last part.
func (l *Link) SetTypedName(id record.FileID, source string) { l.typed[id] = source }

// Source is the name of the file that an object was compiled from, or "".
func (l *Link) Source(id record.FileID) string {
	if _, known := l.sources[id]; !known {
		l.sources[id] = ""
		for name, s := range Symbols(l.Files[id].Data, elf.SHT_SYMTAB) {
			if s.Type() == elf.STT_FILE {
				l.sources[id] = name
				break
			}
		}
	}
	return l.sources[id]
}
