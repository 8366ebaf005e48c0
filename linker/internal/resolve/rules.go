package resolve

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/record"
)

// chooseBetweenObjects holds the textbook's three rules for a name that two objects define. It
// tells whether the new definition replaces the one so far.
//
// A function or an initialised variable is strong. The textbook calls an uninitialised variable
// weak: in ELF that is a COMMON symbol. gcc 10 and later make one only with -fcommon, and otherwise
// make the variable strong. ELF's own weak symbols come from __attribute__((weak)).
// The states are ordered Weak < Common < Strong.
func (s *scanner) chooseBetweenObjects(id SymbolID, m *mention) (rule record.Rule, wins bool) {
	old := s.Globals[id].State
	switch weaker, stronger := min(old, m.state), max(old, m.state); {
	// Rule 1: two strong definitions are an error.
	case weaker == Strong:
		return record.TwoStrong, false

	// Rule 2: a strong definition beats a weaker one, whichever came first.
	case stronger == Strong && weaker == Common:
		return record.StrongOverCommon, m.state == Strong
	case stronger == Strong:
		return record.StrongOverWeak, m.state == Strong

	// Rule 3: with no strong definition, any may be chosen. These are GNU ld's choices.
	case weaker == Common:
		return record.LargestCommon, m.entry.Size > s.Commons[id].Size
	case stronger == Common:
		return record.CommonOverWeak, m.state == Common
	}
	return record.FirstWeak, false
}

// choose decides between any new definition of a name and the one so far.
func (s *scanner) choose(id SymbolID, m *mention) (rule record.Rule, wins bool) {
	switch old := &s.Globals[id]; {
	case old.State.IsUndefined():
		return record.FirstDefinition, true
	case old.Is(Assigned): // --defsym and scripts overrule files
		return record.Assigned, false
	case old.State == Shared || m.state == Shared:
		return s.chooseWithLibrary(id, m)
	}
	return s.chooseBetweenObjects(id, m)
}

// chooseWithLibrary decides when a shared library has one of the definitions, or both. That is never
// an error. An object's definition wins, except that a COMMON yields to an initialised variable.
func (s *scanner) chooseWithLibrary(id SymbolID, m *mention) (rule record.Rule, wins bool) {
	switch other := max(s.Globals[id].State, m.state); {
	case other == Shared:
		return record.FirstShared, false
	case other == Common && s.libraryInitialises(id, m):
		return record.SharedOverCommon, m.state == Shared
	}
	return record.ObjectOverShared, m.state != Shared
}

// libraryInitialises looks at whichever of the two definitions is a library's.
func (s *scanner) libraryInitialises(id SymbolID, m *mention) bool {
	if m.state == Shared {
		return isInitialisedVariable(m.file.Library, m.entry)
	}
	return isInitialisedVariable(s.Files[s.Globals[id].File].Library, s.InputSymbol(id))
}

func isInitialisedVariable(lib *library.File, entry elfio.Symbol) bool {
	return entry.Bind() != elf.STB_WEAK && !isFunction(entry.Type()) && !lib.InBSS(entry)
}
