package sections

import (
	"cmp"
	"debug/elf"
	"iter"
	"slices"
	"strings"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Orphan is the pattern of a section that none matches. Package layout finds it a place.
const Orphan script.PatternID = 0

// Candidate is what a pattern can ask of a section. Its file is nil if the link has no object.
type Candidate struct {
	File  *resolve.File
	Name  string
	Flags elf.SectionFlag
}

// Matches tells whether a pattern covers a section.
func Matches(p *script.Pattern, c Candidate) bool {
	for range NamesMatched(p, c) {
		return true
	}
	return false
}

// NamesMatched goes through those of a pattern's names that cover a section.
func NamesMatched(p *script.Pattern, c Candidate) iter.Seq[*script.NamePattern] {
	return func(yield func(*script.NamePattern) bool) {
		for i := range p.Names {
			if n := &p.Names[i]; n.Name.Matches(c.Name) && admits(p, n, c) && !yield(n) {
				return
			}
		}
	}
}

// admits applies all that a pattern asks besides the section's name.
func admits(p *script.Pattern, n *script.NamePattern, c Candidate) bool {
	excludes := func(glob script.Glob) bool {
		return coversFile(glob, c.File) || c.File != nil && c.File.Kind == record.MemberFile && glob.Matches(c.File.Path)
	}
	return c.Flags&p.With == p.With && c.Flags&p.Without == 0 && coversFile(p.File, c.File) &&
		!slices.ContainsFunc(p.Excluded, excludes) && !slices.ContainsFunc(n.Excluded, excludes)
}

// coversFile matches a file's name as it was typed, or a member's name within its archive.
// "libm.a:sin.o" is a member of an archive, "libm.a:" all its members, and ":sin.o" a file in no archive.
func coversFile(glob script.Glob, f *resolve.File) bool {
	if glob == "*" || f == nil {
		return glob == "*"
	}
	name, isMember := f.Path, f.Kind == record.MemberFile
	if isMember {
		name = f.MemberName()
	}
	if archive, member, hasColon := strings.Cut(string(glob), ":"); hasColon {
		return (archive != "") == isMember && (!isMember || script.Glob(archive).Matches(f.Path)) && (member == "" || script.Glob(member).Matches(name))
	}
	return glob.Matches(name) || f.Typed == string(glob) || isMember && f.Parent.Typed == string(glob)
}

// CompareFiles orders files by name, for SORT(*).
func CompareFiles(x, y *resolve.File) int {
	if order := cmp.Compare(x.Path, y.Path); order != 0 || x.Kind != record.MemberFile || y.Kind != record.MemberFile {
		return order
	}
	return cmp.Compare(x.MemberName(), y.MemberName())
}

// index finds the first of some patterns that matches a section. A link can have a million sections,
// so it lists the patterns' names by their second character, the one after the dot. Each section is then
// compared with only a few.
type index struct {
	byLetter  [256][]entry
	anyLetter []entry
	withdrawn map[*script.Section]bool // their patterns are passed over
}

// entry is one name of a pattern. Most are a prefix, or a prefix and a suffix with one * between.
type entry struct {
	pattern        *script.Pattern
	name           *script.NamePattern
	prefix, suffix string
	wild, complex  bool
	anyFile        bool
}

func newIndex(patterns []*script.Pattern, wanted func(*script.Pattern) bool) *index {
	x := &index{}
	for _, p := range patterns[Orphan+1:] {
		for i := 0; i < len(p.Names) && wanted(p); i++ {
			x.add(p, &p.Names[i])
		}
	}
	return x
}

// AnyOf gives a quick test of whether any of some patterns covers a section.
func AnyOf(patterns []*script.Pattern) func(Candidate) bool {
	x := newIndex(slices.Insert(patterns, int(Orphan), nil), func(*script.Pattern) bool { return true })
	return func(c Candidate) bool { return x.first(c) != Orphan }
}

func (x *index) add(p *script.Pattern, n *script.NamePattern) {
	e := entry{pattern: p, name: n, anyFile: p.File == "*" && len(p.Excluded)+len(n.Excluded) == 0 && p.With|p.Without == 0}
	e.prefix, e.suffix, e.wild = strings.Cut(string(n.Name), "*")
	e.complex = strings.ContainsAny(e.prefix+e.suffix, `*?[\`)
	if e.complex {
		e.prefix = string(n.Name[:strings.IndexAny(string(n.Name), `*?[\`)])
	}
	if len(e.prefix) < 2 {
		x.anyLetter = append(x.anyLetter, e)
	} else {
		x.byLetter[e.prefix[1]] = append(x.byLetter[e.prefix[1]], e)
	}
}

func (x *index) first(c Candidate) script.PatternID {
	id := Orphan
	if len(c.Name) >= 2 {
		id = x.firstOf(x.byLetter[c.Name[1]], &c)
	}
	if other := x.firstOf(x.anyLetter, &c); id == Orphan || other != Orphan && other < id {
		return other
	}
	return id
}

func (x *index) firstOf(entries []entry, c *Candidate) script.PatternID {
	for i := range entries {
		e := &entries[i]
		rest, matches := strings.CutPrefix(c.Name, e.prefix)
		switch {
		case !matches:
			continue
		case e.complex:
			matches = e.name.Name.Matches(c.Name)
		default:
			matches = rest == "" && !e.wild || e.wild && strings.HasSuffix(rest, e.suffix)
		}
		if matches && (e.anyFile || admits(e.pattern, e.name, *c)) && (e.pattern.Output.Constraint == script.Unconstrained || !x.withdrawn[e.pattern.Output]) {
			return e.pattern.ID
		}
	}
	return Orphan
}
