package listing

import (
	"cmp"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
)

// mostParts bounds the outline; the table of sections has the rest.
const mostParts = 72

// Outline is a strip of the file's parts in the order of their bytes. Each selects its first byte.
func (f File) Outline(c *view.Context, cursor uint64) g.Node {
	if !f.HasELFParts() {
		return nil
	}
	type part struct {
		Span
		name, class string
	}
	parts := []part{{Span{0, f.Header.Len()}, c.S(ELFHeader), HeaderHue}}
	if n := len(f.Segments); n > 0 {
		parts = append(parts, part{Span{f.Segments[0].At, f.Segments[n-1].At + f.Segments[0].Len()}, c.S(SegmentTable), HeaderHue})
	}
	if n := len(f.Sections); n > 0 {
		parts = append(parts, part{Span{f.Sections[0].At, f.Sections[n-1].At + f.Sections[0].Len()}, c.S(SectionTable), HeaderHue})
	}
	for i := range f.Sections {
		if s := &f.Sections[i]; len(s.Data) > 0 && len(parts) < mostParts {
			parts = append(parts, part{Span{s.Offset, s.Offset + uint64(len(s.Data))}, Shorten(objfile.Demangle(s.Name), 24), Hue(s)})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.Start, b.Start) })
	return h.Div(h.Class("outline"), h.Role("group"), h.Aria("label", c.S(msgOutline)), g.Map(parts, func(p part) g.Node {
		return h.Button(h.Type("button"), h.Class(p.class), g.If(p.Holds(cursor), h.Aria("current", "true")),
			view.OnClick(view.Select(SelectByte(f.Name, p.Start))), g.Text(cmp.Or(p.name, display.Hex(p.Start))))
	}))
}
