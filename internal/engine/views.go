package engine

import (
	"slices"

	"glasslink/internal/view"
	"glasslink/internal/view/compare"
	"glasslink/internal/view/debugger"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/file"
	"glasslink/internal/view/hexedit"
	"glasslink/internal/view/layout"
	"glasslink/internal/view/loader"
	"glasslink/internal/view/memorymap"
	"glasslink/internal/view/overview"
	"glasslink/internal/view/pipeline"
	"glasslink/internal/view/provenance"
	"glasslink/internal/view/relocate"
	"glasslink/internal/view/resolve"
	"glasslink/internal/view/source"
)

// views are the page's tabs, in order.
var views = []view.View{
	overview.View,
	file.View,
	resolve.View,
	layout.View,
	relocate.View,
	provenance.View,
	debugger.View,
	memorymap.View,
	loader.View,
	compare.View,
	source.View,
	hexedit.View,
	exercise.View,
	pipeline.View,
}

// findView gives the view with an ID, or else the first.
func findView(id string) view.View {
	return views[max(slices.IndexFunc(views, func(v view.View) bool { return v.ID == id }), 0)]
}
