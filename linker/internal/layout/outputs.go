package layout

import (
	"cmp"
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/record"
)

// createOutputSections sends each live section to its output section, and joins them end to end there.
func (b *builder) createOutputSections() {
	s := sorter{builder: b, byRule: make([][]resolve.SectionID, len(sections.Rules)), byName: map[string]*OutputSection{}}
	syntheticAfter := b.syntheticByFile()
	for _, f := range b.p.Objects {
		for i, fate := range b.selection.FatesOf(f) {
			if fate.Live() {
				s.addInput(f, i)
			}
		}
		s.addSynthetic(syntheticAfter[f])
	}
	s.addSynthetic(syntheticAfter[nil]) // a link with no objects can still have synthetic sections
	for rule, ids := range s.byRule {
		if len(ids) > 0 {
			b.sort(ids, sections.Rules[rule].Order)
			s.join(sections.Rules[rule].Output, ids...)
		}
	}
	parallel.For(len(b.all), func(i int) { b.concatenate(b.all[i]) })
	for _, o := range b.all {
		b.followLinkOrder(o)
	}
}

// sorter collects sections for their output sections. An orphan joins its own at once. The others
// wait under their rules, since an output section takes all of one rule's before any of the next's.
type sorter struct {
	*builder
	byRule [][]resolve.SectionID
	byName map[string]*OutputSection
}

func (s *sorter) addInput(f *resolve.File, i int) {
	id := f.SectionID(i)
	if rule := s.selection.Rules[id]; rule != sections.Orphan {
		s.byRule[rule] = append(s.byRule[rule], id)
	} else {
		s.join(f.Object.SectionName(i), id)
	}
}

func (s *sorter) addSynthetic(kinds []synthetic.Kind) {
	for _, kind := range kinds {
		id, name := s.synthetic.ID(kind), s.nameToJoin(kind)
		if rule := sections.RuleFor(name); rule != sections.Orphan {
			s.byRule[rule] = append(s.byRule[rule], id)
		} else {
			s.join(name, id)
		}
	}
}

// join adds sections to the output section of a name, which it makes if there is none.
func (s *sorter) join(name string, ids ...resolve.SectionID) {
	o := s.byName[name]
	if o == nil {
		o = s.newOutput(name)
		o.Address, o.Fixed = s.p.Options.SectionStarts[name]
		s.byName[name] = o
	}
	o.Sections = append(o.Sections, ids...)
}

// concatenate places an output section's sections one after another, each at its alignment.
func (b *builder) concatenate(o *OutputSection) {
	for i, id := range o.Sections {
		h := b.header(id)
		o.mergeAttributes(h, i == 0)
		size, align := b.roomFor(id, h, o)
		offset := elfio.AlignUp(o.End(), align) - o.Address
		b.Placements[id] = Placement{Offset: offset, Size: size, Padding: uint32(offset - o.Size), output: o.number}
		o.Size = min(offset+size, sizeCap)
	}
	if kind, ok := arrayTypes[o.Name]; ok && o.Type != elf.SHT_NOBITS {
		o.Type, o.EntrySize = kind, b.p.Arch.Class.Word()
	}
	if o.Fixed { // it can claim no more alignment than its address has
		bits := o.Align | o.Address
		o.Align = bits & -bits
	}
	o.Empty = o.Size == 0
}

// sizeCap is where sizes stop growing, so that sums cannot overflow before they are checked.
const sizeCap = 4 * input.MaxSize

// roomFor gives the size and alignment that a section has in the output.
func (b *builder) roomFor(id resolve.SectionID, h elfio.SectionHeader, o *OutputSection) (size, align uint64) {
	switch split := b.merged.Of(id); {
	case split != nil && split.Size == 0:
		return 0, 1
	case split != nil:
		return split.Size, h.Align
	case o.Name == ".eh_frame" && b.p.Options.Kind == record.Relocatable:
		return h.Size, min(h.Align, 4) // zeros between two records would end the list
	}
	return h.Size, h.Align
}

func (b *builder) newOutput(name string) *OutputSection {
	o := &OutputSection{Name: name, number: int32(len(b.all) + 1)}
	b.all = append(b.all, o)
	return o
}

