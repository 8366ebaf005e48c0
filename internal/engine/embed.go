package engine

import (
	"net/url"
	"slices"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

var msgNoPane = lang.M("There is no pane called “%s”. There are: %s.", "没有名为“%s”的窗格。可用的窗格有：%s。")

// embed reads the options of a page that is shown inside another.
func (e *Engine) embed(keys url.Values) {
	if !keys.Has("embed") {
		return
	}
	e.embedding, e.concealed = &frame.Embedding{ReadOnly: keys.Has("readonly")}, keys.Has("hide-result")
	e.settings.Example = ""
	known := slices.Clone(frame.Panes)
	for _, v := range views {
		known = append(known, v.ID)
	}
	for _, pane := range strings.Fields(strings.ReplaceAll(keys.Get("panes"), ",", " ")) {
		if slices.Contains(known, pane) {
			e.embedding.Panes = append(e.embedding.Panes, pane)
		} else {
			e.notify(msgNoPane, pane, strings.Join(known, " "))
		}
	}
	if len(e.embedding.Panes) == 0 {
		e.embedding.Panes = slices.DeleteFunc(known, func(pane string) bool { return pane == "files" })
	}
}

// shownViews are the tabs: all of them, unless an embedding chooses.
func (e *Engine) shownViews() []view.View {
	if e.embedding == nil {
		return e.withExercise(views)
	}
	var shown []view.View
	for _, pane := range e.embedding.Panes {
		if v := findView(pane); v.ID == pane {
			shown = append(shown, v)
		}
	}
	return e.withExercise(shown)
}

// openView is the chosen view if it is shown, and otherwise the first that is.
func (e *Engine) openView() view.View {
	shown := e.shownViews()
	if len(shown) == 0 || slices.ContainsFunc(shown, func(v view.View) bool { return v.ID == e.settings.View }) {
		return findView(e.settings.View)
	}
	return shown[0]
}

// begin runs a desk's opening line, or holds it back until the reader asks for the result.
func (e *Engine) begin(line string) {
	e.desk.command.Line, e.reply.Command = line, &line
	if !e.concealed && line != "" {
		e.keepingNotices(func() { e.run(line) })
	}
}

// refuses tells whether an action would change what a read-only embedding shows. The lines
// that the page itself offers, such as a fix, still run.
func (e *Engine) refuses(a view.Action) bool {
	effect, _ := view.EffectOf(a.Verb)
	return e.embedding.IsReadOnly() && (effect == view.Edits || slices.Contains([]string{"add", "rename", "remove"}, a.Verb))
}
