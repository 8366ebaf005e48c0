package view

import (
	"errors"
	"strconv"
	"strings"

	"golang.org/x/text/width"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
)

var (
	msgFirst    = lang.M("First", "首页")
	msgPrevious = lang.M("Previous", "上一页")
	msgNext     = lang.M("Next", "下一页")
	msgLast     = lang.M("Last", "末页")
	msgOffsets  = lang.M("%#x–%#x of %#x bytes", "%#x–%#x，共 %#x 字节")
	msgRange    = lang.M("%d–%d of %d", "第 %d–%d 项，共 %d 项")
	msgPage     = lang.M("Page", "第")
	msgOfPages  = lang.M("of %d", "页，共 %d 页")
	msgTypePage = lang.M("Page %d of %d. Type a page number, then Enter", "第 %d 页，共 %d 页。输入页码后按回车")
)

// fewPages is how many pages the buttons alone serve.
const fewPages = 4

// Window chooses which of total items to draw, size at a time, and gives the controls that
// turn the page. Focus is the selected item, or -1: the window moves to it when it changes.
// Key names the list in State.
func (c *Context) Window(key string, total, size, focus int) (from, to int, pager g.Node) {
	return c.window(key, total, size, focus, func(from, to int) g.Node { return c.T(msgRange, from+1, to, total) })
}

// ByteWindow is Window for bytes, which it counts as offsets in hex.
func (c *Context) ByteWindow(key string, total, size, focus int) (from, to int, pager g.Node) {
	return c.window(key, total, size, focus, func(from, to int) g.Node { return c.T(msgOffsets, from, to-1, total) })
}

func (c *Context) window(key string, total, size, focus int, place func(from, to int) g.Node) (from, to int, pager g.Node) {
	if c.Static || total <= size {
		return 0, total, nil
	}
	// The page that the reader turned to stays open while the list's length and its focus stay the same.
	stamp := strconv.Itoa(total) + "/" + strconv.Itoa(focus)
	page, last := max(focus, 0)/size, (total-1)/size
	turned, turnedFor := NewKey[int](key), NewKey[string](key+".for")
	if turnedFor.Get(c) == stamp {
		page = turned.Or(c, page)
	}
	page = min(max(page, 0), last)
	from, to = page*size, min((page+1)*size, total)
	turn := func(label lang.Message, target int, enabled bool) g.Node {
		return c.Button(Set(turned.To(target), turnedFor.To(stamp)), enabled, c.T(label))
	}
	return from, to, h.Div(h.Class("pager"),
		turn(msgFirst, 0, page > 0), turn(msgPrevious, page-1, page > 0),
		h.Span(place(from, to)),
		turn(msgNext, page+1, page < last), turn(msgLast, last, page < last),
		g.If(last >= fewPages, c.pageBox(Turning{Key: key, For: stamp}, page+1, last+1)))
}

// pageBox takes the number of a page. It shows the open page's number until something is typed.
func (c *Context) pageBox(turning Turning, page, pages int) g.Node {
	return h.Span(h.Class("page-number"), c.T(msgPage),
		h.Input(h.Type("text"), g.Attr("inputmode", "numeric"), g.Attr("enterkeyhint", "go"), h.Placeholder(strconv.Itoa(page)),
			h.Aria("label", c.S(msgTypePage, page, pages)), OnEnter(TurnVerb.With(turning))),
		c.T(msgOfPages, pages))
}

// Turning is a page number that was typed for the Window with a key. For is that window's stamp, and View is as in a Setting.
type Turning struct{ Key, For, Value, View string }

// Apply gives the two states with the page turned. What is not a number turns nothing.
func (t Turning) Apply(state, lasting State) (State, State) {
	page, err := strconv.ParseUint(strings.NewReplacer(",", "", " ", "").Replace(width.Fold.String(t.Value)), 10, 31)
	if errors.Is(err, strconv.ErrSyntax) { // a number that is too large means the last page
		return state, lasting
	}
	return state.With(t.Key, strconv.Itoa(int(page)-1), t.Key+".for", t.For), lasting
}
