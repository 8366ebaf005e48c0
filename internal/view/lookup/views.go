package lookup

import (
	"slices"

	"glasslink/internal/selection"
	"glasslink/internal/textfile"
	"glasslink/internal/view"
	"glasslink/internal/view/hexedit"
	"glasslink/internal/view/overview"
	"glasslink/internal/view/source"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// ViewFor gives the ID of the view in which to show the context's selection: the open one, if that can show it.
func ViewFor(c *view.Context, open string) string {
	able := ableViews(c)
	if slices.Contains(able, open) {
		return open
	}
	if i := slices.IndexFunc(able, c.Shows); i >= 0 {
		return able[i]
	}
	return open
}

// ableViews lists the views that have something to say of the selection, the one with the most first.
func ableViews(c *view.Context) (ids []string) {
	add := func(id string, able bool) {
		if able {
			ids = append(ids, id)
		}
	}
	own := slices.IndexFunc(c.Files, func(f view.File) bool { return f.Name == c.Chosen().File })
	if own >= 0 && textfile.IsText(c.Files[own].Data) {
		return []string{source.View.ID}
	}
	s := story.Of(c)
	if _, unlinked := c.Unlinked(); s == nil || unlinked {
		return []string{story.FileView, hexedit.View.ID}
	}
	focus, isSymbol := s.Focus(), c.Selection.Kind == selection.Symbol
	add(story.ProvenanceView, s.Extent(focus).End > 0)
	add(story.LayoutView, focus.Output != record.None)
	add(story.ResolveView, focus.Symbol != record.None || focus.File != record.None)
	add(story.FileView, c.Selection.File != c.Link.Output.Name || len(s.Output().Data) > 0)
	add(story.ScriptView, focus.Statement != record.None)
	add(story.RelocateView, focus.Relocation != record.None || isSymbol && focus.Symbol != record.None)
	showsRecord := view.NewKey[string](story.SizeRecordKey).Get(c) != ""
	add(story.SizeView, !showsRecord && (focus.Symbol != record.None || focus.File != record.None || focus.Output != record.None))
	add(overview.View.ID, isSymbol && focus.Symbol != record.None && s.SymbolRank(focus.Symbol) == story.Own)
	add(hexedit.View.ID, own >= 0)
	return ids
}
