package synthetic

import (
	"debug/elf"
	"math"
	"path"
	"strings"
	"sync"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

type symtabContents struct {
	entries     []symtabEntry
	firstGlobal int
	namesSize   uint64
	indexes     []uint32 // for ld -r and --emit-relocs, each symbol's index in entries, by SymbolID
}

// symtabEntry is an entry of .symtab. Some entries are for no symbol of the inputs:
//
//   - An object's null symbol stands for an STT_FILE entry with the object's name.
//   - None stands for an STT_FILE entry with no name, and at index 0 for the null entry.
//   - None - n stands for the symbol of output section n, which only ld -r makes.
//   - firstVersionEntry + n stands for the absolute symbol that names the output's version n.
type symtabEntry struct {
	id resolve.SymbolID
	// name is the offset of its name in .strtab. While entries are listed, it is the name's length.
	name uint32
}

const firstVersionEntry resolve.SymbolID = math.MinInt32

func (s *Sections) isVersionEntry(id resolve.SymbolID) bool {
	return id < firstVersionEntry+resolve.SymbolID(len(s.p.Versions))
}

// newSymTab makes .symtab, the full symbol table. Nothing reads it when the program runs: it is for
// debuggers and for tools such as nm, and -s leaves it out.
func (s *Sections) newSymTab() Section {
	if o := s.p.Options; o.StripAll && o.Kind != record.Relocatable && !o.EmitRelocs || o.Flat {
		return Section{}
	}
	s.listSymbols()
	size := s.p.Arch.Class.SymbolSize()
	return Section{
		Name: ".symtab", Type: elf.SHT_SYMTAB, Align: s.word, EntrySize: size, Size: size * uint64(len(s.symtab.entries)),
		Link: s.ID(StrTab), Info: uint32(s.symtab.firstGlobal), write: (*Placed).writeSymTab,
		symbolAt: func(index int) resolve.SymbolID { return max(s.symtab.entries[index].id, resolve.None) },
	}
}

// newStrTab makes .strtab, which holds the names of .symtab's entries.
func (s *Sections) newStrTab() Section {
	return Section{Name: ".strtab", Type: elf.SHT_STRTAB, Align: 1, Size: s.symtab.namesSize, write: (*Placed).writeStrTab}
}

// listSymbols lists each object's local symbols, then the global ones that became local, and then
// the rest. ELF requires all local symbols to come first.
func (s *Sections) listSymbols() {
	entries := []symtabEntry{{id: resolve.None}}
	for n := 1; n <= len(s.Parts); n++ {
		entries = append(entries, symtabEntry{id: resolve.SymbolID(resolve.None - n)})
	}
	locals := make([][]symtabEntry, len(s.p.Objects))
	nonEmptyOrphans := sync.OnceValue(func() map[string]bool { return s.selection.NonEmptyOrphans(s.p) })
	parallel.For(len(locals), func(n int) { locals[n] = s.localSymbols(s.p.Objects[n], nonEmptyOrphans) })
	for _, list := range locals {
		entries = append(entries, list...)
	}
	hidden, globals := s.globalSymbols()
	if len(hidden) > 0 && len(entries) > 1 { // an unnamed file entry, so that they do not seem to be the last file's
		entries = append(entries, symtabEntry{id: resolve.None})
	}
	entries = append(entries, hidden...)

	t := &s.symtab
	t.firstGlobal, t.entries, t.namesSize = len(entries), append(entries, globals...), 1
	for i := range t.entries {
		if length := t.entries[i].name; length > 0 {
			t.entries[i].name = uint32(t.namesSize)
			t.namesSize += uint64(length) + 1
		}
	}
}

func (s *Sections) entryFor(id resolve.SymbolID) symtabEntry {
	return symtabEntry{id, uint32(len(s.symtabName(id)))}
}

func (s *Sections) localSymbols(f *resolve.File, nonEmptyOrphans func() map[string]bool) (list []symtabEntry) {
	o := s.p.Options
	for i := 1; i < f.Object.FirstGlobal; i++ {
		entry, id := f.Object.Symbol(i), f.SymbolID(i)
		if entry.Type() == elf.STT_SECTION || s.needs.Traits[id]&relocs.Discarded != 0 || entry.Type() == elf.STT_FILE && o.StripDebug {
			continue
		}
		name := f.Object.NameAt(entry)
		isMerged := entry.InSection() && s.selection.Fates[f.SectionID(int(entry.Section))] == sections.Merged
		isUnwanted := name == "" || o.DiscardLocals || o.StripAll || strings.HasPrefix(name, ".L") && (isMerged && !o.KeepLabels || o.DiscardLabels) || !s.isRetained(name)
		if isUnwanted && s.needs.Of(id)&relocs.NeedsSymbolEntry == 0 {
			continue
		}
		if s.isInEmptyOrphan(f, entry) && !nonEmptyOrphans()[f.Object.SectionName(int(entry.Section))] {
			continue // its output section has no bytes, and so no header to refer to
		}
		if list == nil && entry.Type() != elf.STT_FILE {
			list = append(list, s.entryFor(f.FirstLocal)) // the object does not name its source, so its own name serves
		}
		list = append(list, symtabEntry{id, uint32(len(name))})
	}
	return list
}

func (s *Sections) isInEmptyOrphan(f *resolve.File, entry elfio.Symbol) bool {
	return s.p.Options.Kind != record.Relocatable && !s.p.Options.EmitRelocs && entry.InSection() &&
		s.selection.Patterns[f.SectionID(int(entry.Section))] == sections.Orphan && f.Object.Section(int(entry.Section)).Size == 0
}

func (s *Sections) globalSymbols() (hidden, globals []symtabEntry) {
	globals = make([]symtabEntry, 0, len(s.p.Globals))
	for id := range resolve.SymbolID(len(s.p.Globals)) {
		switch {
		case !s.isListed(id):
		case !s.isRetained(s.p.Globals[id].Name) && s.needs.Of(id)&relocs.NeedsSymbolEntry == 0:
		case s.p.Globals[id].Is(resolve.ForcedLocal) && !s.gnuLeavesGlobal(id):
			hidden = append(hidden, s.entryFor(id))
		default:
			globals = append(globals, s.entryFor(id))
		}
	}
	for n, version := range s.p.Versions {
		if s.p.Dynamic && s.isRetained(version.Name) {
			globals = append(globals, s.entryFor(firstVersionEntry+resolve.SymbolID(n)))
		}
	}
	return hidden, globals
}

// isRetained tells whether --retain-symbols-file, if it is given, lists a name.
func (s *Sections) isRetained(name string) bool {
	retained := s.p.Options.RetainedSymbols
	return retained == nil || retained[name]
}

// isListed leaves out the global symbols that only libraries mention, and those that the link dropped.
func (s *Sections) isListed(id resolve.SymbolID) bool {
	sym := &s.p.Globals[id]
	switch {
	case s.Aux(id).DynSymIndex != 0:
		return true
	case !sym.Is(resolve.InObject) || s.needs.Traits[id]&relocs.Discarded != 0:
		return false
	case s.p.Options.Kind == record.Relocatable:
		return true
	case sym.Name == resolve.GOTName:
		return s.Has(GOTPLT)
	case sym.Name == "__GNU_EH_FRAME_HDR":
		return s.Has(EHFrameHeader)
	}
	// GNU ld lists a name that stays undefined only if something has marked it as needed.
	isMarked := sym.State == resolve.Undefined && (sym.Is(resolve.Required) || s.p.Options.CollectGarbage) || s.p.Options.EmitRelocs
	return sym.DefinedHere() || isMarked && s.selection.IsReached(id)
}

func (s *Sections) symtabName(id resolve.SymbolID) string {
	if s.isVersionEntry(id) {
		return s.p.Versions[id-firstVersionEntry].Name
	}
	if s.p.IsGlobal(id) {
		name := s.p.Globals[id].Name
		if version := s.p.ImportedVersion(id); version != "" {
			return resolve.BareName(name) + "@" + version
		}
		return name
	}
	switch f, index := s.p.DefiningFile(id); {
	case index != 0:
		return f.Object.SymbolName(index)
	case f.Kind == record.MemberFile:
		return f.MemberName()
	default:
		return path.Base(f.Path)
	}
}

func (p *Placed) writeSymTab(out []byte) {
	size := p.p.Arch.Class.SymbolSize()
	for i, address := range p.layout.SectionSymbols() {
		out = out[size:]
		p.writer(out).Symbol(elfio.Symbol{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_SECTION), Section: uint32(i + 1), Value: address})
	}
	parallel.Chunks(len(p.symtab.entries), func(i int) {
		if i == 0 {
			return // the null entry is all zeros
		}
		entry := p.symtabSymbol(p.symtab.entries[i].id)
		entry.NameOffset = p.symtab.entries[i].name
		if i < p.symtab.firstGlobal && entry.Bind() != elf.STB_LOCAL {
			entry.Info, entry.Other = elf.ST_INFO(elf.STB_LOCAL, entry.Type()), 0
		}
		p.writer(out[uint64(i)*size:]).Symbol(entry)
	})
}

func (p *Placed) symtabSymbol(id resolve.SymbolID) elfio.Symbol {
	switch {
	case p.isVersionEntry(id):
		return versionSymbol()
	case id < resolve.None:
		return elfio.Symbol{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_SECTION), Section: uint32(resolve.None - id)}
	case id == resolve.None || p.isNullSymbol(id):
		return elfio.Symbol{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_FILE), Section: elfio.Absolute}
	}
	entry := p.symbolEntry(id)
	if entry.Section == elfio.Undefined && p.hasCanonicalPLT(id) { // as in .dynsym
		entry.Value = p.PLTAddress(id)
	}
	return entry
}

func (s *Sections) isNullSymbol(id resolve.SymbolID) bool {
	if s.p.IsGlobal(id) {
		return false
	}
	_, index := s.p.DefiningFile(id)
	return index == 0
}

func (p *Placed) writeStrTab(out []byte) {
	parallel.Chunks(len(p.symtab.entries), func(i int) {
		if entry := p.symtab.entries[i]; entry.name != 0 {
			copy(out[entry.name:], p.symtabName(entry.id))
		}
	})
}
