package file

import (
	"debug/elf"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/loading"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/workspace"
)

// This file draws the summary of a program or a shared library, from the file alone.

const summaryTab = "summary"

var (
	msgSummaryTab = lang.M("Summary", "概要")
	msgSeeCode    = lang.M("See its code", "查看代码")
	msgSeeSymbols = lang.M("See its symbols", "查看符号")
	msgGoToHint   = lang.M("“Go to” finds any address, offset or symbol in it.", "用“跳转到”可以找到其中的任何地址、偏移或符号。")
	msgOtherCPU   = lang.M("It is for another processor, so it cannot be run or disassembled here.", "它是为别的处理器生成的，所以无法在这里运行或反汇编。")

	msgEntryPoint = lang.M("Entry point", "入口点")
	msgLoader     = lang.M("Dynamic loader", "动态链接器")
	msgNoLoader   = lang.M("None: the kernel starts it directly.", "无：由内核直接启动。")
	msgSoname     = lang.M("Soname", "库名（soname）")
	msgRunPath    = lang.M("Run path", "运行路径")
	msgNeeded     = lang.M("Needed libraries", "依赖的库")
	msgNone       = lang.M("None.", "无。")
	msgNames      = lang.M("Symbol table", "符号表")
	msgKept       = lang.M("Not stripped: it has %d symbols, and no debugging information.", "未剥离：有 %d 个符号，没有调试信息。")
	msgDebuggable = lang.M("Not stripped: it has %d symbols, and debugging information.", "未剥离：有 %d 个符号，也有调试信息。")
	msgStripped   = lang.M("Stripped: only the names that the dynamic loader needs are left.", "已剥离：只剩下动态链接器需要的名字。")
	msgNameless   = lang.M("Stripped: no names are left.", "已剥离：没有留下任何名字。")
	msgNoTable    = lang.M("The file has no section header table, so this page cannot list its symbols.", "文件没有节头部表，所以本页面无法列出它的符号。")

	msgImports = lang.M("Imports (%d): names that it expects other files to define", "导入（%d）：需要由其他文件定义的名字")
	msgExports = lang.M("Exports (%d): names that it offers to other files", "导出（%d）：提供给其他文件的名字")
	msgLoaded  = lang.M("Segments that are loaded", "会加载的段")
	msgAccess  = lang.M("Access", "权限")
)

func (p page) summary() g.Node {
	_, about := p.kind()
	imports, exports := p.f.ImportsAndExports()
	return h.Div(h.Class("stack summary"), h.P(p.T(about)), p.nextSteps(), p.facts(), p.libraries(),
		h.Div(p.nameList("imports", msgImports, imports), p.nameList("exports", msgExports, exports)), p.loadedSegments())
}

// isProgram counts an older PIE too, which lacks the flag that marks one but names a dynamic loader.
func (p page) isProgram() bool {
	return p.f.Type == elf.ET_EXEC || p.f.IsPIE() || p.f.Interpreter() != "" && p.f.Soname() == ""
}

// isOwn says that the file is among the student's, where a command can reach it.
func (p page) isOwn() bool {
	return slices.ContainsFunc(p.Files, func(f view.File) bool { return f.Name == p.f.Name })
}

func (p page) nextSteps() g.Node {
	open := func(id string, label lang.Message) g.Node {
		return p.Button(view.Set(tabKey.To(id), tabForKey.To(p.Stamp())), true, p.T(label))
	}
	runs := p.isOwn() && p.isProgram() && p.f.IsX86() && !loading.IsForBareMachine(p.f.Data)
	return h.Div(h.Class("row"), g.If(runs, p.RunButton(path.Join(workspace.DefaultHome, p.f.Name))),
		g.If(p.f.IsX86() && len(p.f.Sections) > 0, open("code", msgSeeCode)), g.If(p.f.SymbolTable() != 0, open("symbols", msgSeeSymbols)),
		h.Span(h.Class("muted"), g.If(!p.f.IsX86(), g.Group{p.T(msgOtherCPU), g.Text(" ")}), g.If(p.Only == nil, p.T(msgGoToHint))))
}

