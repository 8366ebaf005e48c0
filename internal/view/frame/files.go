package frame

import (
	"fmt"
	"slices"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/textfile"
	"glasslink/internal/view"
	"glasslink/internal/view/source"
)

var (
	msgFiles     = lang.M("Files", "文件")
	msgAdd       = lang.M("Add files", "添加文件")
	msgDrop      = lang.M("or drop files, a folder, a zip or a tar anywhere on the page", "也可以把文件、文件夹、zip 或 tar 拖到页面任意位置")
	msgDownload  = lang.M("Download %s", "下载 %s")
	msgRemove    = lang.M("Remove %s", "删除 %s")
	msgAddFolder = lang.M("Add a folder", "添加文件夹")
	msgRename    = lang.M("Rename %s to…", "将 %s 重命名为……")
	msgZip       = lang.M("Save all as a zip", "全部保存为 zip")
	msgReset     = lang.M("Reset the example", "重置示例")
	msgDangling  = lang.M("A symbolic link that leads to no file", "不指向任何文件的符号链接")
	msgUnkept    = lang.M("This browser has not promised to keep these files, and may clear them if it runs short of space or the page goes unused. Save what matters as a zip.",
		"浏览器没有承诺保留这些文件，空间不足或长期未使用本页面时可能会清除它们。重要的内容请保存为 zip。")

	msgHistory     = lang.M("Earlier versions (%d)", "历史版本（%d）")
	msgAsItCame    = lang.M("as it came", "原始版本")
	msgRestore     = lang.M("Restore", "恢复")
	msgRestoreThis = lang.M("Restore %s, %s", "恢复 %s（%s）")
	msgSaveVersion = lang.M("Save %s, %s", "保存 %s（%s）")
)

const filesAtOnce, versionsAtOnce = 40, 10

// An Entry is a row of the list: a file, or a symbolic link.
type Entry struct {
	view.File
	// Target is a symbolic link's. Leads is then the name of the file that it leads to, or "".
	Target, Leads string
}

// A Version is a file as it was before.
type Version struct {
	ID, Name string
	Size     int
	// Fate says what became of it, given the time. Until is zero for a file as the example came with it.
	Fate  lang.Message
	Until time.Time
}

func files(c *view.Context, p *Page) g.Node {
	from, to, pager := c.Window("frame-files", len(p.Entries), filesAtOnce, -1)
	return g.Group{
		h.Div(h.Class("files-head"),
			h.H2(c.T(msgFiles)),
			g.If(!c.ReadOnly,
				h.Label(h.Class("button"), h.Title(c.S(msgDrop)), c.T(msgAdd), h.Input(h.ID("add"), h.Type("file"), h.Multiple(), h.Class("unseen"))))),
		h.Ul(h.Class("files"), g.Map(p.Entries[from:to], func(e Entry) g.Node { return fileRow(c, e) })),
		pager,
		g.If(slices.ContainsFunc(c.Files, func(f view.File) bool { return f.Name == c.Chosen().File }),
			source.NameBox(c, "rename", c.S(msgRename, c.Chosen().File), RenameVerb.With(Renaming{File: c.Chosen().File}))),
		g.If(len(p.Entries) == 0, h.P(h.Class("drop"), c.T(msgDrop))),
		h.P(h.Class("files-foot"),
			g.If(!c.ReadOnly, h.Label(c.T(msgAddFolder), h.Input(h.ID("add-folder"), h.Type("file"), g.Attr("webkitdirectory"), h.Class("unseen")))),
			g.If(!p.Own && p.Embedding == nil, h.Span(h.Class("one-pane"), c.Jump(EmptyVerb.Plain(), c.T(msgEmpty)))),
			g.If(len(p.Entries) > 0, c.Jump(DownloadAllVerb.Plain(), c.T(msgZip))),
			g.If(!p.Own, c.Jump(ResetVerb.Plain(), c.T(msgReset))),
			g.If(p.MayForget, c.Jump(ForgetVerb.Plain(), view.Once(), c.T(msgForget)))),
		g.If(len(p.Versions) > 0 && !c.ReadOnly, history(c, p.Versions)),
		g.If(p.Unkept, h.P(h.ID("unkept"), h.Class("muted"), c.T(msgUnkept))),
	}
}

func tool(label string, a view.Action, icon g.Node) g.Node {
	return h.Button(h.Type("button"), h.Class("tool"), h.Aria("label", label), h.Title(label), view.OnClick(a), view.Once(), icon)
}

func fileRow(c *view.Context, e Entry) g.Node {
	opener, opened, label := "file", e.Name, g.Text(display.Printable(e.Name))
	if textfile.IsText(e.Data) {
		opener = source.View.ID
	}
	if e.Target != "" {
		opened, label = e.Leads, g.Group{label, h.Span(h.Class("muted"), g.Text(" → "+display.Printable(e.Target)))}
	}
	name := h.Button(h.Type("button"), h.Class("name mono"), g.If(c.Chosen().File == e.Name, h.Aria("current", "true")),
		view.OnClick(view.Show(opener, view.Selection{Kind: selection.WholeFile, File: opened})), label)
	if opened == "" {
		name = h.Span(h.Class("name mono"), h.Title(c.S(msgDangling)), label)
	}
	return h.Li(h.Class(c.Colour(e.Name)), name,
		g.If(e.Target == "", h.Span(h.Class("size"), g.Text(size(len(e.Data))))),
		g.If(opened != "", tool(c.S(msgDownload, e.Name), view.Download(e.Name), downloadIcon)),
		g.If(!c.ReadOnly, tool(c.S(msgRemove, e.Name), RemoveVerb.With(view.OfFile{File: e.Name}), removeIcon)))
}

func history(c *view.Context, versions []Version) g.Node {
	return h.Div(h.ID("history"), c.LastingFold("history", false, c.T(msgHistory, len(versions)), func() g.Node {
		from, to, pager := c.Window("frame-history", len(versions), versionsAtOnce, -1)
		return g.Group{h.Ul(g.Map(versions[from:to], func(v Version) g.Node { return versionRow(c, v) })), pager}
	}))
}

func versionRow(c *view.Context, v Version) g.Node {
	fate := c.S(msgAsItCame)
	if !v.Until.IsZero() {
		fate = c.S(v.Fate, v.Until.Format("2006-01-02 15:04:05"))
	}
	return h.Li(
		h.Div(h.Span(h.Class("mono"), g.Text(display.Printable(v.Name))), g.Text(" "), h.Span(h.Class("muted"), g.Text(size(v.Size))), h.Div(h.Class("muted"), g.Text(fate))),
		tool(c.S(msgSaveVersion, v.Name, fate), SaveVersionVerb.With(OfVersion{v.ID}), downloadIcon),
		c.Jump(RestoreVerb.With(OfVersion{v.ID}), view.Once(), h.Aria("label", c.S(msgRestoreThis, v.Name, fate)), c.T(msgRestore)))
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
