package frame

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/view"
	"glasslink/internal/view/lang"
)

var (
	msgOutput   = lang.M("Output", "输出")
	msgCut      = lang.M("Earlier output is not shown.", "更早的输出未显示。")
	msgStatus   = lang.M("exit status %d", "退出状态 %d")
	msgStopped  = lang.M("stopped", "已停止")
	msgRunning  = lang.M("running…", "正在运行……")
	msgFetching = lang.M("fetching %s…", "正在下载 %s……")
	msgInput    = lang.M("The program's input: type a line, then Enter", "程序的输入：输入一行后按回车")
	msgEndInput = lang.M("End the input", "结束输入")
)

// Command is the last command line, and what came of it so far.
type Command struct {
	Line   string
	Linked bool   // it made the view.Context's Link
	Output string // what it printed, less that link's diagnostics
	Cut    bool   // Output is only the end

	Running  bool
	Reading  bool   // it waits for a line of input
	Fetching string // the file of the pack that it waits for
	Ended    bool
	Stopped  bool
	Status   int
}

// terminal shows a command's output and state. After a link that printed nothing, the
// verdict says it all.
func terminal(c *view.Context, command Command) g.Node {
	badge := func(class string, m lang.Message, args ...any) g.Node {
		return h.Span(h.Class("badge "+class), c.T(m, args...))
	}
	var state g.Node
	switch {
	case command.Reading:
		state = h.Div(h.Class("row"),
			h.Input(h.ID("stdin"), h.Type("text"), h.Placeholder(c.S(msgInput)), h.Aria("label", c.S(msgInput)), view.OnEnter(view.Do("type"))),
			c.Button(view.Do("end-input"), true, c.T(msgEndInput)))
	case command.Fetching != "":
		state = badge("", msgFetching, command.Fetching)
	case command.Running:
		state = badge("", msgRunning)
	case command.Stopped:
		state = badge("warn", msgStopped)
	case !command.Ended || command.Line == "":
		return nil
	case command.Linked && command.Output == "" && (command.Status == 0) == (c.Link.Output.Data != nil):
		return nil
	case command.Status != 0:
		state = badge("bad", msgStatus, command.Status)
	default:
		state = badge("good", msgStatus, 0)
	}
	return h.Div(h.ID("output"), h.Role("log"), h.TabIndex("0"), h.Aria("label", c.S(msgOutput)), h.Div(
		h.P(h.Class("muted"), g.If(!command.Cut, h.Hidden("")), c.T(msgCut)),
		h.Pre(g.Text(view.PrintableText(command.Output))), state))
}
