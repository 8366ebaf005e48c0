package resolve

import (
	"debug/elf"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// Definition is a symbol that no file defines: either a Value, or a spot in the layout.
type Definition struct {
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

// when says in which links the linker defines one of its symbols.
type when uint8

const (
	ifWanted when = iota
	ifWantedInProgram
	alwaysInProgram // and in a library if wanted
	always
	never
)

func onlyIf(condition bool, w when) when {
	if condition {
		return w
	}
	return never
}

type builtIn struct {
	names      string
	section    string
	atEnd      bool
	when       when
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
		{"__executable_start", MarkImage, false, ifWantedInProgram, visible},
		{"__ehdr_start", MarkImage, false, ifWanted, hidden},
		{"etext _etext __etext", MarkTextEnd, false, ifWanted, visible},
		{"edata", MarkDataEnd, false, ifWanted, visible},
		{"_edata", MarkDataEnd, false, alwaysInProgram, visible},
		{"__bss_start", MarkBSS, false, alwaysInProgram, visible},
		{"end", MarkEnd, false, ifWanted, visible},
		{"_end", MarkEnd, false, alwaysInProgram, visible},
		{GOTName, MarkGOT, false, always, hidden},
		{"_DYNAMIC", ".dynamic", false, onlyIf(s.Dynamic, always), hidden},
		{"__GNU_EH_FRAME_HDR", ".eh_frame_hdr", false, onlyIf(s.Options.FrameHeader, always), hidden},
		{"__" + rel + "_iplt_start", "." + rel + ".plt", false, fixed, hidden},
		{"__" + rel + "_iplt_end", "." + rel + ".plt", true, fixed, hidden},
		{"__tdata_start", ".tdata", false, ifWantedInProgram, hidden},
		{"_TLS_MODULE_BASE_", MarkTLS, s.Options.Executable(), ifWanted, hidden},
	}
	for _, array := range []string{"preinit_array", "init_array", "fini_array"} {
		list = append(list,
			builtIn{"__" + array + "_start", "." + array, false, ifWantedInProgram, hidden},
			builtIn{"__" + array + "_end", "." + array, true, ifWantedInProgram, hidden})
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
		if s.isOpen(d.Symbol) {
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

func (s *scanner) isOpen(id SymbolID) bool {
	sym := &s.Globals[id]
	return !sym.DefinedHere() && (sym.Is(InObject) || sym.State == Undefined)
}

func (s *scanner) defineBuiltIn(b builtIn) {
	program := s.Options.Executable()
	if b.when == never || b.when == ifWantedInProgram && !program {
		return
	}
	for name := range strings.FieldsSeq(b.names) {
		id := s.intern(name)
		forced := b.when == always && !s.Globals[id].DefinedHere() || b.when == alwaysInProgram && program && !s.Globals[id].Is(Assigned)
		if forced || s.isOpen(id) {
			s.defineByLinker(Definition{Symbol: id, Section: b.section, AtEnd: b.atEnd, Hidden: b.visibility == elf.STV_HIDDEN}, record.Provided)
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
		if !s.isOpen(SymbolID(id)) {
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
			s.defineByLinker(Definition{Symbol: SymbolID(id), Section: section, AtEnd: !isStart}, record.Provided)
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
	d := Definition{Symbol: s.intern(c.Name), Value: c.Value, Hidden: c.Hidden}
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

func (s *scanner) defineByLinker(d Definition, rule record.Rule) {
	m := mention{state: Strong}
	if d.Hidden {
		m.raw.Other = uint8(elf.STV_HIDDEN)
	}
	s.notice(d.Symbol, &m)
	s.Journal.mention(d.Symbol, &m, rule, true)
	sym := &s.Globals[d.Symbol]
	s.Journal.change(d.Symbol, sym.State, Strong)
	sym.State, sym.File, sym.Index, sym.Type = Strong, None, uint32(len(s.Definitions)), uint8(elf.STT_NOTYPE)
	d.Base = None
	s.Definitions = append(s.Definitions, d)
	if d.Value != nil {
		for _, name := range d.Value.Symbols() {
			s.refer(s.mark(name, Required), &mention{state: Undefined}, record.Reference)
		}
	}
}

// Definition gives how the linker defines a symbol, or nil if a file does.
func (p *Program) Definition(id SymbolID) *Definition {
	if p.IsGlobal(id) && p.Globals[id].File == None && p.Globals[id].State == Strong {
		return &p.Definitions[p.Globals[id].Index]
	}
	return nil
}

// findBases checks each assignment's symbols, and works out whether its value moves with the program.
func (s *scanner) findBases() {
	settled, open := map[SymbolID]bool{}, map[SymbolID]bool{}
	var moves func(id SymbolID) bool
	moves = func(id SymbolID) bool {
		d := s.Definition(id)
		if d == nil || d.Value == nil {
			return s.Raw(id).Section != elfio.Absolute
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
	for _, d := range s.Definitions {
		moves(d.Symbol)
	}
}
