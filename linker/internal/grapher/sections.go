package grapher

import (
	"debug/elf"
	"slices"

	"glasslink/linker/graph"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// numberSections leaves out metadata, second copies of COMDAT groups, and the linker's sections that are not in the output.
func (g *grapher) numberSections() {
	g.sectionIDs = make([]graph.SectionID, g.Synthetic.NumSectionIDs())
	count := graph.SectionID(0)
	for id := range g.sectionIDs {
		g.sectionIDs[id] = graph.None
		if id >= g.Program.NumSections && g.Layout.OutputOf(resolve.SectionID(id)) != nil ||
			id < g.Program.NumSections && g.Selection.Fates[id] != sections.Metadata && g.Selection.Fates[id] != sections.Duplicate {
			g.sectionIDs[id] = count
			count++
		}
	}
	g.Sections = make([]graph.Section, count)
}

func describeSection(s record.Section) graph.Section {
	section := graph.Section{
		Name: s.Name, File: s.File, Index: int32(s.Index), Flags: s.Flags, Fate: s.Fate, Group: graph.None, Output: s.Output, Address: s.Address, Size: s.Size,
	}
	if s.Output == record.None {
		section.Size = s.InputSize
	}
	return section
}

func (g *grapher) addSynthetic() {
	for kind := range g.Synthetic.Count() {
		if id := g.sectionIDs[g.Synthetic.ID(kind)]; id != graph.None {
			g.Sections[id] = describeSection(g.DescribeSynthetic(kind))
		}
	}
}

func (g *grapher) addSections(f *resolve.File) {
	ids := g.sectionIDs[f.FirstSection:][:f.Object.NumSections]
	total := 0
	for i, id := range ids {
		if id != graph.None {
			s := g.DescribeInput(f, i)
			g.Sections[id] = describeSection(s)
			if s.Flags&elf.SHF_ALLOC != 0 {
				total += s.Relocations
			}
		}
	}
	for _, group := range f.Object.Groups {
		first := graph.SectionID(graph.None)
		for i := range group.Len() {
			if id := ids[group.Member(i)]; id != graph.None && g.Sections[id].Flags&elf.SHF_ALLOC != 0 {
				if first == graph.None {
					first = id
				}
				g.Sections[id].Group = first
			}
		}
	}
	g.addReferences(f, ids, total)
}

func (g *grapher) addReferences(f *resolve.File, ids []graph.SectionID, expected int) {
	const lookBack = 16 // how far a repeat is looked for
	isDivided, list := dividedSections(f), make([]graph.Reference, 0, expected)
	for i, id := range ids {
		if id == graph.None {
			continue
		}
		start := len(list)
		g.edges.FromSection(f, i, func(edge sections.Edge) {
			target, ok := g.target(edge.Target)
			if !ok || edge.Kind == graph.Grouped || target.Section == id {
				return
			}
			if !isDivided[i] || edge.Kind != graph.Relocation {
				for n := len(list) - 1; n >= max(start, len(list)-lookBack); n-- {
					if list[n].Target == target {
						return
					}
				}
			}
			list = append(list, graph.Reference{Target: target, Offset: edge.Offset, Kind: edge.Kind})
		})
		if len(list) > start {
			g.Sections[id].References = slices.Clip(list[start:])
		}
	}
}

// dividedSections tells which of an object's sections hold more than one function or variable.
func dividedSections(f *resolve.File) []bool {
	isDivided := make([]bool, f.Object.NumSections)
	for i := 1; i < f.Object.NumSymbols; i++ {
		if entry := f.Object.Symbol(i); entry.Value != 0 && entry.InSection() {
			isDivided[entry.Section] = true
		}
	}
	return isDivided
}
