package frame

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/glossaryview"
	"glasslink/internal/view/lookup"
)

var (
	msgTagline    = lang.M("a linker that shows its work", "看得见过程的链接器")
	msgCourse     = lang.M("Course", "课程")
	msgCourseTip  = lang.M("All lessons, examples and exercises, and your own work", "全部课程、示例和练习，以及你自己的工作区")
	msgSkip       = lang.M("Skip to the prompt", "跳到提示符")
	msgLicences   = lang.M("Licences", "许可证")
	msgLanguage   = lang.M("Language", "语言")
	msgTheme      = lang.M("Theme", "主题")
	msgAutomatic  = lang.M("System theme", "跟随系统")
	msgLight      = lang.M("Light", "浅色")
	msgDark       = lang.M("Dark", "深色")
	msgMore       = lang.M("More", "更多")
	msgLecture    = lang.M("Lecture", "演示")
	msgLectureTip = lang.M("Large type, one pane at a time", "大字号，一次只显示一个窗格")
)

// Title is the name of the browser's tab, and so of an entry in its history.
func Title(l lang.Lang, pane Pane, open examples.Example, step int) string {
	name := display.Printable(open.Title.In(l))
	switch {
	case pane == CoursePane:
		name = msgCourse.In(l)
	case step > 0:
		name += " (" + strconv.Itoa(step) + ")"
	}
	return name + " · glasslink"
}

func courseButton(c *view.Context, p *Page) g.Node {
	to := CoursePane
	if p.Pane == CoursePane {
		to = ResultPane
	}
	return h.Button(h.Type("button"), h.ID("course"), h.Class("button"), pressed(p.Pane == CoursePane), h.Title(c.S(msgCourseTip)),
		view.OnClick(PaneVerb.With(view.Typed{Value: string(to)})), c.T(msgCourse))
}

func header(c *view.Context, p *Page) g.Node {
	if p.Embedding != nil {
		return embeddedHeader(c, p)
	}
	language := func(l lang.Lang) g.Node {
		return h.Button(h.Type("button"), h.Lang(l.Tag()), pressed(c.Lang == l), view.OnClick(LanguageVerb.With(view.Typed{Value: l.Tag()})), g.Text(l.Name()))
	}
	return g.Group{
		h.A(h.Class("skip"), h.Href("#command"), c.T(msgSkip)),
		h.H1(logo, h.Span(g.Text("glasslink"))),
		courseButton(c, p),
		h.Button(h.Type("button"), h.ID("glossary"), h.Class("button"), view.OnClick(view.Open(glossaryview.View.ID)), view.ThenFocus(".view-glossary .filter"),
			c.T(glossaryview.View.Title)),
		h.P(h.Class("tagline"), c.T(msgTagline)),
		lookup.Box(c),
		shareButton(c, p),
		lectureButton(c, p),
		h.Div(h.Class("switch"), h.Role("group"), h.Aria("label", c.S(msgLanguage)), language(lang.English), language(lang.Chinese)),
		menu(c, p),
	}
}

// menu holds what is set once and then left alone. The browser opens and closes it, so a redrawing does neither.
func menu(c *view.Context, p *Page) g.Node {
	theme := func(value string, label lang.Message) g.Node {
		return h.Option(h.Value(value), g.If(value == p.Theme, h.Selected()), c.T(label))
	}
	return g.Group{
		h.Button(h.Type("button"), h.ID("menu-button"), h.Class("tool"), g.Attr("popovertarget", "menu"), h.Aria("label", c.S(msgMore)), h.Title(c.S(msgMore)), menuIcon),
		h.Div(h.ID("menu"), g.Attr("popover"), h.Div(h.Class("stack"),
			h.Select(h.ID("theme"), h.Aria("label", c.S(msgTheme)), view.OnInput(ThemeVerb.Plain()), theme("", msgAutomatic), theme("light", msgLight), theme("dark", msgDark)),
			offline(c, p.Offline),
			h.A(h.Href("licenses.txt"), h.Target("_blank"), c.T(msgLicences)))),
	}
}

// lectureButton begins a lecture on the lesson if one is open, and otherwise on the result.
func lectureButton(c *view.Context, p *Page) g.Node {
	to := ResultPane
	if p.Lecture {
		to = ""
	} else if p.Lesson.Step > 0 {
		to = LessonPane
	}
	return h.Button(h.Type("button"), h.ID("lecture"), h.Class("button"), pressed(p.Lecture), h.Title(c.S(msgLectureTip)),
		view.OnClick(LectureVerb.With(view.Typed{Value: string(to)})), c.T(msgLecture))
}
