package homework

import (
	"bytes"
	"debug/elf"
	"slices"

	"glasslink/internal/objfile"
)

// This file tells whose copy of a varied object a file is.

// Fingerprints gives a function for each object that differs between students in parts that they may not
// change. The function zeroes the parts that they may change, so that a student's work and that student's
// original give the same bytes.
func (x *Exercise) Fingerprints() map[string]func(data []byte) []byte {
	prints := map[string]func([]byte) []byte{}
	if x.varied {
		return prints
	}
	one, other := *x, *x
	one.Secret, other.Secret = "one", "other"
	ones, others := one.For(Student{}).files, other.For(Student{}).files
	for _, v := range x.variations {
		sections, isFree := x.changeable(v.file)
		original := objfile.Read(x.files[v.file])
		fixedPart := func(data []byte) []byte { return blanked(data, original, sections) }
		if !isFree && !bytes.Equal(fixedPart(ones[v.file]), fixedPart(others[v.file])) {
			prints[v.file] = fixedPart
		}
	}
	return prints
}

// changeable gives the sections of a file that a student may change, or says that all of it may change.
func (x *Exercise) changeable(name string) (sections []string, isFree bool) {
	for _, q := range x.Questions {
		if lab, ok := q.form.(*labForm); ok {
			for _, edit := range lab.edits {
				if edit.File == name {
					sections = append(sections, edit.Sections...)
				}
			}
		}
	}
	return sections, sections == nil && slices.Contains(x.HandIn(), name)
}

// blanked gives a copy of data with zeros where the original has some sections. It is nil if their sizes differ.
func blanked(data []byte, original *objfile.File, sections []string) []byte {
	if len(data) != len(original.Data) {
		return nil
	}
	data = bytes.Clone(data)
	for _, section := range original.Sections {
		if slices.Contains(sections, section.Name) && len(section.Data) > 0 {
			clear(data[section.Offset:][:len(section.Data)])
		}
	}
	return data
}

// isOtherVariant tells whether a file looks like another student's copy: its forbidden changes all lie
// where students' files differ anyway, and they are too many to be a typing mistake.
func (x *Exercise) isOtherVariant(edit Edit, data []byte) bool {
	original := objfile.Read(x.files[edit.File])
	given, handedIn := blanked(original.Data, original, edit.Sections), blanked(data, original, edit.Sections)
	if handedIn == nil || bytes.Equal(given, handedIn) {
		return false
	}
	const maxMistyped = 2
	differing := 0
	for at := range given {
		if given[at] != handedIn[at] {
			if !slices.ContainsFunc(x.variations, func(v variation) bool { return v.file == edit.File && v.reaches(original, uint64(at)) }) {
				return false
			}
			differing++
		}
	}
	return differing > maxMistyped
}

// reaches tells whether a variation may change the byte at an offset of its object.
func (v variation) reaches(f *objfile.File, at uint64) bool {
	place := f.Locate(at)
	if v.with == "" { // renumbering the symbols changes the symbol table and the relocations
		return place.Region == objfile.InSection && (f.Section(place.Section).IsRelocations() || f.Section(place.Section).Type == elf.SHT_SYMTAB)
	}
	s := f.SymbolNamed(v.symbol)
	return at-(f.Section(s.Section).Offset+s.Value) < s.Size
}
