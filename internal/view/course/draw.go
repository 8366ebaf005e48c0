// Package course draws a step of a lesson, in the playground or for a static page, and finds where its pointers lead.
package course

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/glossary"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
	"glasslink/internal/view/figure"
	"glasslink/internal/view/glossaryview"
)

var (
	msgTryFirst = lang.M("Make your prediction, then press the command to find out.", "先作出预测，再点击命令看看结果。")
	msgShow     = lang.M("Show the answer", "显示答案")
	msgRunThis  = lang.M("Run this line", "运行这一行")

	msgNeedsPack    = lang.M("This step needs the compiler or the C library, and this page has neither. %s", "这一步需要编译器或 C 库，而本页面没有它们。%s")
	msgEndNeedsPack = lang.M("The end of this step needs the compiler or the C library, and this page has neither. %s", "这一步的最后一部分需要编译器或 C 库，而本页面没有它们。%s")
	msgWherePack    = lang.M("They come in a toolchain pack: open the lesson on a glasslink site that has one, or ask your teacher for a file made with “glasslink bundle --with-pack”.",
		"它们在工具链包里：请在带有工具链包的 glasslink 网站上打开本课，或者向老师索取用“glasslink bundle --with-pack”生成的文件。")
)

// Picking is a choice, counted from 1, in a prediction, counted from 0.
type Picking struct{ Prediction, Choice int }

// Pointing follows a pointer, which comes After some of its step's commands. With MayRun, the student has agreed to run those.
type Pointing struct {
	Value  string
	After  int
	MayRun bool
}

// Drawing asks for the first After commands of the step to be run, so that a figure can be drawn.
type Drawing struct{ After int }

// The verbs of a step, which the engine answers.
var (
	PickVerb   = view.NewVerb[Picking]("lesson-pick", view.Shows)
	RevealVerb = view.NewVerb[view.None]("lesson-reveal", view.Shows)
	PointVerb  = view.NewVerb[Pointing]("lesson-point", view.Runs)
	FigureVerb = view.NewVerb[Drawing]("lesson-figure", view.Runs)
)

// Standing is where the student stands on a step.
type Standing struct {
	Progress lesson.Progress
	LastLine string // the command that ran last
	NoPack   bool   // the page has no toolchain pack
	// Results holds what the step's commands left, by how many of them had then run.
	Results map[int]figure.Source
}

type painter struct {
	*view.Context
	*lesson.Step
	Standing
	predictions int      // drawn so far
	inChoice    bool     // what is being drawn is inside a button
	printed     *Printed // nil in the playground
}

// Draw draws a step. Its answer stays hidden until the student has tried, or asks.
func Draw(c *view.Context, s *lesson.Step, at Standing) g.Node {
	p := &painter{Context: c, Step: s, Standing: at}
	nodes := append(g.Group{p.packNote()}, g.Map(s.Question, p.node)...)
	switch {
	case at.Progress.Revealed:
		return append(nodes, h.Div(h.Class("answer"), g.Map(s.Answer, p.node)))
	case len(s.Answer) == 0 && p.predictions == 0:
		return nodes
	}
	trial := s.Trial()
	canTry := trial.Line != "" && !(at.NoPack && trial.NeedsPack)
	return append(nodes, h.P(h.Class("muted"), g.If(canTry && p.predictions > 0, g.Group{c.T(msgTryFirst), g.Text(" ")}),
		c.Jump(RevealVerb.Plain(), c.T(msgShow))))
}

// packNote says why some commands are not buttons.
func (p *painter) packNote() g.Node {
	if !p.NoPack || !p.NeedsPack {
		return nil
	}
	extent := msgNeedsPack
	if len(p.Commands) > 0 && !p.Commands[0].NeedsPack {
		extent = msgEndNeedsPack
	}
	return h.P(h.Class("note needs-pack"), p.T(extent, p.S(msgWherePack)))
}

func (p *painter) children(node ast.Node) g.Group {
	var nodes g.Group
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(nodes, p.node(child))
	}
	return nodes
}

var plainElements = map[ast.NodeKind]string{
	ast.KindParagraph: "p", ast.KindBlockquote: "blockquote", ast.KindListItem: "li", ast.KindCodeSpan: "code",
	extended.KindTableHeader: "tr", extended.KindTableRow: "tr",
}

