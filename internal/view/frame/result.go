package frame

import (
	"debug/elf"
	"path"
	"slices"

	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
	"glasslink/internal/shellword"
	"glasslink/internal/view"
	"glasslink/internal/view/compare"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/hexedit"
	"glasslink/internal/view/problem"
	"glasslink/internal/view/rebuild"
	"glasslink/internal/view/source"
	"glasslink/linker/record"
)

var (
	msgUnwritten = lang.M("%s was not written", "未能写入 %s")
	msgEarlier   = lang.M("by an earlier command", "来自较早的命令")
	msgReasons   = lang.M("What the linker said then", "链接器当时给出的消息")
	msgOutOfDate = lang.M("out of date", "已过时")
	msgChanged   = lang.M("Changed or removed since this link: %s. The views show the link as it was.", "这次链接之后被修改或删除的文件：%s。各视图显示的是当时的链接。")
	msgRevised   = lang.M("The same link now gives other bytes than %s has, perhaps because glasslink has been corrected since. The views show the link as it is now. Run the command again to replace the file.",
		"同一次链接现在得到的字节与 %s 不同，也许是因为 glasslink 此后有过修正。各视图显示的是现在的链接。重新运行命令即可替换该文件。")
	msgUncompiled = lang.M("Changed, and not compiled again before this link: %s. The link has the older code.", "修改之后、这次链接之前没有重新编译的文件：%s。链接用的是较早的代码。")
	msgLinked     = lang.M("Linked %s", "已链接 %s")
	msgFailed     = lang.M("The link failed", "链接失败")
	msgSoFar      = lang.M("The views show how far it got.", "各视图显示了失败之前的过程。")
	msgSave       = lang.M("Download the result", "下载结果")
	msgSaveShort  = lang.M("Download", "下载")
	msgHowTo      = lang.M("It runs on Linux (on Windows, in WSL):", "可在 Linux 上运行（Windows 请用 WSL）：")
	msgFlat       = lang.M("%s flat binary, %d bytes", "%s 平坦二进制文件，%d 字节")
	kinds         = map[record.Kind]lang.Message{
		record.Executable:  lang.M("%s executable, %d bytes", "%s 可执行目标文件，%d 字节"),
		record.PIE:         lang.M("%s position-independent executable, %d bytes", "%s 位置无关可执行文件，%d 字节"),
		record.Library:     lang.M("%s shared library, %d bytes", "%s 共享库，%d 字节"),
		record.Relocatable: lang.M("%s relocatable object, %d bytes", "%s 可重定位目标文件，%d 字节"),
	}
)

func result(c *view.Context, p *Page) g.Node {
	nodes := notices(c, p)
	switch {
	case p.Concealed:
		return nodes
	case !p.Embedding.Shows("result"):
		return append(nodes, linkNote(c, p))
	}
	isNew := c.Link != nil && p.Command.Linked
	if c.Link != nil {
		nodes = append(nodes, verdict(c, p, isNew))
	}
	nodes = append(nodes, linkNote(c, p), g.If(isNew, rebuild.Changes(c)), alteredNote(c, p), remark(c, p))
	if isNew {
		nodes = append(nodes, problem.HTML(c))
	} else if c.Link != nil && len(c.Link.Diagnostics) > 0 {
		nodes = append(nodes, c.Fold("earlier-problems", false, c.T(msgReasons), func() g.Node { return h.Div(h.Class("stack"), problem.HTML(c)) }))
	}
	return append(nodes, problem.OfRuns(c, p.Command.Reports))
}

