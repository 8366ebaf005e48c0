package desk

import (
	"bytes"
	"slices"

	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

// A selection is an index in a file, and a rebuild renumbers the file. This file keeps the selection on what was chosen.

// numbering is a selection, and the bytes of the file in which its indexes count.
type numbering struct {
	view.Selection
	data []byte
}

// carrySelection is called as a new link replaces the last. If the new link lacks the file, as a failed link lacks its
// output, the selection waits for one that has it.
func (d *Desk) carrySelection(made *view.Link) {
	n := &d.numbering
	if n.Selection != d.Selection || n.data == nil {
		*n = numbering{Selection: d.Selection}
		if d.link != nil && d.link.made != nil {
			n.data = dataIn(d.link.made, n.File)
		}
	}
	if data := dataIn(made, n.File); data != nil {
		if objfile.IsELF(n.data) && objfile.IsELF(data) && !bytes.Equal(n.data, data) {
			d.Selection = renumber(d.Selection, listing.Open(n.File, n.data), listing.Open(n.File, data))
		}
		*n = numbering{}
	}
}

// dataIn gives the bytes of a link's input or output, or nil.
func dataIn(l *view.Link, name string) []byte {
	if l.Record != nil {
		if i := slices.IndexFunc(l.Record.Files, func(f record.File) bool { return f.Name == name }); i >= 0 {
			return l.Record.Files[i].Data
		}
	}
	if name == l.Output.Name {
		return l.Output.Data
	}
	return nil
}

// renumber selects in a file what has the name of that which was selected in its old version, or else nothing.
func renumber(s view.Selection, old, now listing.File) view.Selection {
	switch symbol := old.SelectedSymbol(s); {
	case symbol != nil:
		table := now.SymbolTable()
		if s.Section != 0 {
			table = namesake(old.Sections, now.Sections, s.Section, sectionName)
		}
		symbols := now.Symbols(table)
		i := namesake(old.Symbols(symbol.Table), symbols, symbol.Index, func(s *objfile.Symbol) string { return s.Name })
		if i < 0 {
			return view.Selection{}
		}
		return now.SelectSymbol(&symbols[i])
	case s.Kind == selection.Section || s.Kind == selection.Relocation:
		s.Section = namesake(old.Sections, now.Sections, s.Section, sectionName)
		if s.Section < 0 {
			return view.Selection{}
		}
	}
	return s
}

func sectionName(s *objfile.Section) string { return s.Name }

// namesake gives the index in now of the entry that is named as old[index], or -1. Several of one name go by their order.
func namesake[T any](old, now []T, index int, name func(*T) string) int {
	if index < 0 || index >= len(old) {
		return -1
	}
	wanted, earlier := name(&old[index]), 0
	for i := range index {
		if name(&old[i]) == wanted {
			earlier++
		}
	}
	for i := range now {
		if name(&now[i]) == wanted {
			if earlier == 0 {
				return i
			}
			earlier--
		}
	}
	return -1
}
