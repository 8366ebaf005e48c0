package frame

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
	"glasslink/internal/view"
)

var (
	msgOutput    = lang.M("Output", "输出")
	msgCut       = lang.M("Earlier output is not shown.", "更早的输出未显示。")
	msgStatus    = lang.M("exit status %d", "退出状态 %d")
	msgStopped   = lang.M("stopped", "已停止")
	msgUnfetched = lang.M("not done: a download failed", "未完成：下载失败")
	msgRunning   = lang.M("running…", "正在运行……")
	msgBusy      = lang.M("running %s: %.0f million instructions…", "正在运行 %s：已执行 %.0f 百万条指令……")
	msgFetching  = lang.M("fetching %s…", "正在下载 %s……")
	msgInput     = lang.M("The program's input: type a line, then Enter", "程序的输入：输入一行后按回车")
	msgEndInput  = lang.M("End the input", "结束输入")
)

func terminalPanel(c *view.Context, p *Page) g.Node {
	return g.Group{g.If(!p.Concealed, terminal(c, p))}
}

// terminal shows a command's output and state. It is left out after a link that printed nothing, where the
// verdict is enough.
func terminal(c *view.Context, p *Page) g.Node {
	command := p.Command
	badge := func(class string, m lang.Message, args ...any) g.Node {
		return h.Span(h.Class("badge "+class), c.T(m, args...))
	}
	var state g.Node
	switch {
	case command.State == scene.Reading:
		state = h.Div(h.Class("row"),
			h.Input(h.ID("stdin"), h.Type("text"), h.Placeholder(c.S(msgInput)), h.Aria("label", c.S(msgInput)), view.OnEnter(TypeVerb.Plain())),
			c.Button(EndInputVerb.Plain(), true, c.T(msgEndInput)))
	case command.State == scene.Fetching && p.Fetching != "":
		state = badge("", msgFetching, p.Fetching)
	case command.State.UnderWay() && p.Activity.Program != "":
		state = badge("", msgBusy, p.Activity.Program, float64(p.Activity.Instructions)/1e6)
	case command.State.UnderWay():
		state = badge("", msgRunning)
	case command.State == scene.Stopped:
		state = badge("warn", msgStopped)
	case command.State == scene.Unfetched:
		state = badge("warn", msgUnfetched)
	case command.State == scene.NotRun || command.Line == "":
		return nil
	case command.Linked && c.Link != nil && command.Output == "" && (command.Status == 0) == (c.Link.Output.Data != nil):
		return nil
	case command.Status != 0:
		state = badge("bad", msgStatus, command.Status)
	default:
		state = badge("good", msgStatus, 0)
	}
	return h.Div(h.ID("output"), h.Role("log"), h.TabIndex("0"), h.Aria("label", c.S(msgOutput)), h.Div(
		h.P(h.Class("muted"), g.If(!command.Cut, h.Hidden("")), c.T(msgCut)),
		h.Pre(g.Text(display.PrintableText(command.Output))), state))
}

// choices lists the completions when Tab finds more than one.
func choices(names []string) g.Node {
	const most = 60
	return g.If(len(names) > 0, h.P(h.ID("choices"), h.Class("row muted"), h.Role("status"),
		g.Map(names[:min(len(names), most)], view.Name), g.If(len(names) > most, g.Text("…"))))
}
