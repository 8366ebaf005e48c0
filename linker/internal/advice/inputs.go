package advice

import (
	"debug/elf"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/record"
)

// inputs answers questions about a link's files and symbols.
type inputs struct {
	*record.Record
	fileNamed map[string]record.FileID
	globals   map[string]*record.Symbol
	lookups   int // calls of global so far
	objects   map[record.FileID]*object.File
	debug     map[record.FileID]*debugInfo
	sources   map[record.FileID]string

	// These two fields cache the results of unusedDefinitions and dependencyGraph.
	unused map[string]record.FileID
	graph  dependencies
}

func newInputs(rec *record.Record) *inputs {
	in := &inputs{
		Record: rec, fileNamed: map[string]record.FileID{},
		objects: map[record.FileID]*object.File{}, debug: map[record.FileID]*debugInfo{}, sources: map[record.FileID]string{},
	}
	for id, f := range rec.Files {
		in.fileNamed[f.Name] = record.FileID(id)
	}
	return in
}

// global returns the global symbol with this name. If no file mentioned the name, it returns a symbol with
// no mentions and no definition.
func (in *inputs) global(name string) *record.Symbol {
	// Indexing every symbol costs more than a few linear searches, and a large link with one warning needs
	// only a few.
	const worthIndexing = 8
	in.lookups++
	if in.lookups < worthIndexing {
		for i := range in.Symbols {
			if s := &in.Symbols[i]; s.Name == name && !s.Local {
				return s
			}
		}
	} else if in.globals == nil {
		in.globals = map[string]*record.Symbol{}
		for i := range in.Symbols {
			if s := &in.Symbols[i]; !s.Local {
				in.globals[s.Name] = s
			}
		}
	}
	if s := in.globals[name]; s != nil {
		return s
	}
	return &record.Symbol{Name: name, Winner: record.None, Section: record.None}
}

// definer is the file whose definition of s won, or None.
func definer(s *record.Symbol) record.FileID {
	if s.Winner == record.None {
		return record.None
	}
	return s.Mentions[s.Winner].File
}

// unusedDefinitions maps each name that is defined by a file left out of the link to the first such file.
// The file is an archive member that was not extracted, or a shared library that --as-needed dropped.
func (in *inputs) unusedDefinitions() map[string]record.FileID {
	if in.unused != nil {
		return in.unused
	}
	in.unused = map[string]record.FileID{}
	for id, f := range slices.Backward(in.Files) {
		if !f.Included {
			for name := range definedNames(f) {
				in.unused[name] = record.FileID(id)
			}
		}
	}
	return in.unused
}

// definedNames gives the names that an archive's member or a shared library defines.
func definedNames(f record.File) iter.Seq[string] {
	if f.Kind != record.SharedFile {
		return slices.Values(f.Offers)
	}
	return func(yield func(string) bool) {
		for name, s := range symbolsOf(f.Data, elf.SHT_DYNSYM) {
			if s.Section != elfio.Undefined && !yield(name) {
				return
			}
		}
	}
}

// symbolsOf reads an ELF file's .symtab or .dynsym. A damaged file has no symbols.
func symbolsOf(data []byte, table elf.SectionType) iter.Seq2[string, elfio.Symbol] {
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

// object parses an object file or an archive member, and caches the result. It returns nil for any other file.
func (in *inputs) object(id record.FileID) *object.File {
	parsed, seen := in.objects[id]
	if !seen {
		f := &in.Files[id]
		if kind, _, _ := input.Identify(f.Name, f.Data); kind == record.ObjectFile {
			parsed, _ = object.Parse(f.Name, f.Data)
		}
		in.objects[id] = parsed
	}
	return parsed
}

// container returns the archive that holds a member. For any other file it returns the file itself.
func (in *inputs) container(id record.FileID) record.FileID {
	if in.Files[id].Kind == record.MemberFile {
		return in.Files[id].Parent
	}
	return id
}

// position is the index of the argument at which a file joined the link, or None.
func (in *inputs) position(id record.FileID) int {
	if f := &in.Files[id]; f.Included && f.Step != record.None {
		return in.Steps[f.Step].Arg
	}
	return in.Files[in.container(id)].Arg
}

var systemFile = regexp.MustCompile(`^(/usr)?/lib(32|64)?/|(^|/)(lib(c|m|mini|gcc\w*|stdc\+\+)\.(a|so[.0-9]*)|[Sr]?crt\w+\.o)$`)

// isUserFile tells whether a file is the programmer's, and not the compiler's or the system's.
func (in *inputs) isUserFile(id record.FileID) bool {
	return !systemFile.MatchString(path.Clean(in.Files[id].Path))
}

// Given sources, gcc compiles to /tmp/ccXXXXXX.o, and clang to /tmp/NAME-xxxxxx.o.
var temporary = regexp.MustCompile(`^/(.*/)?(cc[A-Za-z0-9]{6}|[^/]+-[0-9a-f]{6})\.o$`)

// displayName is the name by which the programmer knows a file. A system file is named without its folder.
func (in *inputs) displayName(id record.FileID) string {
	if f := &in.Files[id]; !in.isUserFile(id) {
		folder, _ := path.Split(f.Path)
		return strings.TrimPrefix(f.Name, folder)
	}
	return in.typedName(id)
}

// typedName is the name that the programmer typed for a file. For a temporary object of the compiler
// driver, that is the name of its source file.
func (in *inputs) typedName(id record.FileID) string {
	f := &in.Files[id]
	if temporary.MatchString(f.Name) {
		if source := in.source(id); source != "" {
			return source
		}
	}
	return f.Name
}

// source is the name of the file that an object was compiled from, or "".
func (in *inputs) source(id record.FileID) string {
	if _, known := in.sources[id]; !known {
		in.sources[id] = ""
		for name, s := range symbolsOf(in.Files[id].Data, elf.SHT_SYMTAB) {
			if s.Type() == elf.STT_FILE {
				in.sources[id] = name
				break
			}
		}
	}
	return in.sources[id]
}
