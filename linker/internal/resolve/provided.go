package resolve

import (
	"debug/elf"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// LinkerSymbol is a symbol that no file defines: either a Value, or a spot in the layout.
type LinkerSymbol struct {
	Symbol  SymbolID
	Value   *script.Expr
	Base    SymbolID // the symbol that Value is an offset from; None makes it a constant
	Section string   // an output section's name, or one of the marks below
	AtEnd   bool
	Hidden  bool // by the definition itself, and not only by a reference
}

// Spots in the layout that are not the edge of an output section.
const (
	MarkImage   = "(image)"
	MarkTextEnd = "(end of text)"
	MarkDataEnd = "(end of data)"
	MarkBSS     = "(start of bss)"
	MarkEnd     = "(end)"
	MarkGOT     = "(got)"
	MarkTLS     = "(tls)"
)

// GOTName is the symbol at the base of the global offset table.
const GOTName = "_GLOBAL_OFFSET_TABLE_"

// condition says in which links the linker defines one of its symbols.
type condition uint8

const (
	ifWanted condition = iota
	ifWantedInExecutable
	alwaysInExecutable // and in a library if wanted
	always
	never
)

func onlyIf(condition bool, w condition) condition {
	if condition {
		return w
	}
	return never
}

type builtIn struct {
	names      string
	section    string
	atEnd      bool
	condition  condition
	visibility elf.SymVis
}

func (s *scanner) builtIns() []builtIn {
	const hidden, visible = elf.STV_HIDDEN, elf.STV_DEFAULT
	rel := "rel"
	if s.Arch.Rela {
		rel = "rela"
	}
	// A static PIE finds its IRELATIVE entries through .dynamic, and would apply them twice.
	fixed := onlyIf(s.Options.Kind == record.Executable, ifWanted)
	list := []builtIn{
		{"__executable_start", MarkImage, false, ifWantedInExecutable, visible},
		{"__ehdr_start", MarkImage, false, ifWanted, hidden},
		{"etext _etext __etext", MarkTextEnd, false, ifWanted, visible},
		{"edata", MarkDataEnd, false, ifWanted, visible},
		{"_edata", MarkDataEnd, false, alwaysInExecutable, visible},
		{"__bss_start", MarkBSS, false, alwaysInExecutable, visible},
		{"end", MarkEnd, false, ifWanted, visible},
		{"_end", MarkEnd, false, alwaysInExecutable, visible},
		{GOTName, MarkGOT, false, always, hidden},
		{"_DYNAMIC", ".dynamic", false, onlyIf(s.Dynamic, always), hidden},
		{"__GNU_EH_FRAME_HDR", ".eh_frame_hdr", false, onlyIf(s.Options.EHFrameHeader, always), hidden},
		{"__" + rel + "_iplt_start", "." + rel + ".plt", false, fixed, hidden},
		{"__" + rel + "_iplt_end", "." + rel + ".plt", true, fixed, hidden},
		{"__tdata_start", ".tdata", false, ifWantedInExecutable, hidden},
		{"_TLS_MODULE_BASE_", MarkTLS, s.Options.Executable(), ifWanted, hidden},
	}
	for _, array := range []string{"preinit_array", "init_array", "fini_array"} {
		list = append(list,
			builtIn{"__" + array + "_start", "." + array, false, ifWantedInExecutable, hidden},
			builtIn{"__" + array + "_end", "." + array, true, ifWantedInExecutable, hidden})
	}
	return list
}

// defineLinkerSymbols defines what is still wanted and only the linker can know.
func (s *scanner) defineLinkerSymbols() {
	s.step(record.LinkerDefines, nil, None, None, 0)
	for _, f := range s.Libraries {
		s.bindVersionedReferences(f)
	}
	for _, d := range s.provides {
		if s.isWanted(d.Symbol) {
			s.defineByLinker(d, record.Provided)
		}
	}
	if s.Options.Kind != record.Relocatable {
		for _, b := range s.builtIns() {
			s.defineBuiltIn(b)
		}
		s.defineSectionBounds()
	}
	s.findBases()
}

func (s *scanner) isWanted(id SymbolID) bool {
	sym := &s.Globals[id]
	return !sym.DefinedHere() && (sym.Is(InObject) || sym.State == Undefined)
}

func (s *scanner) defineBuiltIn(b builtIn) {
	program := s.Options.Executable()
	if b.condition == never || b.condition == ifWantedInExecutable && !program {
		return
	}
	for name := range strings.FieldsSeq(b.names) {
		id := s.intern(name)
		forced := b.condition == always && !s.Globals[id].DefinedHere() || b.condition == alwaysInExecutable && program && !s.Globals[id].Is(Assigned)
		if forced || s.isWanted(id) {
			s.defineByLinker(LinkerSymbol{Symbol: id, Section: b.section, AtEnd: b.atEnd, Hidden: b.visibility == elf.STV_HIDDEN}, record.Provided)
			if b.section == MarkTLS {
				s.Globals[id].Type = uint8(elf.STT_TLS)
			} else if name == GOTName || name == "_DYNAMIC" {
				s.Globals[id].Type = uint8(elf.STT_OBJECT)
			}
		}
	}
}

// defineSectionBounds defines __start_X and __stop_X around each section whose name is a C identifier.
func (s *scanner) defineSectionBounds() {
	var present map[string]bool
	for id := range s.Globals {
		sym := &s.Globals[id]
		if !s.isWanted(SymbolID(id)) {
			continue
		}
		section, isStart := strings.CutPrefix(sym.Name, "__start_")
		if !isStart {
			section = strings.TrimPrefix(sym.Name, "__stop_")
		}
		if section == sym.Name {
			continue
		}
		if present == nil {
			present = s.undottedSectionNames()
		}
		if present[section] {
			s.defineByLinker(LinkerSymbol{Symbol: SymbolID(id), Section: section, AtEnd: !isStart}, record.Provided)
			if sym.Visibility == 0 {
				sym.Visibility = uint8(elf.STV_PROTECTED)
			}
		}
	}
}

func (s *scanner) undottedSectionNames() map[string]bool {
	names := map[string]bool{}
	for _, f := range s.Objects {
		for i := 1; i < f.Object.NumSections; i++ {
			if h := f.Object.Section(i); !f.Object.NameHasPrefix(h, ".") && !f.IsDuplicate(i) {
				names[f.Object.NameOf(h)] = true
			}
		}
	}
	return names
}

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
	if s.valueUsed[d.Symbol] {
		s.fail(report.Error("reassigned", "symbol", c.Name))
	}
	s.step(record.LinkerDefines, nil, d.Symbol, None, 0)
	s.defineByLinker(d, record.Assigned)
	s.Globals[d.Symbol].Flags |= Assigned
}

