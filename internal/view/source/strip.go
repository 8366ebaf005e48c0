package source

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/internal/view/tie"
)

var (
	msgClick = lang.M("Click a line or a name to see what it became.", "点击某一行或某个名字，查看它变成了什么。")
	msgLine  = lang.M("Line %d", "第 %d 行")

	msgByte             = lang.M("1 byte", "1 个字节")
	msgBytes            = lang.M("%d bytes", "%d 个字节")
	msgFunctionBytes    = lang.M("%d bytes in the whole function", "整个函数共 %d 个字节")
	msgAt               = lang.M("at %s", "地址 %s")
	msgRelocation       = lang.M("1 relocation", "1 个重定位条目")
	msgRelocations      = lang.M("%d relocations", "%d 个重定位条目")
	msgNamedRelocation  = lang.M("1 relocation for this line's names", "本行的名字有 1 个重定位条目")
	msgNamedRelocations = lang.M("%d relocations for this line's names", "本行的名字有 %d 个重定位条目")
	msgIn               = lang.M("in %s", "位于 %s")
	msgDefinedIn        = lang.M("defined in %s", "由 %s 定义")
	msgAlsoIn           = lang.M("also defined in %s", "%s 也定义了它")
	msgUsedBy           = lang.M("not defined in %s", "%s 没有定义它")
	msgUndefined        = lang.M("undefined in this link", "在这次链接中未定义")
	msgReferences       = lang.M("references", "对它的引用")
	msgDropped          = lang.M("left out of the output", "未放入输出文件")

	msgUncompiled = lang.M("No object here is known to have been compiled from this file. Build to see what the line becomes.",
		"这里没有已知由这个文件编译出的目标文件。构建之后即可看到这一行变成了什么。")
	msgNothing  = lang.M("No instructions or symbols of %s are known to come from this line.", "%s 中没有已知来自这一行的指令或符号。")
	msgUnseen   = lang.M("No symbol for it was found in %s.", "在 %s 中没有找到它的符号。")
	msgSeveral  = lang.M("It could be any of these symbols.", "它可能是其中任何一个符号。")
	msgNoLines  = lang.M("Compile with -g to see each line's own bytes.", "用 -g 编译，就能看到每一行各自的字节。")
	msgOutdated = lang.M("%s has changed since %s was compiled. Build again to see what it becomes now.", "%s 在 %s 编译之后已被修改。重新构建即可看到它现在变成什么。")
	msgUnlinked = lang.M("The last link did not use this %s.", "上一次链接没有用到这个 %s。")
	msgIf       = lang.M("The line is under “%s”, so the compiler may have skipped it.", "这一行位于“%s”之下，编译器可能跳过了它。")
	msgRival    = lang.M("In the output, %s means the definition in %s, and not this one.", "在输出文件中，%s 指的是 %s 中的定义，而不是这一个。")
	msgLocal    = lang.M("%s lives on the stack or in a register, so it has no symbol.", "%s 存放在栈上或寄存器里，所以没有符号。")
)

// mostSymbols is how many symbols the strip names.
const mostSymbols = 4

// strip says what the selected line or name of a file became. Each part leads to the view that shows it.
func strip(c *view.Context, f view.File, found tie.Source) g.Node {
	var said g.Node
	switch {
	case found.File == f.Name && len(found.Spots) > 0 && tie.IsCode(f.Name):
		said = g.Group{h.P(h.Class("parts"), heading(c, found.Product), parts(c, found.Product)), notes(c, found.Product)}
	case found.File == f.Name && found.Edited != "":
		said = notes(c, found.Product)
	case c.ReadOnly:
		said = g.If(tie.IsCode(f.Name), h.P(h.Class("muted"), c.T(msgClick)))
	case tie.IsCode(f.Name):
		said = h.P(h.Class("muted"), sentences(c, c.S(msgClick), c.S(msgKeys)))
	default:
		said = h.P(h.Class("muted"), sentences(c, c.S(msgSaved), c.S(msgKeys)))
	}
	return h.Div(h.ID("became"), h.Class("became"), said)
}

func symbolLabel(name string) string { return listing.Shorten(objfile.Demangle(name), 32) }

// heading names the line and, if one is selected, the name on it.
func heading(c *view.Context, p tie.Product) g.Node {
	line := c.T(msgLine, p.Line.Index)
	if p.Line.Section == 0 || p.Word.Text == "" {
		return h.Strong(line)
	}
	return c.Jump(pickLine(p.Line.File, p.Line.Index, 0), line)
}

