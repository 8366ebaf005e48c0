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
	"glasslink/linker/internal/tables"
	"glasslink/linker/record"
)

// createOutputSections sends each section to its output, in the order of the files, and lines them up there.
func (b *builder) createOutputSections(kept *sections.Selection) {
	byRule := make([][]resolve.SectionID, len(sections.Rules))
	byName := map[string]*OutputSection{}
	named := func(name string) *OutputSection {
		if byName[name] == nil {
			byName[name] = b.newOutput(name)
		}
		return byName[name]
	}
	join := func(id resolve.SectionID, name string) {
		o := named(name)
		o.Sections = append(o.Sections, id)
	}
	made := b.syntheticByFile()
	addMade := func(f *resolve.File) {
		for _, kind := range made[f] {
			id, name := b.t.ID(kind), b.t.Made[kind].Name
			if rule := sections.RuleFor(name); rule != sections.Orphan {
				byRule[rule] = append(byRule[rule], id)
			} else if kind == tables.GOTPLT && b.p.Options.BindNow() && b.p.Options.Relro {
				join(id, ".got") // nothing is bound lazily, so these slots too can become read-only
			} else {
				join(id, name)
			}
		}
	}
	for _, f := range b.p.Objects {
		for i, fate := range kept.Fates[f.FirstSection:][:f.Object.NumSections] {
			if id := f.SectionID(i); !fate.Live() {
				continue
			} else if rule := kept.Rules[id]; rule != sections.Orphan {
				byRule[rule] = append(byRule[rule], id)
			} else {
				join(id, f.Object.SectionName(i))
			}
		}
		addMade(f)
	}
	addMade(nil)
	for rule, ids := range byRule {
		if len(ids) > 0 {
			b.sort(ids, sections.Rules[rule].Order)
			o := named(sections.Rules[rule].Output)
			o.Sections = append(o.Sections, ids...)
		}
	}
	parallel.For(len(b.all), func(i int) { b.concatenate(b.all[i]) })
	for _, o := range b.all {
		b.followLinkOrder(o)
	}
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

// syntheticByFile lists the linker's own sections under the file whose sections they follow.
func (b *builder) syntheticByFile() map[*resolve.File][]tables.Kind {
	made := map[*resolve.File][]tables.Kind{}
	for i, m := range b.t.Made {
		if m.Flags&elf.SHF_ALLOC != 0 && (m.Size > 0 || len(m.Holds) > 0) {
			owner := cmp.Or(m.Owner, b.t.Host)
			made[owner] = append(made[owner], tables.Kind(i))
		}
	}
	return made
}

func (b *builder) newOutput(name string) *OutputSection {
	o := &OutputSection{Name: name, number: int32(len(b.all) + 1)}
	o.Address, o.Fixed = b.p.Options.SectionStarts[name]
	b.all = append(b.all, o)
	return o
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

func (b *builder) header(id resolve.SectionID) elfio.SectionHeader {
	if kind := int(id) - b.p.NumSections; kind >= 0 {
		m := &b.t.Made[kind]
		return elfio.SectionHeader{Type: m.Type, Flags: m.Flags, Align: m.Align, EntrySize: m.EntrySize, Size: m.Size}
	}
	f, i := b.p.SectionFile(id)
	return f.Object.Section(i)
}

// sizeCap is where sizes stop growing, so that sums cannot wrap before they are checked.
const sizeCap = 4 * input.MaxSize

// concatenate places an output's sections one after another, each at its alignment.
func (b *builder) concatenate(o *OutputSection) {
	for i, id := range o.Sections {
		h := b.header(id)
		o.mergeAttributes(h, i == 0)
		if cut := b.cuts.Of(id); cut != nil {
			h.Size = cut.Size
			if h.Size == 0 {
				h.Align = 1
			}
		}
		if o.Name == ".eh_frame" && b.p.Options.Kind == record.Relocatable {
			h.Align = min(h.Align, 4) // zeros between two records would end the list
		}
		at := elfio.AlignUp(o.End(), h.Align) - o.Address
		b.Placements[id] = Placement{Offset: at, Size: h.Size, Padding: uint32(at - o.Size), output: o.number}
		o.Size = min(at+h.Size, sizeCap)
	}
	if kind, ok := arrayTypes[o.Name]; ok && o.Type != elf.SHT_NOBITS {
		o.Type, o.EntrySize = kind, b.p.Arch.Class.Word()
	}
	if o.Fixed {
		bits := o.Align | o.Address
		o.Align = bits & -bits
	}
	o.Empty = o.Size == 0
}

var arrayTypes = map[string]elf.SectionType{
	".preinit_array": elf.SHT_PREINIT_ARRAY, ".init_array": elf.SHT_INIT_ARRAY, ".fini_array": elf.SHT_FINI_ARRAY,
}

// mergeAttributes gives an output the permissions and the alignment that one more section needs.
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
