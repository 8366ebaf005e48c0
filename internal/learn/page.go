package learn

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
)

const stylesName = "styles.css"

var (
	msgCourse     = lang.M("Lessons", "课程")
	msgGlossary   = lang.M("Glossary", "术语表")
	msgErrors     = lang.M("Errors and warnings", "错误与警告")
	msgPlayground = lang.M("Playground", "演练场")
	msgPages      = lang.M("Pages", "页面")
)

// A page is one file in one language.
type page struct {
	lang.Lang
	name           string // its path in the language's folder
	title, summary string
	body           g.Node
}

func (p page) path() string { return p.Code() + "/" + p.name }

// to gives the address, from this page, of a path in its language's folder.
func (p page) to(name string) string { return strings.Repeat("../", strings.Count(p.name, "/")) + name }

// playground is the playground's address. It names no file, since some hosts redirect index.html.
func (p page) playground() string { return p.to("../../") }

func (p page) say(m lang.Message, args ...any) g.Node { return g.Text(m.In(p.Lang, args...)) }

func (p page) render() []byte {
	other := languages[1-slices.Index(languages, p.Lang)]
	translation := p.to("../" + other.Code() + "/" + p.name)
	link := func(name string, label lang.Message) g.Node {
		return h.A(h.Href(p.to(name)), g.If(name == p.name, h.Aria("current", "page")), p.say(label))
	}
	return document(p.Lang, p.to("../"), p.title+" · glasslink",
		g.Group{
			h.Meta(h.Name("description"), h.Content(strings.ReplaceAll(p.summary, "`", ""))),
			h.Link(h.Rel("alternate"), g.Attr("hreflang", other.Tag()), h.Href(translation)),
		},
		h.Header(h.Nav(h.Aria("label", msgPages.In(p.Lang)),
			h.A(h.Class("brand"), h.Href(p.playground()+"#lang="+p.Code()), h.Title(msgPlayground.In(p.Lang)), g.Text("glasslink")),
			link("index.html", msgCourse), link("glossary.html", msgGlossary), link("errors/index.html", msgErrors),
			h.A(h.Class("language"), h.Href(translation), h.Lang(other.Tag()), g.Text(other.Name())))),
		h.Main(p.body))
}

// document is a whole file. top is the address of the folder learn.
func document(l lang.Lang, top, title string, head g.Node, body ...g.Node) []byte {
	var html bytes.Buffer
	_ = h.Doctype(h.HTML(h.Lang(l.Tag()), // a Buffer gives no error
		h.Head(h.Meta(h.Charset("utf-8")), h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.TitleEl(g.Text(title)), head,
			h.Link(h.Rel("icon"), h.Href(top+"../icon.svg")), h.Link(h.Rel("stylesheet"), h.Href(top+stylesName))),
		h.Body(h.Class("learn"), g.Group(body)))).Render(&html)
	return html.Bytes()
}

func languageIndex() []byte {
	return document(lang.English, "", "glasslink", nil, h.Main(h.H1(g.Text("glasslink")),
		h.Ul(g.Map(languages, func(l lang.Lang) g.Node {
			return h.Li(h.Lang(l.Tag()), h.A(h.Href(l.Code()+"/index.html"), g.Text(msgCourseTitle.In(l))))
		}))))
}

func openButton(address string, label g.Node) g.Node {
	return h.P(h.Class("open"), h.A(h.Class("button"), h.Href(address), label))
}

// prose sets what is between backticks in the code font.
func prose(text string) (nodes g.Group) {
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			nodes = append(nodes, h.Code(g.Text(part)))
		} else {
			nodes = append(nodes, g.Text(part))
		}
	}
	return nodes
}

// sources draws text files, by name.
func sources(files map[string]string) g.Node {
	return g.Map(slices.Sorted(maps.Keys(files)), func(name string) g.Node {
		return h.Figure(h.Class("source-file"), h.FigCaption(g.Text(name)), h.Pre(g.Text(strings.TrimRight(files[name], "\n"))))
	})
}
