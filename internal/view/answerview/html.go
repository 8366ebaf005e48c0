package answerview

import (
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/answer"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/internal/workspace"
	"glasslink/linker/graph"
)

var msgTable = lang.M("A table of the answer", "回答中的表格")

const (
	rowsAtOnce  = 20
	nameRoom    = 60  // columns
	tooltipRoom = 400 // characters
)

// A Pen draws answers.
type Pen struct {
	*view.Context
	// Story is that of the last link, if the answers are about it. What they name in it can then be selected.
	Story *story.Story
	// Choose, which may be nil, gives the action for a thing that cannot be selected, or false.
	Choose func(answer.Named) (view.Action, bool)
	// Hue, which may be nil, gives the colour class of a file that is not of the Story.
	Hue func(*ask.Link, graph.FileID) string

	isInert bool
}

// Blocks draws an answer. Its long tables are drawn a page at a time, and key names them in the view's state.
func (p Pen) Blocks(key string, blocks ...answer.Block) (nodes g.Group) {
	for i, b := range blocks {
		if len(b.Sentences)+len(b.Rows) > 0 {
			key := key + "-" + strconv.Itoa(i)
			from, to, pager := p.Window(key, len(b.Rows), rowsAtOnce, -1)
			nodes = append(nodes, h.Div(h.Class("reply"), p.paragraph(key, b.Sentences), g.If(to > 0, p.rows(b.Columns, b.Rows[from:to])), pager))
		}
	}
	return nodes
}

// paragraph folds each sentence that is a long list, as of flags, so that it does not push the rest out of sight.
func (p Pen) paragraph(key string, sentences []answer.Phrase) g.Node {
	const mostParts, partsInSummary = 40, 8
	var short []answer.Phrase
	var folds g.Group
	for i, s := range sentences {
		parts := answer.Parts(p.Lang, s)
		if len(parts) <= mostParts {
			short = append(short, s)
			continue
		}
		summary := g.Group{g.Map(parts[:partsInSummary], p.Inert), g.Text(" …")}
		folds = append(folds, p.Fold(key+"-sentence-"+strconv.Itoa(i), false, summary, func() g.Node { return p.Sentences(s) }))
	}
	return g.Group{p.Sentences(short...), folds}
}

// Sentences draws a paragraph, or nothing for no sentences.
func (p Pen) Sentences(sentences ...answer.Phrase) g.Node {
	return g.If(len(sentences) > 0, h.P(g.Map(sentences, func(s answer.Phrase) g.Node {
		return g.Group{p.HTML(s), g.If(p.Lang != lang.Chinese, g.Text(" "))}
	})))
}

// rows draws a table if it has headings. Any other is a list, whose items can wrap in a narrow card.
func (p Pen) rows(columns []answer.Column, rows [][]any) g.Node {
	if len(columns) > 0 {
		return p.Table(msgTable, columns, g.Map(rows, func(row []any) g.Node { return h.Tr(p.Cells(columns, row)) }))
	}
	return h.Ul(g.Map(rows, func(row []any) g.Node {
		return h.Li(g.Map(row, func(cell any) g.Node {
			drawn := p.HTML(cell)
			return g.If(len(drawn) > 0, g.Group{h.Span(drawn), g.Text(" ")})
		}))
	}))
}

// Table draws a table around rows of Cells.
func (p Pen) Table(label lang.Message, columns []answer.Column, rows ...g.Node) g.Node {
	return listing.Scroll(p.Context, label, h.Table(h.Class("data answers"),
		h.THead(h.Tr(g.Map(columns, func(c answer.Column) g.Node {
			return h.Th(g.Attr("scope", "col"), g.If(c.IsNumber, h.Class("numeric")), p.T(c.Heading))
		}))), h.TBody(rows...)))
}

// Cells draws the cells of a row. One may be a Node that is already drawn.
func (p Pen) Cells(columns []answer.Column, row []any) (cells g.Group) {
	if len(row) == 1 {
		return g.Group{h.Td(h.Class("prose"), h.ColSpan(strconv.Itoa(len(columns))), p.HTML(row[0]))}
	}
	for i, cell := range row {
		class := "prose"
		if i < len(columns) && columns[i].IsNumber {
			class = "num"
		}
		drawn, isDrawn := cell.(g.Node)
		if !isDrawn {
			drawn = p.HTML(cell)
		}
		cells = append(cells, h.Td(h.Class(class), drawn))
	}
	return cells
}

