package engine

import (
	"net/url"
	"slices"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/view/frame"
)

var msgNoPane = lang.M("There is no pane called “%s”. There are: %s.", "没有名为“%s”的窗格。可用的窗格有：%s。")

// embed reads the options of a page that is shown inside another.
func (s *screen) embed(keys url.Values) {
	if !keys.Has("embed") {
		return
	}
	s.embedding, s.concealed = &frame.Embedding{ReadOnly: keys.Has("readonly")}, keys.Has("hide-result")
	s.Example = ""
	known := slices.Clone(frame.Panes)
	for _, v := range views {
		known = append(known, v.ID)
	}
	for _, pane := range strings.Fields(strings.ReplaceAll(keys.Get("panes"), ",", " ")) {
		if slices.Contains(known, pane) {
			s.embedding.Panes = append(s.embedding.Panes, pane)
		} else {
			s.notify(msgNoPane, pane, strings.Join(known, " "))
		}
	}
	if len(s.embedding.Panes) == 0 {
		s.embedding.Panes = slices.DeleteFunc(known, func(pane string) bool { return pane == "files" })
	}
}
