package frame

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/textfile"
	"glasslink/internal/view"
	"glasslink/internal/view/source"
)

var (
	msgExample  = lang.M("Example", "示例")
	msgOwn      = lang.M("Your own files", "你自己的文件")
	msgOwnIntro = lang.M("Write C under Source, or add sources, objects and libraries from your computer. Then build them with gcc or ld. Nothing leaves this tab.",
		"在“源代码”中编写 C 程序，或从你的电脑添加源文件、目标文件和库，然后用 gcc 或 ld 构建。所有内容都不会离开这个标签页。")
	msgTry       = lang.M("Try", "试一试")
	msgFiles     = lang.M("Files", "文件")
	msgAdd       = lang.M("Add files", "添加文件")
	msgDrop      = lang.M("or drop files, a folder, a zip or a tar anywhere on the page", "也可以把文件、文件夹、zip 或 tar 拖到页面任意位置")
	msgDownload  = lang.M("Download %s", "下载 %s")
	msgRemove    = lang.M("Remove %s", "删除 %s")
	msgAddFolder = lang.M("Add a folder", "添加文件夹")
	msgRename    = lang.M("Rename %s to…", "将 %s 重命名为……")
	msgZip       = lang.M("Save all as a zip", "全部保存为 zip")
	msgReset     = lang.M("Reset the example", "重置示例")
)

const filesAtOnce = 40

func lessonPanel(c *view.Context, p *Page) g.Node {
	intro := msgOwnIntro.In(c.Lang)
	if p.Example.ID != "" {
		intro = p.Example.Intro.In(c.Lang)
	}
	chooser := g.Group{
		h.H2(h.Label(h.For("example"), c.T(msgExample))),
		h.Select(h.ID("example"), view.OnInput(view.Do("example")), desks(c, p)),
	}
	if p.Lesson.Step > 0 {
		return append(chooser, lessonStep(c, p))
	}
	return g.Group{
		chooser,
		h.P(h.Class("intro"), g.Text(intro)),
		waysIn(c, p),
		g.If(len(p.Example.Commands) > 1, g.Group{
			h.H2(c.T(msgTry)),
			h.Ol(h.Class("tries"), g.Map(p.Example.Commands, func(command examples.Command) g.Node {
				return h.Li(h.Button(h.Type("button"), g.If(command.Line == p.Command.Line, h.Aria("current", "true")),
					view.OnClick(view.Run(command.Line)), view.Words(command.Line)))
			})),
		}),
	}
}

func files(c *view.Context, p *Page) g.Node {
	from, to, pager := c.Window("frame-files", len(c.Files), filesAtOnce, -1)
	return g.Group{
		h.Div(h.Class("files-head"),
			h.H2(c.T(msgFiles)),
			g.If(!c.ReadOnly,
				h.Label(h.Class("button"), h.Title(c.S(msgDrop)), c.T(msgAdd), h.Input(h.ID("add"), h.Type("file"), h.Multiple(), h.Class("unseen"))))),
		h.Ul(h.Class("files"), g.Map(c.Files[from:to], func(f view.File) g.Node { return fileRow(c, f) })),
		pager,
		g.If(slices.ContainsFunc(c.Files, func(f view.File) bool { return f.Name == c.Selection.File }),
			source.NameBox(c, "rename", c.S(msgRename, c.Selection.File), view.Do("rename", "file", c.Selection.File))),
		g.If(len(c.Files) == 0, h.P(h.Class("drop"), c.T(msgDrop))),
		h.P(h.Class("files-foot"),
			g.If(!c.ReadOnly, h.Label(c.T(msgAddFolder), h.Input(h.ID("add-folder"), h.Type("file"), g.Attr("webkitdirectory"), h.Class("unseen")))),
			g.If(len(c.Files) > 0, c.Jump(view.Do("download-all"), c.T(msgZip))),
			g.If(p.Example.ID != "", c.Jump(view.Do("reset"), c.T(msgReset))),
			g.If(p.MayForget, c.Jump(view.Do("share-forget"), c.T(msgForget)))),
	}
}

func fileRow(c *view.Context, f view.File) g.Node {
	opener := "file"
	if textfile.IsText(f.Data) {
		opener = source.View.ID
	}
	tool := func(label lang.Message, a view.Action, icon g.Node) g.Node {
		return h.Button(h.Type("button"), h.Class("tool"), h.Aria("label", c.S(label, f.Name)), h.Title(c.S(label, f.Name)), view.OnClick(a), icon)
	}
	return h.Li(h.Class(c.Colour(f.Name)),
		h.Button(h.Type("button"), h.Class("name mono"), g.If(c.Selection.File == f.Name, h.Aria("current", "true")),
			view.OnClick(view.Show(opener, view.Selection{Kind: selection.WholeFile, File: f.Name})), g.Text(display.Printable(f.Name))),
		h.Span(h.Class("size"), g.Text(size(len(f.Data)))),
		tool(msgDownload, view.Download(f.Name), downloadIcon),
		g.If(!c.ReadOnly, tool(msgRemove, view.Do("remove", "file", f.Name), removeIcon)))
}

func size(bytes int) string {
	switch {
	case bytes < 1000:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1000_000:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
