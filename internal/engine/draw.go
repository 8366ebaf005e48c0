package engine

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/engine/desk"
	"glasslink/internal/engine/folder"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/frame"
	"glasslink/internal/view/home"
	"glasslink/internal/view/rebuild"
	"glasslink/internal/view/source"
	"glasslink/internal/view/tie"
	"glasslink/internal/workspace"
)

// Drawing reads the desk and the screen, and changes neither.

var (
	msgAwaitsLesson = lang.M("When you run one of the lesson's commands that links, this pane shows what the linker did.", "运行课文中的链接命令之后，这里会显示链接器做了什么。")
	msgUndo         = lang.M("Undo", "撤销")
	msgStoreFailed  = lang.M("This browser would not store your files (%s). They will be gone when the page is closed or reloaded: download what you want to keep.",
		"浏览器无法保存你的文件（%s）。关闭或刷新页面后它们就会丢失，请下载需要保留的文件。")

	// undoNotices describes, for each cause, the change that Undo would take back. Each message takes the
	// files' names.
	undoNotices = map[folder.Cause]lang.Message{
		folder.Removed:     lang.M("Removed %s.", "已删除 %s。"),
		folder.Replaced:    lang.M("Replaced %s.", "已替换 %s。"),
		folder.Converted:   lang.M("Converted %s to UTF-8.", "已将 %s 转换为 UTF-8。"),
		folder.Restored:    lang.M("Restored an earlier version of %s.", "已恢复 %s 的较早版本。"),
		folder.WasReset:    lang.M("The example's files are as they came. That replaced or removed %s.", "示例文件已恢复原样，%s 因此被替换或删除。"),
		folder.Overwritten: lang.M("The command replaced or removed your %s.", "这条命令替换或删除了你的 %s。"),
	}
	// versionLabels says, for each cause, what became of a version. Each message takes the time.
	msgReplacedAt = lang.M("replaced %s", "%s 被替换")
	versionLabels = map[folder.Cause]lang.Message{
		folder.Removed:     lang.M("removed %s", "%s 被删除"),
		folder.Edited:      lang.M("before an edit, %s", "%s 编辑之前"),
		folder.WasReset:    lang.M("before a reset, %s", "%s 重置之前"),
		folder.Overwritten: lang.M("before a command, %s", "%s 运行命令之前"),
		folder.ByOtherTab:  lang.M("replaced in another tab, %s", "%s 在另一个标签页中被替换"),
	}
)

// context is what the open view sees.
func (x *exchange) context() *view.Context { return x.contextOf(x.openView()) }

func (x *exchange) contextOf(v view.View) *view.Context {
	c := x.desk.Context(x.screen.lang, v.ID)
	c.ReadOnly, c.Only = x.screen.embedding.IsReadOnly(), x.screen.embedding.Chosen()
	c.HasPages = x.screen.hasPages
	catchPanic(func() { tie.Follow(c, v.OfFiles) }) // the editor meets the same fault, and reports it
	return c
}

// page is what the frame sees.
func (x *exchange) page() *frame.Page {
	s, d := &x.screen, x.desk
	p := &frame.Page{
		Theme: s.Theme, Lecture: s.Lecture != "", Pane: s.pane(), Embedding: s.embedding, Concealed: s.concealed, Offline: s.offline, Sharing: x.sharing(),
		Desks: x.desks, Example: d.Item.Example, Progress: desk.ProgressOn(x.store, d.Item.ID), Own: d.Item.Own, Shared: d.Item.Snapshot != nil, MayForget: x.mayForget(),
		Views: x.shownViews(), Open: x.openView().ID, Notices: x.notices(), Lesson: d.Lesson(),
		Entries: x.entries(), Versions: x.versions(), Changed: d.Folder.Changed(), Unkept: s.notPersistent && d.Folder.Work() != nil,
		Command: d.Command().Shown(), Choices: s.choices,
	}
	if session := exercise.SessionOf(&d.Memory); session != nil {
		p.Example.Intro = session.Intro(d.Files())
	}
	p.Turn, p.Watching = d.Command().Turn, s.watching
	p.Activity, p.Fetching = d.Command().Activity()
	p.Rebuilding = x.rebuildStatus()
	p.NoLink, _ = d.LinkNote()
	if dir := x.workspace.Dir(); dir != "~" {
		p.Folder = dir
	}
	return p
}

func (x *exchange) desks() (all frame.Desks) {
	for _, example := range x.catalogue.List(x.desk.Item.ID) {
		all = append(all, frame.Desk{Example: example, Progress: desk.ProgressOn(x.store, example.ID)})
	}
	return all
}

