package grapher

import (
	"cmp"
	"debug/elf"
	"maps"
	"slices"
	"sort"

	"glasslink/linker/graph"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
)

// addOutputs measures the output. Its memory is that of its LOAD segments or, if it has none, of its loaded sections.
func (g *grapher) addOutputs() {
	l, class := g.Layout, g.Program.Arch.Class
	g.Size.File = l.Size
	front := class.HeaderSize() + uint64(len(l.Segments))*class.ProgramHeaderSize()
	if !g.Program.Options.Flat {
		g.Headers.File = front + l.Size - l.SectionTable
	}
	isMapped, hasSegments := map[*layout.OutputSection]bool{}, false
	for _, s := range l.Segments {
		if s.Type != elf.PT_LOAD || g.Program.Options.Flat {
			continue
		}
		hasSegments = true
		g.Size.Memory += s.MemorySize
		if s.Offset == 0 && s.FileSize >= front {
			g.Headers.Memory = front
		}
		for _, o := range s.Outputs {
			isMapped[o] = true
		}
	}
	for _, o := range l.Outputs {
		output := graph.Output{Name: o.Name, Size: graph.Bytes{File: o.FileSize()}, Compressed: o.Compressed != nil}
		isPerThread := o.Type == elf.SHT_NOBITS && o.Is(elf.SHF_TLS) // .tbss has no addresses of its own
		if o.Is(elf.SHF_ALLOC) && !isPerThread && (isMapped[o] || !hasSegments) {
			output.Size.Memory = o.Size
		}
		if !hasSegments {
			g.Size.Memory += output.Size.Memory
		}
		g.Outputs = append(g.Outputs, output)
	}
}

// chargeSections gives each section its unwinding records and its dynamic relocations.
func (g *grapher) chargeSections() {
	indexEntry := uint32(0)
	if g.Synthetic.Has(synthetic.EHFrameHeader) {
		indexEntry = 8
	}
	for i := range g.Fragments.Frames {
		if frame := &g.Fragments.Frames[i]; frame.IsFDE() && g.sectionIDs[frame.Function] != graph.None {
			g.Sections[g.sectionIDs[frame.Function]].LoadedTables += frame.Size + indexEntry
		}
	}
	lists, size := g.Placed.DynamicRelocs()
	patched := &graph.Section{}
	for _, list := range lists {
		for _, r := range list {
			if r.Offset-patched.Address >= patched.Size {
				patched = cmp.Or(g.sectionAt(r.Offset), &graph.Section{})
			}
			patched.LoadedTables += uint32(size)
		}
	}
}

// sectionAt finds the section that has bytes at an address, or gives nil.
func (g *grapher) sectionAt(address uint64) *graph.Section {
	for _, o := range g.Layout.Outputs {
		if !o.Is(elf.SHF_ALLOC) || o.FileSize() == 0 || address-o.Address >= o.Size {
			continue
		}
		i := sort.Search(len(o.Sections), func(i int) bool {
			place := &g.Layout.Placements[o.Sections[i]]
			return place.Offset+place.Size > address-o.Address
		})
		if i < len(o.Sections) {
			return &g.Sections[g.sectionIDs[o.Sections[i]]]
		}
	}
	return nil
}

// addShares notes the merged strings and constants that serve another section than the one that holds them.
func (g *grapher) addShares() {
	noted := map[resolve.SectionID][]bool{} // in a section that is not loaded, by offset
	for user, fate := range g.Selection.Fates {
		split := g.Fragments.Of(resolve.SectionID(user))
		if fate != sections.Merged || split == nil {
			continue
		}
		isLoaded := g.Sections[g.sectionIDs[user]].Flags&elf.SHF_ALLOC != 0
		for _, f := range split.Fragments {
			if f.Section == resolve.SectionID(user) || f.Section == resolve.None {
				continue
			}
			share := graph.Share{Section: g.sectionIDs[f.Section], Offset: f.OutputOffset, Size: f.Size, User: g.sectionIDs[user]}
			if !isLoaded {
				if noted[f.Section] == nil {
					noted[f.Section] = make([]bool, g.Fragments.Of(f.Section).Size)
				}
				if noted[f.Section][f.OutputOffset] {
					continue
				}
				noted[f.Section][f.OutputOffset], share.User = true, graph.None
			}
			g.Shares = append(g.Shares, share)
		}
	}
	// A group of debug information, such as a header's macros, is shared whole.
	for _, kept := range slices.Compact(slices.Sorted(maps.Values(g.Program.KeptCopies))) {
		if id := g.sectionIDs[kept]; id != graph.None {
			g.Shares = append(g.Shares, graph.Share{Section: id, Size: uint32(g.Sections[id].Size), User: graph.None})
		}
	}
}
