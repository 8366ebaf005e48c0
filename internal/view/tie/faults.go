package tie

import (
	"path"
	"slices"

	"glasslink/internal/diagnosis"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
	"glasslink/linker/diag"
)

// mostPlaces bounds the work for a link with very many errors.
const mostPlaces = 100

// A Fault is a place in a source that an error or a warning of the last link is about.
type Fault struct {
	Diagnostic *diag.Diagnostic
	Place      diag.Place
	File       string
	Spot
}

// Faults finds the last link's errors and warnings in the sources. There are none once any of its inputs or
// sources has changed, since the change may have mended them.
func Faults(c *view.Context) []Fault {
	if c.Link == nil || len(c.Link.Changed) > 0 {
		return nil
	}
	d := on(c)
	if d.faults == nil {
		d.faults = new(d.findFaults())
	}
	return *d.faults
}

func (d desk) findFaults() (faults []Fault) {
	tried := 0
	for _, said := range slices.Concat(d.Link.Diagnostics, d.Link.Hazards) {
		for _, place := range said.Places {
			if said.Severity == diag.Info || diagnosis.InScript(place) || tried == mostPlaces {
				continue
			}
			tried++
			p, spots := d.locate(place, said.Facts["symbol"])
			for _, spot := range spots {
				fault := Fault{&said, place, p.text.Name, spot}
				isRepeated := slices.ContainsFunc(faults, func(f Fault) bool { return f.Diagnostic == &said && f.File == fault.File && f.Spot == spot })
				if !isRepeated && p.isCurrent() && !slices.Contains(d.Link.Uncompiled, fault.File) {
					faults = append(faults, fault)
				}
			}
		}
	}
	return faults
}

// locate finds a place of a diagnostic, which may be about a symbol.
func (d desk) locate(place diag.Place, symbol string) (p pair, spots []Spot) {
	// The linker named the file from its own folder, and the record names it from the home folder.
	wanted := path.Clean(vfs.Join(d.Link.Dir, place.File))
	i := slices.IndexFunc(d.inputs, func(o *object) bool { return path.Clean(vfs.Join(workspace.DefaultHome, o.data.Name)) == wanted })
	if i < 0 {
		return pair{}, nil
	}
	f, pairs := d.inputs[i].file(), d.sourcesOf(d.inputs[i])
	var about *objfile.Symbol
	if symbol != "" {
		about = f.SymbolNamed(symbol)
	}
	section := f.SectionNamed(place.Section)
	switch hasSection := section != nil && place.Section != ""; {
	case len(pairs) == 0:
	case about != nil && (!hasSection || about.Section == section.Index && about.Value == place.Offset):
		p, spots = traceSymbol(pairs, about)
	case hasSection:
		p, spots = traceOffset(pairs, section.Index, place.Offset, f.RelocationAt(section.Index, place.Offset))
		if len(spots) > 0 {
			break
		}
		// The source need not name what its code refers to: a macro may, or it may be a vtable.
		if holder := f.SymbolAt(section.Index, place.Offset); holder != nil {
			p, spots = traceSymbol(pairs, holder)
		}
	}
	return p, spots
}
