package story

import (
	"fmt"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

// Phrase is a message with its arguments, ready to become text or HTML. An argument for %s may
// be a record's ID, which HTML makes selectable; a Code or a Name; a Message or another Phrase; or a string.
type Phrase struct {
	message lang.Message
	args    []any
}

// Say makes a phrase.
func Say(m lang.Message, args ...any) Phrase { return Phrase{m, args} }

// IsEmpty reports whether the phrase says nothing.
func (p Phrase) IsEmpty() bool { return p.message == lang.Message{} }

// Code is text to set in the monospaced font.
type Code string

// Name is the name of a symbol that has no ID in the record.
type Name string

// Hex is a number as Code.
func Hex[N int64 | uint64](n N) Code { return Code(display.Hex(n)) }

var msgTheLinker = lang.M("the linker", "链接器")

// Text is a phrase, or any argument of one, as plain text that is safe for a terminal.
func (s *Story) Text(arg any) string {
	switch arg := arg.(type) {
	case Phrase:
		return arg.fill(s.Lang, func(_ int, inner any) string { return s.Text(inner) })
	case lang.Message:
		return arg.In(s.Lang)
	case record.FileID:
		if arg == record.None {
			return s.S(msgTheLinker)
		}
		return display.Printable(s.ShortName(arg))
	case record.SymbolID:
		return display.Printable(objfile.Demangle(s.SymbolName(arg)))
	case Name:
		return display.Printable(objfile.Demangle(string(arg)))
	case record.SectionID:
		if section := &s.Sections[arg]; section.File != record.None {
			return s.Text(section.File) + ":" + display.Printable(objfile.Demangle(section.Name))
		}
		return display.Printable(s.Sections[arg].Name)
	case record.StatementID:
		return s.where(arg)
	case record.OutputID:
		return display.Printable(objfile.Demangle(s.Outputs[arg].Name))
	}
	return display.Printable(fmt.Sprint(arg))
}

// HTML is a phrase, or any argument of one, as HTML.
func (s *Story) HTML(arg any) g.Node {
	switch arg := arg.(type) {
	case Phrase:
		// Only the message's own text is split, so nothing in an argument can pass for a marker.
		var nodes g.Group
		marked := arg.fill(s.Lang, func(i int, _ any) string { return "\x00" + strconv.Itoa(i) + "\x00" })
		for i, piece := range strings.Split(marked, "\x00") {
			if n, _ := strconv.Atoi(piece); i%2 == 1 {
				nodes = append(nodes, s.HTML(arg.args[n]))
			} else {
				nodes = append(nodes, g.Text(piece))
			}
		}
		return nodes
	case record.FileID:
		if arg != record.None {
			return s.pick(s.SelectFile(arg), s.FileChip(arg))
		}
	case record.SymbolID:
		return s.pick(s.SelectSymbol(arg), listing.Label(s.SymbolName(arg)))
	case record.SectionID:
		section := &s.Sections[arg]
		return s.pick(s.SelectSection(arg), g.Iff(section.File != record.None, func() g.Node {
			return g.Group{s.FileChip(section.File), g.Text(" ")}
		}), listing.Label(section.Name))
	case record.OutputID:
		return s.pick(s.SelectOutput(arg), listing.Label(s.Outputs[arg].Name))
	case record.StatementID:
		return s.statementLink(arg)
	case Name:
		return listing.Label(string(arg))
	case Code:
		return view.Name(string(arg))
	}
	return g.Text(s.Text(arg))
}

// P is a paragraph of one phrase, or nothing for an empty one.
func (s *Story) P(p Phrase) g.Node {
	if p.IsEmpty() {
		return nil
	}
	return h.P(s.HTML(p))
}

// Paragraph is a paragraph of several sentences, or nothing for none.
func (s *Story) Paragraph(sentences ...Phrase) g.Node {
	return g.If(len(sentences) > 0, h.P(g.Map(sentences, func(p Phrase) g.Node {
		return g.Group{s.HTML(p), g.If(s.Lang != lang.Chinese, g.Text(" "))}
	})))
}

// FileChip is an input's name in its colour.
func (s *Story) FileChip(id record.FileID) g.Node {
	return h.Span(h.Class("chip "+s.Hue(id)), g.Iff(id != record.None, func() g.Node {
		return h.Title(display.Printable(s.File(id).Name))
	}), g.Text(s.Text(id)))
}

func (s *Story) pick(chosen view.Selection, children ...g.Node) g.Node {
	if chosen.Kind == selection.Nothing {
		return g.Group(children)
	}
	return s.Pick(chosen, children...)
}

// fill formats the message, with each argument that is not a plain number replaced by a string.
func (p Phrase) fill(l lang.Lang, replace func(i int, arg any) string) string {
	args := make([]any, len(p.args))
	for i, arg := range p.args {
		switch arg.(type) {
		case int, int64, uint64:
			args[i] = arg
		default:
			args[i] = replace(i, arg)
		}
	}
	return p.message.In(l, args...)
}
