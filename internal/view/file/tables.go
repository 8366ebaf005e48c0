package file

import (
	"debug/elf"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

var (
	msgField         = lang.M("Field", "字段")
	msgFlags         = lang.M("Flags", "标志")
	msgTag           = lang.M("Tag", "标签")
	msgAddend        = lang.M("Addend", "加数")
	msgPatches       = lang.M("Patches", "修改的节")
	msgInBytes       = lang.M("These are REL entries: they have no addend field, so the addend shown is read from the bytes to be patched.", "这些是 REL 条目：它们没有加数字段，这里显示的加数是从待修改的字节中读出的。")
	msgNoSections    = lang.M("This file has no section header table.", "这个文件没有节头部表。")
	msgNoSegments    = lang.M("This file has no segments, so the loader has nothing to map. The linker makes them.", "这个文件没有段，加载器没有可映射的内容。段是由链接器生成的。")
	msgNoRelocations = lang.M("This file has no relocation entries: nothing in it is left to patch.", "这个文件没有重定位条目：其中没有需要修改的地方。")
)

// windowed draws a window of a long table. Selected says which item to turn to.
func windowed[T any](c *view.Context, key string, label lang.Message, columns []lang.Message, items []T, selected func(T) bool, cells func(T) g.Group) g.Node {
	if len(items) == 0 {
		return view.Empty(c.T(listing.NoMatch))
	}
	from, to, pager := c.Window(key, len(items), rowsAtOnce, slices.IndexFunc(items, selected))
	return g.Group{c.Table(label, columns, g.Map(items[from:to], func(item T) g.Node {
		return listing.Row(c, selected(item), cells(item))
	})), pager}
}

func (p page) split(main ...g.Node) g.Node {
	return listing.Split(p.Context, g.Group(main), p.details())
}

func (p page) header() g.Node {
	place, _ := p.selectedPlace()
	var rows []g.Node
	for field := range p.f.Header.All {
		if field.End() > uint64(len(p.f.Data)) {
			break
		}
		rows = append(rows, listing.Row(p.Context, field == place.Field, listing.HexCell(field.Offset),
			h.Td(p.Jump(view.Select(listing.SelectByte(p.f.Name, field.Offset)), view.Name(field.Name))),
			listing.NameCell(display.HexBytes(p.f.Data[field.Offset:field.End()])),
			h.Td(p.f.FieldValue(objfile.Place{Field: field})), listing.ProseCell(p.T(field.Meaning()))))
	}
	return p.Table(listing.ELFHeader, []lang.Message{listing.Offset, msgField, msgBytes, listing.Value, listing.Meaning}, rows...)
}

func (p page) sections() g.Node {
	if len(p.f.Sections) == 0 {
		return p.split(view.Empty(p.T(msgNoSections)))
	}
	selected, _ := p.f.Within(p.Selection)
	columns := []lang.Message{listing.Number, listing.Name, listing.Type, msgFlags, listing.Address, listing.FileOffset, listing.Size, listing.Alignment}
	return p.split(windowed(p.Context, "sections", listing.Sections, columns, p.f.Sections[1:],
		func(s objfile.Section) bool { return s.Index == selected },
		func(s objfile.Section) g.Group {
			return g.Group{listing.CountCell(s.Index), h.Td(h.Class("kind "+listing.Hue(&s)), p.sectionName(s.Index)),
				listing.NameCell(objfile.SectionTypeName(s.Type)), listing.NameCell(objfile.FlagLetters(s.Flags)),
				listing.HexCell(s.Address), listing.HexCell(s.Offset), listing.HexCell(s.Size), listing.CountCell(s.Align)}
		}))
}

func (p page) sectionName(index int) g.Node {
	return p.Pick(p.f.SelectSection(index), named(p.f.Section(index).Name, index))
}

// named shows a name, or a number for what has none.
func named(name string, index int) g.Node {
	if name == "" {
		return h.Code(g.Textf("#%d", index))
	}
	return listing.ShortLabel(name, 40)
}

func (p page) segments() g.Node {
	if len(p.f.Segments) == 0 {
		return view.Empty(p.T(msgNoSegments))
	}
	place, _ := p.selectedPlace()
	section, _ := p.f.Within(p.Selection)
	from, to, pager := p.Window("segments", len(p.f.Segments), rowsAtOnce, -1)
	var rows []listing.Segment
	for _, segment := range p.f.Segments[from:to] {
		row := listing.Segment{Segment: segment, LoadAddress: segment.Get("p_paddr"), Select: listing.SelectByte(p.f.Name, segment.At),
			Selected: place.Region == objfile.InSegmentTable && place.Index == segment.Index || segment.Holds(p.f.Section(section))}
		for i := range p.f.Sections {
			if segment.Holds(&p.f.Sections[i]) && len(row.Sections) < rowsAtOnce {
				row.Sections = append(row.Sections, p.sectionName(i))
			}
		}
		rows = append(rows, row)
	}
	if place.Region != objfile.InSegmentTable {
		return g.Group{listing.Segments(p.Context, rows), pager}
	}
	return p.split(listing.Segments(p.Context, rows), pager)
}

func (p page) relocations() g.Node {
	box, matches := p.Filter("relocation", listing.Search)
	var found []*objfile.Relocation
	total, inBytes := 0, false
	for _, table := range p.f.RelocationTables() {
		relocations := p.f.Relocations(table.Index)
		total, inBytes = total+len(relocations), inBytes || table.Type == elf.SHT_REL
		for i := range relocations {
			r := &relocations[i]
			if !p.Filtering("relocation") || matches(p.f.Reference(r), p.f.Referent(r), p.f.RelocationName(r.Type), p.f.Section(r.Target).Name) {
				found = append(found, r)
			}
		}
	}
	if total == 0 {
		return view.Empty(p.T(msgNoRelocations))
	}
	selected := p.f.SelectedRelocation(p.Selection)
	columns := []lang.Message{msgPatches, listing.Offset, listing.Type, listing.Symbol, msgAddend}
	return p.split(g.If(total > shortList || p.Filtering("relocation"), box), windowed(p.Context, "relocations", msgRelocations, columns, found,
		func(r *objfile.Relocation) bool {
			return r == selected || p.Tie != nil && slices.Contains(p.Tie.Relocations, p.f.SelectRelocation(r))
		},
		func(r *objfile.Relocation) g.Group {
			return g.Group{h.Td(listing.ShortLabel(p.f.Section(r.Target).Name, 24)), listing.HexCell(r.Offset),
				h.Td(p.Pick(p.f.SelectRelocation(r), view.Name(p.f.RelocationName(r.Type)))),
				h.Td(g.If(r.SymbolIndex != 0, p.symbolName(p.f.SymbolOf(r), r.SymbolIndex))),
				h.Td(h.Class("num"), g.Text(display.Hex(r.Addend)))}
		}), g.If(inBytes, h.P(h.Class("muted"), p.T(msgInBytes))))
}

func (p page) dynamic() g.Node {
	place, _ := p.selectedPlace()
	columns := []lang.Message{msgTag, listing.Value, listing.Meaning}
	return windowed(p.Context, "dynamic", msgDynamic, columns, p.f.Dynamic(),
		func(e objfile.DynamicEntry) bool { return e.At == place.Record.At },
		func(e objfile.DynamicEntry) g.Group {
			value := e.Text
			if value == "" {
				value = display.Hex(e.Value)
			}
			return g.Group{h.Td(p.Pick(listing.SelectByte(p.f.Name, e.At), view.Name(objfile.TagName(e.Tag)))),
				listing.NameCell(value), listing.ProseCell(p.T(objfile.TagPurpose(e.Tag)))}
		})
}
