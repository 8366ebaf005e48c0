package frame

import (
	"debug/elf"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/shellword"
	"glasslink/internal/view"
	"glasslink/internal/view/compare"
	"glasslink/internal/view/problem"
	"glasslink/linker/record"
)

var (
	msgDismiss = lang.M("Dismiss", "关闭")
	msgUndo    = lang.M("Undo", "撤销")
	msgLinked  = lang.M("Linked %s", "已链接 %s")
	msgFailed  = lang.M("The link failed", "链接失败")
	msgSoFar   = lang.M("The views show how far it got.", "各视图显示了失败之前的过程。")
	msgSave    = lang.M("Download the result", "下载结果")
	msgHowTo   = lang.M("It runs on Linux (on Windows, in WSL):", "可在 Linux 上运行（Windows 请用 WSL）：")
	kinds      = map[record.Kind]lang.Message{
		record.Executable:  lang.M("%s executable, %d bytes", "%s 可执行目标文件，%d 字节"),
		record.PIE:         lang.M("%s position-independent executable, %d bytes", "%s 位置无关可执行文件，%d 字节"),
		record.Library:     lang.M("%s shared library, %d bytes", "%s 共享库，%d 字节"),
		record.Relocatable: lang.M("%s relocatable object, %d bytes", "%s 可重定位目标文件，%d 字节"),
	}
)

func result(c *view.Context, p *Page) g.Node {
	nodes := g.Map(p.Notices, func(n Notice) g.Node {
		return h.Div(h.Class("notice"), h.Role("alert"), h.P(c.T(n.Message, n.Args...)),
			g.If(n.Undo, c.Button(view.Do("undo"), true, c.T(msgUndo))), c.Button(view.Do("dismiss"), true, c.T(msgDismiss)))
	})
	nodes = append(nodes, choices(p.Command.Choices))
	if p.Concealed || !p.Embedding.Shows("result") {
		return nodes
	}
	if p.Command.Linked {
		nodes = append(nodes, verdict(c))
	}
	for _, command := range p.Example.Commands {
		// The note is about the example's own files.
		if command.Line == p.Command.Line && !p.Changed {
			nodes = append(nodes, h.P(h.Class("remark"), g.Text(command.Note.In(c.Lang))))
		}
	}
	if p.Command.Linked {
		nodes = append(nodes, problem.HTML(c))
	}
	return append(nodes, terminal(c, p.Command))
}

func verdict(c *view.Context) g.Node {
	output, r := c.Link.Output, c.Link.Record
	if output.Data == nil {
		return h.Div(h.Class("verdict failed"), h.H2(removeIcon, c.T(msgFailed)), g.If(r != nil, h.Span(h.Class("muted"), c.T(msgSoFar))), g.If(c.Shows(compare.View.ID), compare.Offer(c)))
	}
	machine := "x86-64"
	if r.Machine == elf.EM_386 {
		machine = "i386"
	}
	file := shellword.Line([]string{output.Name[strings.LastIndexByte(output.Name, '/')+1:]})
	return h.Div(h.Class("verdict linked"),
		h.H2(tickIcon, c.T(msgLinked, output.Name)),
		h.Span(h.Class("muted"), c.T(kinds[r.Kind], machine, len(output.Data))),
		g.If(c.Shows(compare.View.ID), compare.Offer(c)),
		h.Span(h.Class("save"),
			g.If(r.Kind == record.Executable || r.Kind == record.PIE,
				h.Span(h.Class("muted"), c.T(msgHowTo), g.Text(" "), view.Words("chmod +x "+file+" && ./"+file))),
			g.If(r.Kind == record.Executable || r.Kind == record.PIE, runButton(c, output.Name)),
			c.Button(view.Do("download-output"), true, c.T(msgSave))))
}
