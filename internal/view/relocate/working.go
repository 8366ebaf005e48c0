package relocate

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
)

var (
	msgAddend   = lang.M("Addend", "加数")
	msgIn       = lang.M("in %s", "位于 %s")
	msgFormula  = lang.M("The formula", "公式")
	msgTextbook = lang.M("as CS:APP writes it", "CS:APP 的写法")
	msgBytes    = lang.M("The bytes", "字节")
	msgBefore   = lang.M("Before", "修改前")
	msgAfter    = lang.M("After", "修改后")
)

// working draws one relocation from its entry to its bytes.
func (p page) working(e entry) g.Node {
	w := p.Work(e.section, e.index)
	field := func(name string, value g.Node) g.Node { return h.Div(h.Dt(view.Name(name)), h.Dd(value)) }
	return g.Group{
		h.Div(h.Class("row"), h.H3(view.Name(w.TypeName)), h.Span(p.HTML(story.Say(msgIn, e.section))), p.outcome(&w.Relocation)),
		h.Dl(h.Class("facts"), field("r.offset", view.Name(display.Hex(w.Offset))), field("r.symbol", p.HTML(w.Symbol)),
			field("r.addend", view.Name(display.Hex(w.Addend)))),
		g.Iff(len(w.Operands) > 0, func() g.Node { return p.arithmetic(w) }),
		p.P(w.Storing),
		g.If(len(w.Old) > 0, listing.Scroll(p.Context, msgBytes,
			h.Table(h.Class("code patch"), h.TBody(p.lines(msgBefore, w.Old), p.lines(msgAfter, w.New))))),
		g.Map(w.Notes, p.P),
		g.Iff(p.isFocused(e) && p.Selection.Kind == selection.Relocation, func() g.Node { return p.Elsewhere(story.RelocateView) }),
	}
}

func (p page) arithmetic(w story.Working) g.Node {
	equals := func(children ...g.Node) g.Node {
		return h.Div(h.Span(h.Class("muted"), g.Text("= ")), g.Group(children))
	}
	return g.Group{
		h.Table(h.Class("operands"), h.TBody(g.Map(w.Operands, func(o story.Operand) g.Node {
			return h.Tr(h.Th(g.Attr("scope", "row"), g.Text(o.Name)), h.Td(h.Class("num"), g.Text(o.Value)), h.Td(p.HTML(o.Meaning)))
		}))),
		h.Div(h.Class("quote sum"), h.Role("group"), h.Aria("label", p.S(msgFormula)),
			h.Div(h.Class("formula"), g.Text(w.Formula)),
			equals(g.Text(w.Book), h.Span(h.Class("aside"), p.T(msgTextbook))),
			equals(g.Text(w.Numbers)),
			equals(h.Strong(g.Text(w.Result)))),
	}
}

func (p page) lines(label lang.Message, lines []story.Line) g.Node {
	var rows g.Group
	for i, line := range lines {
		rows = append(rows, h.Tr(h.Td(h.Class("when"), g.If(i == 0, p.T(label))), h.Td(h.Class("address"), g.Textf("%x:", line.Address)),
			h.Td(g.If(label == msgAfter, h.Class("filled")), listing.Bytes(line.Bytes, func(i int) bool { return line.Patched.Holds(uint64(i)) })),
			h.Td(h.Class("instruction"), g.Text(line.Text))))
	}
	return rows
}
