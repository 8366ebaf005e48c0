package engine

import (
	"slices"

	"glasslink/internal/view"
	"glasslink/internal/view/compare"
	"glasslink/internal/view/debugger"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/file"
	"glasslink/internal/view/glossaryview"
	"glasslink/internal/view/hexedit"
	"glasslink/internal/view/layoutview"
	"glasslink/internal/view/loader"
	"glasslink/internal/view/memorymap"
	"glasslink/internal/view/overview"
	"glasslink/internal/view/pipeline"
	"glasslink/internal/view/provenance"
	"glasslink/internal/view/relocate"
	"glasslink/internal/view/resolveview"
	"glasslink/internal/view/scriptview"
	"glasslink/internal/view/sizeview"
	"glasslink/internal/view/source"
)

// views are all that the page can show. frame/journey.go groups their tabs.
var views = []view.View{
	overview.View,
	file.View,
	resolveview.View,
	scriptview.View,
	layoutview.View,
	relocate.View,
	provenance.View,
	sizeview.View,
	debugger.View,
	memorymap.View,
	loader.View,
	compare.View,
	source.View,
	hexedit.View,
	exercise.View,
	pipeline.View,
	glossaryview.View,
}

// findView gives the view with an ID, or else the first.
func findView(id string) view.View {
	return views[max(slices.IndexFunc(views, func(v view.View) bool { return v.ID == id }), 0)]
}

// shownViews are the tabs: all but the editor, unless an embedding chooses. The exercise's comes first, if the desk has one.
func (x *exchange) shownViews() []view.View {
	chosen := slices.DeleteFunc(slices.Clone(views), func(v view.View) bool { return v.ID == source.View.ID })
	if embedding := x.screen.embedding; embedding != nil {
		chosen = nil
		for _, pane := range embedding.Panes {
			if v := findView(pane); v.ID == pane {
				chosen = append(chosen, v)
			}
		}
	}
	others := slices.DeleteFunc(slices.Clone(chosen), func(v view.View) bool { return v.ID == exercise.View.ID })
	if x.desk.Item.Exercise == nil || len(others) == len(chosen) {
		return others
	}
	return append([]view.View{exercise.View}, others...)
}

// openView is the chosen view if it is shown, and otherwise the first that is.
func (x *exchange) openView() view.View {
	shown := x.shownViews()
	if len(shown) == 0 || slices.ContainsFunc(shown, func(v view.View) bool { return v.ID == x.screen.View }) {
		return findView(x.screen.View)
	}
	return shown[0]
}
