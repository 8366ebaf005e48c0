package recorder

import (
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/record"
)

var fates = [...]record.Fate{
	sections.Consumed: record.Consumed, sections.Duplicate: record.Duplicate, sections.Stripped: record.Stripped,
	sections.Unused: record.Unused, sections.Discarded: record.Discarded, sections.Copied: record.Copied, sections.Merged: record.Merged,
	sections.EHFrame: record.Edited, sections.Reversed: record.Copied,
}

func (r *recorder) recordSections() {
	p := r.Program
	r.Sections = make([]record.Section, len(r.sources))
	parallel.For(len(p.Objects), func(n int) {
		f := p.Objects[n]
		for i := range f.Object.NumSections {
			if id := r.sectionIDs[f.SectionID(i)]; id != record.None {
				r.Sections[id] = r.DescribeInput(f, i)
			}
		}
	})
	for kind, id := range r.sectionIDs[p.NumSections:] {
		if id == record.None {
			continue
		}
		r.Sections[id] = r.DescribeSynthetic(synthetic.Kind(kind))
	}
}

// DescribeSynthetic gives what became of a section that the linker made.
func (l *Link) DescribeSynthetic(kind synthetic.Kind) record.Section {
	section, id := l.Synthetic.Get(kind), l.Synthetic.ID(kind)
	s := record.Section{
		File: record.None, Index: record.None, Name: section.Name, Type: section.Type, Flags: section.Flags, Align: section.Align,
		InputSize: section.Size, Fate: record.Made,
	}
	if kind == synthetic.SectionNames {
		s.InputSize = uint64(len(l.Layout.SectionNames()))
	}
	if section.Owner != nil {
		s.File = record.FileID(section.Owner.ID)
	}
	return l.placed(id, s)
}

// numberSections leaves out metadata, and the synthetic sections that are not in the output.
func (r *recorder) numberSections() {
	total := r.Program.NumSections
	if r.Layout != nil {
		total = r.Synthetic.NumSectionIDs()
	}
	r.sectionIDs, r.sources = make([]record.SectionID, 0, total), make([]resolve.SectionID, 0, total)
	add := func(listed bool) {
		if !listed {
			r.sectionIDs = append(r.sectionIDs, record.None)
			return
		}
		r.sources = append(r.sources, resolve.SectionID(len(r.sectionIDs)))
		r.sectionIDs = append(r.sectionIDs, record.SectionID(len(r.sources)-1))
	}
	for _, f := range r.Program.Objects {
		for i := range f.Object.NumSections {
			if r.Selection != nil {
				add(r.Selection.Fates[f.SectionID(i)] != sections.Metadata)
			} else {
				add(i > 0 && !sections.IsMetadata(f.Object, f.Object.Section(i)))
			}
		}
	}
	for id := r.Program.NumSections; id < total; id++ {
		add(r.Layout.OutputOf(resolve.SectionID(id)) != nil)
	}
}

// DescribeInput gives what became of section i of an object.
func (l *Link) DescribeInput(f *resolve.File, i int) record.Section {
	h, id := f.Object.Section(i), f.SectionID(i)
	s := record.Section{
		File: record.FileID(f.ID), Index: i, Name: f.Object.NameOf(h), Type: h.Type, Flags: h.Flags, Align: h.Align,
		InputSize: h.Size, Fate: record.NotReached, Relocations: f.Object.Relocs(i).Count,
	}
	if l.Selection != nil && (l.Layout != nil || !l.Selection.Fates[id].Live()) {
		s.Fate = fates[l.Selection.Fates[id]]
	}
	if l.Layout != nil && l.Fragments.Of(id) != nil && l.Fragments.Of(id).IsStabs {
		s.Fate = map[string]record.Fate{".stab": record.Edited, ".stabstr": record.Merged}[s.Name]
	}
	return l.placed(id, s)
}

// placed adds what the layout decided for a section.
func (l *Link) placed(id resolve.SectionID, s record.Section) record.Section {
	s.Output, s.Statement = record.None, record.None
	if l.Layout == nil || l.Layout.OutputOf(id) == nil {
		return s
	}
	output, place := l.Layout.OutputOf(id), l.Layout.Placements[id]
	s.Address, s.Size, s.Padding = l.Layout.Address(id), place.Size, uint64(place.Padding)
	if !output.Empty {
		s.Output, s.Offset = outputID(output), output.Offset
		if output.FileSize() > 0 && output.Compressed == nil {
			s.Offset += place.Offset
		}
	}
	return s
}

func outputID(o *layout.OutputSection) record.OutputID { return record.OutputID(o.Index - 1) }

func (r *recorder) recordLayout() {
	r.Entry, r.EntrySymbol, r.Size = r.Layout.Entry, r.symbolID(r.Layout.EntrySymbol), r.Layout.Size
	for _, o := range r.Layout.Outputs {
		output := record.Output{
			Name: o.Name, Type: o.Type, Flags: o.Flags, Align: o.Align, Address: o.Address, Offset: o.Offset, Size: o.Size, Fixed: o.Fixed,
			Sections: make([]record.SectionID, len(o.Sections)), LoadAddress: o.LoadAddress, FileSize: o.FileSize(), Statement: record.None,
		}
		for i, id := range o.Sections {
			output.Sections[i] = r.sectionID(id)
		}
		r.Outputs = append(r.Outputs, output)
	}
	for _, s := range r.Layout.Segments {
		segment := record.Segment{
			Type: s.Type, Flags: s.Flags, Address: s.Address, Offset: s.Offset, FileSize: s.FileSize, MemorySize: s.MemorySize, Align: s.Align,
			LoadAddress: s.LoadAddress,
		}
		for _, o := range s.Outputs {
			segment.Outputs = append(segment.Outputs, outputID(o))
		}
		r.Segments = append(r.Segments, segment)
	}
}
