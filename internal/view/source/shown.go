package source

import (
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/selection"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/tie"
	"glasslink/linker/outline"
)

// The file in the editor, and the selection with which it was last opened or edited. The editor follows a selection
// only once: after a rebuild the same byte may be another source's, and the file must not change under the keys.
var shownKey, shownForKey = view.LastingKey[string]("editor"), view.LastingKey[string]("editor.for")

// picking is a place in a file of the editor. Its Value is "LINE:COLUMN", or "" for the whole file.
type picking struct{ File, Value string }

// pickVerb selects without leaving the editor's pane.
var pickVerb = view.NewVerb[picking]("source-pick", view.Shows)

func pickLine(file string, line, column int) view.Action {
	return pickVerb.With(picking{file, strconv.Itoa(line) + ":" + strconv.Itoa(column)})
}

func pick(a *view.Acting, p picking) {
	before, after, _ := strings.Cut(p.Value, ":")
	line, _ := strconv.Atoi(before)
	column, _ := strconv.Atoi(after)
	a.Selection = selection.OfLine(p.File, line, max(column, 0))
	if line < 1 {
		a.Selection = view.Selection{Kind: selection.WholeFile, File: p.File}
	}
}

// Keep makes a file stay in the editor until something else is selected.
func Keep(a *view.Acting, file string) { a.Set(shownKey.To(file), shownForKey.To(a.Stamp())) }

func prepare(a *view.Acting) {
	texts := view.Texts(a.Files)
	if i := followed(a.Context, texts, tie.Find(a.Context)); i >= 0 {
		Keep(a, texts[i].Name)
	}
}

func indexOf(texts []view.File, name string) int {
	return slices.IndexFunc(texts, func(f view.File) bool { return f.Name == name })
}

// followed gives the file that the selection opens, or -1.
func followed(c *view.Context, texts []view.File, found tie.Source) int {
	chosen := c.Chosen()
	switch i := indexOf(texts, chosen.File); {
	case i >= 0:
		return i
	case shownForKey.Get(c) == c.Stamp():
		return -1
	case chosen.Kind == selection.WholeFile: // an object stands for its source
		return userfile.Nearest(texts, chosen.File)
	}
	return indexOf(texts, found.File)
}

// shown chooses among some texts: the selection's, or the one that was open, or the one with main, or the first source.
func shown(c *view.Context, texts []view.File, found tie.Source) int {
	if i := followed(c, texts, found); i >= 0 {
		return i
	}
	for _, wanted := range []func(view.File) bool{
		func(f view.File) bool { return f.Name == shownKey.Get(c) },
		func(f view.File) bool { return c.Link != nil && c.Link.Sources[f.Name] != "" && tie.DefinesMain(c, f) },
		func(f view.File) bool { return tie.DefinesMain(c, f) },
		func(f view.File) bool { return outline.IsSource(f.Name) },
	} {
		if i := slices.IndexFunc(texts, wanted); i >= 0 {
			return i
		}
	}
	return 0
}
