package figure

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgBefore = lang.M("Before", "修改前")
	msgAfter  = lang.M("After", "修改后")
	msgPlace  = lang.M("the address of the bytes to be patched", "待修改字节的地址")
)

// relocation draws the bytes before a relocation, its formula with the numbers put in, and the bytes after.
func (p *painter) relocation() (g.Node, error) {
	section, index, err := p.findRelocation()
	if err != nil {
		return nil, err
	}
	s := p.story
	w, file := s.Work(section, index), s.Sections[section].File
	return g.Group{
		h.Div(h.Class("line title"), view.Name(w.TypeName), label(s.SymbolName(w.Symbol)),
			trailing(label(s.Sections[section].Name), view.Name("+"+display.Hex(w.Offset)))),
		g.If(len(w.Old) > 0, block(s.Hue(file), g.Group{h.Span(p.T(msgBefore)), trailing(label(s.Text(file)))}, g.Map(w.Old, instruction))),
		g.Iff(len(w.Operands) > 0, func() g.Node { return p.arithmetic(w) }),
		g.If(len(w.New) > 0, block("file-other after", g.Group{h.Span(p.T(msgAfter)), trailing(label(p.Link.Output.Name))}, g.Map(w.New, instruction))),
		// The first note says why a relocation was not applied, or else why its instruction changed.
		g.Iff(w.Outcome != record.Applied || w.Rewrite != record.NotRewritten, func() g.Node { return s.P(w.Notes[0]) }),
	}, nil
}

// findRelocation gives the section that the keys name, and the relocation's index among that section's.
func (p *painter) findRelocation() (section record.SectionID, index int, err error) {
	s, name, sectionName, place := p.story, p.keys.Get("file"), p.keys.Get("section"), p.keys.Get("relocation")
	file := p.input(name)
	if file == record.None {
		return 0, 0, p.fail(msgMissing, name)
	}
	offset, unreadable := strconv.ParseUint(place, 0, 64)
	for _, id := range s.File(file).Sections {
		if id == record.None || s.Sections[id].Name != sectionName || unreadable != nil {
			continue
		}
		if r := s.Open(file).RelocationAt(s.Sections[id].Index, offset); r != nil && r.Index < len(s.RelocationsOf(id)) {
			return id, r.Index, nil
		}
	}
	return 0, 0, p.fail(msgMissing, name+":"+sectionName+"+"+place)
}

func instruction(l story.Line) g.Node {
	return line(h.Span(h.Class("at"), hex(l.Address)), listing.Bytes(l.Bytes, func(i int) bool { return l.Patched.Holds(uint64(i)) }),
		g.If(l.Text != "", trailing(h.Code(g.Text(l.Text)))))
}

func (p *painter) arithmetic(w story.Working) g.Node {
	return h.Div(h.Class("arithmetic"),
		h.Div(h.Class("terms"), g.Map(w.Operands, func(o story.Operand) g.Node {
			meaning := p.story.HTML(o.Meaning)
			if o.Name == "P" { // the views' words for it use the textbook's notation
				meaning = p.T(msgPlace)
			}
			return g.Group{h.Strong(view.Name(o.Name)), view.Name(o.Value), aside(meaning)}
		})),
		h.Div(h.Class("line formula"), h.Strong(view.Name(w.Formula)), view.Name("= "+w.Numbers), h.Strong(view.Name("= "+w.Result))),
		g.If(!w.Storing.IsEmpty(), aside(p.story.HTML(w.Storing))))
}
