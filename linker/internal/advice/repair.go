package advice

import (
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// repair gathers the changes to the command line that the diagnostics ask for.
type repair struct {
	early     []earlyLibrary
	additions []addition
	edits     []func(rewrite)
	gccFlag   string // if set, the one flag that makes gcc write the corrected line
}

// An addition is a library that the command line lacks, with the index of the argument that it must follow.
type addition struct {
	word  string
	after int
}

func (r *repair) size() int { return len(r.early) + len(r.additions) + len(r.edits) }

func (r *repair) replace(arg int, words ...string) {
	r.edits = append(r.edits, func(w rewrite) { w.replace[arg] = words })
}

// add asks for a library after the argument that uses it.
func (r *repair) add(word string, after int) {
	if after != record.None {
		r.additions = append(r.additions, addition{word, after})
	}
}

// offerFix applies the requested changes with each reordering of the libraries in turn, and attaches to d
// the first command line that links.
func (a *advisor) offerFix(d *diag.Diagnostic, links func(args []string) bool) {
	var tried [][]string
	for _, reorder := range a.reorderings() {
		w := newRewrite()
		for _, edit := range a.repair.edits {
			edit(w)
		}
		reorder(w)
		a.addLibraries(w)
		args := a.line.rewritten(w)
		if slices.ContainsFunc(tried, func(old []string) bool { return slices.Equal(old, args) }) {
			continue
		}
		tried = append(tried, args)
		if !links(args) {
			continue
		}
		d.Fix = args
		if a.line.fromDriver && a.repair.gccFlag != "" {
			note(d, "gcc-flag", "flag", a.repair.gccFlag)
		} else if a.line.fromDriver {
			note(d, "gcc-inputs", "inputs", a.driverInputs(args))
		}
		return
	}
}

// addLibraries puts the missing libraries after their last user, and after any library that has been moved.
func (a *advisor) addLibraries(w rewrite) {
	last, words := 0, []string{}
	for arg := range w.after {
		last = max(last, arg)
	}
	for _, added := range a.repair.additions {
		last = max(last, added.after)
		if !slices.Contains(words, added.word) {
			words = append(words, added.word)
		}
	}
	w.after[last] = append(w.after[last], words...)
}

// asLibraryFlag gives -lNAME for a path such as ./libNAME.so.1, or "" if it is not named so.
func asLibraryFlag(file string) string {
	name, isLibrary := strings.CutPrefix(file[strings.LastIndex(file, "/")+1:], "lib")
	for _, suffix := range []string{".so", ".a"} {
		if stem, _, found := strings.Cut(name, suffix); found && isLibrary {
			return "-l" + stem
		}
	}
	return ""
}
