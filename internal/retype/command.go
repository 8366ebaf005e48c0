// Package retype says the linker's advice in the words that the student typed.
//
// The linker sees only its own arguments, and its fix is another list of them. The student typed
// a shell line, the shell expanded one command of it, and gcc turned that command into ld's
// arguments. This package goes the same way back: from the fix to gcc's arguments, and from those
// to the words in the line's syntax tree.
package retype

import (
	"maps"
	"slices"
	"strings"

	"glasslink/linker/diag"
)

// Command is how a link was asked for. Its JSON is stored and shared.
type Command struct {
	// Line is all that was typed, as the shell read it: without a pasted prompt, for example.
	Line string `json:"line,omitempty"`
	// Dir is the absolute folder in which Line began.
	Dir string `json:"dir,omitempty"`
	// At is the offset in Line of the simple command that led to the link.
	At int `json:"at,omitempty"`
	// Words holds what each word of that command expanded to.
	Words [][]string `json:"words,omitempty"`
	// Driver is the gcc or ld command that made the link. If that is not the typed one, then make,
	// a script or another program ran it.
	Driver Driver `json:"driver,omitzero"`
}

// Indirect says that the command which made the link is not in the line.
func (c Command) Indirect() bool {
	return c.Line != "" && !slices.Equal(slices.Concat(c.Words...), c.Driver.Args)
}

// NameSources puts the names of the student's sources in place of those of gcc's temporary objects.
// Args are the linker's.
func (c Command) NameSources(args []string, d diag.Diagnostic) diag.Diagnostic {
	sources := c.Driver.sources(args)
	if len(sources) == 0 {
		return d
	}
	var pairs []string
	for _, object := range slices.Sorted(maps.Keys(sources)) {
		pairs = append(pairs, object, sources[object])
	}
	rename := strings.NewReplacer(pairs...).Replace
	reworded := func(m diag.Message) diag.Message {
		m.Facts = maps.Clone(m.Facts)
		for name, value := range m.Facts {
			m.Facts[name] = rename(value)
		}
		return m
	}
	d.Message, d.Notes, d.Places = reworded(d.Message), slices.Clone(d.Notes), slices.Clone(d.Places)
	for i := range d.Notes {
		d.Notes[i] = reworded(d.Notes[i])
	}
	for i := range d.Places {
		d.Places[i].File = rename(d.Places[i].File)
	}
	return d
}
