package frame

import (
	"path"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/shellword"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
)

var (
	msgOutput     = lang.M("Output", "输出")
	msgRunProgram = lang.M("Run %s", "运行 %s")
	msgCut        = lang.M("Earlier output is not shown.", "更早的输出未显示。")
	msgStatus     = lang.M("exit status %d", "退出状态 %d")
	msgStopped    = lang.M("stopped", "已停止")
	msgRunning    = lang.M("running…", "正在运行……")
	msgBusy       = lang.M("running %s: %.0f million instructions…", "正在运行 %s：已执行 %.0f 百万条指令……")
	msgFetching   = lang.M("fetching %s…", "正在下载 %s……")
	msgInput      = lang.M("The program's input: type a line, then Enter", "程序的输入：输入一行后按回车")
	msgEndInput   = lang.M("End the input", "结束输入")
)

// Command is the last command line, and what came of it so far.
type Command struct {
	Line    string
	Linked  bool     // it made the view.Context's Link
	Output  string   // what it printed, less that link's diagnostics
	Choices []string // the ways in which the line being typed could go on
	Cut     bool     // Output is only the end

	Running  bool
	Activity workspace.Activity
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
	case command.Running && command.Activity.Program != "":
		state = badge("", msgBusy, command.Activity.Program, float64(command.Activity.Instructions)/1e6)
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
		h.Pre(g.Text(display.PrintableText(command.Output))), state))
}

// choices shows what Tab could not choose between.
func choices(names []string) g.Node {
	const most = 60
	return g.If(len(names) > 0, h.P(h.ID("choices"), h.Class("row muted"), h.Role("status"),
		g.Map(names[:min(len(names), most)], view.Name), g.If(len(names) > most, g.Text("…"))))
}

// runButton runs a program that has just been linked.
func runButton(c *view.Context, output string) g.Node {
	if !path.IsAbs(output) && !strings.HasPrefix(output, "./") {
		output = "./" + output
	}
	line := shellword.Line([]string{output})
	return c.Button(view.Run(line), true, c.T(msgRunProgram, line))
}