// linkNote says why the last link is not shown, or how it is out of date.
func linkNote(c *view.Context, p *Page) g.Node {
	if p.NoLink != nil {
		return h.P(h.ID("link-note"), c.T(*p.NoLink))
	}
	if c.Link == nil {
		return nil
	}
	changed := c.Link.Changed
	isRevised := c.Link.Revised && c.Link.OutputChanged
	if c.Link.OutputChanged && !isRevised {
		changed = append([]string{c.Link.Output.Name}, changed...)
	}
	return g.Group{
		g.If(isRevised, h.P(h.ID("revised-note"), c.T(msgRevised, c.Link.Output.Name))),
		g.If(len(changed) > 0, h.P(h.ID("link-note"), c.T(msgChanged, display.Some(changed)))),
		g.If(len(c.Link.Uncompiled) > 0, h.P(h.ID("uncompiled-note"), c.T(msgUncompiled, display.Some(c.Link.Uncompiled)))),
	}
}

// alteredNote warns that fixed files were changed, so marking may not give the result that a command has
// just given. The exercise view and the editors show that warning themselves.
func alteredNote(c *view.Context, p *Page) g.Node {
	return g.If(!slices.Contains([]string{exercise.View.ID, hexedit.View.ID, source.View.ID}, p.Open), c.AlteredNote(c.Altered()))
}

// remark is the example's note on a command. It holds only for the example's own files, and a command that could run.
func remark(c *view.Context, p *Page) g.Node {
	holds := !p.Changed && (p.Command.State == scene.Ended || p.Command.Linked)
	i := slices.IndexFunc(p.Example.Commands, func(command examples.Command) bool { return command.Line == p.Command.Line })
	if !holds || i < 0 || p.Example.Commands[i].Note == (examples.Text{}) {
		return nil
	}
	return h.P(h.Class("remark"), view.Prose(p.Example.Commands[i].Note.In(c.Lang)))
}

func verdict(c *view.Context, p *Page, isNew bool) g.Node {
	link := c.Link
	frame := func(class string, heading, detail, offers g.Node) g.Node {
		return h.Div(components.Classes{"verdict": true, class: true, "stale": link.Stale(), "earlier": !isNew}, heading,
			g.If(link.Stale() || len(link.Uncompiled) > 0, h.Span(h.Class("badge warn"), c.T(msgOutOfDate))), g.If(!isNew, h.Span(h.Class("badge"), c.T(msgEarlier))),
			h.Span(h.Class("muted"), detail), g.If(c.Shows(compare.View.ID), compare.Offer(c)), offers)
	}
	output, r := link.Output, link.Record
	switch {
	case output.Data == nil:
		return frame("failed", h.H2(removeIcon, c.T(msgFailed)), g.If(r != nil, c.T(msgSoFar)), nil)
	case link.Unwritten != "":
		return frame("failed", h.H2(removeIcon, c.T(msgUnwritten, output.Name)), g.Text(display.Printable(link.Unwritten)), nil)
	}
	machine := "x86-64"
	if r.Machine == elf.EM_386 {
		machine = "i386"
	}
	kind := kinds[r.Kind]
	if r.Flat {
		kind = msgFlat
	}
	return frame("linked", h.H2(tickIcon, c.T(msgLinked, output.Name)), c.T(kind, machine, len(output.Data)), g.If(!link.OutputChanged, outputButtons(c, p, isNew)))
}

// outputButtons offers to save the last link's output, which must be unchanged since the link. It offers to run
// it only in an embedding that lacks the main button.
func outputButtons(c *view.Context, p *Page, isNew bool) g.Node {
	file := shellword.Line([]string{path.Base(c.Link.Output.Name)})
	hasMainButton := p.Embedding.Shows("command") && !c.ReadOnly
	return h.Span(h.Class("save"),
		g.If(!hasMainButton && c.Link.Runnable(), c.RunButton(c.Link.Place)),
		c.Button(OutputVerb.Plain(), true, h.Aria("label", c.S(msgSave)), downloadIcon, c.T(msgSaveShort)),
		g.If(isNew && c.Link.RunsOnLinux(), h.Span(h.Class("how muted"), c.T(msgHowTo), g.Text(" "), view.Words("chmod +x "+file+" && ./"+file))))
}
