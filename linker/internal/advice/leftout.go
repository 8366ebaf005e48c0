package advice

import (
	"cmp"
	"debug/elf"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/input/archive"
	"glasslink/linker/internal/nearby"
	"glasslink/linker/internal/report"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// A binary is an object or library that is not in the link.
type binary struct {
	nearby.File
	kind    record.FileKind
	defines int  // how many of the undefined names
	hasMain bool // of an object
	clashes bool // it is an object that defines a name which the link already has
}

// These bound the search of the files around the link.
const (
	maxBinaries    = 500
	maxBinaryBytes = 1 << 30
)

// definedBy gives the global names in an object or library for this link's processor.
func (a *advisor) definedBy(data []byte) (record.FileKind, iter.Seq[string]) {
	kind, machine, problem := input.Identify("", data)
	if kind == record.ArchiveFile {
		_, machine, _ = input.Identify("", archive.FirstMember(data))
	}
	switch {
	case problem != nil || machine != a.Machine && machine != elf.EM_NONE:
	case kind == record.ObjectFile:
		return kind, globalsOfObject(data)
	case kind == record.SharedFile:
		return kind, evidence.DefinedNames(record.File{Kind: kind, Data: data})
	case kind == record.ArchiveFile:
		return kind, func(yield func(string) bool) {
			if parsed, problem := archive.Parse("", data); problem == nil {
				for _, entry := range parsed.Index {
					if !yield(entry.Name) {
						return
					}
				}
			}
		}
	}
	return kind, slices.Values([]string(nil))
}

// search finds which of some files define each undefined name.
func (a *advisor) search(files iter.Seq[nearby.File]) map[string][]*binary {
	definers := map[string][]*binary{}
	for _, symbol := range a.undefinedSymbols() {
		definers[symbol] = nil
	}
	for f := range files {
		data := a.survey.Read(f.Path)
		// An input may lie here under a second name.
		if slices.ContainsFunc(a.Files, func(in record.File) bool {
			return elfio.View(in.Data) == elfio.View(data) && in.Arg != record.None && in.Parent == record.None
		}) {
			continue
		}
		kind, names := a.definedBy(data)
		if flag := asLibraryFlag(f.Name); kind == record.ScriptFile && flag != "" && evidence.IsSystemPath(f.Path) {
			names = maps.Keys(a.exportsOf(flag[len("-l"):]))
		}
		b := &binary{File: f, kind: kind}
		for symbol := range names {
			b.hasMain = b.hasMain || symbol == "main" && kind == record.ObjectFile
			b.clashes = b.clashes || kind == record.ObjectFile && a.Global(symbol).State == record.Strong
			if found, wanted := definers[symbol]; wanted && !slices.Contains(found, b) {
				definers[symbol] = append(found, b)
				b.defines++
			}
		}
	}
	return definers
}

func isBinaryName(name string) bool {
	return slices.Contains([]string{".o", ".obj", ".a", ".so"}, path.Ext(name)) || strings.Contains(name, ".so.")
}

// binariesNearby gives the objects and libraries in the programmer's folders.
func (a *advisor) binariesNearby(yield func(nearby.File) bool) {
	var count, total int64
	for _, f := range a.survey.Files() {
		if !isBinaryName(f.Name) || f.BrokenLink != "" || evidence.IsSystemPath(f.Path) || total+f.Size > maxBinaryBytes || path.Clean(a.line.output) == f.Path {
			continue
		}
		count, total = count+1, total+f.Size
		if count > maxBinaries || !yield(f) {
			return
		}
	}
}

// leftOutBinary explains a name that is defined by an object or library that lies nearby, and is not in the link.
func (m *missing) leftOutBinary() {
	if m.leftOut == nil {
		m.leftOut = m.search(m.binariesNearby)
	}
	found := slices.DeleteFunc(slices.Clone(m.leftOut[m.symbol]), func(b *binary) bool {
		return b.hasMain && m.symbol != "main" || b.kind == record.SharedFile && m.line.isStatic() || b.kind == record.ObjectFile && m.isLeftOver(b)
	})
	if len(found) == 0 {
		return
	}
	// A library that is there to be linked is meant rather than the objects that it was made of.
	b := slices.MinFunc(found, func(x, y *binary) int {
		return cmp.Or(cmp.Compare(x.Depth, y.Depth), cmp.Compare(y.defines, x.defines), cmp.Compare(m.preference(x), m.preference(y)))
	})
	word := m.wordFor(b.Path)
	facts := []any{"symbol", m.symbol, "file", b.Path, "word", report.ForShell(word)}
	var f *finding
	switch {
	case m.isNeededNotFound(b.Name):
		f = m.needsLinkPath(b.File, m.userName())
	case m.symbol == "main" || !m.isProjectFolder(b.File) && b.kind == record.ObjectFile:
		f = m.guess(possible, "perhaps-binary-left-out", facts...)
	default:
		f = m.prove(leftOut, "binary-left-out", facts...)
	}
	if f.sharing("left out "+b.Path).repair.isEmpty() && m.symbol != "main" {
		f.repair.add(word, m.positionOfUser())
	}
}

// isLeftOver tells whether an object is from an earlier build: of a source that is in the link anyway, or of
// one that is gone while another now defines the name.
func (m *missing) isLeftOver(b *binary) bool {
	source, isOld := m.isBuildOf(b.Path)
	isCurrent, anyDefines := m.isSourceOf(b.Path)
	if isOld && !isCurrent {
		m.guess(possible, "perhaps-removed", "object", b.Path, "file", source)
	}
	return isOld || anyDefines && !isCurrent || b.clashes
}

func (a *advisor) preference(b *binary) int {
	switch {
	case strings.HasPrefix(a.wordFor(b.Path), "-l"):
		return 0
	case b.kind == record.ObjectFile:
		return 1
	}
	return 2
}

func (m *missing) positionOfUser() int {
	if m.user == record.None {
		return record.None
	}
	return m.Position(m.user)
}

// wordFor gives the argument that adds a file to the link: -lNAME if that finds it, and otherwise its path.
func (a *advisor) wordFor(file string) string {
	flag := asLibraryFlag(file)
	if flag != "" && path.Clean(a.findLibrary(flag[2:])) == path.Clean(file) {
		return flag
	}
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "@") || strings.Contains(file, ".so") && !strings.Contains(file, "/") {
		return "./" + file
	}
	return file
}