// HTML draws a phrase, or any argument of one.
func (p Pen) HTML(arg any) (nodes g.Group) {
	isOfStory := true // a line is of the thing that was named before it, which may be an older link's
	for _, part := range answer.Parts(p.Lang, arg) {
		switch part := part.(type) {
		case answer.Named:
			nodes, isOfStory = append(nodes, p.named(part)), p.isOfStory(part.Link)
		case answer.Code:
			nodes = append(nodes, code(listing.Shorten(string(part), nameRoom), string(part)))
		case ask.Line:
			nodes = append(nodes, p.line(part, isOfStory))
		case string:
			nodes = append(nodes, g.Text(part))
		}
	}
	return nodes
}

// Inert is HTML with nothing to press, for the inside of a button.
func (p Pen) Inert(arg any) g.Node {
	p.isInert = true
	return p.HTML(arg)
}

func code(shown, whole string) g.Node {
	return h.Code(g.If(strings.HasPrefix(shown, "-"), h.Class("unbroken")), g.If(shown != whole, h.Title(listing.Shorten(whole, tooltipRoom))), g.Text(shown))
}

// isOfStory tells whether a link is the last one, which the other views show.
func (p Pen) isOfStory(l *ask.Link) bool { return p.Story != nil && l == Asked(p.Link) }

// HueOf gives the colour class of a link's file, or of the linker for None.
func (p Pen) HueOf(l *ask.Link, file graph.FileID) string {
	switch {
	case file == graph.None:
		return "file-other by-linker"
	case p.isOfStory(l):
		return p.Story.Hue(file)
	case p.Hue != nil:
		return p.Hue(l, file)
	}
	return "file-other"
}

// Brief spells a name in at most some columns. A file of the last link is named as in the other views.
func (p Pen) Brief(n answer.Named, room int) string {
	if n.Kind == ask.File && p.isOfStory(n.Link) {
		return listing.Shorten(p.Story.ShortName(graph.FileID(n.ID)), room)
	}
	return answer.Brief(n, room)
}

// Name draws a thing's name, which does nothing when it is pressed.
func (p Pen) Name(n answer.Named) g.Node {
	if n.Kind == ask.File {
		return h.Span(h.Class("chip "+p.HueOf(n.Link, graph.FileID(n.ID))), h.Title(listing.Shorten(n.Link.RawName(n.Thing), tooltipRoom)), g.Text(p.Brief(n, nameRoom)))
	}
	return code(p.Brief(n, nameRoom), n.Link.Name(n.Thing))
}

func (p Pen) named(n answer.Named) g.Node {
	if p.Static || p.isInert {
		return p.Name(n)
	}
	if p.isOfStory(n.Link) {
		if chosen := SelectionOf(p.Story, n.Thing); chosen.Kind != selection.Nothing {
			return p.Jump(view.Select(chosen), p.Name(n))
		}
	}
	if p.Choose != nil {
		if action, ok := p.Choose(n); ok {
			return p.Jump(action, p.Name(n))
		}
	}
	return p.Name(n)
}

// line opens the source, if the student has it as the last link did.
func (p Pen) line(line ask.Line, isOfStory bool) g.Node {
	text := g.Group{h.Title(display.Printable(line.File)), view.Name(line.String())}
	if source := p.sourceCalled(line.File); source != "" && isOfStory {
		return p.Jump(view.Show("source", selection.OfLine(source, line.Number, 0)), text)
	}
	return h.Span(text)
}

// sourceCalled finds the one unchanged source of the link that DWARF's name can mean, or gives "". That name may be
// relative to a folder that the graph does not have.
func (p Pen) sourceCalled(name string) (found string) {
	if p.Story == nil {
		return ""
	}
	name = path.Clean(name)
	for source := range p.Link.Sources {
		whole := path.Join(workspace.DefaultHome, source)
		if whole != name && (path.IsAbs(name) || !strings.HasSuffix(whole, "/"+name)) {
			continue
		}
		if found != "" {
			return ""
		}
		found = source
	}
	isThere := slices.ContainsFunc(p.Files, func(f view.File) bool { return f.Name == found })
	if !isThere || slices.Contains(p.Link.Changed, found) || slices.Contains(p.Link.Uncompiled, found) {
		return ""
	}
	return found
}
