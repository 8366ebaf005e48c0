package layout

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/synthetic"
)

// addTables adds the synthetic sections that are not loaded, such as the symbol table, and completes
// each output section's header.
func (b *builder) addTables() {
	if b.p.Options.Flat {
		b.numberOutputs()
		return
	}
	emitted := b.addEmittedTables()
	for kind := range synthetic.NumKinds {
		if b.synthetic.Has(kind) && b.synthetic.Get(kind).Flags&elf.SHF_ALLOC == 0 {
			b.addTable(b.synthetic.Get(kind).Name, b.synthetic.ID(kind))
		}
	}
	b.nameOutputs()
	b.numberOutputs()
	b.linkOutputs()
	for table, patched := range emitted {
		table.Link, table.Info, table.Flags = b.OutputIndex(b.synthetic.ID(synthetic.SymTab)), patched.Index, elf.SHF_INFO_LINK
	}
}

// addEmittedTables serves --emit-relocs. It gives each new table with the output section that it is for.
func (b *builder) addEmittedTables() map[*OutputSection]*OutputSection {
	if b.synthetic.Emitted == nil {
		return nil
	}
	tables := map[*OutputSection]*OutputSection{}
	for _, o := range b.Outputs {
		if o.Empty {
			continue
		}
		b.sectionSymbols = append(b.sectionSymbols, o.Address)
		var parts []resolve.SectionID
		for _, id := range o.Sections {
			if part, ok := b.synthetic.Emitted[id]; ok {
				parts = append(parts, part)
			}
		}
		if len(parts) > 0 && o.FileSize() > 0 {
			tables[b.addTable(b.synthetic.RelocTableName(o.Name), parts...)] = o
		}
	}
	return tables
}

func (b *builder) addTable(name string, ids ...resolve.SectionID) *OutputSection {
	o := b.newOutput(&script.Section{Name: name})
	for _, id := range ids {
		b.take(o, o.orphans(), id)
		b.Placements[id].Offset, o.Size = o.Size, o.Size+b.Placements[id].Size
	}
	o.listSections()
	b.completeHeader(o)
	b.Outputs = append(b.Outputs, o)
	return o
}

// nameOutputs adds .shstrtab, whose names include its own.
func (b *builder) nameOutputs() {
	var names []string
	for _, o := range b.Outputs {
		if !o.Empty {
			names = append(names, o.Name)
		}
	}
	var offsets map[string]uint32
	b.sectionNames, offsets = synthetic.NameSections(append(names, b.synthetic.Get(synthetic.SectionNames).Name))
	b.addTable(b.synthetic.Get(synthetic.SectionNames).Name, b.synthetic.ID(synthetic.SectionNames))
	for _, o := range b.Outputs {
		o.NameOffset = offsets[o.Name]
	}
}

// numberOutputs drops the empty output sections. A symbol in one is said to be in a neighbour.
func (b *builder) numberOutputs() {
	all := b.Outputs
	b.Outputs = slices.DeleteFunc(slices.Clone(all), func(o *OutputSection) bool { return o.Empty })
	count := 0
	for _, o := range all {
		if !o.Empty {
			count++
			o.Index = uint32(count)
			continue
		}
		isTable := count < len(b.Outputs) && b.Outputs[count].placedIn == 0
		o.Index = uint32(max(count, 1))
		if count > 0 && count < len(b.Outputs) && !isTable && !o.belongsWith(b.Outputs[count-1], b.Outputs[count]) {
			o.Index++
		}
	}
}

// belongsWith tells whether an empty section is more like the section before it than the one after.
func (o *OutputSection) belongsWith(before, after *OutputSection) bool {
	differ, unlikeAfter := before.nature^after.nature, o.nature^after.nature
	switch {
	case differ&(allocated|threadLocal|loaded) != 0:
		return unlikeAfter&(allocated|threadLocal) != 0 || before.has(loaded) && !after.has(loaded)
	case differ&readOnly != 0:
		return unlikeAfter&readOnly != 0
	case differ&code != 0:
		return unlikeAfter&code != 0
	}
	return o.Address < after.Address
}

// linkOutputs fills in the header fields by which one table names another.
func (b *builder) linkOutputs() {
	for kind := range synthetic.NumKinds {
		s, o := b.synthetic.Get(kind), b.outputOfKind(kind)
		if o == nil || s.Link == 0 {
			continue
		}
		o.Link, o.Info = b.OutputIndex(s.Link), s.Info
		if kind == synthetic.SymTab {
			o.Info += uint32(len(b.sectionSymbols))
		}
		if s.InfoSection != 0 {
			o.Info = b.OutputIndex(s.InfoSection)
			o.Flags |= elf.SHF_INFO_LINK
		}
	}
}
