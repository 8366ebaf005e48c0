// Package problem draws diagnostics: the linker's, and those of a program that did not load or crashed.
package problem

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"net/url"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/diagnosis"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/source"
	"glasslink/internal/view/story"
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

var (
	msgApply      = lang.M("Apply this fix", "应用此修复")
	msgMendScript = lang.M("That runs the one command by itself. Make the same change in the Makefile, script or function that ran it.",
		"这只会单独运行这一条命令。请在运行它的 Makefile、脚本或函数中做同样的修改。")
	msgSameCause   = lang.M("The same goes for %d more", "另有 %d 项是同样的情况")
	msgEditedSince = lang.M("changed since this link", "这次链接之后已被修改")
	msgMeaning     = lang.M("What this means", "这是什么意思")
	msgShowIt      = lang.M("Show that definition", "查看那个定义")
	msgMoreSaid    = lang.M("%d more messages", "另有 %d 条消息")
)

// shownAtFirst keeps a link with many errors from pushing the views off the screen.
const shownAtFirst = 3

// HTML draws the diagnostics of c.Link, errors first.
func HTML(c *view.Context) g.Node {
	all := diagnosis.Fold(c.Link.Diagnostics)
	slices.SortStableFunc(all, func(a, b diagnosis.Group) int { return urgency(a.Diagnostic) - urgency(b.Diagnostic) })
	list := func(groups []diagnosis.Group) g.Node {
		return g.Map(groups, func(group diagnosis.Group) g.Node { return card(c, group) })
	}
	if len(all) <= shownAtFirst {
		return list(all)
	}
	rest := all[shownAtFirst:]
	return g.Group{list(all[:shownAtFirst]), c.Fold("more-problems", false, c.T(msgMoreSaid, len(rest)), func() g.Node {
		from, to, pager := c.Window("problems", len(rest), 20, -1)
		return h.Div(h.Class("stack"), list(rest[from:to]), pager)
	})}
}

func urgency(d diag.Diagnostic) int {
	return slices.Index([]diag.Severity{diag.Error, diag.Caution, diag.Warning, diag.Info}, d.Severity)
}

func card(c *view.Context, group diagnosis.Group) g.Node {
	said, mended := diagnosis.Reword(c.Link.Typed, c.Link.Args, group.Diagnostic)
	offer := g.Iff(mended != nil && !c.Link.Stale(), func() g.Node { return fix(c, mended.Line(c.Dir)) })
	return cardOf(c, said, sourceLine(c, group.Places), g.Group{offer, others(c, group)})
}

// others lists the diagnostics that share a card's cause. A long list starts folded.
func others(c *view.Context, group diagnosis.Group) g.Node {
	headlines := group.Headlines(c.Lang, c.Link.Typed, c.Link.Args)
	if headlines == nil {
		return nil
	}
	name := fmt.Sprintf("same-cause-%x", crc32.ChecksumIEEE([]byte(group.Cause)))
	return c.Fold(name, len(headlines) <= shownAtFirst, c.T(msgSameCause, len(headlines)), func() g.Node {
		return h.Ul(g.Map(headlines, func(headline string) g.Node { return h.Li(quoted(headline)) }))
	})
}

func cardOf(c *view.Context, d diag.Diagnostic, quote, offers g.Node) g.Node {
	return h.Div(h.Class("problem "+string(d.Severity)),
		h.P(h.Class("headline"),
			h.Strong(c.T(diagnosis.Severities[d.Severity])), g.Text(" "), quoted(diagnosis.Sentence(c.Lang, d.Message)), g.Text(" "),
			h.Span(h.Class("badge"), g.Text(string(d.Code))), pageLink(c, d.Code)),
		places(c, d),
		quote,
		g.Map(d.Notes, func(note diag.Message) g.Node {
			return h.P(quoted(diagnosis.Sentence(c.Lang, note)), namesake(c, note))
		}),
		offers)
}

