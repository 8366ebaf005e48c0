package file

import (
	"debug/elf"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/reloc"
)

var (
	msgObject       = lang.M("relocatable object", "可重定位目标文件")
	msgExecutable   = lang.M("executable", "可执行目标文件")
	msgPIE          = lang.M("position-independent executable", "位置无关可执行文件")
	msgLibrary      = lang.M("shared library", "共享库")
	msgUnknown      = lang.M("unknown kind", "未知类型")
	aboutObject     = lang.M("Code and data for the linker to combine with others. It cannot run: it has no entry point and no segments, every section starts at address 0, and references are still holes.", "供链接器与其他文件合并的代码和数据。它不能运行：没有入口点，没有段，每个节都从地址 0 开始，引用之处还是空位。")
	aboutExecutable = lang.M("A program that the loader maps at the addresses written in it.", "加载器按文件中写明的地址来映射的程序。")
	aboutPIE        = lang.M("A program that may be loaded anywhere: its addresses count from wherever it lands.", "可以加载到任何位置的程序：其中的地址都从加载位置算起。")
	aboutLibrary    = lang.M("Code and data that the dynamic loader maps into a program when it starts or runs. Its addresses count from wherever it lands.", "由动态链接器在程序启动或运行时映射进去的代码和数据。其中的地址都从加载位置算起。")
	aboutUnknown    = lang.M("Its header names none of the three kinds of object file.", "它的 ELF 头所写的类型不属于三种目标文件中的任何一种。")

	msgEntry       = lang.M("Entry point: ", "入口点：")
	msgInterpreter = lang.M("Dynamic loader: ", "动态链接器：")
	msgNeeds       = lang.M("Needs: ", "依赖：")
	msgHint        = lang.M("Select a section, a symbol, a relocation or a byte to see what it means.", "选择一个节、符号、重定位条目或字节，查看它的含义。")
	msgByteAt      = lang.M("Byte at offset %#x", "偏移 %#x 处的字节")
	msgEntryOf     = lang.M("%s, entry %d", "%s，条目 %d")
	msgInSymbol    = lang.M("Inside ", "位于 ")
	msgInHole      = lang.M("A hole for ", "空位，对应 ")
	msgWholeEntry  = lang.M("The whole entry", "完整的条目")
	msgHole        = lang.M("It patches %d bytes at %s.", "它修改 %[2]s 处的 %[1]d 个字节。")
	msgUnknownType = lang.M("glasslink does not know this type, and so cannot tell which bytes it patches.", "glasslink 不认识这种类型，因此无法确定它修改哪些字节。")
	msgNoHole      = lang.M("It patches no bytes itself.", "它本身不修改任何字节。")
)

func (p page) kind() (name, about lang.Message) {
	switch {
	case p.f.Type == elf.ET_REL:
		return msgObject, aboutObject
	case p.f.Type == elf.ET_EXEC:
		return msgExecutable, aboutExecutable
	case p.f.Type == elf.ET_DYN && p.f.IsPIE():
		return msgPIE, aboutPIE
	case p.f.Type == elf.ET_DYN:
		return msgLibrary, aboutLibrary
	}
	return msgUnknown, aboutUnknown
}

