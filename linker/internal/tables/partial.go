package tables

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// ld -r joins objects into one object. Sections of one name are joined and symbols are resolved,
// but nothing gets an address: the relocations and groups are carried over for the next link.

// Part is a section of a relocatable output. Parts[i] has the ELF section index i+1.
type Part struct {
	Name       string
	Sections   []resolve.SectionID
	Flags      elf.SectionFlag // those that a final link would drop
	Link, Info uint32
	Relocs     Kind // the section that holds its relocations, or 0
}

type partialPlanner struct {
	*Tables
	partOf []uint32 // by SectionID, the ELF index of its part
	byName map[string]uint32
	groups []carriedGroup
}

type carriedGroup struct {
	object.Group
	file *resolve.File
	kind Kind
}

func (t *Tables) planPartial() {
	pp := &partialPlanner{Tables: t, partOf: make([]uint32, t.p.NumSections), byName: map[string]uint32{}}
	if t.p.Options.DefineCommon {
		t.allocateCommons()
	}
	commons := t.Made[NumKinds:]
	for _, f := range t.p.Objects {
		pp.addGroups(f) // ELF wants a group before its members
	}
	for _, f := range t.p.Objects {
		pp.addSections(f)
	}
	for i, block := range commons {
		name := sections.Rules[sections.RuleFor(block.Name)].Output
		part := &t.Parts[pp.partNamed(name)-1]
		part.Sections = append(part.Sections, t.ID(NumKinds+Kind(i)))
	}
	pp.addNotes()
	relocsOf := pp.addRelocTables()
	t.planSymbolTable()
	t.carriedAs = make([]uint32, t.p.NumSymbols)
	for i, s := range t.Symbols {
		if s.ID >= 0 {
			t.carriedAs[s.ID] = uint32(i)
		}
	}
	for _, f := range t.p.Objects {
		pp.carrySectionSymbols(f)
	}
	pp.fillGroups(relocsOf)
}

func (pp *partialPlanner) addMade(m Made) Kind {
	kind := Kind(len(pp.Made))
	pp.Made = append(pp.Made, m)
	pp.Parts = append(pp.Parts, Part{Name: m.Name, Sections: []resolve.SectionID{pp.ID(kind)}})
	return kind
}

func (pp *partialPlanner) addGroups(f *resolve.File) {
	for _, g := range f.Object.Groups {
		if g.Len() == 0 || !pp.kept.Fates[f.SectionID(g.Member(0))].Live() {
			continue
		}
		kind := pp.addMade(Made{Name: ".group", Type: elf.SHT_GROUP, Align: 4, EntrySize: 4})
		pp.groups = append(pp.groups, carriedGroup{g, f, kind})
		signature := f.SymbolID(g.Signature)
		pp.needs[signature], pp.Traits[signature] = needListing, pp.Traits[signature]&^Dead
	}
}

func (pp *partialPlanner) partNamed(name string) uint32 {
	if pp.byName[name] == 0 {
		pp.Parts = append(pp.Parts, Part{Name: name})
		pp.byName[name] = uint32(len(pp.Parts))
	}
	return pp.byName[name]
}

func (pp *partialPlanner) addSections(f *resolve.File) {
	const alone = elf.SHF_GROUP | elf.SHF_LINK_ORDER // the next link may drop these one by one
	o := f.Object
	for i := range o.NumSections {
		id, h := f.SectionID(i), o.Section(i)
		if !pp.kept.Fates[id].Live() {
			continue
		}
		if h.Flags&alone != 0 {
			pp.Parts = append(pp.Parts, Part{Name: o.NameOf(h)})
			pp.partOf[id] = uint32(len(pp.Parts))
		} else {
			pp.partOf[id] = pp.partNamed(o.NameOf(h))
		}
		part := &pp.Parts[pp.partOf[id]-1]
		part.Sections, part.Flags = append(part.Sections, id), part.Flags|h.Flags&(alone|elfio.FlagRetain|elfio.FlagExclude)
	}
	for i := range o.NumSections {
		if h, part := o.Section(i), pp.partOf[f.SectionID(i)]; part != 0 && h.Flags&elf.SHF_LINK_ORDER != 0 && int(h.Link) < o.NumSections {
			pp.Parts[part-1].Link = pp.partOf[f.SectionID(int(h.Link))]
		}
	}
}

