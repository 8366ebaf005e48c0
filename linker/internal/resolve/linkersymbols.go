package resolve

import (
	"debug/elf"
	"strings"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/record"
)

// LinkerSymbol is a symbol that the linker defines. Most get their values from the script, as _end
// does. The rest stand for places that a script cannot name.
type LinkerSymbol struct {
	Symbol SymbolID
	Hidden bool // by the definition itself, and not only by a reference

	Assignment *script.Assignment // the last to give it a value, or nil
	Within     []*script.Section  // for each of its assignments, the output section that it is inside, or nil
	Reads      []SymbolID         // the symbols in their expressions
	moves      bool               // that value is an address, and moves with the program
	// Replaced is the object whose own definition the script overrules, or nil. An expression can still read it.
	Replaced      *File
	ReplacedIndex int

	Place   Place  // where it is, if it has no Assignment
	Section string // the output section, for SectionStart and SectionEnd
}

// IsConstant tells whether the symbol is a plain number, which does not move with the program.
func (d *LinkerSymbol) IsConstant() bool { return d.Assignment != nil && !d.moves }

func (d *LinkerSymbol) replace(f *File, index int) {
	if d.Replaced == nil {
		d.Replaced, d.ReplacedIndex = f, index
	}
}

// Place is something that the linker has a symbol for, whatever the script says.
type Place uint8

const (
	SectionStart Place = iota + 1
	SectionEnd
	FileHeader
	GOTBase
	DynamicTable
	FrameIndex
	ThreadLocalBase
)

// GOTName is the symbol at the base of the global offset table.
const GOTName = "_GLOBAL_OFFSET_TABLE_"

// defineLinkerSymbols defines what is still wanted and only the linker can know.
func (s *scanner) defineLinkerSymbols() {
	s.step(record.LinkerDefines, nil, None, None, 0)
	for _, f := range s.Libraries {
		s.bindVersionedReferences(f)
	}
	s.finishScript()
	s.provide() // assignments.go
	if o := s.Options; o.Kind != record.Relocatable {
		if !o.Flat { // a flat binary has no headers, and GNU ld makes none of its own sections for one
			s.defineBuiltIns()
		}
		s.defineSectionBounds()
	}
	s.findWhatMoves()
}

func (s *scanner) defineBuiltIns() {
	define := func(name string, place Place, kind elf.SymType, evenIfUnwanted bool) {
		if id := s.intern(name); s.isWanted(id) || evenIfUnwanted && !s.Globals[id].DefinedHere() {
			s.defineByLinker(LinkerSymbol{Symbol: id, Place: place, Hidden: true}, record.Provided)
			s.Globals[id].Type = uint8(kind)
		}
	}
	define("__ehdr_start", FileHeader, elf.STT_NOTYPE, false)
	define(GOTName, GOTBase, elf.STT_OBJECT, true)
	if s.Dynamic {
		define("_DYNAMIC", DynamicTable, elf.STT_OBJECT, true)
	}
	if s.Options.EHFrameHeader {
		define("__GNU_EH_FRAME_HDR", FrameIndex, elf.STT_NOTYPE, true)
	}
	define("_TLS_MODULE_BASE_", ThreadLocalBase, elf.STT_TLS, false)
}

// isWanted tells whether something refers to a name that the output does not define.
func (s *scanner) isWanted(id SymbolID) bool {
	sym := &s.Globals[id]
	return !sym.DefinedHere() && (sym.Is(InObject) || sym.State == Undefined)
}

// defineSectionBounds defines __start_X and __stop_X around a section X, if they are wanted.
// That works for names with no leading dot, since C code could not spell the others.
func (s *scanner) defineSectionBounds() {
	var present map[string]bool
	for id := range s.Globals {
		sym := &s.Globals[id]
		if !s.isWanted(SymbolID(id)) {
			continue
		}
		place, section := SectionStart, strings.TrimPrefix(sym.Name, "__start_")
		if section == sym.Name {
			place, section = SectionEnd, strings.TrimPrefix(sym.Name, "__stop_")
		}
		if section == sym.Name {
			continue
		}
		if present == nil {
			present = s.undottedSectionNames()
		}
		if present[section] {
			s.defineByLinker(LinkerSymbol{Symbol: SymbolID(id), Place: place, Section: section}, record.Provided)
			if sym.HasDefaultVisibility() {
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

// defineByLinker defines a symbol, whatever definition a file has given it.
func (s *scanner) defineByLinker(d LinkerSymbol, rule record.Rule) {
	if earlier := s.LinkerSymbol(d.Symbol); earlier != nil {
		d.Hidden, d.Replaced, d.ReplacedIndex = d.Hidden || earlier.Hidden, earlier.Replaced, earlier.ReplacedIndex
		d.Within, d.Reads = append(earlier.Within, d.Within...), append(earlier.Reads, d.Reads...)
	} else if f, index := s.DefiningFile(d.Symbol); f != nil && f.Object != nil {
		d.replace(f, index)
	}
	m := mention{state: Strong}
	if d.Hidden {
		m.entry.Other = uint8(elf.STV_HIDDEN)
	}
	s.noteMention(d.Symbol, &m)
	s.Journal.mention(d.Symbol, &m, rule, true)
	sym := &s.Globals[d.Symbol]
	s.Journal.change(d.Symbol, sym.State, Strong)
	sym.State, sym.File, sym.Index, sym.Type = Strong, None, uint32(len(s.LinkerSymbols)), uint8(elf.STT_NOTYPE)
	s.LinkerSymbols = append(s.LinkerSymbols, d)
}

// LinkerSymbol gives how the linker defines a symbol, or nil if a file does.
func (p *Program) LinkerSymbol(id SymbolID) *LinkerSymbol {
	if p.IsGlobal(id) && p.Globals[id].File == None && p.Globals[id].State == Strong {
		return &p.LinkerSymbols[p.Globals[id].Index]
	}
	return nil
}
