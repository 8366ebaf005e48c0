package debugger

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
	"mvdan.cc/sh/v3/syntax"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/machine/debug"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
)

var (
	msgNoRun = lang.M("Run a program, such as ./prog. You can then go through that run again here, one instruction at a time.",
		"先运行一个程序（例如 ./prog），然后就可以在这里逐条指令地重看这次运行。")
	msgRunIt    = lang.M("Run %s", "运行 %s")
	msgControls = lang.M("Move through the run", "控制运行")
	msgCount    = lang.M("Instructions executed: %d", "已执行指令数：%d")
	msgStale    = lang.M("%s has changed since this run. This is still the old program.", "这次运行之后 %s 已经改变。这里仍然是旧的程序。")
	msgInput    = lang.M("A line of input", "一行输入")
	msgEndInput = lang.M("End the input", "结束输入")
)

// A move is a button that gives a command.
type move struct {
	verb         string
	label, title lang.Message
	command      debug.Command
	possible     func(*debug.Session) bool
}

func canGoOn(s *debug.Session) bool   { return !s.Over() }
func canGoBack(s *debug.Session) bool { return s.Now() > 0 || s.Over() }

var moves = []move{
	{"to-main", lang.M("Run to main", "运行到 main"), lang.M("Go to the first instruction of main", "转到 main 的第一条指令"), debug.RunToMain,
		func(s *debug.Session) bool { _, ok := s.Resolve("main"); return ok }},
	{"step-in", lang.M("Step", "单步"), lang.M("Execute one instruction", "执行一条指令"), debug.Step, canGoOn},
	{"step-over", lang.M("Step over", "单步跳过"), lang.M("Execute one instruction, or a whole call", "执行一条指令，或整个函数调用"), debug.StepOver, canGoOn},
	{"step-out", lang.M("Step out", "跳出"), lang.M("Run until this function returns", "运行到当前函数返回"), debug.StepOut, canGoOn},
	{"continue", lang.M("Continue", "继续"), lang.M("Run to a breakpoint, a store to a watched variable, or the end", "运行到断点、对被监视变量的写入或程序结束"), debug.Continue, canGoOn},
	{"step-back", lang.M("Step back", "后退一步"), lang.M("Undo one instruction", "撤销一条指令"), debug.StepBack, canGoBack},
	{"run-back", lang.M("Run back", "反向运行"), lang.M("Go back to the last breakpoint or store to a watched variable", "退回到上一个断点或上一次对被监视变量的写入"), debug.RunBack, canGoBack},
	{"restart", lang.M("To the start", "回到开头"), lang.M("Go back to before the first instruction", "退回到第一条指令之前"), debug.Restart, canGoBack},
}

// NoRun is what a view of the run shows before there is one.
func NoRun(c *view.Context) g.Node {
	var offer g.Node
	if c.Link != nil && c.Link.Output.Data != nil && !slices.Contains(c.Link.Args, "-shared") && !slices.Contains(c.Link.Args, "-r") {
		offer = runButton(c, c.Link.Output.Name)
	}
	return view.Empty(c.T(msgNoRun), h.Br(), offer)
}

func runButton(c *view.Context, file string) g.Node {
	if !path.IsAbs(file) {
		file = "./" + path.Clean(file)
	}
	line, err := syntax.Quote(file, syntax.LangBash)
	return g.If(err == nil, c.Button(view.Run(line), true, c.T(msgRunIt, file)))
}

// Controls are the buttons that move the run, and what happened last. The Memory view has them too.
func (sc *Scene) Controls() g.Node {
	buttons := g.Map(moves, func(m move) g.Node {
		return sc.Button(view.Do(m.verb), m.possible(sc.Session), h.Title(sc.S(m.title)), sc.T(m.label))
	})
	return h.Div(h.Class("debug-controls"),
		h.Div(h.Class("row"), h.Role("group"), h.Aria("label", sc.S(msgControls)), buttons,
			h.Span(h.Class("count muted"), sc.T(msgCount, sc.Now()))),
		sc.staleNote(),
		h.Div(h.Class("event"), h.Role("status"), sc.event()),
		g.If(sc.Event.Cause == debug.NeedsInput, h.Div(h.Class("row"),
			h.Input(h.ID("debug-input"), h.Aria("label", sc.S(msgInput)), h.Placeholder(sc.S(msgInput)), view.OnEnter(view.Do("give-line"))),
			sc.Button(view.Do("give-end"), true, sc.T(msgEndInput)))),
		sc.callChain())
}

// staleNote warns a student who has linked again and not run again.
func (sc *Scene) staleNote() g.Node {
	first := sc.Start().First()
	running, _ := first.CPU.Mem.Find(first.Entry)
	for _, f := range sc.Files {
		if first.Path == path.Join(workspace.DefaultHome, f.Name) && running.File != nil && !bytes.Equal(f.Data, running.File) {
			return h.P(h.Class("notice"), sc.T(msgStale, f.Name), runButton(sc.Context, f.Name))
		}
	}
	return nil
}

// Act answers the controls, and the debugger's other actions.
func Act(c *view.Context, a view.Action) view.Task {
	if c.Run == nil {
		return nil
	}
	s := c.Run.Debugger()
	switch a.Verb {
	case "give-line":
		s.Type([]byte(a.Value() + "\n"))
		return task{s.Begin(debug.Settle)}
	case "give-end":
		s.Type(nil)
		return task{s.Begin(debug.Settle)}
	case "add-breakpoint":
		if where := tidyBreakpoint(a.Value()); where != "" && !slices.Contains(s.Breakpoints, where) {
			s.ToggleBreakpoint(where)
		}
	case "toggle-breakpoint":
		s.ToggleBreakpoint(a.Args.Get("at"))
	case "toggle-watch":
		address, _ := strconv.ParseUint(a.Args.Get("at"), 0, 64)
		s.ToggleWatch(debug.Variable{Name: a.Args.Get("name"), Addr: address, Size: uint64(max(a.Int("size"), 1))})
	}
	if i := slices.IndexFunc(moves, func(m move) bool { return m.verb == a.Verb }); i >= 0 {
		return task{s.Begin(moves[i].command)}
	}
	return nil
}

// tidyBreakpoint accepts a place as gdb and objdump write it: *0x401000, <main+0x4>, or a bare 401000.
func tidyBreakpoint(typed string) string {
	where := strings.Trim(strings.Join(strings.Fields(typed), ""), "*<>:()")
	if address, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(where), "0x"), 16, 64); err == nil && where[0] <= '9' {
		return display.Hex(address)
	}
	return where
}

type task struct{ debug.Work }

func (t task) Step() view.Progress {
	if t.Work.Step() {
		return view.Running
	}
	return view.Done
}
