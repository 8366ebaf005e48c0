// Package linkdiff tells how two links differ: in the members that they pulled, and in the names, sizes and
// addresses of their symbols and sections. It compares digests, so that the earlier record need not be kept.
package linkdiff

import (
	"debug/elf"
	"path"
	"strings"

	"glasslink/internal/origin"
	"glasslink/internal/toolchain"
	"glasslink/linker/record"
)

// A Digest is what Compare needs of one successful link. It shares no memory with the link's inputs.
type Digest struct {
	output   origin.Hash
	members  []Member
	symbols  []Item
	sections []Item
}

// A Member is an archive's member that a link pulled.
type Member struct {
	Name string // as in "libvector.a(add.o)"
	For  string // the symbol that it was pulled for, or ""
	Own  bool   // it is not of a system library
}

// An Item is a symbol, or a section of the output.
type Item struct {
	Name string
	// File is the object that a local symbol belongs to, and otherwise "".
	File          string
	Address, Size uint64
	// LoadAddress is where a section's bytes are put. A symbol has none.
	LoadAddress uint64
	// Imported says that a symbol is left for the dynamic loader to find, and has no address or size here.
	Imported bool
	// Own says that a symbol is the student's, or that a section is loaded. Those are told first.
	Own bool
}

// Of digests a link that succeeded.
func Of(r *record.Record, output origin.Hash) *Digest {
	d := &Digest{output: output, symbols: make([]Item, 0, len(r.Symbols))}
	own := make([]bool, len(r.Files))
	for i := range r.Files {
		f := &r.Files[i]
		own[i] = f.Included && f.Kind != record.SharedFile && !toolchain.IsRuntime(f.Path)
		if f.Included && f.Kind == record.MemberFile {
			m := Member{Name: shortName(f), Own: own[i]}
			if wanted := r.Steps[f.Step].Symbol; wanted != record.None {
				m.For = strings.Clone(r.Symbols[wanted].Name)
			}
			d.members = append(d.members, m)
		}
	}
	for i := range r.Symbols {
		if item, counts := symbolItem(r, &r.Symbols[i], own); counts {
			d.symbols = append(d.symbols, item)
		}
	}
	for _, o := range r.Outputs {
		d.sections = append(d.sections, Item{
			Name: strings.Clone(o.Name), Address: o.Address, Size: o.Size, LoadAddress: o.LoadAddress, Own: o.Flags&elf.SHF_ALLOC != 0})
	}
	return d
}

// shortName drops a file's folders, so that "./a.o", "a.o" and gcc's "/tmp/a.o" are one file in both links.
func shortName(f *record.File) string {
	if f.Kind == record.MemberFile {
		return path.Base(f.Path) + "(" + f.Member + ")"
	}
	return strings.Clone(path.Base(f.Path))
}

// symbolItem leaves out what is not in the output, and the assembler's own labels. own is by file.
func symbolItem(r *record.Record, s *record.Symbol, own []bool) (item Item, counts bool) {
	imported := s.Dynamic && !s.HasAddress
	if s.Name == "" || strings.HasPrefix(s.Name, ".L") || s.Type == elf.STT_FILE || s.Type == elf.STT_SECTION || !s.HasAddress && !imported {
		return item, false
	}
	item = Item{Name: strings.Clone(s.Name), Imported: imported}
	if !imported {
		item.Address, item.Size = s.Address, s.Size
	}
	if s.Statement != record.None && r.Script != nil {
		source := r.Script.Statements[s.Statement].Source
		item.Own = source != record.None && !r.Script.Sources[source].BuiltIn
	}
	// A name is the student's if they define it or, when no object does, if they use it.
	for i, m := range s.Mentions {
		if m.File != record.None && (i == s.Winner || imported || s.Copied) {
			item.Own = item.Own || own[m.File]
			if s.Local {
				item.File = shortName(&r.Files[m.File])
			}
		}
	}
	return item, true
}
