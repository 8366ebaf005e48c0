package provenance

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
)

// This file lets the reader jump to where a section begins. The outline has only the output's sections, and
// the student's own code may lie hundreds of pages into one of those.

var (
	msgJump          = lang.M("Jump to a section…", "跳到某个节……")
	msgOwnSections   = lang.M("Sections of your files", "你的文件中的节")
	msgOutputSection = lang.M("Sections of %s", "%s 的节")
)

// mostOptions bounds each group of the list. Go to finds the rest.
const mostOptions = 300

var jumpVerb = view.NewVerb[view.Typed]("jump-to-section", view.Shows)

func jump(a *view.Acting, offset view.Typed) {
	if n, err := strconv.ParseUint(offset.Value, 10, 31); err == nil && a.Link != nil {
		// An empty state forgets the page that the reader had turned to.
		a.Selection, a.State = listing.SelectByte(a.Link.Output.Name, n), view.State{}
	}
}

func (p page) sectionList() g.Node {
	var own, whole g.Group
	add := func(to *g.Group, name string, offset uint64) {
		if len(*to) < mostOptions {
			*to = append(*to, h.Option(h.Value(strconv.FormatUint(offset, 10)), g.Text(listing.Shorten(name, 48)+" · "+display.Hex(offset))))
		}
	}
	for _, output := range p.Outputs {
		if output.FileSize == 0 {
			continue
		}
		add(&whole, objfile.Demangle(output.Name), output.Offset)
		for _, id := range output.Sections {
			if s := &p.Sections[id]; s.Size > 0 && p.RankOf(s.File) == story.Own && !story.IsBookkeeping(s) {
				add(&own, p.ShortName(s.File)+" "+objfile.Demangle(s.Name), s.Offset)
			}
		}
	}
	return h.Div(h.Select(h.ID("section-jump"), h.Aria("label", p.S(msgJump)), view.OnInput(jumpVerb.Plain()),
		h.Option(h.Value(""), h.Selected(), p.T(msgJump)),
		g.If(len(own) > 0, h.OptGroup(g.Attr("label", p.S(msgOwnSections)), own)),
		h.OptGroup(g.Attr("label", p.S(msgOutputSection, p.Link.Output.Name)), whole)))
}
