package listing

import (
	"fmt"

	"glasslink/internal/objfile"
	"glasslink/internal/view"
)

// Grid is the file's bytes, coloured by what they belong to.
func (f File) Grid(c *view.Context, marked Span) Grid {
	return Grid{File: f.Name, Data: f.Data, Marked: marked, RunAt: func(offset uint64) Run { return f.runAt(c, offset) }}
}

// HasELFParts tells an ELF file, even one whose magic number is damaged, from an archive or a flat image.
func (f File) HasELFParts() bool {
	return objfile.IsELF(f.Data) || !objfile.IsArchive(f.Data) && len(f.Sections) > 0
}

// runAt colours a field by the part of the file that holds it.
func (f File) runAt(c *view.Context, offset uint64) Run {
	if !f.HasELFParts() {
		return Run{End: uint64(len(f.Data))}
	}
	place := f.Locate(offset)
	part := f.PartName(c, place)
	run := Run{End: place.End(), Class: HeaderHue, Title: part, Part: part}
	if place.Record.Len() > 0 {
		run.Title = part + ": " + place.Name
		if place.Index >= 0 {
			run.Title = fmt.Sprintf("%s[%d]: %s", part, place.Index, place.Name)
		}
	}
	switch place.Region {
	case objfile.InGap:
		run.Class, run.Part = "padding", ""
	case objfile.InSegment:
		run.Class = "file-other"
	case objfile.InSection:
		s := f.Section(place.Section)
		run.Class = Hue(s)
		if place.Name == objfile.Code || place.Name == objfile.Contents || place.Name == objfile.Pointer {
			f.refine(&run, s, offset-s.Offset)
		}
	}
	return run
}

// refine ends a run of plain contents where a symbol or a relocation's field begins or ends.
func (f File) refine(run *Run, s *objfile.Section, at uint64) {
	relocation, symbol := f.RelocationAt(s.Index, at), f.SymbolAt(s.Index, at)
	if relocation != nil {
		run.Class, run.Title = run.Class+" hole", f.RelocationName(relocation.Type)+" "+f.Reference(relocation)
	} else if symbol != nil {
		run.Title += ": " + objfile.Demangle(symbol.Name)
	}
	const longestRun = 256 // a page of the grid
	next := at + 1
	for s.Offset+next < run.End && next < at+longestRun && f.RelocationAt(s.Index, next) == relocation && f.SymbolAt(s.Index, next) == symbol {
		next++
	}
	run.End = s.Offset + next
}