func (pp *partialPlanner) addNotes() {
	for _, kind := range []Kind{PropertyNote, BuildID} {
		if pp.Has(kind) {
			pp.Parts = append(pp.Parts, Part{Name: pp.Made[kind].Name, Sections: []resolve.SectionID{pp.ID(kind)}})
		}
	}
	if stack := (Made{Name: sections.StackNote, Type: elf.SHT_PROGBITS}); pp.Stack != 0 {
		if pp.Stack&elf.PF_X != 0 {
			stack.Flags = elf.SHF_EXECINSTR
		}
		pp.addMade(stack)
	}
}

// addRelocTables gives the index of each part's table of relocations, by the index of the part.
func (pp *partialPlanner) addRelocTables() map[uint32]uint32 {
	relocsOf, model := map[uint32]uint32{}, pp.Made[DynRelocs]
	prefix := model.Name[:len(model.Name)-len(".dyn")]
	for i, part := range pp.Parts {
		count := uint64(0)
		for _, id := range part.Sections {
			count += pp.checkRelocs(id)
		}
		if count > 0 {
			pp.Parts[i].Relocs = pp.addMade(Made{
				Name: prefix + part.Name, Type: model.Type, Align: model.Align, EntrySize: model.EntrySize, Size: count * model.EntrySize,
			})
			table := &pp.Parts[len(pp.Parts)-1]
			table.Flags, table.Info = elf.SHF_INFO_LINK|part.Flags&elf.SHF_GROUP, uint32(i+1)
			relocsOf[table.Info] = uint32(len(pp.Parts))
		}
	}
	for _, index := range relocsOf {
		pp.Parts[index-1].Link = pp.symbolTableIndex()
	}
	return relocsOf
}

func (pp *partialPlanner) symbolTableIndex() uint32 { return uint32(len(pp.Parts) + 1) }

// checkRelocs counts a section's relocations, and keeps the symbols that they name.
func (pp *partialPlanner) checkRelocs(id resolve.SectionID) (count uint64) {
	if int(id) >= pp.p.NumSections {
		return 0
	}
	for w := pp.Walk(pp.p.SectionFile(id)); w.Next(); count++ {
		if problem := pp.Objection(w); problem != nil {
			pp.log.Add(problem)
		} else if w.Symbol != resolve.None {
			pp.needs[w.Symbol] = needListing
		}
	}
	return count
}

// carrySectionSymbols maps each section's symbol to its part's, which has the part's own index.
func (pp *partialPlanner) carrySectionSymbols(f *resolve.File) {
	for i := range f.Object.FirstGlobal {
		if raw := f.Object.Symbol(i); raw.Type() == elf.STT_SECTION && raw.InSection() {
			pp.carriedAs[f.SymbolID(i)] = pp.partOf[pp.p.SectionOf(f, raw)]
		} else if i == 0 {
			pp.carriedAs[f.FirstLocal] = 0
		}
	}
}

func (pp *partialPlanner) fillGroups(relocsOf map[uint32]uint32) {
	for n, g := range pp.groups {
		words := make([]byte, 4)
		if g.Comdat {
			words[0] = elfio.GroupComdat
		}
		for i := range g.Len() {
			if part := pp.partOf[g.file.SectionID(g.Member(i))]; part != 0 {
				words = le.AppendUint32(words, part)
				if relocsOf[part] != 0 {
					words = le.AppendUint32(words, relocsOf[part])
				}
			}
		}
		pp.fill(g.kind, words)
		pp.Parts[n].Link, pp.Parts[n].Info = pp.symbolTableIndex(), pp.carriedAs[g.file.SymbolID(g.Signature)]
	}
}

// CarriedAs gives a symbol's index in a relocatable output's table, or 0 if it has none.
func (t *Tables) CarriedAs(id resolve.SymbolID) uint32 { return t.carriedAs[id] }
