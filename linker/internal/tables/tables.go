// Package tables scans the relocations, and from what they ask for plans everything that the
// linker adds of its own: the GOT, the PLT, copies of libraries' variables, space for COMMONs, and
// the tables that the dynamic loader reads. Only sizes and orders are known here, not addresses.
package tables

import (
	"debug/elf"
	"slices"
	"sync"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// Tables is the plan.
type Tables struct {
	*Planner
	Made []Made // by Kind, then each file's COMMONs
	// Host is the object that GNU ld files its own sections under. They follow that file's.
	Host *resolve.File

	GOT        []Word
	ModuleSlot uint64 // offset in .got of the pair that local-dynamic TLS shares
	Stubs      arch.PLT
	PLT        []resolve.SymbolID // in .plt, each with a slot in .got.plt
	DirectPLT  []resolve.SymbolID // in .plt.got, each jumping through its slot in .got
	Copies     []resolve.SymbolID // those that get a COPY relocation

	DynamicSymbols []NamedSymbol
	DynamicEntries []DynamicEntry
	Symbols        []NamedSymbol // of .symtab
	FirstGlobal    int
	Parts          []Part // the sections of a relocatable output

	Stack          elf.ProgFlag // 0 if there is to be no PT_GNU_STACK
	BranchTracking bool

	p         *resolve.Program
	kept      *sections.Selection
	log       *report.Log
	needs     []need  // by SymbolID
	entryOf   []int32 // by SymbolID, an index in entries; 0 for none
	entries   []Entry
	carriedAs []uint32 // by SymbolID
	findings  findings
	gotSymbol resolve.SymbolID

	variables     map[*resolve.File]map[variable][]resolve.SymbolID
	filledOrphans func() map[string]bool
}

// Made is a section that the linker makes.
type Made struct {
	Name      string
	Type      elf.SectionType
	Flags     elf.SectionFlag
	Align     uint64
	EntrySize uint64
	Size      uint64
	Data      []byte             // its bytes, as far as they are known without addresses
	Owner     *resolve.File      // for COMMONs, the file whose definitions won
	Holds     []resolve.SymbolID // the variables in it, in order
}

// Kind is an index in Made.
type Kind int32

// The sections that the linker can make. One of size 0 is left out.
const (
	Interp Kind = iota
	PropertyNote
	BuildID
	SysVHash
	GNUHash
	DynSym
	DynStr
	VersionIndexes
	VersionDefinitions
	VersionNeeds
	DynRelocs
	PLTRelocs
	PLT
	DirectPLT
	SecondPLT
	FrameHeader
	PLTFrames
	DirectPLTFrames
	SecondPLTFrames
	ReadOnlyCopies
	Dynamic
	GOTPLT
	GOT
	Copies
	SymTab
	StrTab
	SectionNames
	NumKinds
)

// Entry is what the linker made for one symbol.
type Entry struct {
	Slots     [arch.NumSlotKinds]uint32 // for each kind, one more than the index of its first Word
	PLT       int32                     // one more than its index in PLT
	DirectPLT int32                     // the same in DirectPLT
	PLTReloc  int32                     // index in .rela.plt, or None
	Dynamic   uint32                    // index in .dynsym
	// A COMMON or a copy lives at Offset in the section Storage; otherwise that is 0.
	Storage resolve.SectionID
	Offset  uint64
}

// Plan scans the relocations and sizes the tables.
func Plan(p *resolve.Program, kept *sections.Selection, log *report.Log) *Tables {
	t := &Tables{
		Planner: NewPlanner(p, kept), p: p, kept: kept, log: log, gotSymbol: p.Lookup(resolve.GOTName),
		needs: make([]need, p.NumSymbols), entryOf: make([]int32, p.NumSymbols), entries: make([]Entry, 1),
		variables: map[*resolve.File]map[variable][]resolve.SymbolID{},
	}
	t.filledOrphans = sync.OnceValue(func() map[string]bool { return kept.NonEmptyOrphans(p) })
	t.declareSections()
	t.planNotes()
	if p.Options.Kind == record.Relocatable {
		t.planPartial()
		return t
	}
	t.allocateCommons()
	t.scanRelocations()
	t.allocateCopies()
	t.allocateSlots()
	t.countDynamicRelocations()
	if p.Dynamic {
		t.planDynamic()
	}
	t.planFrames()
	t.planSymbolTable()
	return t
}

// ID gives the SectionID of a section that the linker makes.
func (t *Tables) ID(kind Kind) resolve.SectionID {
	return resolve.SectionID(t.p.NumSections) + resolve.SectionID(kind)
}

// NumSections counts the input sections and the linker's own.
func (t *Tables) NumSections() int { return t.p.NumSections + len(t.Made) }

// Has tells whether a section is in the output.
func (t *Tables) Has(kind Kind) bool { return t.Made[kind].Size > 0 }

// Entry gives what was made for a symbol; it is all zeros if nothing was.
func (t *Tables) Entry(id resolve.SymbolID) *Entry { return &t.entries[t.entryOf[id]] }

// edit is Entry for writing. It may move the other entries.
func (t *Tables) edit(id resolve.SymbolID) *Entry {
	if t.entryOf[id] == 0 {
		t.entryOf[id] = int32(len(t.entries))
		t.entries = append(t.entries, Entry{})
	}
	return t.Entry(id)
}

func (t *Tables) fill(kind Kind, data []byte) {
	t.Made[kind].Data, t.Made[kind].Size = data, uint64(len(data))
}

func (t *Tables) reserve(kind Kind, entries int) {
	t.Made[kind].Size = uint64(entries) * t.Made[kind].EntrySize
}

func (t *Tables) declareSections() {
	const r, rw, rx = elf.SHF_ALLOC, elf.SHF_ALLOC | elf.SHF_WRITE, elf.SHF_ALLOC | elf.SHF_EXECINSTR
	class := t.p.Arch.Class
	word, rel, relType, relSize := class.Word(), ".rel", elf.SHT_REL, class.RelocSize(t.p.Arch.Rela)
	gnuHashEntry := uint64(4)
	if t.p.Arch.Rela {
		rel, relType, gnuHashEntry = ".rela", elf.SHT_RELA, 0
	}
	made := func(name string, kind elf.SectionType, flags elf.SectionFlag, align, entrySize uint64) Made {
		return Made{Name: name, Type: kind, Flags: flags, Align: align, EntrySize: entrySize}
	}
	frames := made(".eh_frame", elf.SHT_PROGBITS, r, word, 0)
	t.Made = []Made{
		Interp:             made(".interp", elf.SHT_PROGBITS, r, 1, 0),
		PropertyNote:       made(sections.PropertyNote, elf.SHT_NOTE, r, word, 0),
		BuildID:            made(".note.gnu.build-id", elf.SHT_NOTE, r, 4, 0),
		SysVHash:           made(".hash", elf.SHT_HASH, r, word, 4),
		GNUHash:            made(".gnu.hash", elf.SHT_GNU_HASH, r, word, gnuHashEntry),
		DynSym:             made(".dynsym", elf.SHT_DYNSYM, r, word, class.SymbolSize()),
		DynStr:             made(".dynstr", elf.SHT_STRTAB, r, 1, 0),
		VersionIndexes:     made(".gnu.version", elf.SHT_GNU_VERSYM, r, 2, 2),
		VersionDefinitions: made(".gnu.version_d", elf.SHT_GNU_VERDEF, r, word, 0),
		VersionNeeds:       made(".gnu.version_r", elf.SHT_GNU_VERNEED, r, word, 0),
		DynRelocs:          made(rel+".dyn", relType, r, word, relSize),
		PLTRelocs:          made(rel+".plt", relType, r|elf.SHF_INFO_LINK, word, relSize),
		PLT:                made(".plt", elf.SHT_PROGBITS, rx, 16, 16),
		DirectPLT:          made(".plt.got", elf.SHT_PROGBITS, rx, 8, 8),
		SecondPLT:          made(".plt.sec", elf.SHT_PROGBITS, rx, 16, 16),
		FrameHeader:        made(".eh_frame_hdr", elf.SHT_PROGBITS, r, 4, 0),
		PLTFrames:          frames,
		DirectPLTFrames:    frames,
		SecondPLTFrames:    frames,
		ReadOnlyCopies:     made(".data.rel.ro", elf.SHT_PROGBITS, rw, 1, 0),
		Dynamic:            made(".dynamic", elf.SHT_DYNAMIC, rw, word, class.DynamicSize()),
		GOTPLT:             made(".got.plt", elf.SHT_PROGBITS, rw, word, word),
		GOT:                made(".got", elf.SHT_PROGBITS, rw, word, word),
		Copies:             made(".dynbss", elf.SHT_NOBITS, rw, 1, 0),
		SymTab:             made(".symtab", elf.SHT_SYMTAB, 0, word, class.SymbolSize()),
		StrTab:             made(".strtab", elf.SHT_STRTAB, 0, 1, 0),
		SectionNames:       made(".shstrtab", elf.SHT_STRTAB, 0, 1, 0),
	}
}

// SymbolOf gives the symbol that an entry of one of the linker's tables is for, or None.
func (t *Tables) SymbolOf(kind Kind, index int) resolve.SymbolID {
	pick := func(ids []resolve.SymbolID, index int) resolve.SymbolID {
		if index < 0 || index >= len(ids) {
			return resolve.None
		}
		return ids[index]
	}
	switch kind {
	case GOT:
		return t.GOT[index].Symbol
	case GOTPLT:
		return pick(t.PLT, index-ReservedSlots)
	case PLT:
		if t.p.Dynamic {
			index-- // the header
		}
		return pick(t.PLT, index)
	case SecondPLT:
		return t.PLT[index]
	case DirectPLT:
		return t.DirectPLT[index]
	case PLTRelocs:
		return pick(t.PLT, slices.IndexFunc(t.PLT, func(id resolve.SymbolID) bool { return int(t.Entry(id).PLTReloc) == index }))
	case DynSym, VersionIndexes:
		return max(t.DynamicSymbols[index].ID, resolve.None)
	case SymTab:
		return max(t.Symbols[index].ID, resolve.None)
	}
	return resolve.None
}
