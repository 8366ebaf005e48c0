package view

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
)

var (
	msgPrinted       = lang.M("The last run printed", "上次运行的输出")
	msgPrintedBefore = lang.M("Before your last change, it printed", "最近一次修改之前的输出")
	msgSilent        = lang.M("The last command printed nothing.", "上一条命令没有任何输出。")
	msgLinkFailed    = lang.M("The last link failed. Its messages are above.", "上次链接失败，消息见上方。")
)

// Outcome repeats the end of the terminal, for a view that has usually scrolled it out of sight.
// id names the element with the output, and stale says that the files have changed since.
func (c *Context) Outcome(id string, stale bool) g.Node {
	const shown = 400
	output, label := display.Unescaped(c.Command.Output), msgPrinted
	text := strings.TrimSpace(output[max(len(output)-shown, 0):])
	switch {
	case c.Command.Linked && c.Link != nil && c.Link.Output.Data == nil:
		return g.If(!stale, h.P(h.Class("muted"), c.T(msgLinkFailed)))
	case text == "":
		return g.If(!stale && c.Command.State == scene.Ended, h.P(h.Class("muted"), c.T(msgSilent)))
	case stale:
		label = msgPrintedBefore
	}
	return h.Div(h.Class("row outcome"), h.Span(h.Class("muted"), c.T(label)), h.Pre(h.ID(id), h.Class("quote"), g.Text(display.PrintableText(text))))
}
