package resolve

import (
	"debug/elf"
	"slices"
	"sort"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/record"
)

// addLibrary puts a shared library's definitions in D. None of its code is copied: the output only
// records its name, for the dynamic loader. Under --as-needed, a library that defines nothing in U
// is dropped, and addLibrary returns false.
func (s *scanner) addLibrary(f *File, asNeeded bool, position int) bool {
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
	// The loader searches libraries in the order listed. That must be the command line's order, even
	// for a library that was first dropped and then added by a later round of its group.
	f.Included, f.position = true, position
	at := sort.Search(len(s.Libraries), func(i int) bool { return s.Libraries[i].position > position })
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

// IsExported tells whether a library's symbol is a definition that others can use.
func IsExported(entry elfio.Symbol) bool {
	visibility := entry.Visibility()
	return entry.Section != elfio.Undefined && entry.Bind() != elf.STB_LOCAL && visibility != elf.STV_HIDDEN && visibility != elf.STV_INTERNAL
}

// firstNeededSymbol finds a name for which an --as-needed library is needed, or gives None. Another
// library's reference counts only if no library already asks the loader for this one.
func (s *scanner) firstNeededSymbol(f *File) SymbolID {
	reasons := NeededByObject | NeededByLibrary
	if slices.ContainsFunc(s.loaded, func(other *File) bool { return slices.Contains(other.Library.Needed, f.Soname) }) {
		reasons = NeededByObject
	}
	lib := f.Library
	for i := lib.FirstGlobal; i < lib.NumSymbols; i++ {
		entry := lib.Symbol(i)
		if !IsExported(entry) {
			continue
		}
		version, isOld := lib.Version(i)
		if id := s.versionedReference(lib.NameAt(entry), version); id != None {
			return id
		}
		id := s.names.find(s.Globals, lib.NameAt(entry))
		if id == None || isOld {
			continue
		}
		sym := &s.Globals[id]
		isWanted := sym.State.IsUndefined() || sym.State == Common && isInitialisedVariable(lib, entry)
		if isWanted && sym.Is(reasons) && sym.HasDefaultVisibility() && (sym.File != None || sym.Is(reasons&NeededByLibrary)) {
			return id
		}
	}
	return None
}

func (s *scanner) addLibrarySymbols(f *File) {
	lib := f.Library
	s.loaded = append(s.loaded, f)
	f.Globals = make([]SymbolID, lib.NumSymbols-lib.FirstGlobal)
	for i := range f.Globals {
		m := mention{file: f, index: lib.FirstGlobal + i, entry: lib.Symbol(lib.FirstGlobal + i), state: Shared}
		version, isOld := lib.Version(m.index)
		id := s.intern(lib.NameAt(m.entry))
		f.Globals[i] = id
		switch {
		case m.entry.Section == elfio.Undefined:
			s.addLibraryReference(id, &m, version)
		case !IsExported(m.entry):
		case isOld: // an old version, which only a reference that names it can use
			s.addVersionedToGNUTable(&m, false)
			s.Globals[id].Flags |= oldVersionInLibrary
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
	m.state = stateOf(m.entry)
	if m.state == Undefined {
		sym.Flags |= NeededByLibrary
	}
	sym.Flags |= UsedByLibrary
	if version == "" {
		s.refer(id, m)
		return
	}
	// The reference asks for a version. It is left to shared libraries, so the name does not join U.
	s.addVersionedToGNUTable(m, false)
	s.Journal.mention(id, m, record.Reference, false)
	if sym.State == Unseen && sym.File == None {
		sym.File = m.file.ID
	}
}

func (s *scanner) addLibraryDefinition(id SymbolID, m *mention, version string) {
	sym := &s.Globals[id]
	if !sym.HasDefaultVisibility() && !sym.DefinedHere() {
		return // an object has declared the name hidden, so only the output itself may define it
	}
	sym.Flags |= InLibrary
	if !m.file.Included && sym.Is(InObject) {
		s.checkMissingLibrary(id, m.file)
		return
	}
	s.define(id, m)
	if version != "" && version != sym.Name {
		// GNU ld's hash table also holds name@@V and name@V, and orders the symbol by the first of those.
		if serial := s.addVersionedToGNUTable(m, true); sym.File == m.file.ID {
			sym.gnuSerial = serial
		}
		s.addVersionedToGNUTable(m, false)
	}
}
