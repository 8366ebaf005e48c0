// Package story turns the tables of a link into its record.
//
// It decides nothing. It only gathers what the passes found, and renumbers it to leave out what
// played no part, such as the thousands of names that only the C library mentions.
package story

import (
	"glasslink/linker/internal/image"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/tables"
	"glasslink/linker/record"
)

// Link is what the passes have made so far. Those that did not run leave nil.
type Link struct {
	Program   *resolve.Program
	Selection *sections.Selection
	Tables    *tables.Tables
	Fragments *sections.Fragments
	Layout    *layout.Layout
	Image     *image.Image
	Written   bool
}

type recorder struct {
	Link
	*record.Record
	symbolIDs  []record.SymbolID   // by resolve.SymbolID
	sectionIDs []record.SectionID  // by resolve.SectionID
	sources    []resolve.SectionID // by record.SectionID
}

// Record makes the record.
func Record(link Link) *record.Record {
	p := link.Program
	t := &recorder{Link: link, Record: &record.Record{Args: p.Options.Args, Machine: p.Arch.Machine, Kind: p.Options.Kind, EntrySymbol: record.None}}
	switch {
	case link.Written:
		t.Reached, t.Origin = record.Completed, newOrigins(t).at
	case link.Image != nil:
		t.Reached = record.Placed
	case p.Complete:
		t.Reached = record.Resolved
	}
	var symbols record.SymbolID
	parallel.Do(t.numberSections, func() { symbols = t.numberSymbols() })
	parallel.Do(func() { t.recordSymbols(symbols) }, func() {
		t.recordSteps()
		t.recordFiles()
		t.recordSections()
		if link.Image != nil {
			t.recordLayout()
		}
	})
	t.Relocations = t.relocations
	return t.Record
}

func (t *recorder) symbolID(id resolve.SymbolID) record.SymbolID {
	if id < 0 {
		return record.None
	}
	return t.symbolIDs[id]
}

func (t *recorder) sectionID(id resolve.SectionID) record.SectionID {
	if id < 0 {
		return record.None
	}
	return t.sectionIDs[id]
}

func (t *recorder) relocations(section record.SectionID) (list []record.Relocation) {
	id := t.sources[section]
	if int(id) >= t.Program.NumSections {
		return nil
	}
	f, i := t.Program.SectionFile(id)
	if t.Image != nil {
		list = t.Image.Explain(f, i)
	} else {
		for w := tables.Reader(t.Program).Walk(f, i); w.Next(); {
			list = append(list, w.Describe())
		}
	}
	for n := range list {
		list[n].Symbol = t.symbolID(resolve.SymbolID(list[n].Symbol))
	}
	return list
}
