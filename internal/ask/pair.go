package ask

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"glasslink/internal/lazy"
	"glasslink/internal/objfile"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// A side is one of two links that are compared. It knows which thing of the other link is each of its own.
type side struct {
	*Link
	other                    *side
	files, symbols, sections partners
	wanted                   func() []bool
}

// partners gives, by a thing's ID, its ID in the other link, or None.
type partners []int32

func unpaired(count int) partners {
	p := make(partners, count)
	for i := range p {
		p[i] = none
	}
	return p
}

func (s *side) partnersOf(kind Kind) partners {
	switch kind {
	case File:
		return s.files
	case Symbol:
		return s.symbols
	}
	return s.sections
}

// partner gives the same thing in the other link, or nothing.
func (s *side) partner(t Thing) Thing {
	if t.Kind == "" {
		return t
	}
	return thing(t.Kind, s.partnersOf(t.Kind)[t.ID])
}

// pairUp tries what is surest first, and then looser keys on what is left over.
func pairUp(older, newer *Link) (before, after *side) {
	newSide := func(l *Link) *side {
		s := &side{Link: l, files: unpaired(len(l.Files)), symbols: unpaired(len(l.Symbols)), sections: unpaired(len(l.Sections))}
		s.wanted = sync.OnceValue(s.findWanted)
		return s
	}
	before, after = newSide(older), newSide(newer)
	before.other, after.other = after, before
	p := pairing{before, after}
	p.pairFiles()
	p.pairSymbols()
	p.pairSections()
	return before, after
}

type pairing struct{ before, after *side }

// A pairKey is what two things must share. One with no name fits nothing.
type pairKey struct {
	name   string
	within int32 // a file of the older link, or None
	detail uint64
}

// by pairs the things that are still single and have equal keys. Those of one key are paired in order.
func (p pairing) by(kind Kind, keyOf func(s *side, id int32) pairKey) {
	older, newer := p.before.partnersOf(kind), p.after.partnersOf(kind)
	first, next := map[pairKey]int32{}, make([]int32, len(older))
	for id := int32(len(older)) - 1; id >= 0; id-- {
		if older[id] != none {
			continue
		}
		if key := keyOf(p.before, id); key.name != "" {
			next[id], first[key] = first[key], id+1
		}
	}
	for id := int32(0); int(id) < len(newer) && len(first) > 0; id++ {
		if newer[id] != none {
			continue
		}
		key := keyOf(p.after, id)
		if found := first[key] - 1; found != none {
			older[found], newer[id], first[key] = id, found, next[found]
		}
	}
}

// in makes a key that holds only within a file, which both links must have.
func (p pairing) in(s *side, file graph.FileID, name string, detail uint64) pairKey {
	switch {
	case file == none:
		return pairKey{name, none, detail}
	case s.files[file] == none:
		return pairKey{}
	case s == p.after:
		return pairKey{name, s.files[file], detail}
	}
	return pairKey{name, int32(file), detail}
}

func (p pairing) pairFiles() {
	// Of several files with one name, those that define the same first symbol go together.
	round := func(isMember bool, nameOf func(s *side, id int32) string) {
		for _, withSymbol := range []bool{true, false} {
			p.by(File, func(s *side, id int32) pairKey {
				f := &s.Files[id]
				if (f.Kind == record.MemberFile) != isMember || isMember && s.files[f.Parent] == none {
					return pairKey{}
				}
				name := nameOf(s, id)
				if name == "" {
					return pairKey{}
				}
				name += "\x00" + string(f.Kind)
				if withSymbol {
					name += s.leastDefinition(f)
				}
				if isMember {
					return p.in(s, f.Parent, name, 0)
				}
				return pairKey{name, none, 0}
			})
		}
	}
	round(false, func(s *side, id int32) string { return s.pathForName(int(id)) })
	const mostFolders = 6 // two build folders differ only at the start of their paths
	for folders := mostFolders; folders >= 0; folders-- {
		round(false, func(s *side, id int32) string {
			parts := strings.Split(s.pathForName(int(id)), "/")
			return strings.Join(parts[max(0, len(parts)-1-folders):], "/")
		})
	}
	round(false, func(s *side, id int32) string { return rustSession().ReplaceAllString(path.Base(s.Files[id].Path), "") })
	round(false, func(s *side, id int32) string { return steadyFileName(s.Files[id].Path) })
	round(false, func(s *side, id int32) string { return sourceName(&s.Files[id]) })
	round(false, func(s *side, id int32) string {
		if s.Files[id].Kind != record.ArchiveFile {
			return ""
		}
		return dottedVersion().ReplaceAllString(path.Base(s.Files[id].Path), "")
	})
	round(true, func(s *side, id int32) string { return path.Base(unnumbered(s.Files[id].Member)) })
	round(true, func(s *side, id int32) string { return steadyFileName(unnumbered(s.Files[id].Member)) })
}

var dottedVersion = lazy.Regexp(`[-_.]?\d+(\.\d+)+`) // as in liblua5.4.a and libfoo-1.2.a

// sourceName gives main.c for main.o, main.c.o and a temporary object made of it, and "" for an object that has a name of its own.
func sourceName(f *graph.File) string {
	source, name := path.Base(f.Source), path.Base(f.Path)
	if f.Source == "" || !strings.Contains(name, strings.TrimSuffix(source, path.Ext(source))) && !temporaryObject().MatchString(name) {
		return ""
	}
	return source
}