// lineBreak matches <br>, the one HTML tag that is obeyed, because a table's cell has no other way to begin a line.
var lineBreak = regexp.MustCompile(`(?i)^<br\s*/?>$`)

// node draws any part of the Markdown. A lesson may come from anyone, so its HTML is shown as text.
func (p *painter) node(node ast.Node) g.Node {
	if f, ok := p.FigureIn(node); ok {
		return p.figure(f, p.children(node))
	}
	if element, ok := plainElements[node.Kind()]; ok {
		return g.El(element, p.children(node))
	}
	switch node := node.(type) {
	case *ast.Text:
		return g.Group{p.text(node), g.If(node.HardLineBreak(), h.Br())}
	case *ast.Emphasis:
		return g.El([]string{"em", "strong"}[node.Level-1], p.children(node))
	case *ast.Heading:
		if lesson.IsUnderlined(node, p.Source) {
			return h.P(p.children(node))
		}
		return h.H3(p.children(node))
	case *ast.Link:
		if pointer, ok := p.PointerIn(node); ok {
			return p.pointer(pointer, p.children(node))
		}
		if id, ok := lesson.TermIn(node); ok {
			return p.term(id, p.children(node))
		}
		return webLink(lesson.Destination(node), p.children(node))
	case *ast.AutoLink:
		return webLink(string(node.URL(p.Source)), p.text(node))
	case *ast.RawHTML:
		if lineBreak.MatchString(p.Text(node)) {
			return h.Br()
		}
		return p.text(node)
	case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
		if commands := p.CommandsIn(node); commands != nil {
			return h.Ol(h.Class("tries"), g.Map(commands, p.command))
		}
		return g.If(strings.TrimSpace(p.Text(node)) != "", h.Pre(p.text(node)))
	case *ast.List:
		return p.list(node)
	case *extended.Table:
		return h.Table(h.TBody(p.children(node)))
	case *extended.TableCell:
		if node.Parent().Kind() == extended.KindTableHeader {
			return h.Th(p.children(node))
		}
		return h.Td(p.children(node))
	}
	return p.children(node)
}

func (p *painter) text(node ast.Node) g.Node { return g.Text(display.PrintableText(p.Text(node))) }

func (p *painter) pointer(pointer lesson.Pointer, label g.Node) g.Node {
	switch {
	case p.printed != nil:
		return h.A(h.Class("pointer"), h.Href(p.printed.Playground), label)
	case !p.Shows(pointer.View()) || p.NoPack && pointer.NeedsPack:
		return label
	}
	return h.A(h.Class("pointer"), h.Role("button"), h.TabIndex("0"), view.OnClick(PointVerb.With(Pointing{Value: pointer.Address, After: pointer.After})), label)
}

func (p *painter) term(id string, label g.Node) g.Node {
	switch _, known := glossary.Find(id); {
	case !known || p.inChoice:
		return label
	case p.printed != nil:
		return h.A(h.Class("term"), h.Href(p.printed.Glossary+"#"+id), label)
	}
	return glossaryview.Term(id, label)
}

func webLink(address string, label g.Node) g.Node {
	if !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return label
	}
	return h.A(h.Href(address), h.Target("_blank"), h.Rel("noreferrer"), label)
}

func (p *painter) command(command lesson.Command) g.Node {
	if p.printed != nil {
		return p.printedCommand(command)
	}
	if p.NoPack && command.NeedsPack {
		return h.Li(h.Class("unavailable"), view.Words(command.Line))
	}
	return h.Li(h.Button(h.Type("button"), h.Title(p.S(msgRunThis)), g.If(command.Line == p.LastLine, h.Aria("current", "true")),
		view.OnClick(view.Run(command.Line)), view.Words(command.Line)), p.evidence(command))
}

func (p *painter) list(list *ast.List) g.Node {
	switch choices := lesson.ChoicesIn(list); {
	case choices != nil && p.printed != nil:
		return p.printedPrediction(choices)
	case choices != nil:
		return p.prediction(choices)
	case list.IsOrdered():
		return h.Ol(g.Attr("start", strconv.Itoa(list.Start)), p.children(list))
	}
	return h.Ul(p.children(list))
}