// counted says a number of things, of which one has a message of its own.
func counted(c *view.Context, n int, one, many lang.Message) g.Node {
	if n == 1 {
		return c.T(one)
	}
	return c.T(many, n)
}

func parts(c *view.Context, p tie.Product) (nodes g.Group) {
	add := func(known bool, id string, label g.Node) {
		switch {
		case !known:
		case p.InLink || id == story.FileView:
			nodes = append(nodes, c.Jump(view.Show(id, p.Line), label))
		default: // the link's views know nothing of this object
			nodes = append(nodes, c.Jump(view.Show(story.FileView, p.Line), label))
		}
	}
	symbols := p.Symbols[:min(len(p.Symbols), mostSymbols)]
	size, relocations := counted(c, int(p.Size), msgByte, msgBytes), counted(c, len(p.Relocations), msgRelocation, msgRelocations)
	switch p.Kind {
	case tie.Unseen:
		return g.Group{view.Name(p.Word.Text)}
	case tie.Several:
		return g.Group{g.Map(symbols, func(s tie.Choice) g.Node { return c.Jump(view.Select(s.Selection), view.Name(symbolLabel(s.Name))) }),
			g.If(len(p.Symbols) > mostSymbols, h.Span(g.Text("…")))}
	case tie.Symbol:
		add(true, story.ResolveView, h.Strong(view.Name(symbolLabel(symbols[0].Name))))
		add(p.Undefined, story.ResolveView, c.T(msgUndefined))
		add(p.Definer != "", story.ResolveView, c.T(msgDefinedIn, c.Short(p.Definer)))
		add(!p.InLink && !symbols[0].IsDefined, story.FileView, c.T(msgUsedBy, c.Short(p.Object)))
	case tie.Function:
		size, relocations = c.T(msgFunctionBytes, p.Size), counted(c, len(p.Relocations), msgNamedRelocation, msgNamedRelocations)
	}
	add(p.Size > 0 && p.Definer == "", story.FileView, size)
	add(p.Size > 0 && p.Definer != "", story.LayoutView, size)
	add(p.HasAddress && p.InFile, story.ProvenanceView, c.T(msgAt, display.Hex(p.Address)))
	add(p.HasAddress && !p.InFile, story.LayoutView, c.T(msgAt, display.Hex(p.Address)))
	add(p.Dropped, story.LayoutView, c.T(msgDropped))
	add(len(p.Relocations) > 0, story.RelocateView, relocations)
	if p.Kind == tie.Symbol {
		add(p.Section != "", story.LayoutView, c.T(msgIn, symbolLabel(p.Section)))
		add(p.InLink && len(p.Relocations) == 0, story.RelocateView, c.T(msgReferences))
	} else if p.IsCode {
		var names []string
		for _, s := range symbols {
			names = append(names, symbolLabel(s.Name))
		}
		add(len(names) > 0, story.ResolveView, c.T(msgIn, strings.Join(names, ", ")))
	}
	add(p.Rival != "", story.ResolveView, c.T(msgAlsoIn, c.Short(p.Rival)))
	return nodes
}

// notes says what is not known, and why.
func notes(c *view.Context, p tie.Product) g.Node {
	object := c.Short(p.Object)
	if p.Edited != "" {
		return h.P(h.Class("outdated"), c.T(msgOutdated, p.Edited, object))
	}
	var said []string
	add := func(applies bool, m lang.Message, args ...any) {
		if applies {
			said = append(said, c.S(m, args...))
		}
	}
	add(p.Kind == tie.Uncompiled, msgUncompiled)
	add(p.Automatic != "", msgLocal, p.Automatic)
	add(p.Kind == tie.Nothing, msgNothing, object)
	add(p.Kind == tie.Unseen, msgUnseen, object)
	add(p.Condition != "", msgIf, listing.Shorten(p.Condition, 48))
	add(p.Kind == tie.Several, msgSeveral)
	if p.Lost && c.Link.Output.Data != nil {
		said = append(said, c.S(msgRival, symbolLabel(p.Symbols[0].Name), c.Short(p.Rival)))
	}
	add(p.Kind == tie.Function && !p.HasLines, msgNoLines)
	add(p.Kind >= tie.Several && !p.InLink && c.Link != nil, msgUnlinked, object)
	return g.If(said != nil, h.P(h.Class("muted"), sentences(c, said...)))
}

// sentences joins some sentences. Chinese puts no space between them.
func sentences(c *view.Context, said ...string) g.Node {
	if c.Lang == lang.Chinese {
		return g.Text(strings.Join(said, ""))
	}
	return g.Text(strings.Join(said, " "))
}
