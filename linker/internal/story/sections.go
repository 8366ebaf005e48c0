package story

import (
	"debug/elf"

	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

var fates = [...]record.Fate{
	sections.Consumed: record.Consumed, sections.Duplicate: record.Duplicate, sections.Stripped: record.Stripped,
	sections.Unused: record.Unused, sections.Copied: record.Copied, sections.Merged: record.Merged,
	sections.EHFrame: record.Edited, sections.Reversed: record.Copied,
}

func (t *recorder) recordSections() {
	p := t.Program
	t.Sections = make([]record.Section, len(t.sources))
	parallel.For(len(p.Objects), func(n int) {
		f := p.Objects[n]
		for i := range f.Object.NumSections {
			if id := t.sectionIDs[f.SectionID(i)]; id != record.None {
				t.Sections[id] = t.describeInput(f, i)
			}
		}
	})
	for kind, id := range t.sectionIDs[p.NumSections:] {
		if id == record.None {
			continue
		}
		m := &t.Tables.Made[kind]
		s := record.Section{File: record.None, Index: record.None, Name: m.Name, Type: m.Type, Flags: m.Flags, Align: m.Align, InputSize: m.Size, Fate: record.Made}
		if m.Owner != nil {
			s.File = record.FileID(m.Owner.ID)
		}
		t.Sections[id] = t.placed(t.sources[id], s)
	}
}

func (t *recorder) numberSections() {
	total := t.Program.NumSections
	if t.Image != nil {
		total = t.Tables.NumSections()
	}
	t.sectionIDs, t.sources = make([]record.SectionID, 0, total), make([]resolve.SectionID, 0, total)
	add := func(listed bool) {
		if !listed {
			t.sectionIDs = append(t.sectionIDs, record.None)
			return
		}
		t.sources = append(t.sources, resolve.SectionID(len(t.sectionIDs)))
		t.sectionIDs = append(t.sectionIDs, record.SectionID(len(t.sources)-1))
	}
	for _, f := range t.Program.Objects {
		for i := range f.Object.NumSections {
			if t.Selection != nil {
				add(t.Selection.Fates[f.SectionID(i)] != sections.Metadata)
			} else {
				add(i > 0 && !sections.IsMetadata(f.Object, f.Object.Section(i)))
			}
		}
	}
	for id := t.Program.NumSections; id < total; id++ {
		add(t.Layout.OutputOf(resolve.SectionID(id)) != nil)
	}
}

func (t *recorder) describeInput(f *resolve.File, i int) record.Section {
	h, id := f.Object.Section(i), f.SectionID(i)
	s := record.Section{
		File: record.FileID(f.ID), Index: i, Name: f.Object.NameOf(h), Type: h.Type, Flags: h.Flags, Align: h.Align,
		InputSize: h.Size, Fate: record.NotReached, Relocations: f.Object.Relocs(i).Count,
	}
	if t.Selection != nil && (t.Image != nil || !t.Selection.Fates[id].Live()) {
		s.Fate = fates[t.Selection.Fates[id]]
	}
	return t.placed(id, s)
}

func (t *recorder) placed(id resolve.SectionID, s record.Section) record.Section {
	s.Output = record.None
	if t.Image == nil || t.Layout.OutputOf(id) == nil {
		return s
	}
	output, place := t.Layout.OutputOf(id), t.Layout.Placements[id]
	s.Address, s.Size, s.Padding = t.Layout.Address(id), place.Size, uint64(place.Padding)
	if !output.Empty {
		s.Output, s.Offset = outputID(output), output.Offset
		if output.Type != elf.SHT_NOBITS {
			s.Offset += place.Offset
		}
	}
	return s
}

func outputID(o *layout.OutputSection) record.OutputID { return record.OutputID(o.Index - 1) }

func (t *recorder) recordLayout() {
	t.Entry, t.EntrySymbol, t.Size = t.Image.Entry, t.symbolID(t.Image.EntrySymbol), t.Layout.Size
	for _, o := range t.Layout.Outputs {
		output := record.Output{
			Name: o.Name, Type: o.Type, Flags: o.Flags, Align: o.Align, Address: o.Address, Offset: o.Offset, Size: o.Size, Fixed: o.Fixed,
			Sections: make([]record.SectionID, len(o.Sections)),
		}
		for i, id := range o.Sections {
			output.Sections[i] = t.sectionID(id)
		}
		t.Outputs = append(t.Outputs, output)
	}
	for _, s := range t.Layout.Segments {
		segment := record.Segment{
			Type: s.Type, Flags: s.Flags, Address: s.Address, Offset: s.Offset, FileSize: s.FileSize, MemorySize: s.MemorySize, Align: s.Align,
		}
		for _, o := range s.Outputs {
			segment.Outputs = append(segment.Outputs, outputID(o))
		}
		t.Segments = append(t.Segments, segment)
	}
}
