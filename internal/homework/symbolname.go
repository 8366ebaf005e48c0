package homework

import (
	"debug/elf"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/userfile"
	"glasslink/linker/record"
)

// This file finds the symbols, files and sections that teachers and students name.

// gcc calls a function's static count.0 or count.1747, and a specialised function wrap.constprop.0.
var compilerSuffix = regexp.MustCompile(`(\.(constprop|isra|part)\b|\.\d+)+$`)

// sourceName is the name that the programmer gave.
func sourceName(symbol string) string { return compilerSuffix.ReplaceAllString(symbol, "") }

// unversioned drops what a linker adds to a name from a shared library: puts@GLIBC_2.2.5 is puts.
func unversioned(symbol string) string {
	name, _, _ := strings.Cut(symbol, "@")
	return name
}

// These constants rank how well a name fits a symbol. The best fit wins, so that a question can ask about a
// global named count although a static has that name too.
const (
	noFit = iota
	fitsSource
	fitsLocal
	fitsGlobal
)

func fit(symbol *objfile.Symbol, name string) int {
	isExact, isLocal := symbol.Name == name || unversioned(symbol.Name) == name, symbol.Bind == elf.STB_LOCAL
	declared := "::" + demangle.Filter(sourceName(unversioned(symbol.Name)), demangle.NoParams)
	switch {
	case symbol.Name == "":
		return noFit
	case isExact && isLocal:
		return fitsLocal
	case isExact:
		return fitsGlobal
	case strings.HasSuffix(declared, "::"+name):
		return fitsSource
	case isLocal && symbol.Type == elf.STT_OBJECT && strings.HasSuffix(declared, "."+name): // clang calls main's static main.count
		return fitsSource
	}
	return noFit
}

// A symbolTable is a file's .symtab or .dynsym.
type symbolTable struct {
	*objfile.File
	symbols []objfile.Symbol
	madeBy  *record.Record // nil unless the file is a link's output
}

func readSymbolTable(data []byte, madeBy *record.Record) symbolTable {
	file := objfile.Read(data)
	return symbolTable{file, file.Symbols(file.SymbolTable()), madeBy}
}

// A linked file may hold statics of one name from several modules: main.o:count is one of them.
var qualifiedName = regexp.MustCompile(`^(.+\.[oc]\)?):(.+)$`)

// lookUp returns the symbol that one of a question's keys names, or nil. It never picks one of several.
func (t symbolTable) lookUp(s *Sheet, key, name string) (*objfile.Symbol, error) {
	module, bare := "", name
	if parts := qualifiedName.FindStringSubmatch(name); parts != nil && t.madeBy != nil {
		module, bare = parts[1], parts[2]
	}
	var found []*objfile.Symbol
	best := fitsSource
	for i := range t.symbols {
		symbol := &t.symbols[i]
		fits := fit(symbol, bare)
		if fits < best || module != "" && !namesFile(module, t.moduleOf(symbol)) {
			continue
		}
		if fits > best {
			best, found = fits, nil
		}
		found = append(found, symbol)
	}
	switch {
	case len(found) > 1:
		return nil, s.mistake(key, msgAmbiguousName, name, t.wholeName(found[0]), t.wholeName(found[1]))
	case len(found) == 1:
		return found[0], nil
	case module != "" && !slices.ContainsFunc(t.madeBy.Files, func(f record.File) bool { return namesFile(module, f) }):
		return nil, s.mistake(key, msgNotInLink, module)
	}
	return nil, nil
}

func (t symbolTable) wholeName(symbol *objfile.Symbol) string {
	if module := t.moduleOf(symbol); module.Name != "" {
		return path.Base(module.Name) + ":" + symbol.Name
	}
	return symbol.Name
}

// recorded gives what the link recorded of a symbol of its output, or nil.
func (t symbolTable) recorded(symbol *objfile.Symbol) *record.Symbol {
	if t.madeBy == nil {
		return nil
	}
	name, address := unversioned(symbol.Name), t.Section(symbol.Section).Address+t.OffsetInSection(symbol)
	for i, other := range t.madeBy.Symbols {
		// A local of the output was a static or a hidden global, and only its address tells which one.
		if unversioned(other.Name) == name && (symbol.Bind == elf.STB_LOCAL && other.Address == address || symbol.Bind != elf.STB_LOCAL && !other.Local) {
			return &t.madeBy.Symbols[i]
		}
	}
	return nil
}

// moduleOf gives the input whose definition a symbol of the output is, or the zero File.
func (t symbolTable) moduleOf(symbol *objfile.Symbol) record.File {
	if winner, ok := winnerOf(t.recorded(symbol)); ok {
		return t.madeBy.Files[winner.File]
	}
	return record.File{}
}

// winnerOf gives the definition that the linker chose, if it is a file's.
func winnerOf(symbol *record.Symbol) (winner record.Mention, ok bool) {
	if symbol == nil || symbol.Winner == record.None {
		return winner, false
	}
	winner = symbol.Mentions[symbol.Winner]
	return winner, winner.File != record.None
}

var (
	msgAmbiguousName = lang.M("%s may be %s or %s: give the whole name", "%s 可能是 %s 或 %s：请写出完整的名字")
	msgNotInLink     = lang.M("%s is not one of the objects in this link", "%s 不是本次链接中的目标文件")
)

// object finds one of a link's objects by the name that a question gives it.
func (s *Sheet) object(r *record.Record, name string) (record.FileID, error) {
	var members []record.FileID
	for id, f := range r.Files {
		switch {
		case !f.Included || f.Kind == record.SharedFile:
		case path.Clean(f.Name) == path.Clean(name):
			return record.FileID(id), nil
		case f.Member == name:
			members = append(members, record.FileID(id))
		}
	}
	switch len(members) {
	case 0:
		return 0, s.mistake("file", msgNotInLink, name)
	case 1:
		return members[0], nil
	}
	return 0, s.mistake("file", msgAmbiguousName, name, r.Files[members[0]].Name, r.Files[members[1]].Name)
}

// namesFile accepts an object by its own name, its source's, its archive's, or with no suffix.
func namesFile(answer string, f record.File) bool {
	if f.Name == "" {
		return false
	}
	names := []string{f.Name, path.Base(f.Name), path.Base(f.Path)}
	stem := userfile.Stem(f.Path)
	if f.Member != "" {
		stem = userfile.Stem(f.Member)
	} else if f.Kind == record.SharedFile {
		stem, _, _ = strings.Cut(path.Base(f.Path), ".so")
		names = append(names, stem+".so")
	}
	names = append(names, stem, stem+".o", stem+".c")
	return slices.ContainsFunc(names, func(name string) bool { return squeeze(name) == squeeze(answer) })
}

// sectionFamily is the textbook's name for a section: .data.rel.local is .data.
func sectionFamily(name string) string {
	for _, family := range []string{".text", ".rodata", ".data", ".bss"} {
		if strings.HasPrefix(name, family+".") {
			return family
		}
	}
	return name
}

func dotted(answer string) string {
	return "." + strings.TrimPrefix(strings.TrimSuffix(squeeze(answer), "节"), ".")
}

// namesOutputSection takes only the section's own name, and namesSection any of its family.
func namesOutputSection(answer, section string) bool {
	return says(answer, section) || dotted(answer) == strings.ToLower(section)
}

func namesSection(answer, section string) bool {
	return namesOutputSection(answer, section) || sectionFamily(dotted(answer)) == strings.ToLower(section)
}
