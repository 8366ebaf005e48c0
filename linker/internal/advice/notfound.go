package advice

import (
	"debug/elf"
	"path"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/nearby"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// libraryNotFound explains a -l that found nothing, from the files that are nearly what it asks for.
func (q *inquiry) libraryNotFound() {
	typed := q.d.Facts["library"]
	if q.line.droppedDirs != nil {
		q.note("library-search-with-script", "library", strings.TrimPrefix(typed, ":"))
	} else {
		q.note("library-search", "library", strings.TrimPrefix(typed, ":"))
	}
	isStatic := slices.ContainsFunc(q.line.items, func(item options.Item) bool { return item.Name == typed && item.Static })
	if i := slices.IndexFunc(q.diagnostics, func(d diag.Diagnostic) bool {
		return d.Code == "skipping-incompatible" && d.Facts["wanted"] == "-l"+typed
	}); i >= 0 {
		q.prove(leftOut, "library-other-architecture", "file", q.diagnostics[i].Facts["file"], "flag", machineFlags[q.Machine])
		return
	}
	if isStatic && q.staticLeftOn() || q.droppedFolders(typed, isStatic) {
		return
	}
	if isStatic && q.existsIn(q.line.libraryDirs(), "lib"+typed+".so") {
		q.prove(leftOut, "library-only-shared", "library", typed)
	}
	if words := q.intendedLibraryArgs(typed); words != nil && words[len(words)-1] == "-l"+typed {
		q.replaceLibrary(q.prove(leftOut, "library-needs-folder", "library", typed), words...)
	} else if words != nil {
		q.replaceLibrary(q.prove(leftOut, "library-name-only", "library", typed, "words", strings.Join(words, " ")), words...)
	}
	for _, folder := range q.line.libraryDirs() {
		for _, entry := range q.survey.List(folder) {
			q.nearlyTheLibrary(typed, nearby.File{Entry: entry, Path: path.Join(folder, entry.Name)}, isStatic)
		}
	}
	for _, f := range q.survey.Files() {
		if !q.line.searches(path.Dir(f.Path)) {
			q.nearlyTheLibrary(typed, f, isStatic)
		}
	}
	if meant := q.similarLibrary(typed); meant != "" {
		q.replaceLibrary(q.guess(likely, "library-misspelt", "library", meant), "-l"+meant)
	}
	for _, folder := range q.line.searchDirs {
		if q.host.Nearby != nil && !isSystemFolder(folder) && q.survey.List(folder) == nil {
			q.note("folder-is-empty", "folder", folder)
		}
	}
}

// nearlyTheLibrary records how one file differs from what -l looks for, if it is close.
func (q *inquiry) nearlyTheLibrary(typed string, f nearby.File, isStatic bool) {
	folder, shared := path.Dir(f.Path), "lib"+typed+".so"
	var words []string
	if !q.line.searches(folder) {
		words = []string{"-L" + folder}
	}
	stem, suffix := strings.TrimSuffix(f.Name, path.Ext(f.Name)), path.Ext(f.Name)
	isLibrary := !f.IsFolder && (suffix == ".a" || suffix == ".so" && !isStatic)
	other := strings.TrimPrefix(stem, "lib")
	switch {
	case f.BrokenLink != "":
		if stem == "lib"+typed && isLibrary {
			q.prove(inTheLink, "library-link-broken", "file", f.Path, "target", f.BrokenLink)
		}
	case isLibrary && stem == "lib"+typed && words != nil:
		q.replaceLibrary(q.prove(leftOut, "library-in-other-folder", "file", f.Path, "word", report.ForShell(words[0])), words[0], "-l"+typed)
	case strings.HasPrefix(f.Name, shared+".") && !isStatic && isSystemFolder(folder):
		q.replaceLibrary(q.prove(leftOut, "library-without-development-files", "file", f.Path, "library", typed), "-l:"+f.Name)
	case strings.HasPrefix(f.Name, shared+".") && !isStatic:
		command := "ln -s " + report.ForShell(f.Name) + " " + report.ForShell(path.Join(folder, shared))
		q.replaceLibrary(q.prove(leftOut, "library-only-versioned", "file", f.Path, "library", typed, "command", command), append(words, "-l:"+f.Name)...)
	case isLibrary && stem == typed:
		q.replaceLibrary(q.prove(leftOut, "library-without-prefix", "file", f.Path, "name", "lib"+f.Name), q.wordFor(f.Path))
	case isLibrary && other != stem && other != typed && strings.EqualFold(other, typed):
		q.replaceLibrary(q.prove(leftOut, "library-other-case", "file", f.Path, "library", other), append(words, "-l"+other)...)
	case other == typed && slices.Contains([]string{".dll", ".lib", ".dylib"}, suffix):
		q.prove(inTheSource, "library-for-other-system", "file", f.Path)
	case other == typed && (suffix == ".o" || outline.IsSource(f.Name)) && f.Depth == 0 && !isSystemFolder(folder) && !q.has(likely):
		q.guess(possible, "perhaps-library-not-made", "file", f.Path, "library", typed)
	case isLibrary && other != stem && (slipBetween(typed, other) != noSlip && !isSystemFolder(folder) || isVersionOf(other, typed) || typed == other+"lib"):
		q.replaceLibrary(q.guess(possible, "library-misspelt", "library", other), append(words, "-l"+other)...)
	}
}

// isVersionOf tells whether a library's name is another's with a version, as python3.11 is python's.
func isVersionOf(versioned, library string) bool {
	version, found := strings.CutPrefix(versioned, library)
	return found && version != "" && strings.Trim(version, "-.0123456789") == ""
}

// replaceLibrary gives a finding the repair that puts other words in place of the -l that failed.
func (q *inquiry) replaceLibrary(f *finding, words ...string) {
	for _, item := range q.line.items {
		if item.Kind == script.Library && item.Name == q.d.Facts["library"] {
			f.repair.replace(item.Arg, words...)
		}
	}
}

func (a *advisor) existsIn(dirs []string, file string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return a.exists(dir + "/" + file) })
}

