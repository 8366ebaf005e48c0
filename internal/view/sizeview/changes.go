package sizeview

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/answer"
	"glasslink/internal/view/listing"
)

// This file compares the link that is shown with an older one.

var (
	msgAgainst      = lang.M("Older link to compare with", "作为比较基准的旧链接")
	msgNoComparison = lang.M("Compare with…", "与……比较")
	msgPrevious     = lang.M("Changes since the previous link", "与前一次链接相比")
	msgSinceLast    = lang.M("Changes since the last link", "与最近一次链接相比")
	msgSince        = lang.M("Changes since %s", "与 %s 相比")
	msgNoPrevious   = lang.M("No earlier link of %s is kept. Change something and link it again, and this will show what came and went. Only one earlier link is kept, and none after a reload.",
		"没有保留 %s 更早的链接。做些修改后重新链接，这里就会显示增加和减少了什么。页面只保留一次较早的链接，刷新后不再保留。")
)

// These values of againstKey are not names of the student's files, since those are relative.
const previousLink, theLastLink = "/previous", "/last"

// A comparison is what has been worked out of how a subject differs from an older link.
type comparison struct {
	*ask.Comparison
	by     ask.By
	blocks []answer.Block
}

// olderLinks lists what the subject can be compared with, and gives the value of the one that is chosen, or "".
func (p *page) olderLinks() (list g.Node, chosen string) {
	var options g.Group
	add := func(value, label string) {
		if value == view.Unprint(againstKey.Get(p.Context), p.Context.Files) {
			chosen = value
		}
		options = append(options, option(value, label, value == chosen))
	}
	if p.Story != nil {
		add(previousLink, p.S(msgPrevious))
	} else if p.Context.Link != nil && p.Context.Link.Record != nil {
		add(theLastLink, p.S(msgSinceLast))
	}
	for _, f := range Records(p.Context.Files) {
		if f.Name != p.saved.Name {
			add(f.Name, p.S(msgSince, listing.Shorten(f.Name, 40)))
		}
	}
	return g.If(len(options) > 0, h.Select(h.ID("size-against"), h.Aria("label", p.S(msgAgainst)), view.OnInput(againstKey.Store()),
		option("", p.S(msgNoComparison), chosen == ""), options)), chosen
}

// changes draws the comparison with one of olderLinks.
func (p *page) changes(against string, by ask.By) g.Node {
	var older *ask.Link
	switch link := p.Context.Link; {
	case against == previousLink && link.Previous == nil:
		return h.P(h.Class("muted"), p.T(msgNoPrevious, link.Output.Name))
	case against == previousLink:
		if p.previous == nil {
			p.previous = ask.New(link.Previous())
		}
		older = p.previous
	case against == theLastLink:
		older = lastLink(p.Context).Link
	default:
		files := p.Context.Files
		saved := open(p.Context, files[slices.IndexFunc(files, func(f view.File) bool { return f.Name == against })])
		if saved.problem != nil {
			return p.problemOf(saved)
		}
		older = saved.Link
	}
	d := &p.diff
	if d.Comparison == nil || d.Old != older {
		*d = comparison{Comparison: ask.Compare(older, p.subject.Link)}
	}
	if d.by != by {
		const mostRows = 10
		d.by, d.blocks = by, answer.Differ{Comparison: d.Comparison, All: true}.Diff(by, d.Rows(by, mostRows))
		for _, b := range d.blocks {
			repeatHeadings(b.Rows)
		}
	}
	return p.Blocks("changes", d.blocks...)
}

// repeatHeadings fills the empty cells that start a row from the row above. The page's lists have no columns that
// would show what they stand for, and may start a page at any row.
func repeatHeadings(rows [][]any) {
	for n := 1; n < len(rows); n++ {
		for i := 0; i < min(len(rows[n]), len(rows[n-1])) && rows[n][i] == nil; i++ {
			rows[n][i] = rows[n-1][i]
		}
	}
}
