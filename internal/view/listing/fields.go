package listing

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
)

// FieldValue is a field's number, and what that stands for.
func (f File) FieldValue(p objfile.Place) g.Node {
	decoded := f.Decode(p)
	if p.Name == "EI_MAG" || p.Name == objfile.Text || p.Name == objfile.NoteName {
		return view.Name(decoded)
	}
	if p.Size > 8 || p.Name == objfile.Code || p.Name == objfile.Contents || p.Name == objfile.Padding {
		return nil
	}
	value := display.Hex(p.Value)
	if decoded == "" && p.Value > 9 && isCount(p.Name) {
		decoded = strconv.FormatUint(p.Value, 10)
	}
	if decoded != "" {
		value += " (" + decoded + ")"
	}
	return view.Name(value)
}

// isCount reports whether a field is a size or a number of things, which people say in decimal.
func isCount(field string) bool {
	return slices.ContainsFunc([]string{"size", "sz", "num", "align"}, func(suffix string) bool { return strings.HasSuffix(field, suffix) })
}

// Field says what one field is: its name, its value and its meaning.
func (f File) Field(c *view.Context, p objfile.Place) g.Node {
	value := f.FieldValue(p)
	return h.P(g.If(p.Record.Len() > 0, g.Group{view.Name(p.Record.Struct() + "." + p.Name), g.Text(" = ")}),
		value, g.If(value != nil, h.Br()), c.T(p.Meaning()))
}

// Fields lists the fields of the structure that holds the place like.
func (f File) Fields(c *view.Context, like objfile.Place) g.Node {
	var items g.Group
	for field := range like.Record.All {
		like.Field = field
		items = append(items, h.Div(
			h.Dt(c.Jump(view.Select(SelectByte(f.Name, field.Offset)), view.Name(field.Name)), g.Text(" "), f.FieldValue(like)),
			h.Dd(c.T(field.Meaning()))))
	}
	return h.Dl(h.Class("fields"), items)
}