// similarLibrary returns the installed, well-known library of which typed is a misspelling, or "".
func (a *advisor) similarLibrary(typed string) string {
	for _, known := range wellKnown {
		if name := known.library; (slipBetween(typed, name) != noSlip || typed == "math" && name == "m" || typed == name+"lib") && a.findLibrary(name) != "" {
			return name
		}
	}
	return ""
}

// intendedLibraryArgs returns the arguments that the programmer probably meant by -l followed by typed, or
// nil. For -llibfoo.a, they might be -L. and -lfoo.
func (a *advisor) intendedLibraryArgs(typed string) []string {
	if path.Ext(typed) != "" && a.exists(typed) {
		return []string{typed}
	}
	folder, file := path.Split(typed)
	stem := strings.TrimSuffix(strings.TrimSuffix(file, ".a"), ".so")
	for _, name := range []string{stem, strings.TrimPrefix(stem, "lib")} {
		holds := func(dir string) bool { return a.exists(dir+"/lib"+name+".so") || a.exists(dir+"/lib"+name+".a") }
		for _, dir := range a.line.libraryDirs() {
			if folder == "" && name != typed && holds(dir) {
				return []string{"-l" + name}
			}
		}
		if dir := path.Clean(folder); holds(dir) && !a.line.searches(dir) {
			return []string{"-L" + dir, "-l" + name}
		}
	}
	return nil
}

// fileNotFound explains an input that is not there.
func (q *inquiry) fileNotFound() {
	wanted := q.d.Facts["file"]
	if q.patternWithoutFile() && q.isSolved() {
		return
	}
	if q.line.fromDriver && isStartFile(wanted) && q.Machine == elf.EM_386 {
		q.prove(byItsName, "start-files-absent", "file", wanted, "package", "gcc-multilib").sharing("start files")
	} else if q.line.fromDriver && isStartFile(wanted) {
		q.prove(byItsName, "start-files-absent", "file", wanted, "package", "libc6-dev").sharing("start files")
	}
	arg := record.None
	if i := slices.IndexFunc(q.line.items, func(item options.Item) bool { return item.Name == wanted }); i >= 0 {
		arg = q.line.items[i].Arg
	}
	for _, f := range q.survey.Files() {
		switch {
		case f.Path == path.Clean(wanted) && f.BrokenLink != "":
			q.prove(leftOut, "library-link-broken", "file", f.Path, "target", f.BrokenLink)
		case path.Ext(wanted) == ".o" && outline.IsSource(f.Name) && stem(f.Path) == stem(path.Clean(wanted)):
			q.guess(likely, "perhaps-not-compiled", "file", f.Path, "object", wanted)
		case strings.EqualFold(f.Name, path.Base(wanted)) && f.BrokenLink == "" && arg != record.None:
			q.guess(possible, "perhaps-other-path", "file", f.Path).repair.replace(arg, f.Path)
		}
	}
}