func (p page) facts() g.Node {
	var rows g.Group
	add := func(label lang.Message, value g.Node) { rows = append(rows, h.Dt(p.T(label)), h.Dd(value)) }
	if p.f.Entry != 0 {
		add(msgEntryPoint, p.entryPoint())
	}
	if loader := p.f.Interpreter(); loader != "" {
		add(msgLoader, view.Name(loader))
	} else if p.isProgram() {
		add(msgLoader, p.T(msgNoLoader))
	}
	var needed []string
	for _, e := range p.f.Dynamic() {
		switch {
		case len(rows)+len(needed) > rowsAtOnce:
		case e.Tag == elf.DT_SONAME:
			add(msgSoname, view.Name(e.Text))
		case e.Tag == elf.DT_RUNPATH || e.Tag == elf.DT_RPATH:
			add(msgRunPath, view.Name(e.Text))
		case e.Tag == elf.DT_NEEDED:
			needed = append(needed, e.Text)
		}
	}
	if needed != nil {
		add(msgNeeded, view.Name(strings.Join(needed, ", ")))
	} else if p.f.Dynamic() != nil || !p.isDynamic() { // without its section, the list cannot be read
		add(msgNeeded, p.T(msgNone))
	}
	add(msgNames, p.stripping())
	return h.Dl(h.Class("facts"), rows)
}

func (p page) isDynamic() bool {
	return slices.ContainsFunc(p.f.Segments, func(s objfile.Segment) bool { return s.Type == elf.PT_DYNAMIC })
}

func (p page) entryPoint() g.Node {
	s := p.f.SectionAt(p.f.Entry)
	if s == nil {
		return view.Name(display.Hex(p.f.Entry))
	}
	name := s.Name // in a stripped file, the label before an address may be of some other function
	if p.f.SymbolAt(s.Index, p.f.Entry-s.Address) != nil {
		name = p.f.NameOfAddress(p.f.Entry)
	}
	return p.Jump(view.Select(listing.SelectByte(p.f.Name, s.Offset+p.f.Entry-s.Address)), view.Name(display.Hex(p.f.Entry)+" ("+name+")"))
}

func (p page) stripping() g.Node {
	switch table := p.f.SectionOfType(elf.SHT_SYMTAB); {
	case len(p.f.Sections) == 0:
		return p.T(msgNoTable)
	case table != nil && p.f.SectionNamed(".debug_info") != nil:
		return p.T(msgDebuggable, max(len(p.f.Symbols(table.Index))-1, 0))
	case table != nil:
		return p.T(msgKept, max(len(p.f.Symbols(table.Index))-1, 0))
	case p.f.SymbolTable() != 0:
		return p.T(msgStripped)
	}
	return p.T(msgNameless)
}

func (p page) nameList(key string, heading lang.Message, symbols []*objfile.Symbol) g.Node {
	return g.If(len(symbols) > 0, p.Fold(key, false, p.T(heading, len(symbols)), func() g.Node {
		slices.SortStableFunc(symbols, func(a, b *objfile.Symbol) int { return strings.Compare(a.Name, b.Name) })
		from, to, pager := p.Window(key+".page", len(symbols), rowsAtOnce, -1)
		return g.Group{h.Div(h.Class("names"), g.Map(symbols[from:to], func(s *objfile.Symbol) g.Node { return p.symbolName(s, s.Index) })), pager}
	}))
}

func (p page) loadedSegments() g.Node {
	var rows []g.Node
	for _, segment := range p.f.Segments {
		if segment.Type != elf.PT_LOAD || len(rows) == rowsAtOnce {
			continue
		}
		var held []g.Node
		for i := range p.f.Sections {
			if segment.Holds(&p.f.Sections[i]) && len(held) < rowsAtOnce {
				held = append(held, p.sectionName(i))
			}
		}
		rows = append(rows, h.Tr(listing.HexCell(segment.Address), listing.NameCell(objfile.Permissions(segment.Flags)),
			listing.HexCell(segment.FileSize), listing.HexCell(segment.MemorySize), listing.ProseCell(h.Div(h.Class("names"), g.Group(held)))))
	}
	columns := []lang.Message{listing.Address, msgAccess, listing.FileSize, listing.MemorySize, listing.Sections}
	return g.If(len(rows) > 0, h.Div(h.H3(p.T(msgLoaded)), p.Table(msgLoaded, columns, rows...)))
}
