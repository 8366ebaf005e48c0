// Package answerview draws the answers of package answer as HTML, and ties the things that they name to the selection.
package answerview

import (
	"slices"

	"glasslink/internal/ask"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/story"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// Asked gives a link with the indexes that questions need. They are made once, and last as long as the link.
// The link must have a record.
func Asked(l *view.Link) *ask.Link {
	asked := view.Recall[ask.Link](&l.Derived)
	if asked == nil {
		asked = ask.New(l.Graph())
		view.Remember(&l.Derived, asked)
	}
	return asked
}

// ThingOf gives the most particular thing of the graph that a focus is in, or nothing.
func ThingOf(s *story.Story, focus story.Focus) ask.Thing {
	l := Asked(s.Link)
	if focus.Symbol != record.None {
		symbol, home := &s.Symbols[focus.Symbol], s.Definition(focus.Symbol)
		id := slices.IndexFunc(l.Symbols, func(other graph.Symbol) bool {
			if symbol.Local {
				return other.Local && home != nil && other.File == home.File && int(other.Index) == home.Index
			}
			return !other.Local && other.Name == symbol.Name
		})
		if id >= 0 {
			return ask.OfSymbol(graph.SymbolID(id))
		}
		if symbol.Section != record.None { // the graph leaves out labels, and the symbols that stand for sections
			focus.Section = symbol.Section
		}
	}
	if focus.Section != record.None {
		section := &s.Sections[focus.Section]
		id := slices.IndexFunc(l.Sections, func(other graph.Section) bool {
			return other.File == section.File && int(other.Index) == section.Index && (section.Index != record.None || other.Name == section.Name)
		})
		if id >= 0 {
			return ask.OfSection(graph.SectionID(id))
		}
	}
	return ask.OfFile(focus.File)
}

// SelectionOf selects a thing of the story's graph. It gives no selection for what only the graph knows, such as a name
// that nothing has but a member which was not pulled.
func SelectionOf(s *story.Story, t ask.Thing) view.Selection {
	l := Asked(s.Link)
	switch t.Kind {
	case ask.File:
		return s.SelectFile(graph.FileID(t.ID))
	case ask.Section:
		if section := &l.Sections[t.ID]; section.Index != graph.None {
			return view.Selection{Kind: selection.Section, File: s.File(section.File).Name, Section: int(section.Index)}
		}
	case ask.Symbol:
		symbol := &l.Symbols[t.ID]
		if symbol.File != graph.None {
			return s.SelectMention(&record.Mention{File: symbol.File, Index: int(symbol.Index)})
		}
		return s.SelectSymbol(record.SymbolID(slices.IndexFunc(s.Symbols, func(other record.Symbol) bool { return !other.Local && other.Name == symbol.Name })))
	}
	return view.Selection{}
}
