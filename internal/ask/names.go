package ask

import (
	"debug/elf"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"glasslink/internal/lazy"
	"glasslink/internal/objfile"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// Name gives a thing's name as a programmer writes it: demangled or, for a file, as FileName does.
func (l *Link) Name(t Thing) string {
	if t.Kind == File {
		return l.FileName(graph.FileID(t.ID))
	}
	return Demangle(l.RawName(t))
}

// RawName gives a thing's name as the linker has it.
func (l *Link) RawName(t Thing) string {
	switch t.Kind {
	case Symbol:
		return l.Symbols[t.ID].Name
	case Section:
		return l.Sections[t.ID].Name
	case File:
		return l.Files[t.ID].Name
	case Output:
		return l.Outputs[t.ID].Name
	}
	return ""
}

// Demangle reads a name of C++ or Rust, and leaves any other as it is.
func Demangle(name string) string {
	if strings.HasPrefix(name, "_R") {
		return objfile.SourceSpelling(name)
	}
	return objfile.Demangle(name)
}

// FileName names a file with no more folders than it takes to tell it from the others. No two files have one name.
// An object that the compiler made only for this link is named after its source. It gives "" for None.
func (l *Link) FileName(id graph.FileID) string {
	if id == none {
		return ""
	}
	return l.fileNames()[id]
}

// temporaryObject matches the names that gcc and clang make up when one command compiles and links.
var temporaryObject = lazy.Regexp(`^(cc\w{6}(\.ltrans\d+\.ltrans)?|.+-[0-9a-f]{6})\.o$`)

func (l *Link) nameFiles() []string {
	names, wanted := make([]string, len(l.Files)), make([]int, 0, len(l.Files))
	for i := range l.Files {
		if l.Files[i].Kind != record.MemberFile {
			wanted = append(wanted, i)
		}
	}
	// Those whose names clash get one more folder, until they differ or have no more.
	for folders := 0; len(wanted) > 0; folders++ {
		first, clashes := map[string]string{}, map[string]bool{}
		for _, i := range wanted {
			whole := l.pathForName(i)
			parts := strings.Split(whole, "/")
			names[i] = strings.Join(parts[max(0, len(parts)-1-folders):], "/")
			if other, seen := first[names[i]]; !seen {
				first[names[i]] = whole
			} else if other != whole {
				clashes[names[i]] = true
			}
		}
		wanted = slices.DeleteFunc(wanted, func(i int) bool { return !clashes[names[i]] })
	}
	nameMember := func(f *graph.File, member string) string { return names[f.Parent] + "(" + member + ")" }
	counts := map[string]int{}
	for i := range l.Files {
		if f := &l.Files[i]; f.Kind == record.MemberFile {
			names[i] = nameMember(f, path.Base(f.Member))
			counts[names[i]]++
		}
	}
	for i := range l.Files {
		if f := &l.Files[i]; counts[names[i]] > 1 && f.Kind == record.MemberFile { // a thin archive's members have folders
			names[i] = nameMember(f, f.Member)
		}
	}
	clear(counts)
	for i := range l.Files {
		counts[names[i]]++
		if n := counts[names[i]]; n > 1 {
			names[i] += fmt.Sprint("#", n)
		}
	}
	return names
}

var memberNumber = lazy.Regexp(`#\d+$`)

// unnumbered gives a member's name as its archive has it.
func unnumbered(member string) string { return memberNumber().ReplaceAllString(member, "") }

func (l *Link) pathForName(i int) string {
	f := &l.Files[i]
	if f.Source != "" && path.IsAbs(f.Path) && strings.Contains(strings.ToLower(f.Path), "tmp") && temporaryObject().MatchString(path.Base(f.Path)) {
		return path.Clean(l.sourcePath(graph.FileID(i)))
	}
	return path.Clean(f.Path)
}

// Spellings gives a thing's Name, and then shorter ones: without the parameters, with only the first of each template's arguments, and with none.
// A member's shorter name lacks its archive.
func (l *Link) Spellings(t Thing) iter.Seq[string] {
	return func(yield func(string) bool) {
		name, raw := l.Name(t), l.RawName(t)
		if !yield(name) {
			return
		}
		if t.Kind == File && l.Files[t.ID].Kind == record.MemberFile {
			yield(path.Base(l.Files[t.ID].Member))
		}
		if t.Kind != Symbol || name == raw {
			return
		}
		parameters := ""
		if strings.Contains(name, "(") && l.Symbols[t.ID].Type != elf.STT_OBJECT {
			parameters = "(…)"
		}
		bare := strings.TrimSuffix(objfile.SourceSpelling(raw, demangle.NoParams), parameters)
		if yield(bare+parameters) && yield(withFirstArguments(bare)+parameters) {
			if template := templateOf(raw); template != "" {
				yield(strings.ReplaceAll(template, "<>", "<…>") + parameters)
			}
		}
	}
}
