package provenance

import (
	"cmp"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// A flat binary has no headers or tables to read, so all that is said of it comes from the record.

var msgImage = lang.M("The sections of the flat binary, in order", "平坦二进制文件中的各个节（按顺序）")

// imageOutline is a strip of a flat binary's sections. Each selects its first byte.
func (p page) imageOutline(cursor uint64) g.Node {
	const most = 72
	stored := slices.DeleteFunc(slices.Clone(p.Outputs), func(o record.Output) bool { return o.FileSize == 0 })
	slices.SortStableFunc(stored, func(a, b record.Output) int { return cmp.Compare(a.Offset, b.Offset) })
	return h.Div(h.Class("outline"), h.Role("group"), h.Aria("label", p.S(msgImage)), g.Map(stored[:min(len(stored), most)], func(o record.Output) g.Node {
		return h.Button(h.Type("button"), g.If(cursor-o.Offset < o.FileSize, h.Aria("current", "true")),
			view.OnClick(view.Select(listing.SelectByte(p.Link.Output.Name, o.Offset))), g.Text(listing.Shorten(o.Name, 24)))
	}))
}

// inImage says where a byte of a flat binary is in memory. Only its input knows which symbol it is part of.
func (p page) inImage(offset uint64, origin record.Origin) g.Node {
	if origin.Source == record.FromFilePadding {
		return nil
	}
	name := ""
	if origin.Source == record.FromInput || origin.Source == record.FromRelocation {
		section := &p.Sections[origin.Section]
		if f, at := p.Open(section.File), origin.InputOffset+offset-origin.Start; f.SymbolAt(section.Index, at) != nil {
			name = f.NameOfOffset(section.Index, at)
		}
	}
	return p.P(p.addresses(origin.Output, offset, story.Code(name)))
}
