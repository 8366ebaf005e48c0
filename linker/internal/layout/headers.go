package layout

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/synthetic"
)

// addTables adds the synthetic sections that are not loaded, such as the symbol table, and completes
// each output section's header.
func (b *builder) addTables() {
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
	o := b.newOutput(b.synthetic.Get(kind).Name)
	o.Sections = []resolve.SectionID{b.synthetic.ID(kind)}
	b.concatenate(o)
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

// numberOutputs drops the empty output sections. A symbol in one is said to be in the section before it.
func (b *builder) numberOutputs() {
	count := uint32(0)
	for _, o := range b.Outputs {
		if !o.Empty {
			count++
		}
		o.Index = max(count, 1)
		if !o.Is(elf.SHF_ALLOC) && !o.Fixed {
			o.Address = 0
		}
	}
	b.Outputs = slices.DeleteFunc(b.Outputs, func(o *OutputSection) bool { return o.Empty })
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
