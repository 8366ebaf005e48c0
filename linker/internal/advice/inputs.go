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
	asked     int // of globals
	objects   map[record.FileID]*object.File
	debug     map[record.FileID]*debugInfo
	sources   map[record.FileID]string

	// These are worked out when first needed.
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

// global gives the record of a name, which is empty if no file mentioned it.
func (in *inputs) global(name string) *record.Symbol {
	const worthIndexing = 8 // questions; a large link with one warning asks fewer
	in.asked++
	if in.asked < worthIndexing {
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

// leftOut gives the names that the link went past without using, each with the first archive
// member or --as-needed library that defines it.
func (in *inputs) leftOut() map[string]record.FileID {
	if in.unused != nil {
		return in.unused
	}
	in.unused = map[string]record.FileID{}
	for id, f := range slices.Backward(in.Files) {
		if !f.Included {
			for name := range offers(f) {
				in.unused[name] = record.FileID(id)
			}
		}
	}
	return in.unused
}

// offers gives the names that an archive's member or a shared library defines.
func offers(f record.File) iter.Seq[string] {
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

// object parses an object or a member again. It gives nil for any other file.
func (in *inputs) object(id record.FileID) *object.File {
	parsed, seen := in.objects[id]
	if f := &in.Files[id]; !seen {
		if kind, _, _ := input.Identify(f.Name, f.Data); kind == record.ObjectFile {
			parsed, _ = object.Parse(f.Name, f.Data)
		}
		in.objects[id] = parsed
	}
	return parsed
}

// holder is the archive that holds a member, and any other file itself.
func (in *inputs) holder(id record.FileID) record.FileID {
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
	return in.Files[in.holder(id)].Arg
}

var systemFile = regexp.MustCompile(`^(/usr)?/lib(32|64)?/|(^|/)(lib(c|m|mini|gcc\w*|stdc\+\+)\.(a|so[.0-9]*)|[Sr]?crt\w+\.o)$`)

// own tells the programmer's files from the compiler's and the system's.
func (in *inputs) own(id record.FileID) bool {
	return !systemFile.MatchString(path.Clean(in.Files[id].Path))
}

// Given sources, gcc compiles to /tmp/ccXXXXXX.o, and clang to /tmp/NAME-xxxxxx.o.
var temporary = regexp.MustCompile(`^/(.*/)?(cc[A-Za-z0-9]{6}|[^/]+-[0-9a-f]{6})\.o$`)

// called is the name by which the programmer knows a file. The system's go without their folders.
func (in *inputs) called(id record.FileID) string {
	if f := &in.Files[id]; !in.own(id) {
		folder, _ := path.Split(f.Path)
		return strings.TrimPrefix(f.Name, folder)
	}
	return in.typed(id)
}

// typed is the word by which the programmer gave a file to the compiler driver.
func (in *inputs) typed(id record.FileID) string {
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
