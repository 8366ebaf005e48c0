package synthetic

import (
	"cmp"
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// ld -r makes a partial link: it joins objects into one larger object. Sections of one name are
// joined and symbols are resolved, but nothing gets an address. So the output needs the tables that
// an object has: relocations and groups, carried over for the final link.

// Part is a section of a partial link's output. Parts[i] has the ELF section index i+1.
type Part struct {
	Name       string
	Statement  *script.Section // the script's description of it, or nil
	Sections   []resolve.SectionID
	Flags      elf.SectionFlag // those that a final link would drop
	Link, Info uint32
	Relocs     resolve.SectionID // the synthetic section that holds its relocations, or 0
}

type partialLink struct {
	*Sections
	partOf           []uint32 // by SectionID, the ELF index of the part that it joined
	partsByStatement map[*script.Section]uint32
	partsByName      map[string]uint32 // ELF indexes too
	relocsOf         map[uint32]uint32 // from a part's ELF index to that of its relocation table
	groups           []carriedGroup
}

type carriedGroup struct {
	object.Group
	file *resolve.File
	kind Kind
}

func (s *Sections) createPartial() {
	l := &partialLink{Sections: s, partOf: make([]uint32, s.p.NumSections), partsByName: map[string]uint32{}, partsByStatement: map[*script.Section]uint32{}, relocsOf: map[uint32]uint32{}}
	endOfCommons := s.Count()
	for _, f := range s.p.Objects {
		if !s.p.Options.DissolveGroups {
			l.addGroups(f) // ELF wants a group before its members
		}
	}
	l.addScriptsParts(endOfCommons)
	for _, f := range s.p.Objects {
		l.addSections(f)
	}
	for kind := NumKinds; kind < endOfCommons; kind++ {
		l.join(l.partFor(s.PatternOf(kind), s.OrphanName(kind)), s.ID(kind))
	}
	l.addNotes()
	l.addRelocTables()
	s.create(SymTab)
	s.create(SymTabIndexes)
	s.create(StrTab)
	s.create(SectionNames)
	l.indexSymbols()
	l.indexSectionSymbols()
	l.fillGroups()
}

// newPart adds a part, and gives its ELF index.
func (l *partialLink) newPart(name string) uint32 {
	l.Parts = append(l.Parts, Part{Name: name})
	return uint32(len(l.Parts))
}

func (l *partialLink) part(index uint32) *Part { return &l.Parts[index-1] }

func (l *partialLink) join(index uint32, id resolve.SectionID) {
	l.part(index).Sections = append(l.part(index).Sections, id)
}

// partOfItsOwn gives a synthetic section a part that nothing else joins.
func (l *partialLink) partOfItsOwn(kind Kind) uint32 {
	index := l.newPart(l.all[kind].Name)
	l.join(index, l.ID(kind))
	return index
}

// addScriptsParts makes a part for each of the script's output sections that has anything in it.
func (l *partialLink) addScriptsParts(endOfCommons Kind) {
	used := make([]bool, len(l.p.Script.Patterns))
	for id, pattern := range l.selection.Patterns {
		if pattern != sections.Orphan && l.selection.Fates[id].Live() {
			f, i := l.p.SectionFile(resolve.SectionID(id))
			used[pattern] = used[pattern] || l.header(f, i).Flags&elf.SHF_GROUP == 0
		}
	}
	for kind := NumKinds; kind < endOfCommons; kind++ {
		used[l.PatternOf(kind)] = true
	}
	isContent := func(inner script.Statement) bool {
		pattern, isPattern := inner.(*script.Pattern)
		return !isPattern || used[pattern.ID]
	}
	for _, statement := range l.p.Script.Statements {
		section, ok := statement.(*script.Section)
		if ok && section.Name != script.Discard && !l.selection.Withdrawn[section] && slices.ContainsFunc(section.Body, isContent) {
			index := l.newPart(section.Name)
			l.part(index).Statement, l.partsByStatement[section] = section, index
			l.partsByName[section.Name] = cmp.Or(l.partsByName[section.Name], index)
		}
	}
}

// partFor gives the part of a pattern's output section, or for an orphan the part of its name.
func (l *partialLink) partFor(pattern script.PatternID, name string) uint32 {
	if pattern != sections.Orphan {
		return l.partsByStatement[l.p.Script.Patterns[pattern].Output]
	}
	if l.partsByName[name] == 0 {
		l.partsByName[name] = l.newPart(name)
	}
	return l.partsByName[name]
}

// symtabIndex gives the ELF index of .symtab, which follows the last part.
func (l *partialLink) symtabIndex() uint32 { return uint32(len(l.Parts) + 1) }

func (l *partialLink) addGroups(f *resolve.File) {
	for _, g := range l.selection.LiveGroups(f) {
		kind := l.add(Section{Name: ".group", Type: elf.SHT_GROUP, Align: 4, EntrySize: 4})
		l.partOfItsOwn(kind)
		l.groups = append(l.groups, carriedGroup{g, f, kind})
	}
}

func (l *partialLink) header(f *resolve.File, i int) elfio.SectionHeader {
	h := f.Object.Section(i)
	if l.p.Options.DissolveGroups {
		h.Flags &^= elf.SHF_GROUP
	}
	return h
}

func (l *partialLink) addSections(f *resolve.File) {
	const staysApart = elf.SHF_GROUP | elf.SHF_LINK_ORDER // the final link may drop such sections one by one
	o := f.Object
	for i, fate := range l.selection.FatesOf(f) {
		if !fate.Live() {
			continue
		}
		id, h := f.SectionID(i), l.header(f, i)
		if h.Flags&elf.SHF_GROUP != 0 || h.Flags&staysApart != 0 && l.selection.Patterns[id] == sections.Orphan {
			l.partOf[id] = l.newPart(o.NameOf(h))
		} else {
			l.partOf[id] = l.partFor(l.selection.Patterns[id], o.NameOf(h))
		}
		l.join(l.partOf[id], id)
		l.part(l.partOf[id]).Flags |= h.Flags & (staysApart | elfio.FlagRetain | elfio.FlagExclude)
	}
	for i := range o.NumSections {
		h, index := o.Section(i), l.partOf[f.SectionID(i)]
		if index != 0 && h.Flags&elf.SHF_LINK_ORDER != 0 && int(h.Link) < o.NumSections {
			l.part(index).Link = l.partOf[f.SectionID(int(h.Link))]
		}
	}
}

func (l *partialLink) addNotes() {
	for _, kind := range []Kind{PropertyNote, BuildID} {
		l.create(kind)
		if l.Has(kind) {
			l.partOfItsOwn(kind)
		}
	}
	if stack := l.selection.Notes.Stack; stack != 0 {
		note := Section{Name: sections.StackNote, Type: elf.SHT_PROGBITS}
		if stack&elf.PF_X != 0 {
			note.Flags = elf.SHF_EXECINSTR
		}
		l.partOfItsOwn(l.add(note))
	}
}

// addRelocTables makes a table for each part that has relocations. writer/partial.go fills them.
func (l *partialLink) addRelocTables() {
	for i, part := range l.Parts {
		count, index := 0, uint32(i+1)
		for _, id := range part.Sections {
			if _, isSynthetic := l.KindOf(id); !isSynthetic {
				f, section := l.p.SectionFile(id)
				count += f.Object.Relocs(section).Count
			}
		}
		if count == 0 {
			continue
		}
		kind := l.add(l.relocTable(part.Name, count))
		l.relocsOf[index] = l.partOfItsOwn(kind)
		l.part(index).Relocs = l.ID(kind)
		table := l.part(l.relocsOf[index])
		table.Flags, table.Info = elf.SHF_INFO_LINK|part.Flags&elf.SHF_GROUP, index
	}
	for _, index := range l.relocsOf {
		l.part(index).Link = l.symtabIndex()
	}
}

// indexSectionSymbols makes a section's symbol that of its part, whose index in .symtab is the part's ELF index.
func (l *partialLink) indexSectionSymbols() {
	for _, f := range l.p.Objects {
		for i := range f.Object.FirstGlobal {
			if entry := f.Object.Symbol(i); entry.Type() == elf.STT_SECTION && entry.InSection() {
				l.symtab.indexes[f.SymbolID(i)] = l.partOf[l.p.SectionOf(f, entry)]
			}
		}
	}
}

// newSymTabIndexes makes .symtab_shndx, if there are so many sections that a symbol's 16 bits cannot name them all.
func (s *Sections) newSymTabIndexes() Section {
	if len(s.Parts) < int(elf.SHN_LORESERVE) {
		return Section{}
	}
	write := func(p *Placed, out []byte) {
		for i, entry := range p.symtab.entries {
			if index := p.symtabSymbol(entry.id).Section; elfio.ShortIndex(index) == uint16(elf.SHN_XINDEX) {
				le.PutUint32(out[4*i:], index)
			}
		}
	}
	return Section{Name: ".symtab_shndx", Type: elf.SHT_SYMTAB_SHNDX, Align: 4, EntrySize: 4, Size: 4 * uint64(len(s.symtab.entries)), Link: s.ID(SymTab), write: write}
}

// fillGroups writes each group: a word of flags, and then the ELF indexes of its members.
func (l *partialLink) fillGroups() {
	for n, g := range l.groups {
		words := make([]byte, 4)
		if g.Comdat {
			words[0] = elfio.GroupComdat
		}
		for i := range g.Len() {
			member := l.partOf[g.file.SectionID(g.Member(i))]
			if member != 0 {
				words = le.AppendUint32(words, member)
			}
			if table := l.relocsOf[member]; table != 0 {
				words = le.AppendUint32(words, table)
			}
		}
		l.all[g.kind].Data, l.all[g.kind].Size = words, uint64(len(words))
		l.Parts[n].Link, l.Parts[n].Info = l.symtabIndex(), l.symtab.indexes[g.file.SymbolID(g.Signature)]
	}
}
