package resolve

import (
	"debug/elf"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// mention is one file's entry for a name. With no file, the command line or the linker speaks.
type mention struct {
	file  *File
	index int
	raw   elfio.Symbol
	state State
}

func (m *mention) fromLibrary() bool { return m.file != nil && m.file.Library != nil }
func (m *mention) fromObject() bool  { return m.file != nil && m.file.Object != nil }

// stateOf reads an entry of an object's symbol table in the textbook's terms.
func stateOf(raw elfio.Symbol) State {
	weak := raw.Bind() == elf.STB_WEAK
	switch {
	case raw.Section == elfio.Undefined && weak:
		return WeakUndefined
	case raw.Section == elfio.Undefined:
		return Undefined
	case raw.Section == elfio.Common:
		return Common
	case weak:
		return Weak
	}
	return Strong
}

// choose holds the rules of symbol resolution: does a new definition replace the one so far?
func (s *scanner) choose(id SymbolID, m *mention) (rule record.Rule, wins bool) {
	old := &s.Globals[id]
	switch low, high := min(old.State, m.state), max(old.State, m.state); {
	case old.State < Shared:
		return record.FirstDefinition, true
	case old.Is(Assigned):
		return record.Assigned, false
	case high == Shared:
		return record.FirstShared, false
	case low == Shared && high == Common && s.libraryInitialises(id, m):
		return record.SharedOverCommon, m.state == Shared
	case low == Shared:
		rule = record.ObjectOverShared
	case high == Weak:
		return record.FirstWeak, false
	case low == Weak && high == Common:
		rule = record.CommonOverWeak
	case low == Weak:
		rule = record.StrongOverWeak
	case high == Common:
		return record.LargestCommon, m.raw.Size > s.Commons[id].Size
	case low == Common:
		rule = record.StrongOverCommon
	default:
		return record.TwoStrong, false
	}
	return rule, m.state > old.State
}

// libraryInitialises looks at whichever of the two definitions is a library's.
func (s *scanner) libraryInitialises(id SymbolID, m *mention) bool {
	if m.state == Shared {
		return isInitialisedVariable(m.file.Library, m.raw)
	}
	return isInitialisedVariable(s.Files[s.Globals[id].File].Library, s.InputSymbol(id))
}

func isInitialisedVariable(lib *library.File, raw elfio.Symbol) bool {
	return raw.Bind() != elf.STB_WEAK && !isFunction(raw.Type()) && !lib.InBSS(raw)
}

// define offers a definition of a name.
func (s *scanner) define(id SymbolID, m *mention) {
	s.noteMention(id, m)
	rule, wins := s.choose(id, m)
	if rule != record.FirstDefinition {
		s.compareDefinitions(id, m, rule, wins)
	}
	sym := &s.Globals[id]
	if m.state == Common || sym.State == Common {
		s.mergeCommon(id, m)
	}
	s.Journal.mention(id, m, rule, wins)
	if wins {
		s.Journal.change(id, sym.State, m.state)
		sym.State, sym.File, sym.Index = m.state, m.file.ID, uint32(m.index)
		if kind := m.raw.Type(); kind == elf.STT_COMMON {
			sym.Type = uint8(elf.STT_OBJECT)
		} else {
			sym.Type = uint8(kind)
		}
	}
}

// mergeCommon keeps a COMMON as large and as strictly aligned as any file expects it to be.
func (s *scanner) mergeCommon(id SymbolID, m *mention) {
	block := s.Commons[id]
	if m.state == Common {
		block.Size = max(block.Size, m.raw.Size)
		for block.Align = max(block.Align, 1); block.Align < m.raw.Value; {
			block.Align *= 2
		}
	}
	lib, raw := m.file, m.raw
	if old := &s.Globals[id]; old.State == Shared {
		lib, raw = s.Files[old.File], s.InputSymbol(id)
	}
	if lib.Library != nil && lib.Library.InBSS(raw) && raw.Bind() != elf.STB_WEAK {
		block = CommonBlock{max(block.Size, min(raw.Size, maxLibraryVariable)), max(block.Align, lib.Library.AlignOf(raw))}
	}
	s.Commons[id] = block
}

const maxLibraryVariable = 1 << 46

// refer notes a reference to a name, which joins the set U unless it is already defined.
func (s *scanner) refer(id SymbolID, m *mention, rule record.Rule) {
	s.noteMention(id, m)
	s.Journal.mention(id, m, rule, false)
	if sym := &s.Globals[id]; sym.State < m.state {
		s.Journal.change(id, sym.State, m.state)
		sym.State, sym.File, sym.Index = m.state, m.file.id(), uint32(m.index)
		sym.Type = uint8(m.raw.Type())
		if m.state == Undefined {
			s.undefinedAdded++
		}
	}
}

// noteMention does what every mention of a name calls for, whether it defines it or not.
func (s *scanner) noteMention(id SymbolID, m *mention) {
	sym := &s.Globals[id]
	if sym.State == Unseen {
		sym.gnuSerial = s.addToGNUTable()
		if m.state == Common {
			s.undefinedAdded++ // an archive may yet supply a real definition
		}
	} else if isTLS := elf.SymType(sym.Type) == elf.STT_TLS; isTLS != (m.raw.Type() == elf.STT_TLS) {
		s.checkTLSMismatch(id, m, isTLS)
	}
	if sym.Is(traced) && m.file != nil {
		code := diag.Code("traced-definition")
		if m.state < Shared {
			code = "traced-reference"
		}
		s.log.Add(report.New(diag.Info, code, "file", m.file.Name, "symbol", sym.Name))
	}
	if m.fromLibrary() {
		return
	}
	sym.Flags |= InObject
	if m.state == Undefined || m.state == Common {
		sym.Flags |= NeededByObject
	}
	// The strictest visibility wins. In ELF's numbering that is the lowest but for 0, the default.
	if v := uint8(m.raw.Visibility()); v != 0 && (sym.Visibility == 0 || v < sym.Visibility) {
		sym.Visibility = v
		if sym.State == Shared { // a hidden name can only mean something inside the output
			s.Journal.change(id, Shared, Unseen)
			sym.State = Unseen
		}
	}
}