func (x *exchange) notices() (all []frame.Notice) {
	if reason := x.screen.storeFailure; reason != "" {
		all = append(all, frame.Notice{Message: msgStoreFailed, Args: []any{reason}, Lasting: true})
	}
	all = append(all, x.screen.notices...)
	if offer, found := x.desk.Folder.Undo(); found && !x.screen.embedding.IsReadOnly() {
		all = append(all, frame.Notice{Message: undoNotices[offer.Cause], Args: []any{display.Some(offer.Names)}, Offer: frame.UndoVerb.Plain(), Label: msgUndo})
	}
	return all
}

func (x *exchange) entries() (rows []frame.Entry) {
	for _, e := range x.workspace.Entries() {
		row := frame.Entry{File: view.File{Name: e.Name, Data: e.Data}}
		if e.IsLink() {
			row.Target = string(e.Data)
			if name, inHome := x.workspace.NameOf(path.Join(workspace.DefaultHome, e.Name)); inHome {
				if data, err := x.workspace.ReadFile(name); err == nil {
					row.Leads, row.Data = name, data
				}
			}
		}
		if !e.Mode.IsDir() {
			rows = append(rows, row)
		}
	}
	return rows
}

func (x *exchange) versions() (rows []frame.Version) {
	for _, v := range x.desk.Folder.Versions() {
		rows = append(rows, frame.Version{ID: v.ID, Name: v.Name, Size: len(v.Data), Fate: cmp.Or(versionLabels[v.Cause], msgReplacedAt), Until: v.Until.In(x.screen.zone)})
	}
	return rows
}

// draw puts in the reply each panel that differs from what the front end has.
func (x *exchange) draw() {
	c, page := x.context(), x.page()
	x.reply.Panels = map[string]string{}
	for id, panel := range frame.Panels {
		x.drawPanel(id, func() g.Node { return x.withTerms(c, "problem", panel(c, page)) })
	}
	x.drawPanel("view", func() g.Node { return x.withTerms(c, "view-", x.viewPanel(c, page)) })
	x.drawPanel(termsPanel, func() g.Node { return x.termEntries(c) })
	x.drawPanel("editor", func() g.Node { return x.editorPanel(page) })
	x.drawPanel("home", func() g.Node {
		return g.Group{g.Iff(page.Pane == frame.CoursePane, func() g.Node { return home.Draw(c, page) })}
	})
	if !page.Concealed {
		x.reply.Printed = x.screen.feed.Next(x.screen.lang, &x.desk.Runner, x.desk.Command())
	}
	x.screen.drawnAt = time.Now()
}

func (x *exchange) editorPanel(page *frame.Page) g.Node {
	if !x.screen.hasEditor() {
		return g.Group{}
	}
	c := x.contextOf(source.View)
	return g.Group{h.Div(h.ID("view-"+source.View.ID), h.Class("view-"+source.View.ID), h.Data("view", source.View.ID), source.View.Render(c)),
		rebuild.Note(c, page.Rebuilding)}
}

func (x *exchange) viewPanel(c *view.Context, page *frame.Page) g.Node {
	open := x.openView()
	note, linkComing := x.desk.LinkNote()
	needsLink := !open.OfRun && !open.OfFiles && (open.NeedsNoLink == nil || !open.NeedsNoLink(c))
	switch {
	case page.Concealed:
		return frame.Concealed(c, page)
	case len(page.Views) == 0:
		return g.Group{}
	case open.OfRun && x.desk.RunNote() != nil:
		return view.Empty(c.T(*x.desk.RunNote()))
	case needsLink && linkComing:
		return view.Empty(c.T(*note))
	case needsLink && c.Link == nil && page.Lesson.Step > 0 && c.UnlinkedNote() == nil:
		return view.Empty(c.T(msgAwaitsLesson))
	}
	// Each view has its own element ID, so that the page never patches one view's elements into another's.
	// The view scrolls into sight each time that the lesson points into it.
	return h.Div(h.ID("view-"+open.ID), h.Class("view-"+open.ID), h.Data("shown", fmt.Sprint(page.Lecture, page.Pane == frame.ResultPane)),
		g.If(x.screen.pointed > 0, view.Reveal("pointer "+strconv.Itoa(x.screen.pointed))), open.Render(c))
}

// drawPanel draws one panel. If that fails, the others still work.
func (x *exchange) drawPanel(id string, panel func() g.Node) {
	var html strings.Builder
	if fault := catchPanic(func() { _ = panel().Render(&html) }); fault != "" { // a Builder gives no error
		x.drawPanel(id, func() g.Node {
			return h.P(h.Class("notice"), h.Role("alert"), g.Text(lang.Say(x.screen.lang, msgFault, fault)))
		})
	} else if html.String() != x.screen.drawn[id] {
		x.screen.drawn[id], x.reply.Panels[id] = html.String(), html.String()
	}
}
