// Package layoutview is the Layout view: input sections flowing into output sections and segments.
package layoutview

import (
	"cmp"
	"debug/elf"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// View is the Layout view.
var View = view.View{ID: story.LayoutView, Title: lang.M("Layout", "布局"), Render: story.Render(render), Picture: story.Render(savedPicture)}

var (
	msgLoaded     = lang.M("What is loaded", "会加载的部分")
	msgEverything = lang.M("The whole file", "整个文件")
	msgEvery      = lang.M("Every input section", "每个输入节")
	msgHeaderList = lang.M("Program headers", "程序头部")
	msgUnplaced   = lang.M("The link stopped before anything had an address. These are the sections that were waiting for one.", "链接在分配地址之前就停止了。下面是等待分配地址的节。")
	msgFailed     = lang.M("The link failed, so no file was written. This is the layout that it had reached.", "链接失败，没有写出文件。这是它已经完成的布局。")
	msgGoesTo     = lang.M("Goes to", "并入")
	msgPadBefore  = lang.M("Padding", "填充")
	msgAbout      = lang.M("Merging and placing", "合并与放置")
	msgAboutText  = lang.M("Sections of one kind are joined end to end, and so every section and symbol gets its address. Output sections with the same permissions share a segment, which the loader maps as whole pages.", "同类的节首尾相接地合并，于是每个节和符号都有了地址。权限相同的输出节组成一个段，加载器按整页映射它。")
	msgAboutOwn   = lang.M("The script joins input sections into output sections, and so every section and symbol gets its address. A segment is a run of output sections that is loaded as one.", "脚本把输入节合并成输出节，于是每个节和符号都有了地址。段是作为一个整体加载的一串输出节。")
	msgNoSegment  = lang.M("It lies in no LOAD segment, so a loader does nothing for it.", "它不在任何 LOAD 段中，所以加载器不会处理它。")
	msgEntry      = lang.M("The program starts at %s.", "程序从 %s 开始执行。")
	msgEntryNamed = lang.M("The program starts at %s, the address of %s.", "程序从 %s 开始执行，这是 %s 的地址。")
	msgHint       = lang.M("Blocks are not drawn to scale. Select one to see how it got its address.", "各块不按比例绘制。选择一块，查看它的地址是怎么来的。")
	msgFixed      = lang.M("Its address was set on the command line.", "它的地址由命令行指定。")
	msgInSegment  = lang.M("It lies in a segment with the permissions %s.", "它所在的段的权限是 %s。")
	msgZeroFilled = lang.M("That segment takes %s bytes of memory but only %s of the file: the loader supplies the rest as zeros.", "这个段占 %s 字节内存，但在文件中只占 %s 字节：其余部分由加载器填零。")
	msgMore       = lang.M("and %d more", "另有 %d 个")
)

const (
	rowsAtOnce  = 40
	mostSymbols = 16
)

type page struct {
	*story.Story
	focus story.Focus
}

func render(s *story.Story) g.Node {
	p := page{s, s.Focus()}
	if s.Reached < record.Placed {
		return h.Div(h.Class("stack"), h.P(h.Class("note"), p.T(msgUnplaced)), p.sections())
	}
	failed := g.If(s.Reached < record.Completed, h.P(h.Class("note"), p.T(msgFailed)))
	if s.Static {
		return h.Div(h.Class("stack"), failed, p.about(), listing.Scroll(p.Context, msgPicture, p.picture(false)), h.H3(p.T(msgHeaderList)), p.segments(), h.H3(p.T(msgInputs)), p.sections())
	}
	buttons, chosen := p.choose()
	var body, save g.Node
	switch chosen {
	case "sections":
		body = p.sections()
	case "segments":
		body = p.segments()
	default:
		body, save = listing.Scroll(p.Context, msgPicture, p.picture(chosen == "all")), p.SavePicture()
	}
	return listing.Split(s.Context, g.Group{failed, h.Div(h.Class("row"), buttons, save), body}, p.details())
}

// choose is the switch between the picture and the tables.
func (p page) choose() (buttons g.Node, chosen string) {
	first := "loaded"
	if p.focus.Output != record.None && !story.IsLoaded(p.Outputs[p.focus.Output].Flags) {
		first = "all"
	}
	return p.Switch("show", first,
		view.Choice{Value: "loaded", Label: p.T(msgLoaded)}, view.Choice{Value: "all", Label: p.T(msgEverything)},
		view.Choice{Value: "sections", Label: p.T(msgEvery)}, view.Choice{Value: "segments", Label: p.T(msgHeaderList)})
}

// savedPicture is the picture for downloading, as the page shows it now.
func savedPicture(s *story.Story) g.Node {
	p := page{s, s.Focus()}
	_, chosen := p.choose()
	return p.picture(chosen == "all")
}

// sections lists the input sections: those in the output by address, then those that were dropped.
func (p page) sections() g.Node {
	box, matches := p.Filter("search", listing.Search)
	var found []record.SectionID
	consider := func(id record.SectionID) {
		section := &p.Sections[id]
		if p.Static && p.RankOf(section.File) == story.System {
			return
		}
		if !p.Filtering("search") || matches(p.Text(id), section.Name) {
			found = append(found, id)
		}
	}
	for i := range p.Outputs {
		for _, id := range p.Outputs[i].Sections {
			consider(id)
		}
	}
	for i := range p.Sections {
		if p.Sections[i].Output == record.None && p.Sections[i].File != record.None {
			consider(record.SectionID(i))
		}
	}
	selected := slices.IndexFunc(found, func(id record.SectionID) bool {
		return id == p.focus.Section || p.focus.Section == record.None && p.focus.Output != record.None && p.Sections[id].Output == p.focus.Output
	})
	from, to, pager := p.Window("sections", len(found), rowsAtOnce, selected)
	columns := []lang.Message{listing.Section, msgGoesTo, listing.Address, listing.FileOffset, listing.Size, listing.Alignment, msgPadBefore}
	return g.Group{box, p.Table(msgEvery, columns, g.Map(found[from:to], p.sectionRow)), pager}
}

func (p page) sectionRow(id record.SectionID) g.Node {
	section := &p.Sections[id]
	cells := g.Group{h.Td(h.ColSpan("3"), h.Class("muted prose"), p.T(story.Fates[section.Fate])), listing.HexCell(section.InputSize)}
	if section.Output != record.None && p.Reached >= record.Placed {
		cells = g.Group{h.Td(p.HTML(section.Output)), listing.HexCell(section.Address), listing.HexCell(section.Offset), listing.HexCell(section.Size)}
		if !story.IsLoaded(p.Outputs[section.Output].Flags) {
			cells[1] = h.Td()
		}
		if !p.hasOffset(section.Output) {
			cells[2] = h.Td()
		}
	}
	return listing.Row(p.Context, id == p.focus.Section,
		h.Td(g.If(section.File == record.None, g.Group{p.FileChip(record.None), g.Text(" ")}), p.HTML(id)), cells,
		listing.CountCell(section.Align), h.Td(h.Class("num"), g.If(section.Padding > 0, g.Textf("%d", section.Padding))))
}

// hasOffset reports whether an output section has a place in the file. In ELF even .bss has one.
func (p page) hasOffset(id record.OutputID) bool { return !p.Flat || p.Outputs[id].FileSize > 0 }

func (p page) segments() g.Node {
	if p.Flat {
		return h.P(p.T(story.FlatBinary))
	}
	var rows []listing.Segment
	for _, s := range p.Segments {
		row := listing.Segment{Selected: slices.Contains(s.Outputs, p.focus.Output), LoadAddress: s.LoadAddress, Segment: objfile.Segment{
			Type: s.Type, Flags: s.Flags, Address: s.Address, Offset: s.Offset, FileSize: s.FileSize, MemorySize: s.MemorySize}}
		for _, id := range s.Outputs {
			row.Sections = append(row.Sections, p.HTML(id))
		}
		rows = append(rows, row)
	}
	return listing.Segments(p.Context, rows)
}

func (p page) about() g.Node {
	about := msgAboutText
	if p.Flat {
		return h.P(p.T(story.FlatBinary))
	} else if p.HasOwnScript() {
		about = msgAboutOwn
	}
	entry := story.Say(msgEntry, story.Hex(p.Entry))
	if p.EntrySymbol != record.None && p.Symbols[p.EntrySymbol].HasAddress {
		entry = story.Say(msgEntryNamed, story.Hex(p.Entry), p.EntrySymbol)
	}
	return g.Group{h.P(p.T(about)), g.If(p.Entry != 0, p.P(entry)), g.If(p.IsMovable(), h.P(p.T(story.Relative)))}
}

func (p page) details() g.Node {
	switch {
	case p.focus.Section != record.None:
		var addressing g.Node
		if symbol := p.focus.Symbol; symbol != record.None && p.Symbols[symbol].Section == p.focus.Section {
			addressing = p.P(p.Addressing(symbol))
		}
		return g.Group{h.H3(p.HTML(p.focus.Section)), listing.MangledLine(p.Context, p.Sections[p.focus.Section].Name), addressing, p.purpose(p.Sections[p.focus.Section].Name),
			g.Map(p.Placement(p.focus.Section), p.P), p.Elsewhere(story.LayoutView), p.symbols(p.focus.Section)}
	case p.focus.Output != record.None:
		return p.outputCard(p.focus.Output)
	case p.focus.Symbol != record.None && (p.focus.Statement != record.None || p.IsDroppedSymbol(p.focus.Symbol)):
		return g.Group{listing.Heading(p.Context, p.SymbolName(p.focus.Symbol)), p.P(p.Addressing(p.focus.Symbol)), p.Elsewhere(story.LayoutView)}
	}
	return g.Group{h.H3(p.T(msgAbout)), p.about(), h.P(h.Class("muted"), p.T(msgHint))}
}

func (p page) purpose(section string) g.Node {
	purpose, known := objfile.Purpose(section)
	return g.If(known, h.P(h.Class("muted"), p.T(purpose)))
}

func (p page) outputCard(id record.OutputID) g.Node {
	output := &p.Outputs[id]
	fact := func(name lang.Message, value uint64) g.Node {
		return h.Div(h.Dt(p.T(name)), h.Dd(view.Name(display.Hex(value))))
	}
	nodes := g.Group{h.H3(view.Name(output.Name)), p.purpose(output.Name),
		h.Dl(h.Class("facts"), g.If(story.IsLoaded(output.Flags), fact(listing.Address, output.Address)),
			g.If(story.HasTwoAddresses(output), fact(listing.LoadAddress, output.LoadAddress)),
			g.If(p.hasOffset(id), fact(listing.FileOffset, output.Offset)), fact(listing.Size, output.Size), fact(listing.Alignment, output.Align)),
	}
	if output.Statement != record.None && p.HasOwnScript() {
		nodes = append(nodes, p.Paragraph(p.Opening(output.Statement)...))
	} else if output.Fixed {
		nodes = append(nodes, h.P(p.T(msgFixed)))
	}
	if !p.Flat && p.Kind != record.Relocatable && slices.Contains(p.OutsideSegments(), id) {
		nodes = append(nodes, h.P(p.T(msgNoSegment)))
	}
	for _, s := range p.Segments {
		if s.Type == elf.PT_LOAD && slices.Contains(s.Outputs, id) {
			nodes = append(nodes, p.P(story.Say(msgInSegment, story.Code(objfile.Permissions(s.Flags)))),
				g.If(s.MemorySize > s.FileSize, p.P(story.Say(msgZeroFilled, story.Hex(s.MemorySize), story.Hex(s.FileSize)))))
		}
	}
	return append(nodes, p.Elsewhere(story.LayoutView), p.symbols(output.Sections...))
}

// symbols lists what lives in some sections, the student's first and then by address.
func (p page) symbols(sections ...record.SectionID) g.Node {
	bySection := p.SymbolsBySection()
	var found []record.SymbolID
	for _, id := range sections {
		found = append(found, bySection[id]...)
	}
	found = slices.DeleteFunc(found, func(id record.SymbolID) bool { return !p.Symbols[id].HasAddress })
	slices.SortStableFunc(found, func(a, b record.SymbolID) int { return cmp.Compare(p.Symbols[a].Address, p.Symbols[b].Address) })
	if len(found) > mostSymbols {
		found = p.OwnFirst(found)
	}
	shown := found[:min(len(found), mostSymbols)]
	return g.If(len(found) > 0, g.Group{
		p.Table(listing.Symbols, []lang.Message{listing.Address, listing.Symbol, listing.Size}, g.Map(shown, func(id record.SymbolID) g.Node {
			return h.Tr(listing.HexCell(p.Symbols[id].Address), h.Td(p.HTML(id)), listing.CountCell(p.Symbols[id].Size))
		})),
		g.If(len(found) > len(shown), h.P(h.Class("muted"), p.T(msgMore, len(found)-len(shown))))})
}
