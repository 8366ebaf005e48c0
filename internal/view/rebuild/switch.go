// Package rebuild draws what belongs to building again after an edit: the switch that has the page do so
// by itself, and what the new link changed.
package rebuild

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var (
	msgSwitch  = lang.M("Rebuild as I type", "边输入边构建")
	msgHint    = lang.M("Compile and link after each pause in typing. The program is not run.", "每次停止输入后自动编译并链接，但不运行程序。")
	msgWorking = lang.M("Rebuilding…", "正在重新构建……")
)

// The verbs of the switch. The page sends PausedVerb once the student has stopped typing in an editor.
var (
	ToggleVerb = view.NewVerb[view.None]("rebuild-toggle", view.Shows)
	PausedVerb = view.NewVerb[view.None]("paused", view.Edits)
)

// Status is what the switch shows.
type Status struct {
	On, Working bool
	// Waits says why an edit would not be built now, or is nil.
	Waits *lang.Message
}

// Switch draws the switch.
func Switch(c *view.Context, s Status) g.Node {
	if c.ReadOnly {
		return nil
	}
	return g.Group{
		h.Button(h.Type("button"), h.ID("auto-build"), h.Role("switch"), h.Aria("checked", strconv.FormatBool(s.On)), h.Aria("describedby", "auto-build-note"),
			h.Title(c.S(msgHint)), view.OnClick(ToggleVerb.Plain()), g.If(s.On, view.OnPause(PausedVerb.Plain())), c.T(msgSwitch)),
		g.If(s.Working, h.Span(h.ID("rebuilding"), h.Class("muted"), c.T(msgWorking)))}
}

// Note says what keeps the switch from acting. It belongs under the editor, where it comes and goes without moving the text.
func Note(c *view.Context, s Status) g.Node {
	return h.P(h.ID("auto-build-note"), h.Class("muted"), g.Iff(s.On && s.Waits != nil, func() g.Node { return c.T(*s.Waits) }))
}
