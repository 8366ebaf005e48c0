package learn

import (
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/engine"
	"glasslink/internal/errorindex"
	"glasslink/internal/lang"
	"glasslink/linker/diag"
)

var (
	msgErrorsIntro = lang.M("Each of glasslink's messages has a code, such as undefined-reference. A code's page says what it means, and shows a small program that causes it.",
		"glasslink 的每条消息都有一个代码，例如 undefined-reference。每个代码的页面会解释它的含义，并给出一个会引发它的小程序。")
	msgExample     = lang.M("An example", "示例")
	msgItSays      = lang.M("What glasslink says", "glasslink 给出的消息")
	msgOpenExample = lang.M("Open this example in the playground", "在演练场中打开这个示例")
	msgNoOutput    = lang.M("The message is missing here. This example needs a toolchain pack, and the site was built without one that can run it.",
		"这里缺少消息内容。这个示例需要工具链包，而构建本站时没有能运行它的工具链包。")
)

// diagnostic makes the pages of one code.
func (w *worker) diagnostic(group errorindex.Group, e errorindex.Entry) {
	for _, l := range languages {
		p := page{Lang: l, name: "errors/" + e.Code + ".html", title: e.Code, summary: e.Meaning.In(l)}
		p.body = g.Group{
			h.P(h.Class("kicker"), h.A(h.Href("index.html"), p.say(msgErrors)), g.Text(" › "+group.Title.In(l))),
			h.H1(h.Code(g.Text(e.Code))),
			h.P(h.Class("lead"), prose(p.summary)),
			g.If(e.More.In(l) != "", h.P(prose(e.More.In(l)))),
			g.If(e.Command != "", h.H2(p.say(msgExample))),
			g.If(e.About.In(l) != "", h.P(prose(e.About.In(l)))),
			g.Iff(e.Command != "", func() g.Node { return w.example(p, e) }),
		}
		w.add(p)
	}
}

// example runs an entry's command by the very address that its button opens.
func (w *worker) example(p page, e errorindex.Entry) g.Node {
	fragment := engine.ExampleFragment(e.Files, e.Command, p.Lang)
	shown := w.rehearsal.Demonstrate(fragment, diag.Code(e.Code))
	output, cards := strings.TrimSpace(display.PrintableText(shown.Output)), shown.Cards
	if !slices.ContainsFunc(shown.Diagnostics, func(d diag.Diagnostic) bool { return string(d.Code) == e.Code }) {
		var codes []diag.Code
		for _, d := range shown.Diagnostics {
			codes = append(codes, d.Code)
		}
		w.lacks(p, fmt.Sprintf("the example gives %v and prints %q", codes, output))
		output, cards = "", h.P(h.Class("missing"), p.say(msgNoOutput))
	}
	return g.Group{
		sources(e.Files),
		h.Div(h.Class("session"), h.Pre(h.Kbd(g.Text(strings.ReplaceAll(e.Command, " && ", " &&\n")))), g.If(output != "", h.Pre(h.Samp(g.Text(output))))),
		h.H2(p.say(msgItSays)),
		h.Div(h.Class("stack"), cards),
		openButton(p.playground()+"#"+fragment, p.say(msgOpenExample)),
	}
}

func errorIndex(l lang.Lang, groups []errorindex.Group) page {
	p := page{Lang: l, name: "errors/index.html", title: msgErrors.In(l), summary: msgErrorsIntro.In(l)}
	p.body = g.Group{h.H1(g.Text(p.title)), h.P(h.Class("lead"), g.Text(p.summary)), g.Map(groups, func(group errorindex.Group) g.Node {
		return g.Group{h.H2(g.Text(group.Title.In(l))), h.Dl(g.Map(group.Entries, func(e errorindex.Entry) g.Node {
			return g.Group{h.Dt(h.A(h.Href(e.Code+".html"), h.Code(g.Text(e.Code)))), h.Dd(prose(e.Meaning.In(l)))}
		}))}
	})}
	return p
}
