package tie

import (
	"slices"
	"strings"

	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// A Source is where the selection is in the student's sources.
type Source struct {
	// File is "" if the selection has no source.
	File string
	// Spots has one for each place that it could be, and none if only the file is known.
	Spots []Spot
	// Product is what the first of them became.
	Product
}

// A Spot is a word, or else a whole line, of which only Line is set.
type Spot = outline.Token

// Find follows the selection to its source, whether it was made there, in an object or in the last link's output.
func Find(c *view.Context) Source {
	d, selected := on(c), c.Chosen()
	if selected.Kind == selection.Line {
		found := Source{selected.File, []Spot{{Line: selected.Index}}, d.became(selected, true)}
		if found.Word.Line == selected.Index && selected.Section > 0 {
			found.Spots[0] = found.Word
		}
		return found
	}
	if selected.Kind == selection.Nothing || selected.Kind == selection.WholeFile {
		return Source{}
	}
	o, isAmbiguous := d.objectNamed(selected.File)
	if o == nil {
		selected = d.inInput(selected)
		o, isAmbiguous = findNamed(d.inputs, selected.File), false
	}
	if o == nil {
		return Source{}
	}
	pairs := d.sourcesOf(o)
	if len(pairs) == 0 {
		return Source{}
	}
	selected.File = o.data.Name
	p, spots, isSymbol := trace(pairs, selected)
	if len(spots) == 0 || isAmbiguous {
		return Source{File: pairs[0].text.Name, Product: Product{Kind: Outdated, Object: o.data.Name, Edited: d.edited(o)}}
	}
	line := selection.OfLine(p.text.Name, spots[0].Line, 0)
	if isSymbol {
		line.Section = spots[0].Column
	}
	return Source{p.text.Name, spots, d.productIn(p, line, true)}
}

func findNamed(objects []*object, name string) *object {
	if i := slices.IndexFunc(objects, func(o *object) bool { return o.key() == strings.TrimPrefix(name, "./") }); i >= 0 {
		return objects[i]
	}
	return nil
}

// objectNamed finds one of the student's objects. The name is ambiguous if the object has changed since the link
// read it, because some views then show the one and some the other.
func (d desk) objectNamed(name string) (o *object, isAmbiguous bool) {
	now, linked := findNamed(d.objects(true), name), findNamed(d.inputs, name)
	return now, linked != nil && linked != now
}

// inInput turns a selection in the output, or of a library's symbol, into one in an object of the student's.
func (d desk) inInput(selected view.Selection) view.Selection {
	s := story.Of(d.Context)
	if s == nil || selected.File == d.Link.Output.Name && d.Link.OutputChanged {
		return view.Selection{}
	}
	if d.traced.selected != selected {
		d.traced.selected, d.traced.input = selected, inputOf(s)
	}
	return d.traced.input
}

func inputOf(s *story.Story) view.Selection {
	focus := s.Focus()
	if s.Selection.Kind == selection.Byte && s.Selection.File != s.Link.Output.Name {
		return view.Selection{}
	}
	if offset := uint64(s.Selection.Index); s.Selection.Kind == selection.Byte && s.Origin != nil && offset < s.Size {
		switch from := s.Origin(offset); from.Source {
		case record.FromRelocation:
			return s.SelectRelocation(from.Section, from.Index)
		case record.FromInput:
			section := &s.Sections[from.Section]
			if s.RankOf(section.File) != story.Own || story.IsBookkeeping(section) {
				return view.Selection{}
			}
			f := s.Open(section.File)
			return listing.SelectByte(f.Name, f.Section(section.Index).Offset+from.InputOffset+offset-from.Start)
		case record.FromTable:
		default:
			return view.Selection{}
		}
	}
	if focus.Symbol == record.None {
		return view.Selection{}
	}
	mentions := s.Symbols[focus.Symbol].Mentions
	if definition := s.Definition(focus.Symbol); definition != nil {
		mentions = slices.Concat([]record.Mention{*definition}, mentions)
	}
	for _, m := range mentions {
		if s.RankOf(m.File) == story.Own && s.File(m.File).Kind != record.SharedFile {
			return s.SelectMention(&m)
		}
	}
	return view.Selection{}
}

// trace finds a selection of an object in its sources, of which there must be one at least. isSymbol says that the
// spots stand for a whole symbol.
func trace(pairs []pair, selected view.Selection) (p pair, spots []Spot, isSymbol bool) {
	f := pairs[0].file()
	if s := f.SelectedSymbol(selected); s != nil {
		p, spots = traceSymbol(pairs, s)
		return p, spots, true
	}
	section, span := f.Within(selected)
	if section == 0 || selected.Kind == selection.Section {
		return pair{}, nil, false
	}
	r := f.SelectedRelocation(selected)
	if r == nil {
		r = f.RelocationAt(section, span.Start)
	}
	p, spots = traceOffset(pairs, section, span.Start, r)
	if len(spots) > 0 {
		return p, spots, false
	}
	if s := f.SymbolAt(section, span.Start); s != nil {
		p, spots = traceSymbol(pairs, s)
		// In code, the line stands for the function. It can do so only if the source is as it was.
		return p, spots, len(spots) > 0 && (!f.Section(section).IsCode() || !p.isCurrent() || len(p.runs()) > 0)
	}
	return pair{}, nil, false
}

// traceSymbol finds a symbol's definition or, if the object has none, each mention of it.
// It goes by names alone, which outlast an edit.
func traceSymbol(pairs []pair, s *objfile.Symbol) (pair, []Spot) {
	for _, p := range pairs {
		var spots []Spot
		for _, d := range p.definitions(s) {
			spots = append(spots, p.tokens[d.at])
		}
		if spots != nil {
			return p, spots
		}
	}
	for _, p := range pairs {
		if found := p.mentions(s, 0, len(p.tokens)-1); len(found) > 0 && !s.IsDefined() {
			return p, p.spots(found...)
		}
	}
	return pair{}, nil
}

// traceOffset finds the line of a byte by the line table. Failing that, if a relocation patches the byte, it finds
// where the function or the variable that holds it names that relocation's symbol.
func traceOffset(pairs []pair, section int, offset uint64, r *objfile.Relocation) (pair, []Spot) {
	var target *objfile.Symbol
	if r != nil {
		target = pairs[0].target(r)
	}
	holder := pairs[0].file().SymbolAt(section, offset)
	for _, p := range pairs {
		runs := p.runs()[p.text.Name]
		i := slices.IndexFunc(runs, func(run objfile.LineRun) bool { return run.Section == section && partOf(run).Holds(offset) })
		if i < 0 || !p.isCurrent() {
			continue
		}
		if from, to := p.read().onLine(runs[i].Number); target != nil {
			if found := p.mentions(target, from, to-1); len(found) > 0 {
				return p, p.spots(found...)
			}
		}
		return p, []Spot{{Line: runs[i].Number}}
	}
	for _, p := range pairs {
		if target == nil || holder == nil || !p.isCurrent() {
			continue
		}
		var found []int
		for _, d := range p.definitions(holder) {
			found = append(found, p.mentions(target, d.at+1, d.last)...)
		}
		if found != nil {
			return p, p.spots(found...)
		}
	}
	return pair{}, nil
}

func (t *text) spots(tokens ...int) (spots []Spot) {
	for _, i := range tokens {
		spots = append(spots, t.tokens[i])
	}
	return spots
}

func partOf(run objfile.LineRun) part {
	return part{run.Section, listing.Span{Start: run.Start, End: run.End}}
}

func fieldOf(r *objfile.Relocation) part {
	return part{r.Target, listing.Span{Start: r.Place, End: r.Place + r.Size}}
}
