package layout

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/synthetic"
)

// addTables adds the synthetic sections that are not loaded, such as the symbol table, and completes
// each output section's header.
func (b *builder) addTables() {
	if b.p.Options.Flat {
		b.numberOutputs()
		return
	}
	for kind := range synthetic.NumKinds {
		if b.synthetic.Has(kind) && b.synthetic.Get(kind).Flags&elf.SHF_ALLOC == 0 {
			b.addOutputFor(kind)
		}
	}
	b.nameOutputs()
	b.numberOutputs()
	b.linkOutputs()
}

func (b *builder) addOutputFor(kind synthetic.Kind) {
	o := b.newOutput(&script.Section{Name: b.synthetic.Get(kind).Name})
	id := b.synthetic.ID(kind)
	b.take(o, o.orphans(), id)
	o.Sections, o.Size = o.orphans().sections, b.Placements[id].Size
	b.completeHeader(o)
	b.Outputs = append(b.Outputs, o)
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
	b.addOutputFor(synthetic.SectionNames)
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
		if s.InfoSection != 0 {
			o.Info = b.OutputIndex(s.InfoSection)
			o.Flags |= elf.SHF_INFO_LINK
		}
	}
}
