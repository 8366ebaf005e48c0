package synthetic

import (
	"debug/elf"
	"encoding/binary"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// Section is one synthetic section. One that is empty is left out of the output.
type Section struct {
	Name      string
	Type      elf.SectionType
	Flags     elf.SectionFlag
	Align     uint64
	EntrySize uint64
	Size      uint64

	// A section header names related sections in its fields sh_link and sh_info. Link and
	// InfoSection are 0 where there is none, and Info is sh_info when that is a plain number.
	// Only a section that has a Link can have either.
	Link, InfoSection resolve.SectionID
	Info              uint32

	// Its bytes are Data, if they do not depend on addresses. Otherwise write makes them after layout.
	Data  []byte
	write func(p *Placed, out []byte)

	symbolAt func(index int) resolve.SymbolID // in a table, the symbol that an entry is for

	Owner        *resolve.File // of a block of COMMONs, the file whose definitions won
	hasVariables bool          // some variable lives in it, and needs an address even if it has no size
}

// IsEmpty tells whether the section can be left out of the output.
func (s *Section) IsEmpty() bool { return s.Size == 0 && !s.hasVariables }

// Most synthetic sections have one of these three sets of flags.
const (
	readOnly   = elf.SHF_ALLOC
	writable   = elf.SHF_ALLOC | elf.SHF_WRITE
	executable = elf.SHF_ALLOC | elf.SHF_EXECINSTR
)

var le = binary.LittleEndian

// Sections is the result of the pass.
type Sections struct {
	Parts   []Part                                  // the sections of ld -r's output; nil in any other link
	Emitted map[resolve.SectionID]resolve.SectionID // under --emit-relocs, each input section's table of relocations

	p         *resolve.Program
	selection *sections.Selection
	needs     *relocs.Needs
	log       *report.Log
	word      uint64 // the size of an address

	all   []Section // by Kind
	auxOf []int32   // by SymbolID, an index in aux; 0 for a symbol that has nothing
	aux   []SymbolAux

	// What the sections hold. Each type is declared in its section's file.
	copies   copySpace
	got      gotContents
	plt      pltContents
	packed   []packedPlace
	dynsym   dynsymContents
	versions versionContents
	dynstr   stringTable
	symtab   symtabContents
}

// SymbolAux is what the synthetic sections hold for one symbol. Few symbols have any.
type SymbolAux struct {
	DynSymIndex uint32 // 0 if it is not in .dynsym
	// A COMMON or a copy lives at Offset in the section Storage. For any other symbol Storage is 0.
	Storage resolve.SectionID
	Offset  uint64

	// Each of these is an index plus one, so that 0 means none.
	slots     [arch.NumSlotKinds]uint32 // of its first word in .got, for each kind of slot
	plt       uint32                    // among the functions of .plt
	directPLT uint32                    // among those of .plt.got
	pltReloc  uint32                    // in .rela.plt
}

// Create decides what goes into each synthetic section, and so how large it is.
func Create(p *resolve.Program, selection *sections.Selection, needs *relocs.Needs, log *report.Log) *Sections {
	s := &Sections{
		p: p, selection: selection, needs: needs, log: log, word: p.Arch.Class.Word(),
		all: make([]Section, NumKinds), auxOf: make([]int32, p.NumSymbols), aux: make([]SymbolAux, 1),
	}
	if p.Options.AllocatesCommons() {
		s.allocateCommons()
	}
	if p.Options.Kind == record.Relocatable {
		s.createPartial()
		return s
	}
	// Several sections describe the same things, so those are listed and numbered first.
	s.allocateCopies()
	s.allocateGOTAndPLT()
	s.listPackedPlaces()
	if p.Dynamic {
		s.listDynamicSymbols()
		s.numberVersions()
	}
	for kind := range NumKinds {
		s.create(kind)
	}
	s.addEmittedTables()
	return s
}

func (s *Sections) create(kind Kind) {
	section := constructors[kind](s)
	if section.Data != nil {
		section.Size = uint64(len(section.Data))
	}
	s.all[kind] = section
}

// add makes a section of a kind that has no constant.
func (s *Sections) add(section Section) Kind {
	s.all = append(s.all, section)
	return s.Count() - 1
}

// Count gives the number of kinds in this link.
func (s *Sections) Count() Kind { return Kind(len(s.all)) }

// Get gives a copy of a section, so that no later pass can change it.
func (s *Sections) Get(kind Kind) Section { return s.all[kind] }

// Has tells whether a section has any bytes.
func (s *Sections) Has(kind Kind) bool { return s.all[kind].Size > 0 }

// ID gives a synthetic section's SectionID. These follow the IDs of the input sections.
func (s *Sections) ID(kind Kind) resolve.SectionID {
	return resolve.SectionID(s.p.NumSections) + resolve.SectionID(kind)
}

// KindOf is the reverse of ID. It returns false for an input section.
func (s *Sections) KindOf(id resolve.SectionID) (Kind, bool) {
	kind := Kind(int(id) - s.p.NumSections)
	return kind, kind >= 0
}

// NumSectionIDs counts the input sections and the synthetic ones.
func (s *Sections) NumSectionIDs() int { return s.p.NumSections + len(s.all) }

// Aux gives what the synthetic sections hold for a symbol. It is all zeros if they hold nothing.
func (s *Sections) Aux(id resolve.SymbolID) SymbolAux { return s.aux[s.auxOf[id]] }

// editAux is Aux for writing. The pointer is good only until the next call.
func (s *Sections) editAux(id resolve.SymbolID) *SymbolAux {
	if s.auxOf[id] == 0 {
		s.auxOf[id] = int32(len(s.aux))
		s.aux = append(s.aux, SymbolAux{})
	}
	return &s.aux[s.auxOf[id]]
}

// SymbolAt gives the symbol that an entry of a table is for, or None.
func (s *Sections) SymbolAt(kind Kind, index int) resolve.SymbolID {
	if find := s.all[kind].symbolAt; find != nil {
		return find(index)
	}
	return resolve.None
}

// symbolsAfter makes the symbolAt of a table that has some reserved entries, then one for each symbol.
func symbolsAfter(reserved int, ids []resolve.SymbolID) func(int) resolve.SymbolID {
	return func(index int) resolve.SymbolID {
		if index < reserved || index-reserved >= len(ids) {
			return resolve.None
		}
		return max(ids[index-reserved], resolve.None)
	}
}
