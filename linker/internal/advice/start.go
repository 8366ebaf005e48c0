package advice

import (
	"debug/elf"
	"path"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// interpreters gives the path of glibc's dynamic loader, which each psABI fixes.
var interpreters = map[elf.Machine]string{elf.EM_X86_64: "/lib64/ld-linux-x86-64.so.2", elf.EM_386: "/lib/ld-linux.so.2"}

// main looks for what the programmer wrote in place of main.
func (m *missing) main() {
	if m.symbol != "main" {
		return
	}
	for _, d := range m.definitions().own {
		if d.symbol == "_start" && m.line.fromDriver && evidence.Definer(m.Global("_start")) != record.None {
			m.ownStart(d.file)
		} else if strings.HasSuffix(d.symbol, "WinMain") || strings.Contains(d.symbol, "7WinMain") || d.symbol == "wmain" || d.symbol == "_tmain" {
			m.prove(inTheLink, "windows-main", "symbol", d.symbol, "file", m.DisplayName(d.file))
		}
	}
	switch output := m.line.output; {
	case strings.HasSuffix(output, ".so") || strings.Contains(output, ".so."):
		m.guess(likely, "perhaps-shared", "file", output)
	case path.Ext(output) == ".o" || outline.IsSource(output):
		m.guess(likely, "perhaps-output-name", "file", output)
	}
	for source, d := range m.survey.Declarations("main") {
		if strings.HasSuffix(d.Name, "::main") && d.Is(outline.Defined) && m.linked().isRead(source) {
			m.prove(inTheSource, "main-in-scope", "name", d.Name, "place", sighting{source, d}.place())
		}
	}
	for i, f := range m.Files {
		id := record.FileID(i)
		inFile := func(d definition) bool { return d.file == id }
		if f.Kind == record.ObjectFile && m.IsUserFile(id) && !slices.ContainsFunc(m.definitions().own, inFile) && !slices.ContainsFunc(m.definitions().locals, inFile) {
			m.guess(likely, "perhaps-unsaved", "file", m.DisplayName(id))
		}
	}
}

// ownStart explains a program that has its own _start, and that gcc linked with the start-up files too.
func (q *inquiry) ownStart(file record.FileID) {
	first := evidence.Definer(q.Global("_start"))
	f := q.prove(inTheLink, "two-starts", "symbol", "_start", "first", q.DisplayName(first), "second", q.DisplayName(file)).sharing("own _start")
	for _, item := range q.line.items {
		if isStartFile(item.Name) {
			f.repair.replace(item.Arg)
		}
	}
}

// noEntry explains the warning that the entry symbol is not defined.
func (q *inquiry) noEntry() {
	m := q.about(q.d.Facts["symbol"])
	m.definedLocally()
	m.namesakes()
	m.misspelt()
	if q.HasOwnScript() {
		q.note("entry-of-script", "symbol", m.symbol)
		return
	}
	if m.symbol != "_start" {
		return
	}
	q.note("no-start")
	main := evidence.Definer(q.Global("main"))
	if main == record.None {
		if i := slices.IndexFunc(q.definitions().own, func(d definition) bool { return q.tool(d.file) != evidence.Compiler }); i >= 0 {
			q.note("write-start", "directive", syntaxOf(q.tool(q.definitions().own[i].file)).global)
		}
		return
	}
	f := q.note("main-needs-start")
	if !q.line.fromDriver && len(q.line.items) > 0 && q.exists("crt0.o") && q.exists("libmini.a") {
		first := q.line.items[0].Arg
		f.repair.replace(first, append([]string{"crt0.o"}, q.line.words(first)...)...)
		if !q.hasInput("libmini.a") {
			f.repair.add("libmini.a", q.line.lastItem())
		}
	}
}

// defaultInterpreter gives the loader's real path.
func (q *inquiry) defaultInterpreter() {
	q.note("real-interpreter", "interpreter", interpreters[q.Machine])
	// Without _start the program would load, and still not run.
	if !slices.ContainsFunc(q.diagnostics, func(d diag.Diagnostic) bool { return d.Code == "no-entry" }) {
		q.plain.repair.add("--dynamic-linker="+interpreters[q.Machine], q.line.lastItem())
	}
}
