// Package debugger is the view that goes through the latest run an instruction at a time.
package debugger

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/machine/debug"
	"glasslink/internal/view"
)

const viewID = "debugger"

// View is the Debug tab.
var View = view.View{ID: viewID, Title: lang.M("Debug", "调试"), OfRun: true, Render: render, Prepare: Prepare, Handlers: Handlers}

var (
	msgBreakpoints = lang.M("Breakpoints", "断点")
	msgBreakAt     = lang.M("Break at a function, an address or main.c:5", "在函数、地址或 main.c:5 处设断点")
	msgRemove      = lang.M("Remove the breakpoint at %s", "删除位于 %s 的断点")
	msgPending     = lang.M("no such symbol is loaded yet", "尚未加载这个符号")
	msgNoLine      = lang.M("no code for that line is loaded: compile with -g", "没有加载这一行的代码：请用 -g 编译")
	msgOutput      = lang.M("Output so far", "目前的输出")
)

const outputShown = 2 << 10 // bytes, from the end

func render(c *view.Context) g.Node {
	if c.Run == nil {
		return NoRun(c)
	}
	sc := NewScene(c)
	return h.Div(h.Class("stack"), sc.Controls(),
		h.Div(h.Class("panes"),
			h.Div(h.Class("stack"), sc.code(), sc.breakpoints(), sc.output()),
			h.Div(h.Class("stack"), sc.variables(), sc.threads(), sc.registers(), sc.stack())))
}

func (sc *Scene) pane(class string, title lang.Message, children ...g.Node) g.Node {
	return h.Section(h.Class(class), h.H2(sc.T(title)), g.Group(children))
}

func (sc *Scene) breakpoints() g.Node {
	return sc.pane("breakpoints", msgBreakpoints, h.Div(h.Class("row"),
		h.Input(h.ID("break-at"), h.Class("filter"), g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"),
			h.Placeholder(sc.S(msgBreakAt)), h.Aria("label", sc.S(msgBreakAt)), view.OnEnter(addBreakpointVerb.Plain())),
		g.Map(sc.Breakpoints, func(where string) g.Node {
			address, resolved := sc.Resolve(where)
			label, pending := where, msgPending
			if debug.IsLine(where) {
				pending = msgNoLine
			} else if resolved {
				label = sc.describe(address)
			}
			return sc.Button(toggleBreakpointVerb.With(breaking{where}), true, h.Title(sc.S(msgRemove, where)),
				view.Name(label), g.If(!resolved, h.Span(h.Class("badge warn"), sc.T(pending))), g.Text(" ×"))
		})))
}

func (sc *Scene) output() g.Node {
	output := sc.Output()
	text := string(output[max(0, len(output)-outputShown):])
	if _, whole, found := strings.Cut(text, "\n"); found && len(output) > outputShown {
		text = "…\n" + whole
	}
	return g.If(text != "", sc.pane("printed", msgOutput, h.Pre(g.Text(display.PrintableText(text)))))
}
