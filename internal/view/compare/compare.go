// Package compare is the view that gives the latest link to the real GNU ld, and sets the two
// verdicts and the two sets of addresses side by side.
package compare

import (
	"bytes"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/diagnosis"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/workspace"
)

// View is the GNU ld tab.
var View = view.View{ID: id, Title: lang.M("GNU ld", "GNU ld"), Render: render, Handlers: []view.Handler[*view.Acting]{view.On(compareVerb, begin)}}

const (
	id               = "compare"
	pageSize         = 40
	maxMessagesShown = 16 << 10 // bytes shown of a linker's messages
)

var (
	msgCompare = lang.M("Compare with GNU ld", "与 GNU ld 对比")
	msgNoLink  = lang.M("Link something first. GNU ld can then be given the same link.", "请先进行一次链接，然后就可以让 GNU ld 做同样的链接。")
	msgLead    = lang.M("The real GNU ld, from the toolchain pack, is given the same arguments and the same files. It works on a copy, so none of yours changes.",
		"把同样的参数和文件交给工具链包中真正的 GNU ld。它在副本上运行，不会改变你的文件。")
	msgWorking = lang.M("GNU ld is linking…", "GNU ld 正在链接……")

	msgBothLink = lang.M("Both linkers accept this link.", "两个链接器都接受这次链接。")
	msgBothFail = lang.M("Both linkers refuse this link.", "两个链接器都拒绝这次链接。")
	msgDisagree = lang.M("The two linkers disagree. Your own terminal will do as GNU ld does.", "两个链接器的结论不同。你自己的终端会得到与 GNU ld 相同的结果。")
	msgLinked   = lang.M("linked, %d bytes", "链接成功，%d 字节")
	msgFailed   = lang.M("failed", "链接失败")
	msgSilent   = lang.M("It printed nothing.", "没有任何输出。")
	msgSameFile = lang.M("The two files are the same, byte for byte.", "两个文件逐字节相同。")

	msgSymbols  = lang.M("Your symbols", "你的符号")
	msgOthers   = lang.M("Other symbols", "其他符号")
	msgSections = lang.M("Sections", "节")
	msgAgree    = lang.M("%d of %d addresses agree.", "%[2]d 个地址中有 %[1]d 个相同。")
	msgWhy      = lang.M("The order of sections and of what is in them is each linker's choice. A program is right at either address.",
		"各节及其内容的排列顺序由链接器自行决定。无论放在哪个地址，程序都是正确的。")
	msgSame      = lang.M("same", "相同")
	msgDifferent = lang.M("differs", "不同")
	msgAbsent    = lang.M("none", "无")
	columns      = []lang.Message{lang.M("Name", "名字"), lang.M("By glasslink", "glasslink 的地址"), lang.M("By GNU ld", "GNU ld 的地址"), lang.M("Result", "结果")}
)

// Offer is a control that opens the view and starts the comparison.
func Offer(c *view.Context) g.Node { return c.Jump(start, c.T(msgCompare)) }

var (
	compareVerb = view.NewVerb[view.Opening]("compare", view.Runs)
	start       = compareVerb.With(view.Opening{View: id})
)

// reference is GNU ld's link, unless that has not been asked for or was stopped.
func reference(link *view.Link) *workspace.Reference {
	if gnu := link.GNU; gnu != nil && (!gnu.Job.Stopped() || gnu.Job.Unfetched() != "") {
		return gnu
	}
	return nil
}

func begin(a *view.Acting, _ view.Opening) {
	a.Desk.Show("", id)
	link := a.Link
	if link == nil {
		return
	}
	if gnu := reference(link); gnu == nil || gnu.Job.Done() && gnu.Trouble() != "" {
		link.Before.Lang = a.Lang
		link.GNU = link.Before.StartReference(link.Args, link.Place)
		a.Desk.Start(link.GNU.Job.Task)
	}
}

func render(c *view.Context) g.Node {
	if note := c.UnlinkedNote(); note != nil {
		return note
	}
	if c.Link == nil {
		return view.Empty(c.T(msgNoLink))
	}
	offer := h.Div(h.P(c.T(msgLead)), c.Button(start, true, c.T(msgCompare)))
	switch gnu := reference(c.Link); {
	case gnu == nil:
		return offer
	case !gnu.Job.Done():
		return h.P(h.Role("status"), c.T(msgWorking))
	case gnu.Trouble() != "":
		return h.Div(h.Class("stack"), h.P(h.Class("notice"), h.Role("alert"), g.Text(display.PrintableText(gnu.Trouble()))), offer)
	}
	return comparison(c)
}

