// Package provenance is the Provenance view: where each byte of the output came from.
package provenance

import (
	"debug/elf"
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// View is the Provenance view.
var View = view.View{ID: story.ProvenanceView, Title: lang.M("Provenance", "字节来源"), Render: story.Render(render),
	Handlers: []view.Handler[*view.Acting]{view.On(jumpVerb, jump)}}

var (
	msgNoOutput = lang.M("The link failed, so there are no output bytes to trace. Resolve, Script, Layout and Relocate show how far it got.", "链接失败，没有可以追溯的输出字节。“符号解析”“链接脚本”“布局”和“重定位”显示了它进行到哪一步。")
	msgMadeOf   = lang.M("What the %d bytes of %s are made of", "%[2]s 的 %[1]d 个字节由什么组成")
	msgHint     = lang.M("Select any byte to see where it came from. Colours follow the input files, and underlined bytes were written by a relocation.", "选择任意一个字节，查看它来自哪里。颜色对应各个输入文件，带下划线的字节是由重定位写入的。")
	msgNoBytes  = lang.M("What is selected has no bytes of its own in the output.", "所选内容在输出中没有自己的字节。")
	msgByte     = lang.M("Byte %s at offset %s", "偏移 %[2]s 处的字节 %[1]s")
	msgLoadedAt = lang.M("It is loaded at %s.", "它被加载到 %s。")
	msgLoadedIn = lang.M("It is loaded at %s, which is %s.", "它被加载到 %s，即 %s。")
	msgMovedAt  = lang.M("It is loaded at the file's base address plus %s.", "它被加载到文件的基地址加 %s 处。")
	msgMovedIn  = lang.M("It is loaded at the file's base address plus %s, which is %s.", "它被加载到文件的基地址加 %s 处，即 %s。")
	msgStoredAt = lang.M("Its load address is %s, but the code expects it at %s.", "它的加载地址是 %s，但代码认为它在 %s。")
	msgStoredIn = lang.M("Its load address is %s, but the code expects it at %s, which is %s.", "它的加载地址是 %s，但代码认为它在 %s，即 %s。")
	msgInInput  = lang.M("See the input byte", "查看输入中的字节")
	msgWhole    = lang.M("Show what the whole file is made of", "查看整个文件的组成")
	msgFrom     = lang.M("From", "来源")
	msgBytes    = lang.M("Bytes", "字节数")
	msgRuns     = lang.M("The bytes that your files gave", "你的文件提供的字节")
	msgContents = lang.M("Contents", "内容")
)

const (
	mostShares = 14
	mostInFile = 400 // runs listed in a saved page
)

type page struct{ *story.Story }

func render(s *story.Story) g.Node {
	p := page{s}
	if s.Origin == nil {
		return view.Empty(s.T(msgNoOutput))
	}
	if s.Static {
		return h.Div(h.Class("stack"), p.shares(), h.H3(p.T(msgRuns)), p.ownRuns())
	}
	focus, f := s.Focus(), s.Output()
	grid := listing.Grid{File: f.Name, Data: s.Link.Output.Data, Marked: s.Extent(focus), RunAt: p.runAt}
	details := p.byteCard(grid.Marked)
	if details == nil {
		start := p.firstOwnByte(focus.File)
		grid.Marked = listing.Span{Start: start, End: start}
		inLink := s.Selection.Kind != selection.WholeFile && (focus.Section != record.None || focus.Symbol != record.None)
		details = g.Group{g.If(inLink, h.P(h.Class("note"), p.T(msgNoBytes))), p.shares(), h.P(h.Class("muted"), p.T(msgHint))}
	}
	outline := f.Outline(s.Context, grid.Marked.Start)
	if s.Flat {
		outline = p.imageOutline(grid.Marked.Start)
	}
	return listing.Split(s.Context, g.Group{outline, p.sectionList(), grid.Draw(s.Context)}, details)
}

// firstOwnByte is where the code of a file begins or, for None, the student's.
func (p page) firstOwnByte(file record.FileID) uint64 {
	for i := range p.Sections {
		section := &p.Sections[i]
		wanted := section.File == file && file != record.None || file == record.None && p.RankOf(section.File) == story.Own
		if wanted && section.Output != record.None && section.Size > 0 && p.Outputs[section.Output].FileSize > 0 {
			return section.Offset
		}
	}
	return 0
}

// runAt colours bytes by the input that gave them.
func (p page) runAt(offset uint64) listing.Run {
	origin := p.Origin(offset)
	run := listing.Run{End: origin.End, Title: p.Text(p.Provenance(origin, origin.Start)), Class: "file-other"}
	switch origin.Source {
	case record.FromInput, record.FromRelocation, record.FromEdit:
		run.Class, run.Part = p.Hue(p.Sections[origin.Section].File), p.Text(origin.Section)
		if origin.Source == record.FromInput {
			run.Title = run.Part
		} else {
			run.Class += " hole"
		}
	case record.FromSectionPadding, record.FromFilePadding:
		run.Class = "padding"
	case record.FromScript:
		run.Part = p.Text(p.Words(record.StatementID(origin.Index)))
	default:
		if p.Flat {
			run.Part = p.Text(origin.Output)
			break
		}
		place := p.Output().Locate(offset)
		run.End, run.Part = min(run.End, place.End()), p.Output().PartName(p.Context, place)
	}
	return run
}

func (p page) byteCard(marked listing.Span) g.Node {
	offset, f := marked.Start, p.Output()
	if marked.End <= offset || offset >= p.Size {
		return nil
	}
	origin := p.Origin(offset)
	nodes := g.Group{h.H3(p.HTML(story.Say(msgByte, story.Code(fmt.Sprintf("%02x", p.Link.Output.Data[offset])), story.Hex(offset)))),
		h.P(h.Class("origin"), p.HTML(p.Provenance(origin, offset)))}
	var jumps g.Group
	switch origin.Source {
	case record.FromInput:
		jumps = append(jumps, p.inputByte(origin, offset))
	case record.FromRelocation:
		w := p.Work(origin.Section, origin.Index)
		nodes = append(nodes, g.If(w.Formula != "", h.P(h.Class("quote"), g.Textf("%s = %s = %s", w.Formula, w.Numbers, w.Result))), p.P(w.Storing))
	case record.FromTable:
		purpose, known := objfile.Purpose(p.Outputs[origin.Output].Name)
		nodes = append(nodes, g.If(known, h.P(h.Class("muted"), p.T(purpose))))
	}
	if p.Flat {
		nodes = append(nodes, p.inImage(offset, origin))
	} else {
		nodes = append(nodes, p.inELF(offset, origin))
	}
	jumps = append(jumps, p.Button(view.Select(view.Selection{Kind: selection.WholeFile, File: f.Name}), true, p.T(msgWhole)))
	return append(nodes, p.Elsewhere(story.ProvenanceView), h.Div(h.Class("row elsewhere"), jumps))
}

// inELF says what a byte means to a reader of the file.
func (p page) inELF(offset uint64, origin record.Origin) (nodes g.Group) {
	f := p.Output()
	place := f.Locate(offset)
	if place.Name != objfile.Code && place.Name != objfile.Contents && place.Name != objfile.Padding {
		nodes = append(nodes, f.Field(p.Context, place))
	}
	if place.Region == objfile.InSection && origin.Output != record.None {
		nodes = append(nodes, p.inMemory(f.Section(place.Section), offset, origin))
	}
	return nodes
}

// addresses says where the byte at an offset of the file is loaded and where it runs. The name may be empty.
func (p page) addresses(id record.OutputID, offset uint64, name story.Code) story.Phrase {
	output := &p.Outputs[id]
	runs, loaded := story.Hex(output.Address+offset-output.Offset), story.Hex(output.LoadAddress+offset-output.Offset)
	switch movable := p.Kind != record.Executable && !p.Flat; {
	case runs != loaded && name != "":
		return story.Say(msgStoredIn, loaded, runs, name)
	case runs != loaded:
		return story.Say(msgStoredAt, loaded, runs)
	case movable && name != "":
		return story.Say(msgMovedIn, runs, name)
	case movable:
		return story.Say(msgMovedAt, runs)
	case name != "":
		return story.Say(msgLoadedIn, runs, name)
	}
	return story.Say(msgLoadedAt, runs)
}

// inMemory says where a byte is loaded, and quotes the instruction that it is part of.
func (p page) inMemory(section *objfile.Section, offset uint64, origin record.Origin) g.Node {
	if !story.IsLoaded(section.Flags) || p.Kind == record.Relocatable {
		return nil
	}
	f, at := p.Output(), offset-section.Offset
	where := p.addresses(origin.Output, offset, "")
	if origin.Source == record.FromSectionPadding || origin.Source == record.FromScript {
		return p.P(where)
	}
	if f.SymbolAt(section.Index, at) != nil {
		where = p.addresses(origin.Output, offset, story.Code(f.NameOfOffset(section.Index, at)))
	}
	return g.Group{p.P(where), f.Quote(p.Context, section, listing.Span{Start: at, End: at + 1})}
}

// inputByte is a button that shows the byte in the file that it came from.
func (p page) inputByte(origin record.Origin, offset uint64) g.Node {
	section := &p.Sections[origin.Section]
	f := p.Open(section.File)
	selection := p.SelectSection(origin.Section)
	if input := f.Section(section.Index); input.Flags&elf.SHF_COMPRESSED == 0 {
		selection = listing.SelectByte(f.Name, input.Offset+origin.InputOffset+offset-origin.Start)
	}
	return p.Button(view.Show(story.FileView, selection), true, p.T(msgInInput))
}

func (p page) shares() g.Node {
	shares := p.Shares()
	from, to, pager := p.Window("shares", len(shares), mostShares, -1)
	return g.Group{h.H3(p.T(msgMadeOf, p.Size, p.Link.Output.Name)), h.Table(h.Class("data shares"),
		h.THead(h.Tr(h.Th(p.T(msgFrom)), h.Th(h.ColSpan("2"), p.T(msgBytes)))),
		h.TBody(g.Map(shares[from:to], func(share story.Share) g.Node {
			hue := "file-other"
			if file, ok := share.From.(record.FileID); ok {
				hue = p.Hue(file)
			}
			return h.Tr(h.Td(p.HTML(share.From)), listing.CountCell(share.Bytes),
				h.Td(h.Span(h.Class("share "+hue), h.Style(fmt.Sprintf("width: %.1f%%", 100*float64(share.Bytes)/float64(max(p.Size, 1)))))))
		}))), pager}
}

// ownRuns lists the runs of the student's loaded sections, for a saved page.
func (p page) ownRuns() g.Node {
	const mostBytes = 16
	var rows g.Group
	for _, output := range p.Outputs {
		for _, id := range output.Sections {
			section := &p.Sections[id]
			if p.RankOf(section.File) != story.Own || story.IsBookkeeping(section) || output.FileSize == 0 {
				continue
			}
			for offset := section.Offset; offset < section.Offset+section.Size && len(rows) < mostInFile; {
				origin := p.Origin(offset)
				contents := display.HexBytes(p.Link.Output.Data[offset:min(origin.End, offset+mostBytes)])
				if origin.End > offset+mostBytes {
					contents += " …"
				}
				rows = append(rows, h.Tr(listing.HexCell(offset), listing.CountCell(origin.End-offset), listing.NameCell(contents),
					listing.ProseCell(p.HTML(p.Provenance(origin, offset)))))
				offset = origin.End
			}
		}
	}
	return p.Table(msgRuns, []lang.Message{listing.FileOffset, msgBytes, msgContents, msgFrom}, rows)
}
