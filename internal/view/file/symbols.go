package file

import (
	"debug/elf"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

// shortList is the length up to which a list needs no search box.
const shortList = 12

var (
	msgKind      = lang.M("Kind", "类别")
	msgBind      = lang.M("Bind", "绑定")
	msgNoSymbols = lang.M("This file has no symbol table. strip and ld -s remove it; a program runs without one.", "这个文件没有符号表。strip 和 ld -s 会删除符号表；程序没有它也能运行。")
)

// A class is what the textbook calls a symbol, and what that means for the link.
type class struct{ words, meaning lang.Message }

var (
	classFile = class{lang.M("source file", "源文件"),
		lang.M("The name of the source file. It is no function or variable, and has no address.", "源文件的名字。它不是函数或变量，也没有地址。")}
	classSection = class{lang.M("section", "节"),
		lang.M("It stands for the start of a section, so that a relocation can name a place as “this section plus so much”.", "它代表一个节的起点，使重定位条目可以用“这个节加上多少”来指明位置。")}
	classLocal = class{lang.M("local", "局部"),
		lang.M("A local symbol, as static makes: only this file can refer to it, so another file may use the same name. A variable on the stack has no symbol at all.", "局部符号，例如由 static 产生的：只有本文件能引用它，所以别的文件可以使用同样的名字。栈上的变量则根本没有符号。")}
	classExternal = class{lang.M("external", "外部"),
		lang.M("An external symbol: this file uses the name, and another must define it.", "外部符号：本文件使用这个名字，必须由别的文件来定义。")}
	classOptional = class{lang.M("external, may be absent", "外部，可缺省"),
		lang.M("A weak reference: if nothing defines the name, its address is 0 and there is no error. It pulls no member out of an archive.", "弱引用：如果没有文件定义这个名字，它的地址就是 0，不会报错。它不会从存档文件中取出成员。")}
	classStrong = class{lang.M("global, strong", "全局，强"),
		lang.M("A strong global symbol: any file can refer to it, and a second strong definition is an error.", "强的全局符号：任何文件都可以引用它，再有一个强定义就会出错。")}
	classCommon = class{lang.M("global, weak (COMMON)", "全局，弱（COMMON）"),
		lang.M("What CS:APP calls weak: a global with no initialiser, compiled with -fcommon. It has no space yet. A strong definition overrides it; otherwise the linker gives it room in .bss.", "CS:APP 所说的弱符号：以 -fcommon 编译的未初始化全局变量。它还没有分配空间。强定义会取代它；否则链接器在 .bss 中为它分配空间。")}
	classWeak = class{lang.M("global, weak (STB_WEAK)", "全局，弱（STB_WEAK）"),
		lang.M("A definition marked weak, which gives way to a strong or COMMON one. CS:APP's “weak” means COMMON, not this.", "标记为弱的定义，会让位于强定义或 COMMON。CS:APP 中的“弱符号”指的是 COMMON，而不是这种。")}
	classCopy = class{lang.M("global, COMDAT", "全局，COMDAT"),
		lang.M("A definition in a COMDAT group, as of an inline function, a template or a vtable. Each file that uses it has a copy. The linker keeps the first copy and drops the others, without comparing them.", "COMDAT 节组中的定义，例如内联函数、模板或虚函数表。每个用到它的文件都有一份副本。链接器保留第一份，丢弃其余的，并不比较它们是否相同。")}
	classLinked = class{lang.M("global", "全局"),
		lang.M("A global symbol. Linking is over, so its value is no longer an offset into an input's section.", "全局符号。链接已经完成，它的值不再是输入节内的偏移。")}
)

func (p page) classOf(s *objfile.Symbol) class {
	switch {
	case s.Type == elf.STT_FILE:
		return classFile
	case s.Type == elf.STT_SECTION:
		return classSection
	case s.Bind == elf.STB_LOCAL:
		return classLocal
	case !s.IsDefined() && s.Bind == elf.STB_WEAK:
		return classOptional
	case !s.IsDefined():
		return classExternal
	case p.f.Type != elf.ET_REL:
		return classLinked
	case s.IsCommon():
		return classCommon
	case p.f.Section(s.Section).Flags&elf.SHF_GROUP != 0:
		return classCopy
	case s.Bind == elf.STB_WEAK:
		return classWeak
	}
	return classStrong
}

func (p page) symbolName(s *objfile.Symbol, index int) g.Node {
	if s == nil {
		return named("", index)
	}
	return p.Pick(p.f.SelectSymbol(s), named(s.Name, index))
}

// symbolTable is the table to list, and a switch if the file has two.
func (p page) symbolTable(selected *objfile.Symbol) (int, g.Node) {
	main, dynamic := p.f.SymbolTable(), p.f.SectionOfType(elf.SHT_DYNSYM)
	if dynamic == nil || dynamic.Index == main {
		return main, nil
	}
	first := main
	if selected != nil {
		first = selected.Table
	}
	buttons, chosen := p.Switch("table", strconv.Itoa(first),
		view.Choice{Value: strconv.Itoa(main), Label: view.Name(".symtab")},
		view.Choice{Value: strconv.Itoa(dynamic.Index), Label: view.Name(".dynsym")})
	table, _ := strconv.Atoi(chosen)
	return table, buttons
}

func (p page) symbols() g.Node {
	selected := p.f.SelectedSymbol(p.Selection)
	table, buttons := p.symbolTable(selected)
	all := p.f.Symbols(table)
	if len(all) < 2 {
		return view.Empty(p.T(msgNoSymbols))
	}
	box, matches := p.Filter("symbol", listing.Search)
	var found []*objfile.Symbol
	for i := 1; i < len(all); i++ {
		if matches(all[i].Name, p.f.SectionOf(&all[i])) {
			found = append(found, &all[i])
		}
	}
	columns := []lang.Message{listing.Number, listing.Name, msgKind, listing.Section, listing.Value, listing.Size, listing.Type, msgBind}
	return p.split(g.If(len(all) > shortList || buttons != nil || p.Filtering("symbol"), h.Div(h.Class("row"), box, buttons)),
		windowed(p.Context, "symbols", listing.Symbols, columns, found,
			func(s *objfile.Symbol) bool { return s == selected },
			func(s *objfile.Symbol) g.Group {
				return g.Group{listing.CountCell(s.Index), h.Td(p.symbolName(s, s.Index)), h.Td(p.T(p.classOf(s).words)),
					h.Td(listing.ShortLabel(p.f.SectionOf(s), 24)), listing.HexCell(s.Value), listing.CountCell(s.Size),
					listing.NameCell(objfile.SymbolTypeName(s.Type)), listing.NameCell(objfile.BindName(s.Bind))}
			}))
}
