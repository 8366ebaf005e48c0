package objfile

import "debug/elf"

// DynamicEntry is one entry of .dynamic.
type DynamicEntry struct {
	Record
	Index int
	Tag   elf.DynTag
	Value uint64
	// Text is the string that the entry names, such as a needed library.
	Text string
}

// Dynamic is the entries of .dynamic, up to and including the one that ends it.
func (f *File) Dynamic() []DynamicEntry {
	s := f.SectionOfType(elf.SHT_DYNAMIC)
	if s == nil {
		return nil
	}
	var entries []DynamicEntry
	for i, r := range f.records(s, dynamicLayout) {
		e := DynamicEntry{Record: r, Index: i, Tag: elf.DynTag(r.Get("d_tag")), Value: r.Get("d_val")}
		if namesString(e.Tag) {
			e.Text = f.StringAt(int(s.Link), e.Value)
		}
		entries = append(entries, e)
		if e.Tag == elf.DT_NULL {
			break
		}
	}
	return entries
}

func namesString(tag elf.DynTag) bool {
	return tag == elf.DT_NEEDED || tag == elf.DT_SONAME || tag == elf.DT_RPATH || tag == elf.DT_RUNPATH
}

// Soname is the name that a shared library gives itself in DT_SONAME, or "".
func (f *File) Soname() string {
	for _, e := range f.Dynamic() {
		if e.Tag == elf.DT_SONAME {
			return e.Text
		}
	}
	return ""
}

// Interpreter is the path of the dynamic loader that the file asks for, or "".
func (f *File) Interpreter() string {
	for _, p := range f.Segments {
		if p.Type == elf.PT_INTERP {
			return cString(f.slice(p.Offset, p.FileSize))
		}
	}
	return ""
}

// IsPIE reports whether a file of type DYN is marked as a program rather than a library.
func (f *File) IsPIE() bool {
	for _, e := range f.Dynamic() {
		if e.Tag == elf.DT_FLAGS_1 && elf.DynFlag1(e.Value)&elf.DF_1_PIE != 0 {
			return true
		}
	}
	return false
}
