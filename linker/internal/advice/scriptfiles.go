package advice

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// patternWithoutFile explains a word in an output section that was taken for a file, which is not there.
// It tells whether the word is one.
func (q *inquiry) patternWithoutFile() bool {
	word := q.d.Facts["file"]
	if !slices.Contains(q.line.patternFiles, word) {
		return false
	}
	i := slices.IndexFunc(q.line.items, func(item options.Item) bool { return item.Name != word && path.Base(item.Name) == path.Base(word) })
	switch {
	case i >= 0:
		q.prove(inTheLink, "pattern-spells-file", "file", word, "typed", q.line.items[i].Name, "pattern", report.FilePattern(path.Base(word)))
	case script.IsMiscased(word):
		q.prove(inTheLink, "script-keyword-case", "word", word, "keyword", strings.ToUpper(word))
	case word == "COMMON" || word[0] == '.' && !strings.Contains(word, "/"):
		q.prove(byItsName, "pattern-needs-star", "word", word, "name", report.InScript(word))
	default:
		q.note("pattern-names-a-file", "file", word)
	}
	return true
}

// linkedByPattern explains an object that a pattern names in one way and the command line in another, so that
// it is linked twice. It tells whether that is the cause.
func (q *inquiry) linkedByPattern(first, second record.FileID) bool {
	named, typed := &q.Files[first], &q.Files[second]
	if !slices.Contains(q.line.patternFiles, named.Path) && !slices.Contains(q.line.patternFiles, path.Base(named.Path)) || named.Parent == record.None {
		named, typed = typed, named
	}
	if named.Parent == record.None || q.Files[named.Parent].Kind != record.ScriptFile || typed.Parent != record.None || !bytes.Equal(named.Data, typed.Data) {
		return false
	}
	i := slices.IndexFunc(q.line.patternFiles, func(word string) bool { return word != typed.Path && path.Base(word) == path.Base(named.Path) })
	if i >= 0 {
		q.prove(inTheLink, "pattern-links-twice", "script", q.Files[named.Parent].Name, "file", q.line.patternFiles[i], "typed", typed.Path, "pattern", report.FilePattern(path.Base(typed.Path))).sharing("twice " + typed.Path)
	}
	return i >= 0
}

// droppedFolders explains a library that is in one of the folders which only the default script names.
func (q *inquiry) droppedFolders(typed string, isStatic bool) bool {
	for _, dir := range q.line.droppedDirs {
		if q.exists(dir+"/lib"+typed+".a") || !isStatic && q.exists(dir+"/lib"+typed+".so") {
			q.replaceLibrary(q.prove(inTheLink, "script-drops-folders", "folder", dir), "-L"+dir, "-l"+typed)
			return true
		}
	}
	return false
}

// scriptWithoutT asks for the -T that a script lacks.
func (q *inquiry) scriptWithoutT() {
	file := q.d.Facts["file"]
	f := q.note("script-needs-t", "file", file, "word", report.ForShell(file))
	if arg := slices.Index(q.Args, file); arg >= 0 && !q.line.fromDriver {
		f.repair.replace(arg, "-T", file)
	}
}

// brokenScript gives the syntax error of an input that goes wrong at its first word, and yet seems to be a script.
// It tells whether the file seems so.
func (q *inquiry) brokenScript(file string) bool {
	text, _ := q.host.ReadFile(file) // the link has just read it
	if !isScriptName(file) && !bytes.Contains(text, []byte("SECTIONS")) {
		return false
	}
	_, problem := script.Parse(script.NewSource(file, string(text)), nil)
	if problem == nil || problem.Code != "script-syntax" {
		return false
	}
	q.d.Places = slices.Concat(q.d.Places, problem.Places)
	q.note("read-as-script", "line", problem.Facts["line"], "found", problem.Facts["found"])
	q.plain.notes = append(q.plain.notes, problem.Notes...)
	return true
}

var isOtherProcessor = nameMatcher(`(?i).*(arm|aarch64|riscv|mips|powerpc|ppc|sparc|loongarch|avr|xtensa|msp430|m68k).*`)

// foreignScript explains a script that was written for another processor.
func (q *inquiry) foreignScript() {
	if name := q.d.Facts["name"] + q.d.Facts["format"]; isOtherProcessor(name) {
		q.note("script-for-other-processor", "name", name)
	}
}
