package figure

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

var (
	msgDefinitions = lang.M("Defined in", "定义于")
	msgUses        = lang.M("Used in", "引用于")
	msgWins        = lang.M("wins", "胜出")
	msgLoses       = lang.M("loses", "落选")
	msgClashes     = lang.M("clashes", "冲突")
	msgNoFile      = lang.M("no file in the link", "链接中没有这样的文件")
)

// name draws every definition and use of a name, and which definition won. Local symbols of that name come last.
func (p *painter) name() (g.Node, error) {
	s, wanted := p.story, p.keys.Get("symbol")
	var globals, locals []record.SymbolID
	for i := range s.Symbols {
		switch symbol := &s.Symbols[i]; {
		case symbol.Name != wanted && objfile.Demangle(symbol.Name) != wanted || len(symbol.Mentions) == 0:
		case symbol.Local:
			locals = append(locals, record.SymbolID(i))
		default:
			globals = append(globals, record.SymbolID(i))
		}
	}
	if len(globals)+len(locals) == 0 {
		return nil, p.fail(msgMissing, wanted)
	}
	return g.Group{
		some(p, globals, 3, p.global),
		g.If(len(locals) > 0, p.subhead(msgLocal)),
		some(p, locals, mostNames, func(id record.SymbolID) g.Node {
			m := &s.Symbols[id].Mentions[0]
			return block(s.Hue(m.File), g.Group{label(s.Text(m.File)), p.address(id)}, line(label(s.SymbolName(id)), p.extent(m)))
		}),
	}, nil
}

func (p *painter) global(id record.SymbolID) g.Node {
	s, symbol := p.story, &p.story.Symbols[id]
	var definitions []int
	var users []record.FileID
	for i, m := range symbol.Mentions {
		if m.Rule != record.Reference {
			definitions = append(definitions, i)
		} else if m.File != record.None {
			users = append(users, m.File)
		}
	}
	slices.SortStableFunc(users, func(a, b record.FileID) int { return int(s.RankOf(a)) - int(s.RankOf(b)) })
	// Of two strong definitions the record keeps the first, but it has won nothing unless the link went on.
	isClash := s.Reached < record.Completed && slices.ContainsFunc(symbol.Mentions, func(m record.Mention) bool { return m.Rule == record.TwoStrong })
	return g.Group{
		h.Div(h.Class("line title"), label(symbol.Name), g.If(objfile.Demangle(symbol.Name) != symbol.Name, aside(h.Code(g.Text(listing.Shorten(s.Text(symbol.Name), longestName))))),
			g.If(!isClash, p.address(id))),
		p.subhead(msgDefinitions),
		h.Div(h.Class("cards"), some(p, definitions, mostNames, func(index int) g.Node { return p.definition(id, index, isClash) }),
			g.If(len(definitions) == 0, aside(p.T(msgNoFile)))),
		g.Map(definitions[:min(len(definitions), mostNames)], func(index int) g.Node {
			m := &symbol.Mentions[index]
			return g.If(m.Against != record.None, aside(s.FileChip(m.File), g.Text(" "), s.HTML(s.Ruling(id, index))))
		}),
		g.If(len(users) > 0, g.Group{p.subhead(msgUses), line(some(p, users, mostNames, s.FileChip))}),
		g.If(!isClash, s.P(s.Verdict(id))),
		some(p, s.MissedOffers(id), 3, s.P),
	}
}

func (p *painter) definition(id record.SymbolID, index int, isClash bool) g.Node {
	s, symbol := p.story, &p.story.Symbols[id]
	m := &symbol.Mentions[index]
	class, outcome := s.Hue(m.File), badge("good", p.T(msgWins))
	switch {
	case isClash && (index == symbol.Winner || m.Rule == record.TwoStrong):
		outcome = badge("bad", p.T(msgClashes))
	case index != symbol.Winner:
		class, outcome = class+" hollow", badge("", p.T(msgLoses))
	}
	return block(class, g.Group{label(s.Text(m.File)), g.If(s.IsContested(id), trailing(outcome))},
		line(h.Span(p.T(s.KindOf(m))), p.extent(m)))
}

// extent gives a definition's section and size.
func (p *painter) extent(m *record.Mention) g.Node {
	return g.Group{
		g.Iff(m.Section != record.None && m.State != record.Common, func() g.Node { return aside(label(p.story.Sections[m.Section].Name)) }),
		g.If(m.Size > 0, aside(p.size(m.Size))),
	}
}

// address gives a symbol's address, if the link made an output for it to be in.
func (p *painter) address(id record.SymbolID) g.Node {
	symbol := &p.story.Symbols[id]
	return g.If(symbol.HasAddress && p.story.Reached == record.Completed, trailing(hex(symbol.Address)))
}
