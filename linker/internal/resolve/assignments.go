package resolve

import (
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// assign carries out --defsym, or an assignment in a script.
func (s *scanner) assign(c script.Command) {
	d := LinkerSymbol{Symbol: s.intern(c.Name), Value: c.Value, Hidden: c.Hidden}
	if c.Provide {
		s.provides = append(s.provides, d)
		return
	}
	for _, name := range c.Value.Symbols() {
		if id := s.intern(name); s.Globals[id].Is(Assigned) {
			s.valueUsed[id] = true
		}
	}
	if s.valueUsed[d.Symbol] { // a symbol has one value here, where GNU ld would give each use the value so far
		s.fail(report.Error("reassigned", "symbol", c.Name))
	}
	s.step(record.LinkerDefines, nil, d.Symbol, None, 0)
	s.defineByLinker(d, record.Assigned)
	s.Globals[d.Symbol].Flags |= Assigned
}

// findBases checks each assignment's symbols, and works out whether its value moves with the program.
func (s *scanner) findBases() {
	settled, inProgress := map[SymbolID]bool{}, map[SymbolID]bool{}
	var moves func(id SymbolID) bool
	moves = func(id SymbolID) bool {
		d := s.LinkerSymbol(id)
		if d == nil || d.Value == nil {
			return s.InputSymbol(id).Section != elfio.Absolute
		}
		if !settled[id] {
			settled[id], inProgress[id] = true, true
			for _, name := range d.Value.Symbols() {
				if used := s.Lookup(name); !s.Globals[used].DefinedHere() || inProgress[used] {
					s.fail(report.Error("unresolvable-expression", "symbol", name, "target", s.Globals[id].Name))
				} else {
					moves(used)
				}
			}
			if base := d.Value.Base(func(name string) bool { return moves(s.Lookup(name)) }); base != "" {
				d.Base = s.Lookup(base)
			}
			if d.Value.Symbol != "" {
				s.Globals[id].Type = s.Globals[s.Lookup(d.Value.Symbol)].Type
			}
			delete(inProgress, id)
		}
		return d.Base != None
	}
	for _, d := range s.LinkerSymbols {
		moves(d.Symbol)
	}
}
