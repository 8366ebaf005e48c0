package resolve

import (
	"debug/elf"
	"slices"
	"sort"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/record"
)

// addLibrary makes a shared library's symbols available. Nothing is copied from it. Under
// --as-needed it is dropped unless it defines something in U, and the result is then false.
func (s *scanner) addLibrary(f *File, asNeeded bool, place int) bool {
	if s.loadedLibrary(f.Soname) != nil {
		return true
	}
	if asNeeded {
		f.WantedSymbol = s.firstNeededSymbol(f)
		if f.WantedSymbol == None {
			s.step(record.DropShared, f, None, None, 0)
			return false
		}
		f.WantedBy = s.Globals[f.WantedSymbol].File
	}
	s.step(record.AddShared, f, f.WantedSymbol, f.WantedBy, 0)
	// The loader searches in the order of the command line, even if a group's later round kept one.
	f.Included, f.position = true, place
	at := sort.Search(len(s.Libraries), func(i int) bool { return s.Libraries[i].position > place })
	s.Libraries = slices.Insert(s.Libraries, at, f)
	s.addLibrarySymbols(f)
	return true
}

func (s *scanner) loadedLibrary(soname string) *File {
	if i := slices.IndexFunc(s.loaded, func(f *File) bool { return f.Soname == soname }); i >= 0 {
		return s.loaded[i]
	}
	return nil
}

// isExported tells whether a library's symbol is a definition that others can use.
func isExported(raw elfio.Symbol) bool {
	visibility := raw.Visibility()
	return raw.Section != elfio.Undefined && raw.Bind() != elf.STB_LOCAL && visibility != elf.STV_HIDDEN && visibility != elf.STV_INTERNAL
}

// firstNeededSymbol finds a reason to keep an --as-needed library. Another library's reference is one
// only if no library asks the loader for this one anyway.
func (s *scanner) firstNeededSymbol(f *File) SymbolID {
	reasons := NeededByObject | NeededByLibrary
	if slices.ContainsFunc(s.loaded, func(other *File) bool { return slices.Contains(other.Library.Needed, f.Soname) }) {
		reasons = NeededByObject
	}
	lib := f.Library
	for i := lib.FirstGlobal; i < lib.NumSymbols; i++ {
		raw := lib.Symbol(i)
		if !isExported(raw) {
			continue
		}
		version, hidden := lib.Version(i)
		if id := s.versionedReference(lib.NameAt(raw), version); id != None {
			return id
		}
		id := s.names.find(s.Globals, lib.NameAt(raw))
		if id == None || hidden {
			continue
		}
		sym := &s.Globals[id]
		open := sym.State < Shared || sym.State == Common && isInitialisedVariable(lib, raw)
		if open && sym.Is(reasons) && sym.Visibility == 0 && (sym.File != None || sym.Is(reasons&NeededByLibrary)) {
			return id
		}
	}
	return None
}

// versionedReference finds an object's open reference to name@version.
func (s *scanner) versionedReference(name, version string) SymbolID {
	if len(s.versioned) == 0 || version == "" {
		return None
	}
	if id := s.Lookup(name + "@" + version); id != None && s.Globals[id].State < Shared {
		return id
	}
	return None
}

func (s *scanner) addLibrarySymbols(f *File) {
	lib := f.Library
	s.loaded = append(s.loaded, f)
	f.Globals = make([]SymbolID, lib.NumSymbols-lib.FirstGlobal)
	for i := range f.Globals {
		m := mention{file: f, index: lib.FirstGlobal + i, raw: lib.Symbol(lib.FirstGlobal + i), state: Shared}
		version, hidden := lib.Version(m.index)
		id := s.intern(lib.NameAt(m.raw))
		f.Globals[i] = id
		switch {
		case m.raw.Section == elfio.Undefined:
			s.addLibraryReference(id, &m, version)
		case !isExported(m.raw):
		case hidden:
			s.addVersionedToGNUTable(&m, false)
			s.Globals[id].Flags |= hiddenVersionInLibrary
		default:
			s.addLibraryDefinition(id, &m, version)
		}
	}
	for name, text := range lib.Warnings {
		if id := s.Lookup(name); id != None && s.Globals[id].File == f.ID {
			s.warnings[id] = text
		}
	}
	s.bindVersionedReferences(f)
}

func (s *scanner) addLibraryReference(id SymbolID, m *mention, version string) {
	sym := &s.Globals[id]
	m.state = stateOf(m.raw)
	if m.state == Undefined {
		sym.Flags |= NeededByLibrary
	}
	sym.Flags |= UsedByLibrary
	if version == "" {
		s.refer(id, m, record.Reference)
		return
	}
	// It asks for a version, which no archive's member has, so it does not join U.
	s.addVersionedToGNUTable(m, false)
	s.Journal.mention(id, m, record.Reference, false)
	if sym.State == Unseen && sym.File == None {
		sym.File = m.file.ID
	}
}

func (s *scanner) addLibraryDefinition(id SymbolID, m *mention, version string) {
	sym := &s.Globals[id]
	if sym.Visibility != 0 && !sym.DefinedHere() {
		return
	}
	sym.Flags |= InLibrary
	if !m.file.Included && sym.Is(InObject) {
		s.checkMissingLibrary(id, m.file)
		return
	}
	s.define(id, m)
	if version != "" && version != sym.Name {
		// GNU ld's table holds name@@V and name@V as well, and goes by the first of them.
		if arrival := s.addVersionedToGNUTable(m, true); sym.File == m.file.ID {
			sym.gnuSerial = arrival
		}
		s.addVersionedToGNUTable(m, false)
	}
}

func (s *scanner) bindVersionedReferences(f *File) {
	lib := f.Library
	for i := lib.FirstGlobal; i < lib.NumSymbols && len(s.versioned) > 0 && f.Included; i++ {
		raw := lib.Symbol(i)
		version, _ := lib.Version(i)
		if id := s.versionedReference(lib.NameAt(raw), version); id != None && isExported(raw) {
			s.define(id, &mention{file: f, index: i, raw: raw, state: Shared})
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