// leastDefinition gives the first in the alphabet of the names that an object defines, whether it was pulled or not.
func (l *Link) leastDefinition(f *graph.File) (least string) {
	isRustObject := strings.HasSuffix(cmp.Or(f.Member, f.Path), ".rcgu.o")
	for _, m := range f.Mentions {
		if m.Role == graph.Uses || m.Role == graph.UsesWeakly {
			continue
		}
		name := l.Symbols[m.Symbol].Name
		if isRustObject && name == "DW.ref.rust_eh_personality" { // nearly all have it
			continue
		} else if isRustObject {
			name = steadyName(name)
		}
		if least == "" || name < least {
			least = name
		}
	}
	return least
}

// rustc puts a hash in the names of its libraries and objects. An incremental build adds a word that is new each time.
var (
	rustFileHash = lazy.Regexp(`[-.][0-9a-f]{12,16}\b|\.[0-9a-z]{23,26}\b`)
	rustSession  = lazy.Regexp(`(\.[0-9a-z]{7})?\.rcgu\.o$`)
)

// steadyFileName is a file's name without what changes from one build to the next.
func steadyFileName(file string) string {
	name := path.Base(file)
	if strings.HasSuffix(name, ".rcgu.o") || strings.HasPrefix(name, "lib") {
		return rustFileHash().ReplaceAllString(rustSession().ReplaceAllString(name, ""), "")
	}
	return name
}

func (p pairing) pairSymbols() {
	p.by(Symbol, func(s *side, id int32) pairKey {
		if s.Symbols[id].Local {
			return pairKey{}
		}
		return pairKey{s.Symbols[id].Name, none, 0}
	})
	// The compiler may have numbered its names afresh, so an equal size counts for more than an equal number.
	asItIs := func(name string) string { return name }
	for _, withSize := range []uint64{1, 0} {
		for _, spell := range []func(string) string{asItIs, steadyName} {
			p.by(Symbol, func(s *side, id int32) pairKey {
				symbol := &s.Symbols[id]
				if symbol.File == none || s.files[symbol.File] == none {
					return pairKey{}
				}
				return p.in(s, symbol.File, spell(symbol.Name), symbol.Size*withSize)
			})
		}
	}
	// rustc moves functions between objects, and a local symbol of a COMDAT group moves with the group.
	for _, withSize := range []uint64{1, 0} {
		p.by(Symbol, func(s *side, id int32) pairKey {
			symbol := &s.Symbols[id]
			if isGrouped := symbol.Section != none && s.Sections[symbol.Section].Group != none; !isRust(symbol.Name) && !(symbol.Local && isGrouped) {
				return pairKey{}
			}
			return pairKey{steadyName(symbol.Name), none, symbol.Size * withSize}
		})
	}
}

var (
	serialNumber = lazy.Regexp(`\.\d+\b`) // as in f.constprop.0, count.3 and f.llvm.1234
	rustHash     = lazy.Regexp(`17h[0-9a-f]{16}E|\.Lanon\.[0-9a-f]{32}`)
)

func isRust(name string) bool {
	return strings.HasPrefix(name, "_R") || strings.Contains(name, "17h") && rustHash().MatchString(name)
}

// steadyName is the name of a symbol or a section without the numbers and hashes that a compiler makes up.
func steadyName(name string) string {
	if strings.Contains(name, "17h") || strings.Contains(name, ".Lanon.") {
		name = rustHash().ReplaceAllString(name, "#")
	}
	if strings.Contains(name, ".") {
		name = strings.TrimSuffix(serialNumber().ReplaceAllString(name, ""), ".llvm")
	}
	if at := strings.Index("."+name, "._R"); at >= 0 { // Rust's newer scheme has its hashes all through the name
		return name[:at] + objfile.SourceSpelling(name[at:])
	}
	return name
}

func (p pairing) pairSections() {
	// A section that is named after its symbol, or is in a COMDAT group, goes where the symbol went.
	for id := range p.before.Symbols {
		partner := p.before.symbols[id]
		if partner == none {
			continue
		}
		x, y := &p.before.Symbols[id], &p.after.Symbols[partner]
		if x.Section == none || y.Section == none || p.before.sections[x.Section] != none || p.after.sections[y.Section] != none {
			continue
		}
		a, b := &p.before.Sections[x.Section], &p.after.Sections[y.Section]
		isItsOwn := strings.HasSuffix(a.Name, x.Name) && strings.HasSuffix(b.Name, y.Name) && (p.before.isSameFile(a.File, b.File) || isRust(x.Name))
		if isItsOwn || a.Group != none && b.Group != none {
			p.before.sections[x.Section], p.after.sections[y.Section] = int32(y.Section), int32(x.Section)
		}
	}
	p.by(Section, func(s *side, id int32) pairKey { return p.in(s, s.Sections[id].File, s.Sections[id].Name, 0) })
	p.by(Section, func(s *side, id int32) pairKey {
		if s.Sections[id].Group == none {
			return pairKey{}
		}
		return pairKey{s.Sections[id].Name, none, 0}
	})
	for _, withSize := range []uint64{1, 0} {
		p.by(Section, func(s *side, id int32) pairKey {
			section := &s.Sections[id]
			if section.File == none || s.files[section.File] == none {
				return pairKey{}
			}
			return p.in(s, section.File, steadyName(section.Name), section.Size*withSize)
		})
	}
}

// isSameFile tells whether a file of this link is some file of the other.
func (s *side) isSameFile(own, others graph.FileID) bool {
	return own == none && others == none || own != none && others != none && s.files[own] == int32(others)
}

func (s *side) isSameLibrary(own, others graph.FileID) bool {
	return s.isSameFile(s.LibraryOf(own), s.other.LibraryOf(others))
}
