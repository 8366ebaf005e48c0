package lesson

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

// Progress is what the student has done on the open step.
type Progress struct {
	Picked   int // the choice that they predicted, from 1
	Revealed bool
}

type painter struct {
	*view.Context
	*Step
	Progress
	lastLine string
	choices  int // drawn so far
}

// Draw draws the step. Its answer stays hidden until the student has tried, or asks.
// lastLine is the command that ran last.
func (s *Step) Draw(c *view.Context, progress Progress, lastLine string) g.Node {
	p := &painter{Context: c, Step: s, Progress: progress, lastLine: lastLine}
	nodes := g.Map(s.question, p.node)
	switch {
	case progress.Revealed:
		return append(nodes, h.Div(h.Class("answer"), g.Map(s.answer, p.node)))
	case len(s.answer) == 0 && p.choices == 0:
		return nodes
	}
	return append(nodes, h.P(h.Class("muted"), g.If(s.trial() != "" && p.choices > 0, g.Group{c.T(msgTryFirst), g.Text(" ")}),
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
		if isUnderlined(node, p.source) {
			return h.P(p.children(node))
		}
		return h.H3(p.children(node))
	case *ast.Link:
		if pointer, ok := pointerOf(node); ok {
			return h.A(h.Class("pointer"), h.Role("button"), h.TabIndex("0"), view.OnClick(view.Do("lesson-point", "value", pointer.Address)), p.children(node))
		}
		return webLink(string(node.Destination), p.children(node))
	case *ast.AutoLink:
		return webLink(string(node.URL(p.source)), g.Text(string(node.Label(p.source))))
	case *ast.RawHTML:
		return g.Text(string(node.Segments.Value(p.source)))
	case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
		if commands := p.commandsIn(node); commands != nil {
			return h.Ol(h.Class("tries"), g.Map(commands, p.command))
		}
		return h.Pre(g.Text(display.PrintableText(string(node.Lines().Value(p.source)))))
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
	value := node.Value(p.source)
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

func (p *painter) command(command Command) g.Node {
	return h.Li(h.Button(h.Type("button"), h.Title(p.S(msgRunThis)), g.If(command.Line == p.lastLine, h.Aria("current", "true")),
		view.OnClick(view.Run(command.Line)), view.Words(command.Line)))
}

func (p *painter) list(list *ast.List) g.Node {
	if checkBox(list.FirstChild()) == nil {
		if list.IsOrdered() {
			return h.Ol(g.Attr("start", strconv.Itoa(list.Start)), p.children(list))
		}
		return h.Ul(p.children(list))
	}
	var buttons g.Group
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		p.choices++
		picked, right := p.choices == p.Picked, checkBox(item) != nil && checkBox(item).IsChecked
		buttons = append(buttons, h.Button(h.Type("button"), components.Classes{"choice": true, "right": p.Revealed && right},
			h.Aria("pressed", strconv.FormatBool(picked)), view.OnClick(view.Do("lesson-pick", "value", strconv.Itoa(p.choices))),
			h.Span(p.children(item)),
			g.If(p.Revealed && right, h.Span(h.Class("badge good"), p.T(msgRight))),
			g.If(p.Revealed && picked && !right, h.Span(h.Class("badge bad"), p.T(msgWrong)))))
	}
	return h.Div(h.Class("choices"), h.Role("group"), h.Aria("label", p.S(msgPrediction)), buttons)
}
