// Package explain makes what --explain asks for: the story of a link as text, JSON or one HTML file.
package explain

import (
	"bytes"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/diagnosis"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/shellword"
	"glasslink/internal/view"
	"glasslink/internal/view/hazardview"
	"glasslink/internal/view/layoutview"
	"glasslink/internal/view/provenance"
	"glasslink/internal/view/relocate"
	"glasslink/internal/view/resolveview"
	"glasslink/internal/view/scriptview"
	"glasslink/internal/view/sizeview"
	"glasslink/internal/view/story"
	"glasslink/linker"
	"glasslink/linker/graph"
	"glasslink/site"
)

// Render is the explanation of a link, failed or not, in the form that result.ExplainPath asks
// for by its suffix: a saved record, JSON, HTML, or otherwise text. It is nil if the result has nothing to tell.
func Render(l lang.Lang, result *linker.Result) []byte {
	if result.Graph == nil {
		return nil
	}
	form := strings.ToLower(path.Ext(result.ExplainPath))
	if form == graph.Suffix {
		return slices.Concat(result.Graph().Encode()...)
	}
	c := &view.Context{Lang: l, Static: true, Link: &view.Link{
		Args: result.Record.Args, Output: view.File{Name: result.Path, Data: result.Output},
		Record: result.Record, Diagnostics: result.Diagnostics, Hazards: result.Hazards, Graph: result.Graph,
	}}
	if form != ".json" { // JSON tells files apart by their indexes, so it keeps their real names
		view.Distinguish(result.Record)
	}
	s := story.Of(c)
	// A file gets a colour only if it is in c.Files, so the student's inputs are put there.
	for _, id := range s.Included() {
		if s.RankOf(id) == story.Own {
			c.Files = append(c.Files, view.File{Name: s.File(id).Path})
		}
	}
	switch form {
	case ".json":
		return asJSON(s)
	case ".html", ".htm":
		return asHTML(s)
	}
	return asText(s)
}

var (
	msgTitle  = lang.M("How %s was linked", "%s 是怎样链接出来的")
	msgFailed = lang.M("Why %s was not linked", "%s 为什么没有链接成功")
)

// chapters is the views that make up the story, in the order of the link.
var chapters = []view.View{resolveview.View, scriptview.View, layoutview.View, relocate.View, provenance.View, sizeview.View}

func title(s *story.Story) string {
	if s.Origin == nil {
		return s.S(msgFailed, s.Link.Output.Name)
	}
	return s.S(msgTitle, s.Link.Output.Name)
}

// asHTML is one file that needs nothing else. Its policy forbids scripts and all fetching.
func asHTML(s *story.Story) []byte {
	diagnostics := diagnosis.Text(s.Lang, s.Link.Args, s.Link.Diagnostics)
	page := h.Doctype(h.HTML(h.Lang(s.Lang.Tag()),
		h.Head(h.Meta(h.Charset("utf-8")), h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content("default-src 'none'; style-src 'unsafe-inline'")),
			h.TitleEl(g.Text(title(s))), h.StyleEl(g.Raw(site.Styles()))),
		h.Body(h.Class("explanation"), h.Main(h.H1(g.Text(title(s))),
			h.P(h.Class("quote"), g.Text(display.Printable("ld "+shellword.Line(s.Link.Args)))),
			g.If(diagnostics != "", h.Pre(h.Class("note"), g.Text(diagnostics))),
			hazardview.Fold(s.Context, true),
			h.Nav(h.Class("row"), g.Map(chapters, func(v view.View) g.Node { return h.A(h.Href("#"+v.ID), s.T(v.Title)) })),
			g.Map(chapters, func(v view.View) g.Node {
				return h.Section(h.ID(v.ID), h.Class("view-"+v.ID), h.H2(s.T(v.Title)), v.Render(s.Context))
			})))))
	var out bytes.Buffer
	_ = page.Render(&out) // a Buffer never fails
	return out.Bytes()
}
