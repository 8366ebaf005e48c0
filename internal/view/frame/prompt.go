package frame

import (
	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/rebuild"
)

var (
	msgCommand   = lang.M("Command", "命令")
	msgEnter     = lang.M("Enter this line", "执行这一行")
	msgBuild     = lang.M("Build and run", "构建并运行")
	msgBuildOnly = lang.M("Build", "构建")
	msgBuildHint = lang.M("Compile what has changed, link it, and run the program (Ctrl+Enter)", "编译修改过的文件，链接，然后运行程序（Ctrl+Enter）")
	msgStop      = lang.M("Stop", "停止")
)

// buildBar stands above the editor.
func buildBar(c *view.Context, p *Page) g.Node {
	return g.Group{
		mainButton(c, p),
		rebuild.Switch(c, p.Rebuilding),
	}
}

func mainButton(c *view.Context, p *Page) g.Node {
	label := msgBuild
	if p.Example.Bare {
		label = msgBuildOnly
	}
	return h.Button(h.Type("button"), h.ID("rebuild"), h.Class("button primary"), h.Title(c.S(msgBuildHint)), view.OnClick(view.BuildVerb.Plain()), playIcon, c.T(label))
}

// prompt draws the Command box without its text, so that a redrawing never replaces what is being typed.
func prompt(c *view.Context, p *Page) g.Node {
	return g.Group{
		h.Label(h.For("command"), c.T(msgCommand)),
		h.Div(h.Class("line"), h.Data("folder", display.Printable(p.Folder)),
			h.Textarea(h.ID("command"), h.Rows("1"), h.Placeholder("gcc -o prog main.c …"), view.OnEnter(view.RunVerb.Plain()),
				g.If(c.ReadOnly, h.ReadOnly()),
				g.If(!c.ReadOnly, g.Group{
					view.OnKey("ArrowUp", RecallVerb.With(Recalling{Step: -1})), view.OnKey("ArrowDown", RecallVerb.With(Recalling{Step: 1})),
					view.OnKey("Tab", CompleteVerb.Plain()),
				}),
				g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), g.Attr("autocorrect", "off"), g.Attr("enterkeyhint", "go")),
			h.Button(h.Type("button"), h.Class("tool"), h.Data("submit", "command"), h.Aria("label", c.S(msgEnter)), h.Title(c.S(msgEnter)), enterIcon)),
		g.If(p.Embedding != nil && !c.ReadOnly, mainButton(c, p)),
		h.Button(h.Type("button"), h.ID("stop"), components.Classes{"button": true, "live": p.Command.State.UnderWay()}, view.OnClick(StopVerb.Plain()), c.T(msgStop)),
		choices(p.Choices),
	}
}