// archivedSource explains a definition that is in a source that was archived in place of its object.
func (m *missing) archivedSource() {
	defines := func(d outline.Declaration) bool { return m.matches(d) && d.Is(outline.Defined) }
	for _, f := range m.Files {
		if outline.IsSource(f.Member) && strings.Contains(elfio.View(f.Data), m.clue()) && slices.ContainsFunc(outline.Read(f.Member, f.Data).Declarations, defines) {
			m.prove(inTheLink, "source-in-archive", "library", m.Files[f.Parent].Name, "member", f.Member).sharing(f.Name)
			return
		}
	}
}

func (a *advisor) isNeededNotFound(library string) bool {
	for _, d := range a.diagnostics {
		if d.Code == "needed-not-found" && d.Facts["library"] == library {
			return true
		}
	}
	return false
}

// neededNotFound explains a library that another needs, and that the link did not find.
func (q *inquiry) neededNotFound() {
	if i := slices.IndexFunc(q.survey.Files(), func(f nearby.File) bool { return f.Name == q.d.Facts["library"] && f.BrokenLink == "" }); i >= 0 {
		q.needsLinkPath(q.survey.Files()[i], q.d.Facts["file"]).sharing("left out " + q.survey.Files()[i].Path)
	}
}

func (q *inquiry) needsLinkPath(library nearby.File, user string) *finding {
	folder := path.Dir(library.Path)
	f := q.prove(leftOut, "needs-link-path", "file", library.Path, "user", user, "folder", report.ForShell(folder))
	if id, known := q.FileNamed[user]; known {
		f.repair.add("-rpath-link="+folder, q.Position(id))
	}
	return f
}
