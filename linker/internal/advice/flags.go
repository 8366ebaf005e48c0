package advice

import (
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/record"
)

// appleFlags gives GNU ld's names for the flags of macOS's linker.
var appleFlags = map[string]string{
	"-dead_strip": "--gc-sections", "-dylib": "-shared", "-install_name": "-soname", "-all_load": "--whole-archive",
	"-force_load": "--whole-archive", "-exported_symbols_list": "--version-script", "-no_pie": "-no-pie",
}

var isCompilerFlag = nameMatcher(`-(W[a-z=+-]+|std=.*|pedantic.*|pthread|rdynamic|nostartfiles|nodefaultlibs|[DU]\w+(=.*)?)`)

// ExplainArguments adds notes to the diagnostics of a command line that could not be read, and so has no record.
func ExplainArguments(diagnostics []diag.Diagnostic) {
	for i := range diagnostics {
		q := &inquiry{d: &diagnostics[i]}
		switch option := q.d.Facts["option"]; {
		case q.d.Code == "unknown-architecture" || q.d.Code == "unknown-output-format":
			q.foreignScript()
		case q.d.Code != "unknown-option":
		case strings.HasPrefix(option, "-Wl,"):
			q.note("wl-given-to-ld", "words", strings.ReplaceAll(option[len("-Wl,"):], ",", " "))
		case appleFlags[option] != "":
			q.note("flag-of-macos", "flag", appleFlags[option])
		case isCompilerFlag(option):
			q.note("flag-of-gcc")
		}
		q.d.Notes = append(q.d.Notes, q.plain.notes...)
	}
}

// lastTyped gives the index of the argument that names the programmer's last input, or None. gcc's own follow it.
func (c commandLine) lastTyped() (last int) {
	last = record.None
	for i, item := range c.items {
		if item.Name == "gcc" || item.Name == "gcc_s" || item.Name == "stdc++" && i+2 < len(c.items) && strings.HasPrefix(c.items[i+2].Name, "gcc") {
			break
		}
		last = item.Arg
	}
	return last
}

// staticLeftOn explains a library of gcc's own that is sought as an archive, because a -Bstatic was never ended.
func (q *inquiry) staticLeftOn() bool {
	if !q.line.fromDriver || q.d.Facts["library"] != "gcc_s" || slices.Contains(q.Args[:max(0, slices.IndexFunc(q.Args, evidence.IsCrtbegin))], "-static") {
		return false
	}
	q.prove(inTheLink, "static-left-on").sharing("-Bstatic").repair.add("-Bdynamic", q.line.lastTyped())
	return true
}

// wholeArchiveLeftOn explains an error in a member of the system's that only --whole-archive brought in.
func (q *inquiry) wholeArchiveLeftOn(id record.FileID) bool {
	if id == record.None || !q.line.fromDriver || q.IsUserFile(id) || q.Files[id].Step == record.None || q.Steps[q.Files[id].Step].Action != record.PullWhole {
		return false
	}
	if q.Position(id) <= q.line.lastTyped() {
		return false // the programmer named that library
	}
	q.prove(inTheLink, "whole-archive-left-on").sharing("--whole-archive").repair.add("--no-whole-archive", q.line.lastTyped())
	return true
}

// wrapping explains the two names that --wrap gives a meaning.
func (m *missing) wrapping() {
	if name, ok := strings.CutPrefix(m.symbol, "__real_"); ok && !slices.Contains(m.line.wrapped, name) {
		m.prove(inTheLink, "wrap-not-given", "symbol", m.symbol, "name", name).repair.add("--wrap="+name, m.positionOfUser())
	}
	if name, ok := strings.CutPrefix(m.symbol, "__wrap_"); ok && slices.Contains(m.line.wrapped, name) {
		m.note("made-by-wrap", "symbol", m.symbol, "name", name)
	}
}