func comparison(c *view.Context) g.Node {
	ours, gnu := c.Link.Output.Data, c.Link.GNU
	headline := msgDisagree
	if gnu.Linked() == (ours != nil) {
		headline = map[bool]lang.Message{true: msgBothLink, false: msgBothFail}[gnu.Linked()]
	}
	return h.Div(h.Class("stack"),
		h.H2(c.T(headline)),
		h.Div(h.Class("columns"),
			verdict(c, "glasslink", ours != nil, ours, diagnosis.AsTyped(c.Lang, c.Link.Typed, c.Link.Args, c.Link.Diagnostics)),
			verdict(c, "GNU ld", gnu.Linked(), gnu.Output(), gnu.Printed())),
		g.Iff(ours != nil && len(gnu.Output()) > 0, func() g.Node { return addresses(c, ours, gnu.Output()) }))
}

func verdict(c *view.Context, linker string, linked bool, output []byte, said string) g.Node {
	badge := h.Span(h.Class("badge bad"), c.T(msgFailed))
	if linked {
		badge = h.Span(h.Class("badge good"), c.T(msgLinked, len(output)))
	}
	if len(said) > maxMessagesShown {
		said = said[:maxMessagesShown] + "…"
	}
	return h.Section(h.Class("card"), h.H3(h.Class("row"), g.Text(linker), badge),
		g.If(said == "", h.P(h.Class("muted"), c.T(msgSilent))), h.Pre(g.Text(display.PrintableText(said))))
}

func addresses(c *view.Context, ours, theirs []byte) g.Node {
	if c.Link.Record.Flat {
		return images(c, ours, theirs)
	}
	own, others, sections := pairs(c.Link.Record, ours, theirs)
	buttons, chosen := c.Switch("table", "own", view.Choice{Value: "own", Label: c.T(msgSymbols)},
		view.Choice{Value: "others", Label: c.T(msgOthers)}, view.Choice{Value: "sections", Label: c.T(msgSections)})
	rows, label := own, msgSymbols
	switch chosen {
	case "others":
		rows, label = others, msgOthers
	case "sections":
		rows, label = sections, msgSections
	}
	differing := len(slices.DeleteFunc(slices.Clone(rows), pair.agrees))
	from, to, pager := c.Window("page-"+chosen, len(rows), pageSize, -1)
	return g.Group{
		h.Div(h.Class("row"), buttons, h.Span(c.T(msgAgree, len(rows)-differing, len(rows)))),
		g.If(bytes.Equal(ours, theirs), h.P(c.T(msgSameFile))),
		g.If(differing > 0, h.P(h.Class("muted"), c.T(msgWhy))),
		c.Table(label, columns, g.Map(rows[from:to], func(p pair) g.Node { return row(c, p) })),
		pager,
	}
}

var msgImagesDiffer = lang.M("A flat binary has no symbols or sections to compare. The two files first differ at offset %#x.", "平坦二进制文件没有可供比较的符号或节。两个文件从偏移 %#x 处开始不同。")

// images compares two flat binaries, which have only their bytes.
func images(c *view.Context, ours, theirs []byte) g.Node {
	if bytes.Equal(ours, theirs) {
		return h.P(c.T(msgSameFile))
	}
	same := 0
	for same < min(len(ours), len(theirs)) && ours[same] == theirs[same] {
		same++
	}
	return h.P(c.T(msgImagesDiffer, same))
}

func row(c *view.Context, p pair) g.Node {
	cell := func(side int) g.Node {
		if !p.present[side] {
			return h.Td(h.Class("num muted"), c.T(msgAbsent))
		}
		return h.Td(h.Class("num"), g.Text(display.Hex(p.address[side])))
	}
	badge := h.Span(h.Class("badge warn"), c.T(msgDifferent))
	if p.agrees() {
		badge = h.Span(h.Class("badge good"), c.T(msgSame))
	}
	return h.Tr(h.Td(listing.Label(p.name)), cell(glasslink), cell(gnuLD), h.Td(badge))
}
