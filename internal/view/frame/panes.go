package frame

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
)

// A Pane is the part of the workbench that a phone or a lecture shows. A laptop shows them all.
type Pane string

// The names of the panes are stored.
const (
	ResultPane   Pane = "views"
	EditorPane   Pane = "editor"
	TerminalPane Pane = "terminal"
	LessonPane   Pane = "lesson"
	FilesPane    Pane = "files"
	// CoursePane is the map of the course, which covers the others on any screen.
	CoursePane Pane = "course"
)

var (
	msgPanes        = lang.M("Pane", "窗格")
	msgResultPane   = lang.M("Result", "结果")
	msgEditorPane   = lang.M("Editor", "编辑器")
	msgTerminalPane = lang.M("Terminal", "终端")
	msgLessonPane   = lang.M("Lesson", "课文")
	msgAboutPane    = lang.M("About", "说明")

	msgSideWidth      = lang.M("Width of the lesson and files", "课文和文件窗格的宽度")
	msgEditorWidth    = lang.M("Width of the editor", "编辑器的宽度")
	msgTerminalHeight = lang.M("Height of the terminal", "终端的高度")
	msgDividerHint    = lang.M("Drag to resize. Double-click for the usual size.", "拖动可调整大小，双击可恢复默认大小。")
)

// inPlayground draws a panel that an embedding never has.
func inPlayground(panel func(*view.Context, *Page) g.Node) func(*view.Context, *Page) g.Node {
	return func(c *view.Context, p *Page) g.Node {
		if p.Embedding != nil {
			return g.Group{}
		}
		return panel(c, p)
	}
}

func paneSwitch(c *view.Context, p *Page) g.Node {
	to := func(pane Pane, label lang.Message, more ...g.Node) g.Node {
		return h.Button(h.Type("button"), h.ID("pane-"+string(pane)), pressed(p.Pane == pane), view.OnClick(PaneVerb.With(view.Typed{Value: string(pane)})),
			c.T(label), g.Group(more))
	}
	side := msgLessonPane
	if len(p.Lesson.Steps) == 0 {
		side = msgAboutPane
	}
	// A lesson's command leads to another pane, and this shows the way back.
	step := g.If(p.Lesson.Step > 0 && p.Pane != LessonPane, h.Span(h.Class("badge"), g.Textf("%d/%d", p.Lesson.Step, len(p.Lesson.Steps))))
	return h.Div(h.Role("group"), h.Aria("label", c.S(msgPanes)),
		to(ResultPane, msgResultPane), to(EditorPane, msgEditorPane), to(TerminalPane, msgTerminalPane), to(LessonPane, side, step), to(FilesPane, msgFiles))
}

// dividers draws the edges that resize the panes. site/src/panes.ts moves them, and says where they stand.
// Each language has elements of its own, so that a redrawing never takes that away.
func dividers(c *view.Context, _ *Page) g.Node {
	divider := func(pane, orientation string, label lang.Message) g.Node {
		return g.El("pane-divider", h.ID("divider-"+pane+"-"+c.Lang.Tag()), h.Data("sizes", pane), h.Role("separator"), h.TabIndex("0"),
			h.Aria("orientation", orientation), h.Aria("label", c.S(label)), h.Title(c.S(msgDividerHint)))
	}
	return g.Group{divider("side", "vertical", msgSideWidth), divider("edit", "vertical", msgEditorWidth), divider("console", "horizontal", msgTerminalHeight)}
}
