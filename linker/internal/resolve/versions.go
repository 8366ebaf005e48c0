package resolve

import (
	"strings"

	"glasslink/linker/record"
)

// internVersioned looks up a name that may have a version, as the assembler's .symver makes.
// name@@V is the default version, and so defines plain name. name@V is a different symbol.
func (s *scanner) internVersioned(name string) SymbolID {
	at := strings.IndexByte(name, '@')
	if at < 0 || s.Options.Kind == record.Relocatable {
		return s.intern(name)
	}
	if strings.HasPrefix(name[at:], "@@") {
		return s.intern(name[:at])
	}
	known := len(s.Globals)
	id := s.intern(name)
	if int(id) == known {
		s.versioned = append(s.versioned, id)
	}
	return id
}

// mergeVersionedTwins serves ".symver f, f@V", after which one definition has both names. As in GNU
// ld, only f@V remains, and every reference to f means it.
func (s *scanner) mergeVersionedTwins() {
	twins := map[SymbolID]SymbolID{}
	for _, id := range s.versioned {
		versioned := &s.Globals[id]
		plain := s.Lookup(BareName(versioned.Name))
		if plain == None || !versioned.DefinedHere() || versioned.File == None || s.Globals[plain].File != versioned.File {
			continue
		}
		a, b := s.InputSymbol(plain), s.InputSymbol(id)
		isDefault := strings.Contains(s.Files[versioned.File].Object.NameAt(a), "@@")
		if sym := &s.Globals[plain]; sym.State == versioned.State && !isDefault && a.InSection() && a.Section == b.Section && a.Value == b.Value {
			twins[plain] = id
			sym.Flags = sym.Flags&^InObject | ForcedLocal
		}
	}
	if len(twins) == 0 {
		return
	}
	for _, f := range s.Objects {
		for i, id := range f.Globals {
			if twin, ok := twins[id]; ok {
				f.Globals[i] = twin
			}
		}
	}
}

// BareName drops any version from a name.
func BareName(name string) string {
	bare, _, _ := strings.Cut(name, "@")
	return bare
}

// versionedReference finds an object's undefined reference to name@version.
func (s *scanner) versionedReference(name, version string) SymbolID {
	if len(s.versioned) == 0 || version == "" {
		return None
	}
	if id := s.Lookup(name + "@" + version); id != None && s.Globals[id].State.IsUndefined() {
		return id
	}
	return None
}

// bindVersionedReferences lets a library satisfy the references that ask for one of its versions by name.
func (s *scanner) bindVersionedReferences(f *File) {
	lib := f.Library
	for i := lib.FirstGlobal; i < lib.NumSymbols && len(s.versioned) > 0 && f.Included; i++ {
		entry := lib.Symbol(i)
		version, _ := lib.Version(i)
		if id := s.versionedReference(lib.NameAt(entry), version); id != None && IsExported(entry) {
			s.define(id, &mention{file: f, index: i, entry: entry, state: Shared})
		}
	}
}

// ImportedVersion gives the version that a library's definition has, or "".
func (p *Program) ImportedVersion(id SymbolID) string {
	if p.Globals[id].State != Shared {
		return ""
	}
	f, index := p.DefiningFile(id)
	version, _ := f.Library.Version(index)
	return version
}
