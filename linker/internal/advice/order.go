package advice

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/record"
)

// An earlyLibrary defines a name that was only wanted after the linker had gone past it.
type earlyLibrary struct {
	library, user record.FileID
	cycle         bool
}

// libraryOrder explains a name that a library further left defines.
func (a *advisor) libraryOrder(d *diag.Diagnostic, name string, user record.FileID) bool {
	offerer, offered := a.leftOut()[name]
	if !offered || user == record.None {
		return false
	}
	library := a.holder(offerer)
	if _, named := a.line.itemAt(a.Files[library].Arg); !named || a.Files[library].Arg >= a.position(user) {
		return false
	}
	early := earlyLibrary{library, user, slices.Contains(a.needs().sorted(library), a.holder(user))}
	a.repair.early = append(a.repair.early, early)

	facts := []any{"symbol", name, "library", a.called(library), "user", a.called(user)}
	switch {
	case early.cycle:
		note(d, "library-cycle", append(facts, "other", a.called(a.holder(user)))...)
	case a.Files[library].Kind == record.SharedFile:
		note(d, "dropped-as-needed", facts...)
	default:
		note(d, "library-too-early", append(facts, "member", a.Files[offerer].Member)...)
	}
	return true
}

// dependencies holds, for each library, the others that its wanted members use.
type dependencies map[record.FileID][]record.FileID

// needs follows references from the programmer's members that were taken, and from those that
// would have been had their libraries come later.
func (in *inputs) needs() dependencies {
	if in.graph != nil {
		return in.graph
	}
	in.graph = dependencies{}
	var work []record.FileID
	for id, f := range in.Files {
		if f.Included && in.own(record.FileID(id)) {
			work = append(work, record.FileID(id))
		}
	}
	visited := map[record.FileID]bool{}
	for i := 0; i < len(work); i++ {
		user := work[i]
		if visited[user] || !in.own(user) {
			continue
		}
		visited[user] = true
		for name, s := range symbolsOf(in.Files[user].Data, elf.SHT_SYMTAB) {
			if s.Section != elfio.Undefined || s.Bind() != elf.STB_GLOBAL {
				continue
			}
			supplier := definer(in.global(name))
			if offerer, offered := in.leftOut()[name]; offered && supplier == record.None {
				supplier = offerer
				work = append(work, offerer)
			}
			if supplier == record.None || in.Files[supplier].Kind == record.ObjectFile {
				continue
			}
			if from, to := in.holder(user), in.holder(supplier); from != to && !slices.Contains(in.graph[from], to) {
				in.graph[from] = append(in.graph[from], to)
			}
		}
	}
	return in.graph
}

// sorted lists some libraries and all that they need, each before those that it needs.
func (g dependencies) sorted(libraries ...record.FileID) []record.FileID {
	var order []record.FileID
	seen := map[record.FileID]bool{}
	var visit func([]record.FileID)
	visit = func(ids []record.FileID) {
		for _, id := range slices.Backward(ids) {
			if !seen[id] {
				seen[id] = true
				visit(g[id])
				order = append(order, id)
			}
		}
	}
	visit(libraries)
	slices.Reverse(order)
	return order
}

// arrangements lists the ways to mend the libraries' order, the least drastic first.
func (a *advisor) arrangements() []func(rewrite) {
	if len(a.repair.early) == 0 {
		return []func(rewrite){func(rewrite) {}}
	}
	return []func(rewrite){
		a.moveEach,
		func(w rewrite) { a.gather(w, false) },
		func(w rewrite) { a.gather(w, true) },
	}
}

// moveEach puts each early library after its last user. One in a cycle is named again instead.
func (a *advisor) moveEach(w rewrite) {
	lastUser, inCycle := map[record.FileID]int{}, map[record.FileID]bool{}
	for _, early := range a.repair.early {
		lastUser[early.library] = max(lastUser[early.library], a.position(early.user))
		inCycle[early.library] = inCycle[early.library] || early.cycle
	}
	for _, library := range a.needs().sorted(a.movableLibraries()...) {
		if to, isEarly := lastUser[library]; isEarly {
			w.after[to] = append(w.after[to], a.wordsAt(library, to)...)
			if !inCycle[library] {
				w.replace[a.Files[library].Arg] = nil
			}
		}
	}
}

// gather puts all the libraries after the programmer's last input, each before those that it
// needs, or else as they were but in a group.
func (a *advisor) gather(w rewrite, inGroup bool) {
	libraries, last := a.movableLibraries(), 0
	for id, f := range a.Files {
		if _, named := a.line.itemAt(f.Arg); named && a.own(record.FileID(id)) {
			last = max(last, f.Arg)
		}
	}
	for _, early := range a.repair.early {
		last = max(last, a.position(early.user))
	}
	order := libraries
	if !inGroup {
		order = a.needs().sorted(libraries...)
	}
	var words []string
	for _, library := range order {
		if arg := a.Files[library].Arg; slices.Contains(libraries, library) {
			if _, moved := w.replace[arg]; !moved { // a script brings several files with one word
				w.replace[arg] = nil
				words = append(words, a.wordsAt(library, last)...)
			}
		}
	}
	if inGroup {
		words = slices.Concat([]string{"--start-group"}, words, []string{"--end-group"})
	}
	w.after[last] = words
}

// movableLibraries are the programmer's libraries, and any of the system's that came too early.
func (a *advisor) movableLibraries() (libraries []record.FileID) {
	for i, f := range a.Files {
		if f.Kind != record.ArchiveFile && f.Kind != record.SharedFile {
			continue
		}
		id := record.FileID(i)
		item, named := a.line.itemAt(f.Arg)
		isEarly := slices.ContainsFunc(a.repair.early, func(e earlyLibrary) bool { return e.library == id })
		if named && !item.WholeArchive && (isEarly || a.own(id)) {
			libraries = append(libraries, id)
		}
	}
	return libraries
}

// wordsAt names a library at another argument. Across -Bstatic, its -l could find another file.
func (a *advisor) wordsAt(library record.FileID, arg int) []string {
	f := &a.Files[library]
	from, _ := a.line.itemAt(f.Arg)
	if to, _ := a.line.itemAt(arg); from.Static != to.Static {
		return []string{f.Path}
	}
	return a.line.words(f.Arg)
}

// indirectLibrary explains a name that is defined by a library which only another library names.
func (a *advisor) indirectLibrary(d *diag.Diagnostic) {
	library, known := a.fileNamed[d.Facts["library"]]
	if !known || a.Files[library].Parent == record.None {
		return
	}
	f, by := &a.Files[library], &a.Files[a.Files[library].Parent]
	word := f.Path
	if flag := asLibraryFlag(f.Path); flag != "" && a.findsByFlag(f, flag) {
		word = flag
	}
	note(d, "only-needed-by-library", "library", f.Name, "by", by.Name, "word", quoted(word))

	if user := a.firstUser(d.Facts["symbol"]); user != record.None {
		a.repair.add(word, max(a.position(user), by.Arg))
	}
}

// findsByFlag tells whether -lNAME would find this very library.
func (a *advisor) findsByFlag(library *record.File, flag string) bool {
	name := "/lib" + strings.TrimPrefix(flag, "-l") + ".so"
	for _, dir := range a.line.searchDirs {
		if data, err := a.read(dir + name); err == nil {
			return slices.Equal(data, library.Data) || systemFile.MatchString(library.Path)
		}
	}
	return false
}
