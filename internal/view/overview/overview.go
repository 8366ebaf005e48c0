// Package overview is the page's first view: the sources beside what the link made of them.
package overview

import (
	"cmp"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/origin"
	"glasslink/internal/selection"
	"glasslink/internal/toolchain"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/hazardview"
	"glasslink/internal/view/source"
	"glasslink/linker/record"
)

var (
	msgNoLink = lang.M("There is no link to show. Once you have written or added your files, press “Build and run”, or type a gcc or ld line in the Command box.",
		"目前没有可显示的链接。写好或添加文件之后，请点击“构建并运行”，或者在命令框中输入一条 gcc 或 ld 命令。")
	msgSources   = lang.M("Sources", "源文件")
	msgMoreLines = lang.M("%d more lines", "还有 %d 行")
	msgEdited    = lang.M("changed since it was compiled", "编译之后已被修改")
	msgUnproven  = lang.M("not known to have made the object of its name", "同名的目标文件未必由它生成")
	msgUnused    = lang.M("not in this link", "未参与本次链接")
)

const (
	sourcesShown = 8
	namesShown   = 40
	linesShown   = 40
)

// View is the Overview tab.
var View = view.View{ID: "overview", Title: lang.M("Overview", "概览"), Render: render}

func render(c *view.Context) g.Node {
	if note := c.UnlinkedNote(); note != nil {
		return note
	}
	var r *record.Record
	if c.Link != nil {
		r = c.Link.Record
	}
	outcome := view.Empty(c.T(msgNoLink))
	if r != nil {
		outcome = h.Div(h.Class("stack"), hazardview.Fold(c, true), archives(c, r), symbols(c, r))
	}
	if c.Only == nil { // the editor is in sight
		return h.Div(h.Class("stack"), outcome, sourceNames(c, r))
	}
	return h.Div(h.Class("columns"), sources(c, r), outcome)
}

// sourceNames lists the sources, and marks those that are not in the link as they are now.
func sourceNames(c *view.Context, r *record.Record) g.Node {
	texts := slices.DeleteFunc(textsInOrder(c, r), func(f view.File) bool { return !toolchain.IsSource(f.Name) })
	if r == nil || len(texts) == 0 {
		return nil
	}
	from, to, pager := c.Window("source-names", len(texts), namesShown, -1)
	return h.Section(h.H2(c.T(msgSources)), h.Ul(h.Class("row source-names"), g.Map(texts[from:to], func(f view.File) g.Node {
		return h.Li(h.Class("row"), c.Jump(opening(f), h.Span(h.Class("chip "+c.Colour(f.Name)), view.Name(f.Name))), sourceBadge(c, r, f))
	})), pager)
}

func opening(f view.File) view.Action {
	return view.Show(source.View.ID, view.Selection{Kind: selection.WholeFile, File: f.Name})
}

// textsInOrder gives the text files in the order in which their objects joined the link.
func textsInOrder(c *view.Context, r *record.Record) []view.File {
	joined := map[string]int{} // steps counted back from the end, so that 0 means never
	if r != nil {
		for _, f := range r.Files {
			if !f.Included || toolchain.IsRuntime(f.Path) {
				continue
			}
			for name := range c.Origins.Of(f.Data) {
				joined[name] = len(r.Steps) - f.Step
			}
		}
	}
	texts := view.Texts(c.Files)
	slices.SortStableFunc(texts, func(a, b view.File) int { return joined[b.Name] - joined[a.Name] })
	return texts
}

// sources shows the text files, for an embedding, which has no editor beside its views.
func sources(c *view.Context, r *record.Record) g.Node {
	texts := textsInOrder(c, r)
	if len(texts) == 0 {
		return nil
	}
	from, to, pager := c.Window("sources", len(texts), sourcesShown, -1)
	return h.Section(h.H2(c.T(msgSources)), h.Div(h.Class("stack"), g.Map(texts[from:to], func(f view.File) g.Node {
		listing, more := source.Listing(f, linesShown)
		open := opening(f)
		return h.Div(h.Class("source "+c.Colour(f.Name)),
			h.H3(c.Jump(open, view.Name(f.Name)),
				g.Iff(r != nil && toolchain.IsSource(f.Name), func() g.Node { return sourceBadge(c, r, f) })),
			listing,
			g.If(more > 0, h.P(c.Jump(open, c.T(msgMoreLines, more)))))
	})), pager)
}

// sourceBadge marks a source that did not go into the link as it is now.
func sourceBadge(c *view.Context, r *record.Record, source view.File) g.Node {
	hash, took := c.Link.Sources[source.Name]
	isNamesake := func(f record.File) bool {
		return f.Included && userfile.Stem(cmp.Or(f.Member, f.Path)) == userfile.Stem(source.Name) && c.Origins.Of(f.Data) == nil
	}
	switch {
	case took && hash == origin.HashOf(source.Data):
		return nil
	case took:
		return h.Span(h.Class("badge warn"), c.T(msgEdited))
	case slices.ContainsFunc(r.Files, isNamesake):
		return h.Span(h.Class("badge warn"), c.T(msgUnproven))
	case isCompiled(c.Origins, source.Name):
		return h.Span(h.Class("badge"), c.T(msgUnused))
	}
	return nil // the source may have been compiled elsewhere, to an object of any name
}

func isCompiled(ledger origin.Ledger, name string) bool {
	for _, sources := range ledger {
		if sources[name] != "" {
			return true
		}
	}
	return false
}
