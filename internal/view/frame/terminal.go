package frame

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
	"glasslink/internal/view"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/hexedit"
)

var (
	msgOutput    = lang.M("Output", "输出")
	msgCut       = lang.M("Earlier output is not shown.", "更早的输出未显示。")
	msgInResult  = lang.M("The linker's messages are shown with the result.", "链接器的消息显示在结果中。")
	msgStatus    = lang.M("exit status %d", "退出状态 %d")
	msgStopped   = lang.M("stopped", "已停止")
	msgUnfetched = lang.M("not done: a download failed", "未完成：下载失败")
	msgRunning   = lang.M("running…", "正在运行……")
	msgBusy      = lang.M("running %s: %.0f million instructions…", "正在运行 %s：已执行 %.0f 百万条指令……")
	msgFetching  = lang.M("fetching %s…", "正在下载 %s……")
	msgReading   = lang.M("waiting for input", "正在等待输入")
	msgInput     = lang.M("The program's input: type a line, then Enter", "程序的输入：输入一行后按回车")
	msgEndInput  = lang.M("End the input", "结束输入")
)

// Turn is what the terminal knows of a command besides its scene.
type Turn struct {
	Number int  // differs from that of the command before
	Asked  bool // the student has just asked for it, so it may take the keyboard from the editor
}

// terminalPanel draws the latest command as plain text, and the box for its input. site/src/terminal.ts
// puts a screen with colours and scrollback in the place of the text, once that is wanted and has arrived.
func terminalPanel(c *view.Context, p *Page) g.Node {
	command := p.Command
	isReading := command.State == scene.Reading
	wantsScreen := p.Turn.Asked || isReading || command.Output != ""
	// In an embedding, which is as tall as its content, the verdict is enough for a link that printed nothing.
	if p.Concealed || command.State == scene.NotRun || command.Line == "" || p.Embedding != nil && command.Linked && !wantsScreen {
		return g.Group{}
	}
	// Where the terminal shares a small screen with the result, it makes way if the verdict says it all.
	onlyLinked := command.Linked && command.State == scene.Ended && command.Output == "" && c.Run == nil
	// It takes more room if the result has nothing to say of the command.
	onlyPrinted := p.Watching && !command.Linked && len(command.Reports) == 0 && strings.Count(command.Output, "\n") > 2
	output, isCut := logged(command)
	return g.El("terminal-pane", view.OnInput(KeysVerb.Plain()), g.Attr("turn", strconv.Itoa(p.Turn.Number)),
		g.If(p.Turn.Asked, g.Attr("asked")), g.If(wantsScreen, g.Attr("wants-screen")),
		g.If(onlyLinked, g.Attr("only-linked")), g.If(onlyPrinted, g.Attr("only-printed")),
		g.If(isNews(p), h.Data("news", strconv.Itoa(p.Turn.Number))),
		g.If(command.State.UnderWay(), g.Attr("running")), g.If(isReading, g.Attr("reading")),
		g.El("terminal-screen", h.ID("screen"), g.Attr("label", c.S(msgTerminalPane))),
		h.Div(h.ID("output"), h.Role("log"), h.TabIndex("0"), h.Aria("label", c.S(msgOutput)),
			h.Div(h.Data("line", display.PrintableText(command.Line)),
				h.P(h.Class("muted"), g.If(!isCut, h.Hidden("")), c.T(msgCut)),
				h.Pre(g.Text(output)),
				h.Div(h.Class("row"), commandState(c, p),
					g.If(isReading, c.Button(EndInputVerb.Plain(), true, h.ID("end-input"), h.Title("Ctrl+D"), c.T(msgEndInput)))))),
		g.If(command.State.UnderWay(), h.Textarea(h.ID("stdin"), h.Rows("1"), h.Aria("label", c.S(msgInput)), g.If(isReading, h.Placeholder(c.S(msgInput))),
			g.Attr("wrap", "off"), g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), g.Attr("autocorrect", "off"))))
}

// isNews tells whether the page should scroll to the command's result: to a link that was asked for, or to what went
// wrong. The exercise and the hex editor show a command's outcome themselves, beside its button.
func isNews(p *Page) bool {
	matters := p.Command.Linked && (p.Turn.Asked || p.Command.Diagnosed) || len(p.Command.Reports) > 0
	return matters && p.Open != exercise.View.ID && p.Open != hexedit.View.ID
}

// logged gives a command's output as plain text. While it runs, the panel is sent ten times a second, and
// so holds only the end.
func logged(command scene.Command) (text string, isCut bool) {
	const whileRunning = 8 << 10
	text, isCut = command.Output, command.Cut
	if command.State.UnderWay() && len(text) > whileRunning {
		text, isCut = text[len(text)-whileRunning:], true
		text = text[strings.IndexByte(text[:whileRunning/2], '\n')+1:]
	}
	return display.PrintableText(display.Unescaped(text)), isCut
}

func commandState(c *view.Context, p *Page) g.Node {
	command := p.Command
	badge := func(class string, text g.Node) g.Node { return h.Span(h.Class("badge "+class), text) }
	switch {
	case command.State == scene.Reading:
		return badge("warn", c.T(msgReading))
	case command.State == scene.Fetching && p.Fetching != "":
		return badge("", c.T(msgFetching, p.Fetching))
	case command.State.UnderWay() && p.Activity.Program != "":
		return badge("", c.T(msgBusy, p.Activity.Program, float64(p.Activity.Instructions)/1e6))
	case command.State.UnderWay():
		return badge("", c.T(msgRunning))
	}
	class := "good"
	if command.State == scene.Stopped || command.State == scene.Unfetched {
		class = "warn"
	} else if command.Status != 0 {
		class = "bad"
	}
	return badge(class, g.Text(Ending(c.Lang, command)))
}

// Ending says how a command ended.
func Ending(l lang.Lang, command scene.Command) string {
	switch command.State {
	case scene.Stopped:
		return msgStopped.In(l)
	case scene.Unfetched:
		return msgUnfetched.In(l)
	}
	return lang.Say(l, msgStatus, command.Status)
}

// CutNote stands in the place of the output that was dropped.
func CutNote(l lang.Lang) string { return msgCut.In(l) }

// DiagnosticsNote stands in the place of the linker's messages, which are not stored with a command's output.
func DiagnosticsNote(l lang.Lang) string { return msgInResult.In(l) }

// choices lists the completions when Tab finds more than one.
func choices(names []string) g.Node {
	const most = 60
	return g.If(len(names) > 0, h.P(h.ID("choices"), h.Class("row muted"), h.Role("status"),
		g.Map(names[:min(len(names), most)], view.Name), g.If(len(names) > most, g.Text("…"))))
}