// details explains the selection or, if it is not in this file, the file.
func (p page) details() g.Node {
	var heading, about, fields g.Node
	entry := func(table, index int, r objfile.Record) g.Node {
		return p.f.Fields(p.Context, objfile.Place{Section: table, Index: index, Record: r})
	}
	if s := p.f.SelectedSymbol(p.Selection); s != nil {
		heading, fields = view.Name(objfile.Demangle(s.Name)), entry(s.Table, s.Index, s.Record)
		about = g.Group{listing.MangledLine(p.Context, s.Name), h.P(p.T(p.classOf(s).meaning))}
	} else if r := p.f.SelectedRelocation(p.Selection); r != nil {
		heading, fields = view.Name(p.f.RelocationName(r.Type)+" "+p.f.Reference(r)), entry(r.Table, r.Index, r.Record)
		about = g.Group{listing.MangledLine(p.Context, p.f.Referent(r)), p.aboutRelocation(r)}
	} else if place, ok := p.selectedPlace(); ok {
		heading, about = p.T(msgByteAt, p.Selection.Index), p.aboutByte(place)
		fields = g.If(place.Record.Len() > 0 && place.Region != objfile.InHeader,
			p.Fold("entry", place.Region == objfile.InSegmentTable, p.T(msgWholeEntry), func() g.Node { return p.f.Fields(p.Context, place) }))
	} else if s := p.f.Section(p.Selection.Section); p.Selection == p.f.SelectSection(s.Index) && s.Len() > 0 {
		purpose, known := objfile.Purpose(s.Name)
		heading, fields = named(s.Name, s.Index), entry(0, s.Index, s.Record)
		about = g.Group{listing.MangledLine(p.Context, s.Name), g.If(known, h.P(p.T(purpose)))}
	} else {
		return p.aboutFile()
	}
	return g.Group{h.H3(heading), about, story.Of(p.Context).Elsewhere(story.FileView), fields}
}

func (p page) aboutFile() g.Node {
	name, about := p.kind()
	nodes := g.Group{h.H3(p.T(name)), h.P(p.T(about))}
	if s := p.f.SectionAt(p.f.Entry); s != nil && p.f.Entry != 0 {
		nodes = append(nodes, h.P(p.T(msgEntry), p.Jump(view.Select(listing.SelectByte(p.f.Name, s.Offset+p.f.Entry-s.Address)),
			view.Name(display.Hex(p.f.Entry)+" <"+p.f.NameOfAddress(p.f.Entry)+">"))))
	}
	if loader := p.f.Interpreter(); loader != "" {
		nodes = append(nodes, h.P(p.T(msgInterpreter), view.Name(loader)))
	}
	for _, e := range p.f.Dynamic() {
		if e.Tag == elf.DT_NEEDED && len(nodes) < rowsAtOnce {
			nodes = append(nodes, h.P(p.T(msgNeeds), view.Name(e.Text)))
		}
	}
	return append(nodes, h.P(h.Class("muted"), p.T(msgHint)))
}

func (p page) aboutRelocation(r *objfile.Relocation) g.Node {
	if _, known := reloc.Lookup(p.f.Machine, r.Type); !known {
		return h.P(p.T(msgUnknownType))
	}
	if r.Size == 0 {
		return h.P(p.T(msgNoHole))
	}
	return g.Group{h.P(p.T(msgHole, r.Size, p.f.NameOfOffset(r.Target, r.Place))),
		p.f.Quote(p.Context, p.f.Section(r.Target), listing.Span{Start: r.Place, End: r.Place + r.Size})}
}

func (p page) aboutByte(place objfile.Place) g.Node {
	part := g.Text(display.Printable(p.f.PartName(p.Context, place)))
	if place.Index >= 0 {
		part = p.T(msgEntryOf, p.f.PartName(p.Context, place), place.Index)
	}
	nodes := g.Group{h.P(h.Strong(part)), p.f.Field(p.Context, place)}
	if place.Region != objfile.InSection {
		return nodes
	}
	s := p.f.Section(place.Section)
	at := uint64(p.Selection.Index) - s.Offset
	if purpose, known := objfile.Purpose(s.Name); known && place.Name == objfile.Contents {
		nodes[1] = h.P(p.T(purpose))
	}
	if symbol := p.f.SymbolAt(s.Index, at); symbol != nil {
		nodes = append(nodes, h.P(p.T(msgInSymbol), p.Pick(p.f.SelectSymbol(symbol), view.Name(p.f.NameOfOffset(s.Index, at)))))
	}
	if r := p.f.RelocationAt(s.Index, at); r != nil {
		nodes = append(nodes, h.P(p.T(msgInHole), p.Pick(p.f.SelectRelocation(r), view.Name(p.f.RelocationName(r.Type)+" "+p.f.Reference(r)))))
	}
	return append(nodes, p.f.Quote(p.Context, s, listing.Span{Start: at, End: at + 1}))
}
