// Package recorder turns the results of the passes into the record, from which every explanation is drawn.
//
// It decides nothing. It only gathers what the passes found, and renumbers it to leave out what
// played no part, such as the thousands of names that only the C library mentions.
package recorder

import (
	"glasslink/linker/internal/fragments"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/internal/writer"
	"glasslink/linker/record"
)

// Link is what the passes have made so far. Those that did not run leave nil.
type Link struct {
	Program   *resolve.Program
	Selection *sections.Selection
	Needs     *relocs.Needs
	Synthetic *synthetic.Sections
	Fragments *fragments.Map
	Layout    *layout.Layout
	Placed    *synthetic.Placed
	Writer    *writer.Writer
	Written   bool
}

// Stage is how far the link has got.
func (l *Link) Stage() record.Stage {
	switch {
	case l.Written:
		return record.Completed
	case l.Layout != nil:
		return record.Placed
	case l.Program.Complete:
		return record.Resolved
	}
	return record.Scanning
}

// recorder is a Record under construction.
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
	r := &recorder{Link: link, Record: &record.Record{Args: p.Options.Args, Machine: p.Arch.Machine, Kind: p.Options.Kind, Flat: p.Options.Flat, EntrySymbol: record.None}}
	r.Reached = link.Stage()
	if link.Written {
		r.Origin = newOrigins(r).at
	}
	var symbols record.SymbolID
	parallel.Do(r.numberSections, func() { symbols = r.numberSymbols() })
	parallel.Do(func() { r.recordSymbols(symbols) }, func() {
		r.recordSteps()
		r.recordFiles()
		r.recordSections()
		if link.Layout != nil {
			r.recordLayout()
		}
	})
	if link.Layout != nil {
		r.recordScript()
	}
	r.Relocations = r.relocations
	return r.Record
}

func (r *recorder) symbolID(id resolve.SymbolID) record.SymbolID {
	if id < 0 {
		return record.None
	}
	return r.symbolIDs[id]
}

func (r *recorder) sectionID(id resolve.SectionID) record.SectionID {
	if id < 0 {
		return record.None
	}
	return r.sectionIDs[id]
}

func (r *recorder) relocations(section record.SectionID) (list []record.Relocation) {
	id := r.sources[section]
	if int(id) >= r.Program.NumSections {
		return nil
	}
	f, i := r.Program.SectionFile(id)
	if r.Layout != nil {
		list = r.Writer.Explain(f, i)
	} else {
		for reader := relocs.Unscanned(r.Program).Read(f, i); reader.Next(); {
			list = append(list, reader.Describe())
		}
	}
	for n := range list {
		list[n].Symbol = r.symbolID(resolve.SymbolID(list[n].Symbol))
	}
	return list
}
