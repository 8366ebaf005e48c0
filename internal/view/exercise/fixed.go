package exercise

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"glasslink/internal/homework"
	"glasslink/internal/view"
)

// A fixed file is one that was handed out and is not handed in. The student can change it and run
// the result, but marking takes it as it was given.

// Fixed gives the fixed files, by name. It is nil until the questions are posed.
func (s *Session) Fixed() map[string][]byte {
	if s == nil || s.sheets == nil {
		return nil
	}
	fixed := s.exercise.Files()
	for _, sheet := range s.sheets {
		for _, edit := range sheet.Edits {
			maps.DeleteFunc(fixed, func(name string, _ []byte) bool {
				return name == edit.File || edit.Sections == nil && (compilesTo(name, edit.File) || compilesTo(edit.File, name))
			})
		}
	}
	return fixed
}

// compilesTo tells whether object is what source compiles to. If the student may replace one of the two,
// the other changes as well, so neither is fixed.
func compilesTo(source, object string) bool {
	ext := path.Ext(source)
	return slices.Contains([]string{".c", ".cc", ".cpp", ".s", ".S"}, ext) && strings.TrimSuffix(source, ext)+".o" == object
}

// uses tells whether a question names a file, or the object that it is the source of.
func uses(sheet *homework.Sheet, file string) bool {
	words := append(strings.Fields(sheet.Line+" "+sheet.Object), sheet.Scripts...)
	return slices.ContainsFunc(words, func(word string) bool { return word == file || compilesTo(file, word) })
}

// fixedNote goes with a question whose fixed files have been changed.
func (p page) fixedNote(sheet *homework.Sheet) g.Node {
	return p.AlteredNote(slices.DeleteFunc(p.Altered(), func(name string) bool { return !uses(sheet, name) }))
}

// asMarked gives the page with the fixed files as marking takes them, which is how a question must quote them.
func (p page) asMarked() page {
	c := *p.Context
	c.Files = slices.Clone(c.Files)
	for i, f := range c.Files {
		if given, ok := c.Fixed[f.Name]; ok && !bytes.Equal(given, f.Data) {
			c.Files[i] = view.File{Name: f.Name, Data: given}
		}
	}
	p.Context = &c
	return p
}
