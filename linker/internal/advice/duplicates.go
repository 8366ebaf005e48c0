package advice

import (
	"bytes"
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/internal/evidence"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// isAttributeMacro matches the macros that follow a structure's closing brace in other systems' headers.
var isAttributeMacro = nameMatcher(`(?i)_*(attribute_)?packed_*`)

// duplicate explains two strong definitions of one name.
func (q *inquiry) duplicate() {
	symbol := q.d.Facts["symbol"]
	s := q.Global(symbol)
	at := slices.IndexFunc(s.Mentions, func(m record.Mention) bool {
		return m.Rule == record.TwoStrong && m.File != record.None && q.Files[m.File].Name == q.d.Facts["file"]
	})
	if at < 0 || s.Mentions[at].Against == record.None || len(q.d.Places) < 2 {
		return
	}
	second, first := s.Mentions[at], s.Mentions[s.Mentions[at].Against]
	if first.File == record.None || q.wholeArchiveLeftOn(second.File) || q.linkedByPattern(first.File, second.File) {
		return
	}
	facts := []any{"symbol", symbol, "first", q.DisplayName(first.File), "second", q.DisplayName(second.File)}
	isFunction, isCXX := second.Type == elf.STT_FUNC, isMangled(symbol) || outline.IsCXX(q.Source(second.File))
	sameName := q.Source(first.File) != "" && q.Source(first.File) == q.Source(second.File)
	oneSource := sameName && q.isOneSource(first.File, second.File)
	shared, isKnown := q.sharedSource(parseName(symbol), first.File, second.File)
	if sameName && outline.IsSource(shared) {
		shared = ""
	}
	inShared := append(slices.Clone(facts), "header", shared)

	f := &q.plain
	switch tool := max(q.tool(first.File), q.tool(second.File)); {
	case q.Files[second.File].Kind == record.ObjectFile && bytes.Equal(q.Files[first.File].Data, q.Files[second.File].Data) && (sameName || q.Files[first.File].Name == q.d.Facts["file"]):
		q.prove(inTheLink, "linked-twice", facts...).sharing("twice " + q.Files[second.File].Name).repair.replace(q.Files[second.File].Arg)
		return
	case symbol == "_start" && !q.IsUserFile(first.File) && q.line.fromDriver:
		q.ownStart(second.File)
		return
	case q.Files[first.File].Name == q.Files[second.File].Name && q.Steps[second.Step].Action == record.PullWhole && bytes.Equal(q.Files[first.File].Data, q.Files[second.File].Data):
		q.prove(inTheLink, "whole-archive-twice", "library", q.Files[second.File].Path).sharing("twice " + q.Files[second.File].Path)
		return
	case isAttributeMacro(symbol) && !isFunction:
		q.guess(likely, "perhaps-undefined-macro", "symbol", symbol)
		return
	case oneSource:
		q.note("one-source-twice", append(facts, "file", q.Source(first.File))...).sharing("twice " + q.Source(first.File))
	case outline.IsSource(shared):
		q.prove(inTheSource, "source-included", inShared...).sharing("included " + shared)
		return
	case shared != "" && isCXX:
		f = q.prove(inTheSource, "cxx-in-header", inShared...).sharing("header " + shared)
		if parseName(symbol).isTemplate && isFunction {
			f.and("specialisation-is-function")
		} else if !isFunction && parseName(symbol).scope == "" {
			f.and("extern-in-header")
		}
	case shared != "" && isFunction:
		f = q.prove(inTheSource, "function-in-header", inShared...).sharing("functions in " + shared)
	case shared != "":
		f = q.prove(inTheSource, "variable-in-header", inShared...).sharing("variables in " + shared)
	case symbol == "main":
		q.note("two-mains", facts...)
	case tool != evidence.Compiler:
		q.note("two-labels", append(facts, "directive", syntaxOf(tool).global)...)
	case isFunction && parseName(symbol).scope != "":
		q.note("two-members", facts...).sharing(parseName(symbol).bare)
	case isFunction:
		q.note("two-functions", facts...)
	default:
		q.note("two-variables", facts...)
	}
	if !oneSource && shared == "" {
		q.oldDefinition(parseName(symbol), first.File)
		q.oldDefinition(parseName(symbol), second.File)
	}
	if !isKnown && !oneSource && !q.has(likely) && symbol != "main" && first.Size == second.Size && first.Size > 0 && q.IsUserFile(first.File) && q.IsUserFile(second.File) {
		q.guess(possible, "perhaps-header")
	}
	if q.couldBeCommon(first, parseName(symbol), shared) || q.couldBeCommon(second, parseName(symbol), shared) {
		f.and("no-common")
	}
	if step := q.Steps[second.Step]; step.Action == record.PullMember && step.Symbol != record.None {
		f.and("member-taken-whole", "member", q.Files[second.File].Name, "symbol", q.Symbols[step.Symbol].Name)
	}
}

// oldDefinition guesses that an object is out of date, if its source and headers now only declare the name.
func (q *inquiry) oldDefinition(n name, object record.FileID) {
	own, isDeclared := q.linked().source[object], false
	if own == nil || q.isFresh(object) {
		return
	}
	for source, d := range q.declarationsOf(n) {
		// A header may include another, so a definition in any of them may be this object's.
		if source == own || q.linked().includer[source] != nil {
			if d.Is(outline.Defined) && !d.Is(outline.Static|outline.Inline) {
				return
			}
			isDeclared = true
		}
	}
	if isDeclared {
		q.guess(likely, "perhaps-old-definition", "file", own.Path, "object", q.DisplayName(object)).sharing("old " + own.Path)
	}
}

// isOneSource tells whether two objects, whose sources have one name, seem to be of one source. Two folders
// may each have a source of that name.
func (a *advisor) isOneSource(first, second record.FileID) bool {
	globals := func(id record.FileID) []string { return slices.Collect(globalsOfObject(a.Files[id].Data)) }
	source := a.linked().source
	if a.isFresh(first) && a.isFresh(second) || source[first] != source[second] {
		return false
	}
	return source[first] != nil || slices.Equal(globals(first), globals(second))
}

// sharedSource gives the file that holds the definition which two objects both have, or "". isKnown is
// false if neither the debug information nor the sources tell where the definitions are.
func (q *inquiry) sharedSource(n name, objects ...record.FileID) (file string, isKnown bool) {
	if first, second := q.d.Places[0], q.d.Places[1]; first.Source != "" && second.Source != "" {
		if first.Source == second.Source && first.Line == second.Line {
			return first.Source, true
		}
		return "", true
	}
	var found []sighting
	for source, d := range q.declarationsOf(n) {
		if d.Is(outline.Defined) && !d.Is(outline.Static|outline.Template|outline.InClass|outline.InFunction) && q.linked().isRead(source) {
			found = append(found, sighting{source, d})
		}
	}
	// A definition in a source that is out of sight could be the second.
	for _, id := range objects {
		if q.linked().source[id] == nil {
			return "", false
		}
	}
	if len(found) > 0 && q.linked().includer[found[0].source] != nil && !slices.ContainsFunc(found, func(s sighting) bool { return s.source != found[0].source }) {
		return found[0].source.Path, true
	}
	return "", len(found) > 1
}

// couldBeCommon tells whether a definition may be a C variable with no initialiser, of which -fcommon would have made
// a COMMON symbol. Such a variable is in .bss, but so is one that is set to zero. Only its source or header can tell.
func (a *advisor) couldBeCommon(m record.Mention, n name, header string) bool {
	file := a.Object(m.File)
	if file == nil || m.Type != elf.STT_OBJECT || !strings.HasSuffix(a.Source(m.File), ".c") {
		return false
	}
	if s := file.Symbol(m.Index); !s.InSection() || file.Section(int(s.Section)).Type != elf.SHT_NOBITS {
		return false
	}
	for source, d := range a.declarationsOf(n) {
		if d.Is(outline.Initialised) && !d.Is(outline.InFunction) && (source == a.linked().source[m.File] || source.Path == header) {
			return false
		}
	}
	return true
}
