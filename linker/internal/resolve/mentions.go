package resolve

import (
	"debug/elf"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// mention is one file's entry for a name: a definition or a reference. One with no file comes from
// the command line, or from the linker itself.
type mention struct {
	file  *File
	index int
	entry elfio.Symbol
	state State
}

func (m *mention) fromLibrary() bool { return m.file != nil && m.file.Library != nil }

func (m *mention) fromObject() bool { return m.file != nil && m.file.Object != nil }

// stateOf reads an entry of an object's symbol table in the textbook's terms.
func stateOf(entry elfio.Symbol) State {
	weak := entry.Bind() == elf.STB_WEAK
	switch {
	case entry.Section == elfio.Undefined && weak:
		return WeakUndefined
	case entry.Section == elfio.Undefined:
		return Undefined
	case entry.Section == elfio.Common:
		return Common
	case weak:
		return Weak
	}
	return Strong
}

// define offers a definition of a name, which joins the set D. The rules decide whether it replaces an earlier one.
func (s *scanner) define(id SymbolID, m *mention) {
	s.noteMention(id, m)
	rule, wins := s.choose(id, m)
	if rule != record.FirstDefinition {
		s.compareDefinitions(id, m, rule, wins)
	}
	sym := &s.Globals[id]
	if rule == record.Assigned && m.fromObject() {
		s.LinkerSymbol(id).replace(m.file, m.index)
	}
	if m.state == Common || sym.State == Common {
		s.mergeCommon(id, m)
	}
	s.Journal.mention(id, m, rule, wins)
	if wins {
		s.Journal.change(id, sym.State, m.state)
		sym.State, sym.File, sym.Index = m.state, m.file.ID, uint32(m.index)
		sym.Type = uint8(m.entry.Type())
		if m.entry.Type() == elf.STT_COMMON {
			sym.Type = uint8(elf.STT_OBJECT)
		}
	}
}

// refer notes a reference to a name.
func (s *scanner) refer(id SymbolID, m *mention) {
	s.Journal.mention(id, m, record.Reference, false)
	s.want(id, m)
}

// want puts a name in the set U, unless it is already defined.
func (s *scanner) want(id SymbolID, m *mention) {
	s.noteMention(id, m)
	if sym := &s.Globals[id]; sym.State < m.state {
		s.Journal.change(id, sym.State, m.state)
		sym.State, sym.File, sym.Index = m.state, m.file.id(), uint32(m.index)
		sym.Type = uint8(m.entry.Type())
		if m.state == Undefined {
			s.undefinedAdded++
		}
	}
}

// noteMention does the bookkeeping that every mention calls for, whether it defines the name or not.
// None of it matters on a first reading.
func (s *scanner) noteMention(id SymbolID, m *mention) {
	sym := &s.Globals[id]
	if sym.State == Unseen {
		sym.gnuSerial = s.addToGNUTable()
		if m.state == Common {
			s.undefinedAdded++ // an archive may yet supply a real definition
		}
	} else if isTLS := elf.SymType(sym.Type) == elf.STT_TLS; isTLS != (m.entry.Type() == elf.STT_TLS) {
		s.checkTLSMismatch(id, m, isTLS)
	}
	if sym.Is(traced) && m.file != nil {
		s.trace(sym, m)
	}
	if m.fromLibrary() {
		return
	}
	sym.Flags |= InObject
	if m.state == Undefined || m.state == Common {
		sym.Flags |= NeededByObject
	}
	// The strictest visibility that any object asks for applies. ELF numbers them from 1, the strictest,
	// and keeps 0 for the default.
	if v := uint8(m.entry.Visibility()); v != 0 && (sym.HasDefaultVisibility() || v < sym.Visibility) {
		sym.Visibility = v
		if sym.State == Shared { // a hidden name can only mean something inside the output
			s.Journal.change(id, Shared, Unseen)
			sym.State = Unseen
		}
	}
}

// trace reports a mention of a name that -y asks about.
func (s *scanner) trace(sym *Symbol, m *mention) {
	code := diag.Code("traced-definition")
	if m.state.IsUndefined() {
		code = "traced-reference"
	}
	s.log.Add(report.New(diag.Info, code, "file", m.file.Name, "symbol", sym.Name))
}