// namesake leads to the student's own definition of a name that is nearly the missing one.
func namesake(c *view.Context, note diag.Message) g.Node {
	if !slices.Contains([]diag.Code{"near-miss", "other-signature", "perhaps-other-kind"}, note.Code) || c.Static || !c.Shows(source.View.ID) {
		return nil
	}
	s := story.Of(c)
	if s == nil || c.Link.Stale() {
		return nil
	}
	id := s.Global(note.Facts["symbol"])
	if id == record.None || s.Definition(id) == nil || s.RankOf(s.Definition(id).File) != story.Own {
		return nil
	}
	if c.Origins.Of(s.File(s.Definition(id).File).Data) == nil { // the object came without its source
		return nil
	}
	return g.Group{g.Text(" "), c.Jump(view.Show(source.View.ID, s.SelectSymbol(id)), c.T(msgShowIt))}
}

// pageLink leads to a code's static page, if the site has one. It opens a tab, so that a running program goes on.
func pageLink(c *view.Context, code diag.Code) g.Node {
	address := "learn/" + c.Lang.Code() + "/errors/" + url.PathEscape(string(code)) + ".html"
	return g.If(c.HasPages, g.Group{g.Text(" "), h.A(h.Class("to-page"), h.Href(address), h.Target("_blank"), c.T(msgMeaning))})
}

// places lists where a diagnostic applies. A place in a script leads to the editor, and is quoted as the linker read it.
func places(c *view.Context, d diag.Diagnostic) (nodes g.Group) {
	for i, place := range diagnosis.Places(c.Lang, d) {
		if i == diagnosis.MaxPlaces || !diagnosis.InScript(d.Places[i]) {
			label := g.Text(place)
			if i < diagnosis.MaxPlaces {
				label = source.FaultLink(c, d.Code, d.Places[i], label)
			}
			nodes = append(nodes, h.P(h.Class("place mono"), label))
			continue
		}
		p := d.Places[i]
		nodes = append(nodes, h.P(h.Class("place mono"), source.Link(c, p, g.Text(place)),
			g.If(source.EditedSince(c, p), g.Group{g.Text(" "), h.Span(h.Class("badge warn"), c.T(msgEditedSince))})))
		if e, ok := diagnosis.ExcerptOf(p); ok {
			nodes = append(nodes, h.P(h.Class("quote mono excerpt"), g.Textf("%d │ %s", p.Line, e.Before), h.Mark(g.Text(cmp.Or(e.Word, " "))), g.Text(e.After)))
		}
	}
	return nodes
}

func fix(c *view.Context, line string) g.Node {
	return g.Group{
		fixRow(c, diagnosis.FixLabel, line),
		g.If(c.Link.Typed.Indirect(), h.P(h.Class("muted"), c.T(msgMendScript))),
	}
}

func fixRow(c *view.Context, label lang.Message, line string) g.Node {
	return h.P(h.Class("fix row"), c.T(label), view.Words(line), c.Button(view.Run(line), true, c.T(msgApply)))
}

// quoted sets GNU ld's `name' in the code font. The quotes stay: students search for them.
func quoted(sentence string) g.Node {
	var nodes g.Group
	for {
		before, rest, _ := strings.Cut(sentence, "`")
		name, after, closed := strings.Cut(rest, "'")
		if !closed {
			return append(nodes, view.Prose(sentence))
		}
		nodes, sentence = append(nodes, view.Prose(before), h.Code(g.Text("`"+name+"'"))), after
	}
}

// sourceLine quotes the first place's line, if its source is still as it was compiled.
func sourceLine(c *view.Context, places []diag.Place) g.Node {
	if len(places) == 0 || places[0].Line < 1 || diagnosis.InScript(places[0]) {
		return nil
	}
	p := places[0]
	text, _ := c.SourceLine(c.Link.Sources, p.Source, p.Line)
	return g.If(text != "", h.P(h.Class("quote mono"), g.Textf("%d │ %s", p.Line, display.Printable(text))))
}
