package view

import (
	"net/url"
	"strconv"

	"glasslink/internal/selection"
)

// Selection is the place that all views point at.
type Selection = selection.Selection

func selectionArgs(s Selection) url.Values {
	return url.Values{
		"kind":    {string(s.Kind)},
		"file":    {s.File},
		"section": {strconv.Itoa(s.Section)},
		"index":   {strconv.Itoa(s.Index)},
	}
}

// Selection is the selection that a Select or Show action carries.
func (a Action) Selection() Selection {
	return Selection{Kind: selection.Kind(a.Args.Get("kind")), File: a.Args.Get("file"), Section: max(a.Int("section"), 0), Index: max(a.Int("index"), 0)}
}
