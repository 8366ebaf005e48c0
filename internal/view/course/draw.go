// Package course draws a step of a lesson, and finds where its pointers lead.
package course

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
)

var (
	msgPrediction = lang.M("Your prediction", "你的预测")
	msgRight      = lang.M("right", "正确")
	msgWrong      = lang.M("not so", "不对")
	msgTryFirst   = lang.M("Make your prediction, then press the command to find out.", "先作出预测，再点击命令看看结果。")
	msgShow       = lang.M("Show the answer", "显示答案")
	msgRunThis    = lang.M("Run this line", "运行这一行")
)

// Standing is where the student stands on a step.
type Standing struct {
	Progress lesson.Progress
	LastLine string // the command that ran last
	NoPack   bool   // the page has no toolchain pack
}

type painter struct {
	*view.Context
	*lesson.Step
	Standing
	predictions int // drawn so far
}

// Draw draws a step. Its answer stays hidden until the student has tried, or asks.
func Draw(c *view.Context, s *lesson.Step, at Standing) g.Node {
	p := &painter{Context: c, Step: s, Standing: at}
	nodes := g.Map(s.Question, p.node)
	switch {
	case at.Progress.Revealed:
		return append(nodes, h.Div(h.Class("answer"), g.Map(s.Answer, p.node)))
	case len(s.Answer) == 0 && p.predictions == 0:
		return nodes
	}
	return append(nodes, h.P(h.Class("muted"), g.If(s.Trial() != "" && p.predictions > 0, g.Group{c.T(msgTryFirst), g.Text(" ")}),
		c.Jump(view.Do("lesson-reveal"), c.T(msgShow))))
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

// node draws any part of the Markdown. A lesson may come from anyone, so its HTML is shown as text.
func (p *painter) node(node ast.Node) g.Node {
	if element, ok := plainElements[node.Kind()]; ok {
		return g.El(element, p.children(node))
	}
	switch node := node.(type) {
	case *ast.Text:
		return p.text(node)
	case *ast.Emphasis:
		return g.El([]string{"em", "strong"}[node.Level-1], p.children(node))
	case *ast.Heading:
		if lesson.IsUnderlined(node, p.Source) {
			return h.P(p.children(node))
		}
		return h.H3(p.children(node))
	case *ast.Link:
		if pointer, ok := lesson.PointerOf(node); ok {
			if !p.Shows(pointer.View()) {
				return p.children(node)
			}
			return h.A(h.Class("pointer"), h.Role("button"), h.TabIndex("0"), view.OnClick(view.Do("lesson-point", "value", pointer.Address)), p.children(node))
		}
		return webLink(string(node.Destination), p.children(node))
	case *ast.AutoLink:
		return webLink(string(node.URL(p.Source)), g.Text(string(node.Label(p.Source))))
	case *ast.RawHTML:
		return g.Text(string(node.Segments.Value(p.Source)))
	case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
		if commands := p.CommandsIn(node); commands != nil {
			return h.Ol(h.Class("tries"), g.Map(commands, p.command))
		}
		return h.Pre(g.Text(display.PrintableText(string(node.Lines().Value(p.Source)))))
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

func (p *painter) text(node *ast.Text) g.Node {
	value := node.Value(p.Source)
	if !node.IsRaw() {
		value = util.UnescapePunctuations(value)
	}
	// Chinese has no spaces, so a line that is wrapped in the file must not gain one.
	last, _ := utf8.DecodeLastRune(value)
	inChinese := unicode.Is(unicode.Han, last) || strings.ContainsRune("，。；：、？！）”", last)
	return g.Group{g.Text(display.PrintableText(string(value))), g.If(node.SoftLineBreak() && !inChinese, g.Text(" ")), g.If(node.HardLineBreak(), h.Br())}
}

func webLink(address string, label g.Node) g.Node {
	if !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return label
	}
	return h.A(h.Href(address), h.Target("_blank"), h.Rel("noreferrer"), label)
}

func (p *painter) command(command lesson.Command) g.Node {
	return h.Li(h.Button(h.Type("button"), h.Title(p.S(msgRunThis)), g.If(command.Line == p.LastLine, h.Aria("current", "true")),
		view.OnClick(view.Run(command.Line)), view.Words(command.Line)))
}

func (p *painter) list(list *ast.List) g.Node {
	if lesson.CheckBox(list.FirstChild()) == nil {
		if list.IsOrdered() {
			return h.Ol(g.Attr("start", strconv.Itoa(list.Start)), p.children(list))
		}
		return h.Ul(p.children(list))
	}
	var buttons g.Group
	prediction := p.predictions
	p.predictions++
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		choice := len(buttons) + 1
		picked, right := choice == p.Progress.Picked(prediction), lesson.CheckBox(item) != nil && lesson.CheckBox(item).IsChecked
		buttons = append(buttons, h.Button(h.Type("button"), components.Classes{"choice": true, "right": p.Progress.Revealed && right},
			h.Aria("pressed", strconv.FormatBool(picked)), view.OnClick(view.Do("lesson-pick", "prediction", strconv.Itoa(prediction), "choice", strconv.Itoa(choice))),
			h.Span(p.children(item)),
			g.If(p.Progress.Revealed && right, h.Span(h.Class("badge good"), p.T(msgRight))),
			g.If(p.Progress.Revealed && picked && !right, h.Span(h.Class("badge bad"), p.T(msgWrong)))))
	}
	return h.Div(h.Class("choices"), h.Role("group"), h.Aria("label", p.S(msgPrediction)), buttons)
}