func (s *scanner) defineByLinker(d LinkerSymbol, rule record.Rule) {
	m := mention{state: Strong}
	if d.Hidden {
		m.raw.Other = uint8(elf.STV_HIDDEN)
	}
	s.noteMention(d.Symbol, &m)
	s.Journal.mention(d.Symbol, &m, rule, true)
	sym := &s.Globals[d.Symbol]
	s.Journal.change(d.Symbol, sym.State, Strong)
	sym.State, sym.File, sym.Index, sym.Type = Strong, None, uint32(len(s.LinkerSymbols)), uint8(elf.STT_NOTYPE)
	d.Base = None
	s.LinkerSymbols = append(s.LinkerSymbols, d)
	if d.Value != nil {
		for _, name := range d.Value.Symbols() {
			s.refer(s.setFlag(name, Required), &mention{state: Undefined}, record.Reference)
		}
	}
}

// LinkerSymbol gives how the linker defines a symbol, or nil if a file does.
func (p *Program) LinkerSymbol(id SymbolID) *LinkerSymbol {
	if p.IsGlobal(id) && p.Globals[id].File == None && p.Globals[id].State == Strong {
		return &p.LinkerSymbols[p.Globals[id].Index]
	}
	return nil
}

// findBases checks each assignment's symbols, and works out whether its value moves with the program.
func (s *scanner) findBases() {
	settled, open := map[SymbolID]bool{}, map[SymbolID]bool{}
	var moves func(id SymbolID) bool
	moves = func(id SymbolID) bool {
		d := s.LinkerSymbol(id)
		if d == nil || d.Value == nil {
			return s.InputSymbol(id).Section != elfio.Absolute
		}
		if !settled[id] {
			settled[id], open[id] = true, true
			for _, name := range d.Value.Symbols() {
				if used := s.Lookup(name); !s.Globals[used].DefinedHere() || open[used] {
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
			delete(open, id)
		}
		return d.Base != None
	}
	for _, d := range s.LinkerSymbols {
		moves(d.Symbol)
	}
}
