package resolve

import (
	"debug/elf"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// A lostDefinition is an object's definition that lost to another object's.
type lostDefinition struct {
	id SymbolID
	mention
}

// compareDefinitions reports what is wrong when two objects define one name, and notes the loser.
func (s *scanner) compareDefinitions(id SymbolID, m *mention, rule record.Rule, wins bool) {
	sym := &s.Globals[id]
	if !m.fromObject() || sym.State == Shared || sym.File == None {
		return
	}
	winner, loser := m, s.currentDefinition(id)
	if !wins {
		winner, loser = loser, winner
	}
	if rule == record.TwoStrong {
		s.reportTwoStrong(sym.Name, winner, loser)
		return
	}
	if s.Options.WarnCommon && loser.state == Common {
		code := diag.Code("common-overridden")
		if winner.state == Common {
			code = "multiple-common"
		}
		s.log.Add(report.Warning(code, "symbol", sym.Name, "file", winner.file.Name, "other", loser.file.Name))
	}
	s.lost = append(s.lost, lostDefinition{id, *loser})
}

// currentDefinition gives the definition that a name has so far.
func (s *scanner) currentDefinition(id SymbolID) *mention {
	sym := &s.Globals[id]
	return &mention{file: s.Files[sym.File], index: int(sym.Index), entry: s.InputSymbol(id), state: sym.State}
}

// checkLostDefinitions warns of each losing definition whose size, kind or alignment the winner does
// not have. It waits for the end of the scan, since a winner can lose in its turn.
func (s *scanner) checkLostDefinitions() {
	// Files that agree with each other, as those of one header do, share one warning.
	type mistake struct {
		id   SymbolID
		code diag.Code
		size uint64
	}
	var warnings []*diag.Diagnostic
	told := map[mistake]*diag.Diagnostic{}
	for _, lost := range s.lost {
		sym := &s.Globals[lost.id]
		if sym.File == None || sym.Is(Assigned) {
			continue
		}
		for _, d := range compareWithWinner(sym, s.currentDefinition(lost.id), &lost.mention) {
			key := mistake{lost.id, d.Code, lost.entry.Size}
			if first := told[key]; first == nil {
				told[key], warnings = d, append(warnings, d)
			} else if len(first.Places) > 0 {
				report.At(first, lost.place())
			}
		}
	}
	s.log.Add(warnings...)
}

func compareWithWinner(sym *Symbol, winner, loser *mention) (warnings []*diag.Diagnostic) {
	if loser.state == Common && winner.state == Strong && winner.entry.InSection() {
		bits := max(winner.file.Object.Section(int(winner.entry.Section)).Align, 1) | winner.entry.Value
		if align := bits & -bits; align < loser.entry.Value {
			warnings = append(warnings, report.New(diag.Caution, "alignment-mismatch", "symbol", sym.Name,
				"file", winner.file.Name, "alignment", align, "other", loser.file.Name, "otherAlignment", loser.entry.Value))
		}
	}
	switch kind, otherKind := winner.entry.Type(), loser.entry.Type(); {
	case kind == elf.STT_NOTYPE || otherKind == elf.STT_NOTYPE || isFunction(kind) && isFunction(otherKind):
	case isFunction(kind) != isFunction(otherKind):
		function, variable := winner, loser
		if !isFunction(kind) {
			function, variable = loser, winner
		}
		warnings = append(warnings, report.At(report.New(diag.Caution, "kind-mismatch", "symbol", sym.Name, "file", winner.file.Name,
			"function", function.file.Name, "variable", variable.file.Name), winner.place(), loser.place()))
	case winner.entry.Size != loser.entry.Size && winner.entry.Size != 0 && loser.entry.Size != 0:
		warnings = append(warnings, report.At(report.New(diag.Caution, "size-mismatch", "symbol", sym.Name, "file", winner.file.Name,
			"size", winner.entry.Size, "other", loser.file.Name, "otherSize", loser.entry.Size), winner.place(), loser.place()))
	}
	return warnings
}

func (s *scanner) reportTwoStrong(name string, first, second *mention) {
	sameConstant := first.entry.Section == elfio.Absolute && second.entry.Section == elfio.Absolute && first.entry.Value == second.entry.Value
	onlyAnAddress := first.file.Conversion == record.FromSymbols || second.file.Conversion == record.FromSymbols
	if !sameConstant && !onlyAnAddress && !s.Options.MultipleDefinitions {
		s.log.Add(report.At(report.Error("multiple-definition", "symbol", name, "file", second.file.Name, "first", first.file.Name),
			second.place(), first.place()))
	}
}

func (m *mention) place() diag.Place {
	if !m.fromObject() || !m.entry.InSection() {
		return diag.Place{File: m.file.Name}
	}
	return m.file.Object.Place(int(m.entry.Section), m.entry.Value)
}

// checkTLSMismatch reports a name that is thread-local to one file and ordinary to another.
// The two are reached by different instructions, so one of the files would go wrong.
func (s *scanner) checkTLSMismatch(id SymbolID, m *mention, oldIsTLS bool) {
	sym := &s.Globals[id]
	if m.file == nil || sym.File == None {
		return
	}
	old := s.Files[sym.File]
	objectUses := m.fromObject() && (old.Object != nil || m.state.IsUndefined()) || old.Object != nil && sym.State.IsUndefined()
	if !objectUses {
		return
	}
	threadLocal, ordinary := m.file, old
	if oldIsTLS {
		threadLocal, ordinary = old, m.file
	}
	s.log.Add(report.Error("tls-mismatch", "symbol", sym.Name, "file", threadLocal.Name, "other", ordinary.Name))
}
