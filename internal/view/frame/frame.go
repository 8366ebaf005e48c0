// Package frame draws what surrounds the views: the header, the example and its files, the
// Command box, the result of the last command, and the tabs.
package frame

import (
	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
)

var (
	msgTagline   = lang.M("a linker that shows its work", "看得见过程的链接器")
	msgTitle     = lang.M("glasslink: a linker that shows its work", "glasslink：看得见过程的链接器")
	msgSkip      = lang.M("Skip to the prompt", "跳到提示符")
	msgLicences  = lang.M("Licences", "许可证")
	msgLanguage  = lang.M("Language", "语言")
	msgTheme     = lang.M("Theme", "主题")
	msgAutomatic = lang.M("System theme", "跟随系统")
	msgLight     = lang.M("Light", "浅色")
	msgDark      = lang.M("Dark", "深色")
	msgCommand   = lang.M("Command", "命令")
	msgRun       = lang.M("Run", "运行")
	msgBuild     = lang.M("Build and run", "构建并运行")
	msgBuildHint = lang.M("Repeat the commands that make the program, then run it (Ctrl+Enter in the editor)", "重复生成程序的各条命令，然后运行它（在编辑器中按 Ctrl+Enter）")
	msgStop      = lang.M("Stop", "停止")
)

// Page is what the frame shows besides a view.Context.
type Page struct {
	Theme    string // "light", "dark", or "" for the system's
	Examples []examples.Example
	Example  examples.Example // the open one
	Own      bool             // it began empty
	Changed  bool             // the student has changed its files
	Views    []view.View
	Open     string // the ID of the open view
	Notices  []Notice

	Entries  []Entry
	Versions []Version
	Unkept   bool // the browser may clear the student's files

	Command  scene.Command
	Activity workspace.Activity
	Fetching string        // the file of the pack that the command last asked for
	Choices  []string      // the completions of the line being typed
	Folder   string        // the shell's working folder, or "" at home
	NoLink   *lang.Message // why the last link is not shown, or nil

	Embedding *Embedding
	Concealed bool     // the result is hidden until it is asked for
	Sharing   *Sharing // nil while the Share panel is closed
	Shared    bool     // the open example came from a link or a workspace file
	MayForget bool     // the example is Shared, and holds none of the student's work
	Offline   Offline

	Lesson  Lesson
	Lecture Lecture
}

// Title is the name of the browser's tab.
func Title(l lang.Lang) string { return msgTitle.In(l) }

// Panels are the parts of the frame, by the ID of their element in site/index.html.
// They keep their folds and pages in the State of the open view.
var Panels = map[string]func(*view.Context, *Page) g.Node{
	"top":    header,
	"share":  sharePanel,
	"lesson": pane("lesson", lessonPanel),
	"files":  pane("files", files),
	"prompt": pane("command", prompt),
	"result": result,
	"tabs":   tabs,
}

func header(c *view.Context, p *Page) g.Node {
	if p.Embedding != nil {
		return embeddedHeader(c, p)
	}
	language := func(l lang.Lang, name string) g.Node {
		return h.Button(h.Type("button"), h.Lang(l.Tag()), pressed(c.Lang == l), view.OnClick(LanguageVerb.With(view.Typed{Value: l.Tag()})), g.Text(name))
	}
	return g.Group{
		h.A(h.Class("skip"), h.Href("#command"), c.T(msgSkip)),
		h.H1(logo, g.Text("glasslink")),
		h.P(h.Class("tagline"), c.T(msgTagline)),
		h.A(h.Class("licences"), h.Href("licenses.txt"), h.Target("_blank"), c.T(msgLicences)),
		offline(c, p.Offline),
		shareButton(c, p),
		lectureSwitch(c, p),
		h.Select(h.ID("theme"), h.Aria("label", c.S(msgTheme)), view.OnInput(ThemeVerb.Plain()),
			option("", p.Theme, c.T(msgAutomatic)), option("light", p.Theme, c.T(msgLight)), option("dark", p.Theme, c.T(msgDark))),
		h.Div(h.Class("switch"), h.Role("group"), h.Aria("label", c.S(msgLanguage)), language(lang.English, "English"), language(lang.Chinese, "中文")),
	}
}

func pressed(on bool) g.Node {
	if on {
		return h.Aria("pressed", "true")
	}
	return h.Aria("pressed", "false")
}

func option(value, chosen string, label g.Node) g.Node {
	return h.Option(h.Value(value), g.If(value == chosen, h.Selected()), label)
}

// prompt draws the Command box without its text, so that a redrawing never replaces what is being typed.
func prompt(c *view.Context, p *Page) g.Node {
	return g.Group{
		h.Label(h.For("command"), c.T(msgCommand)),
		h.Div(h.Class("line"), h.Data("folder", display.Printable(p.Folder)),
			h.Textarea(h.ID("command"), h.Rows("1"), h.Placeholder("ld -o prog main.o …"), view.OnEnter(view.RunVerb.Plain()),
				g.If(c.ReadOnly, h.ReadOnly()),
				g.If(!c.ReadOnly, g.Group{
					view.OnKey("ArrowUp", RecallVerb.With(Recalling{Step: -1})), view.OnKey("ArrowDown", RecallVerb.With(Recalling{Step: 1})),
					view.OnKey("Tab", CompleteVerb.Plain()),
				}),
				g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), g.Attr("autocorrect", "off"), g.Attr("enterkeyhint", "go"))),
		h.Button(h.Type("button"), h.Class("button primary"), h.Data("submit", "command"), c.T(msgRun)),
		g.If(!c.ReadOnly, c.Button(view.BuildVerb.Plain(), true, h.ID("rebuild"), h.Title(c.S(msgBuildHint)), c.T(msgBuild))),
		h.Button(h.Type("button"), h.ID("stop"), components.Classes{"button": true, "live": p.Command.State.UnderWay()}, view.OnClick(StopVerb.Plain()), c.T(msgStop)),
	}
}

func tabs(c *view.Context, p *Page) g.Node {
	if len(p.Views) == 1 || p.Concealed {
		return g.Group{}
	}
	return g.Map(p.Views, func(v view.View) g.Node {
		return h.Button(h.Type("button"), h.ID("tab-"+v.ID), g.If(v.ID == p.Open, h.Aria("current", "page")), view.OnClick(view.Open(v.ID)), c.T(v.Title))
	})
}
