// Package overview is the page's first view: the sources beside what the link made of them.
package overview

import (
	"path"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/textfile"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/source"
	"glasslink/linker/record"
)

var (
	msgNoLink    = lang.M("There is no link to show. Type a line such as “ld -o prog main.o” above.", "目前没有可显示的链接。请在上方输入一行，例如“ld -o prog main.o”。")
	msgSources   = lang.M("Sources", "源文件")
	msgMoreLines = lang.M("%d more lines", "还有 %d 行")
	msgUnused    = lang.M("not in this link", "未参与本次链接")
)

const (
	sourcesShown = 8
	linesShown   = 40
)

// View is the Overview tab.
var View = view.View{ID: "overview", Title: lang.M("Overview", "概览"), Render: render}

func render(c *view.Context) g.Node {
	var r *record.Record
	if c.Link != nil {
		r = c.Link.Record
	}
	outcome := view.Empty(c.T(msgNoLink))
	if r != nil {
		outcome = h.Div(h.Class("stack"), archives(c, r), symbols(c, r))
	}
	return h.Div(h.Class("columns"), sources(c, r), outcome)
}

// sources lists the text files in the order in which their objects joined the link.
func sources(c *view.Context, r *record.Record) g.Node {
	joined := map[string]int{} // steps counted back from the end, so that 0 means never
	if r != nil {
		for _, f := range r.Files {
			if f.Included && f.Kind == record.MemberFile {
				joined[userfile.Stem(f.Member)] = len(r.Steps) - f.Step
			} else if f.Included {
				joined[userfile.Stem(f.Path)] = len(r.Steps) - f.Step
			}
		}
	}
	texts := slices.DeleteFunc(slices.Clone(c.Files), func(f view.File) bool { return !textfile.IsText(f.Data) })
	if len(texts) == 0 {
		return nil
	}
	slices.SortStableFunc(texts, func(a, b view.File) int { return joined[userfile.Stem(b.Name)] - joined[userfile.Stem(a.Name)] })
	from, to, pager := c.Window("sources", len(texts), sourcesShown, -1)
	return h.Section(h.H2(c.T(msgSources)), h.Div(h.Class("stack"), g.Map(texts[from:to], func(f view.File) g.Node {
		listing, more := source.Listing(f, linesShown)
		open := view.Show(source.View.ID, view.Selection{Kind: selection.WholeFile, File: f.Name})
		return h.Div(h.Class("source "+c.Colour(f.Name)),
			h.H3(c.Jump(open, view.Name(f.Name)),
				g.If(r != nil && path.Ext(f.Name) == ".c" && joined[userfile.Stem(f.Name)] == 0 && hasObject(r, c.Files, f.Name), h.Span(h.Class("badge"), c.T(msgUnused)))),
			listing,
			g.If(more > 0, h.P(c.Jump(open, c.T(msgMoreLines, more)))))
	})), pager)
}

// hasObject tells whether there is an object or member of a source's name. If there is none,
// the source may have been compiled to any name, and nothing can be said of it.
func hasObject(r *record.Record, files []view.File, name string) bool {
	object := userfile.Stem(name) + ".o"
	return slices.ContainsFunc(files, func(f view.File) bool { return f.Name == object }) ||
		slices.ContainsFunc(r.Files, func(f record.File) bool { return f.Member == object })
}