// header describes an input or synthetic section.
func (b *builder) header(id resolve.SectionID) elfio.SectionHeader {
	kind, isSynthetic := b.synthetic.KindOf(id)
	if !isSynthetic {
		f, i := b.p.SectionFile(id)
		return f.Object.Section(i)
	}
	s := b.synthetic.Get(kind)
	if kind == synthetic.SectionNames {
		s.Size = uint64(len(b.sectionNames))
	}
	return elfio.SectionHeader{Type: s.Type, Flags: s.Flags, Align: s.Align, EntrySize: s.EntrySize, Size: s.Size}
}

// syntheticByFile lists the synthetic sections that are loaded, under the file whose sections they follow.
func (b *builder) syntheticByFile() map[*resolve.File][]synthetic.Kind {
	byFile := map[*resolve.File][]synthetic.Kind{}
	for kind := range b.synthetic.Count() {
		if s := b.synthetic.Get(kind); s.Flags&elf.SHF_ALLOC != 0 && !s.IsEmpty() {
			owner := cmp.Or(s.Owner, b.selection.Notes.FirstFile)
			byFile[owner] = append(byFile[owner], kind)
		}
	}
	return byFile
}

func (b *builder) nameToJoin(kind synthetic.Kind) string {
	if kind == synthetic.GOTPLT && b.p.Options.BindNow() && b.p.Options.Relro {
		return ".got" // nothing is bound lazily, so these slots too can be made read-only
	}
	return b.synthetic.Get(kind).Name
}

// followLinkOrder rearranges a table whose entries each describe another section (SHF_LINK_ORDER),
// so that they are in the order of those sections.
func (b *builder) followLinkOrder(o *OutputSection) {
	described := map[resolve.SectionID]Placement{}
	for _, id := range o.Sections {
		if int(id) >= b.p.NumSections {
			return
		}
		f, i := b.p.SectionFile(id)
		h := f.Object.Section(i)
		if h.Flags&elf.SHF_LINK_ORDER == 0 || int(h.Link) >= f.Object.NumSections {
			return
		}
		described[id] = b.Placements[f.SectionID(int(h.Link))]
	}
	slices.SortStableFunc(o.Sections, func(x, y resolve.SectionID) int {
		return cmp.Or(cmp.Compare(described[x].output, described[y].output), cmp.Compare(described[x].Offset, described[y].Offset))
	})
	o.Size = 0
	b.concatenate(o)
}

func (b *builder) sort(ids []resolve.SectionID, order sections.Order) {
	if order == sections.AsScanned {
		return
	}
	name := func(id resolve.SectionID) string {
		f, i := b.p.SectionFile(id)
		return f.Object.SectionName(i)
	}
	slices.SortStableFunc(ids, func(x, y resolve.SectionID) int {
		if order == sections.ByPriority {
			return cmp.Or(cmp.Compare(sections.Priority(name(x)), sections.Priority(name(y))), cmp.Compare(name(x), name(y)))
		}
		return cmp.Compare(name(x), name(y))
	})
}

var arrayTypes = map[string]elf.SectionType{
	".preinit_array": elf.SHT_PREINIT_ARRAY, ".init_array": elf.SHT_INIT_ARRAY, ".fini_array": elf.SHT_FINI_ARRAY,
}

// mergeAttributes gives an output section the permissions and the alignment that one more section needs.
func (o *OutputSection) mergeAttributes(h elfio.SectionHeader, first bool) {
	const ifAny = elf.SHF_ALLOC | elf.SHF_WRITE | elf.SHF_EXECINSTR | elf.SHF_TLS | elfio.FlagLarge
	const ifAll = elf.SHF_MERGE | elf.SHF_STRINGS
	if first {
		o.Type, o.Flags, o.EntrySize = h.Type, h.Flags&ifAll, h.EntrySize
	} else if o.Type == elf.SHT_NOBITS {
		o.Type = h.Type
	}
	if h.EntrySize != o.EntrySize || h.Flags&ifAll != o.Flags&ifAll {
		o.Flags, o.EntrySize = o.Flags&^ifAll, 0
	}
	o.Flags, o.Align = o.Flags|h.Flags&ifAny, max(o.Align, h.Align, 1)
}
