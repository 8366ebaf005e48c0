package debugger

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/machine/debug"
	"glasslink/internal/view"
)

var (
	msgNoRun = lang.M("Run a program, such as ./prog. You can then go through that run again here, one instruction at a time.",
		"先运行一个程序（例如 ./prog），然后就可以在这里逐条指令地重看这次运行。")
	msgControls = lang.M("Move through the run", "控制运行")
	msgCount    = lang.M("Instructions executed: %d", "已执行指令数：%d")
	msgInput    = lang.M("A line of input", "一行输入")
	msgEndInput = lang.M("End the input", "结束输入")
)

// A move is a button that gives a command.
type move struct {
	verb         view.Verb[view.None]
	label, title lang.Message
	command      debug.Command
	possible     func(*debug.Session) bool
}

func moveVerb(name string) view.Verb[view.None] { return view.NewVerb[view.None](name, view.Shows) }

func canGoOn(s *debug.Session) bool   { return !s.Over() }
func canGoBack(s *debug.Session) bool { return s.Now() > 0 || s.Over() }

var moves = []move{
	{moveVerb("to-main"), lang.M("Run to main", "运行到 main"), lang.M("Go to the first instruction of main", "转到 main 的第一条指令"), debug.RunToMain,
		func(s *debug.Session) bool { _, ok := s.Resolve("main"); return ok }},
	{moveVerb("step-in"), lang.M("Step", "单步"), lang.M("Execute one instruction", "执行一条指令"), debug.Step, canGoOn},
	{moveVerb("step-over"), lang.M("Step over", "单步跳过"), lang.M("Execute one instruction, or a whole call", "执行一条指令，或整个函数调用"), debug.StepOver, canGoOn},
	{moveVerb("step-out"), lang.M("Step out", "跳出"), lang.M("Run until this function returns", "运行到当前函数返回"), debug.StepOut, canGoOn},
	{moveVerb("continue"), lang.M("Continue", "继续"), lang.M("Run to a breakpoint, a store to a watched variable, or the end", "运行到断点、对被监视变量的写入或程序结束"), debug.Continue, canGoOn},
	{moveVerb("step-back"), lang.M("Step back", "后退一步"), lang.M("Undo one instruction", "撤销一条指令"), debug.StepBack, canGoBack},
	{moveVerb("run-back"), lang.M("Run back", "反向运行"), lang.M("Go back to the last breakpoint or store to a watched variable", "退回到上一个断点或上一次对被监视变量的写入"), debug.RunBack, canGoBack},
	{moveVerb("restart"), lang.M("To the start", "回到开头"), lang.M("Go back to before the first instruction", "退回到第一条指令之前"), debug.Restart, canGoBack},
}

// NoRun is what a view of the run shows before there is one.
func NoRun(c *view.Context) g.Node {
	var offer g.Node
	if c.Link != nil && c.Link.Runnable() {
		offer = c.RunButton(c.Link.Place)
	}
	return view.Empty(c.T(msgNoRun), h.Br(), offer)
}

// Controls are the buttons that move the run, and what happened last. The Memory view has them too.
func (sc *Scene) Controls() g.Node {
	buttons := g.Map(moves, func(m move) g.Node {
		return sc.Button(m.verb.Plain(), m.possible(sc.Session), h.Title(sc.S(m.title)), sc.T(m.label))
	})
	return h.Div(h.Class("debug-controls"),
		h.Div(h.Class("row"), h.Role("group"), h.Aria("label", sc.S(msgControls)), buttons,
			h.Span(h.Class("count muted"), sc.T(msgCount, sc.Now()))),
		sc.OldRunNote(),
		h.Div(h.Class("event"), h.Role("status"), sc.event()),
		g.If(sc.Event.Cause == debug.NeedsInput, h.Div(h.Class("row"),
			h.Input(h.ID("debug-input"), h.Aria("label", sc.S(msgInput)), h.Placeholder(sc.S(msgInput)), view.OnEnter(giveLineVerb.Plain())),
			sc.Button(giveEndVerb.Plain(), true, sc.T(msgEndInput)))),
		sc.callChain())
}
