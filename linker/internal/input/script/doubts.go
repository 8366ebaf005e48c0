package script

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// Nearly any word is a name to a linker script, so some mistakes parse: a comment after //, or a comma in a
// pattern. The link then does what GNU ld's does, with a warning. If a syntax error follows, the doubt explains it.

// doubts is what the lexer has passed in one file. A line is 0 if there has been none.
type doubts struct {
	slashesLine   int
	directive     string
	directiveLine int
	hasIgnored    bool
	ignoredLine   int    // the latest line with an invalid character
	lookalike     string // the first one there that stands for an ASCII character
}

// maxWarnings keeps a damaged script from filling memory with them.
const maxWarnings = 1000

func (l *lexer) warn(at Span, d *diag.Diagnostic) {
	if l.problem == nil && len(l.warnings) < maxWarnings {
		l.warnings = append(l.warnings, at.Blame(d))
	}
}

func (l *lexer) here() Span { return Span{l.source, l.at, l.at} }

// readFileNames lets words have any letters, until its result is called.
func (l *lexer) readFileNames() (restore func()) {
	was := l.inFileNames
	l.inFileNames = true
	return func() { l.inFileNames = was }
}

func mayBeInvalid(c byte) bool { return c >= utf8.RuneSelf || c == '\'' || c == '`' || c == '@' }

// invalidAt gives the character at an offset, if it is no part of the language.
func (l *lexer) invalidAt(offset int) string {
	c, length := utf8.DecodeRuneInString(l.text[offset:])
	character := l.text[offset : offset+length]
	if !l.isScript || !mayBeInvalid(l.text[offset]) || l.inFileNames && plainFor(character) == "" || unicode.IsControl(c) {
		return ""
	}
	return character
}

// plainFor gives the ASCII character that another was typed for, by a Chinese input method or a word processor.
func plainFor(character string) string {
	const fullWidth = '！' - '!'
	switch c, _ := utf8.DecodeRuneInString(character); {
	case '！' <= c && c <= '～':
		return string(c - fullWidth)
	case strings.ContainsRune("“”‘’'", c):
		return `"`
	case c == '。':
		return "."
	case c == '–' || c == '−':
		return "-"
	}
	return ""
}

// ignoreInvalid passes over an invalid character, as GNU ld does. It warns once for each line.
func (l *lexer) ignoreInvalid() bool {
	character := l.invalidAt(l.at)
	if character == "" {
		return false
	}
	line, plain := l.line(l.at), plainFor(character)
	if line != l.ignoredLine {
		l.hasIgnored, l.ignoredLine, l.lookalike = true, line, ""
		warning := report.Warning("invalid-character", "character", strings.ToValidUTF8(character, "\ufffd"))
		if plain != "" {
			warning.Notes = []diag.Message{report.Note("script-lookalike", "character", character, "plain", plain, "line", line)}
		}
		l.warn(l.here(), warning)
	}
	if l.lookalike == "" && plain != "" {
		l.lookalike = character
	}
	if l.source.IsInput {
		l.failAt(l.at, "NAME")
	}
	l.at += len(character)
	return true
}

// doubtDirective warns of the first line that is meant for the C preprocessor. To the linker it is a comment.
func (l *lexer) doubtDirective(line string) {
	word, rest, _ := strings.Cut(line, " ")
	isDirective := word == "#include" && strings.ContainsAny(rest, `"<`) || slices.Contains([]string{"#define", "#ifdef", "#ifndef"}, word)
	if isDirective && l.isScript && l.directiveLine == 0 {
		l.directive, l.directiveLine = word, l.line(l.at)
		warning := report.New(diag.Caution, "directive-is-comment", "directive", word)
		warning.Notes = []diag.Message{l.preprocessFirst()}
		l.warn(l.here(), warning)
	}
}

func (l *lexer) preprocessFirst() diag.Message {
	return report.Note("script-for-preprocessor", "directive", l.directive, "line", l.directiveLine, "file", report.ForShell(l.source.Name))
}

func (l *lexer) doubtSlashes(word string) {
	if strings.HasPrefix(word, "//") && l.isScript && !l.inFileNames {
		l.slashesLine = l.line(l.at)
		l.warn(l.here(), report.New(diag.Caution, "slashes-are-a-name", "word", word))
	}
}

// noteDoubts explains a syntax error by what was passed just before it.
func (l *lexer) noteDoubts(offset int) {
	line, previous := l.line(offset), l.line(max(l.end-1, 0))
	if strings.HasPrefix(l.text[offset:], "//") {
		l.slashesLine = line
	} else if l.end > 0 && offset > 0 && strings.HasPrefix(l.text[offset-1:], "//") { // the first was taken for a division
		l.slashesLine = line
	}
	switch {
	case l.slashesLine != 0 && l.slashesLine >= previous-1:
		l.note("script-line-comment", "line", l.slashesLine)
	case l.lookalike != "" && l.ignoredLine >= previous:
		l.note("script-lookalike", "character", l.lookalike, "plain", plainFor(l.lookalike), "line", l.ignoredLine)
	}
}

// doubtPattern warns of a pattern that cannot match what it was written for.
func (l *lexer) doubtPattern(p *Pattern) {
	if l.source.BuiltIn {
		return
	}
	for _, n := range p.Names {
		if name := string(n.Name); strings.HasSuffix(name, ",") && name != "," || strings.Contains(name, ",.") {
			l.warn(p.Span, report.New(diag.Caution, "comma-in-pattern", "word", name))
			return
		}
	}
	if section := strings.TrimPrefix(p.Text(), "*"); section != p.Text() && slices.Contains([]string{".text", ".rodata", ".data", ".bss"}, strings.TrimSuffix(section, "*")) {
		l.warn(p.Span, report.New(diag.Caution, "pattern-names-files", "word", p.Text(), "section", report.InScript(section)))
	}
}

func (l *lexer) doubtDiscard(s *Section) {
	if s.Name != Discard && strings.EqualFold(strings.Trim(s.Name, `/\`), "DISCARD") {
		l.warn(s.Span, report.New(diag.Caution, "discard-misspelt", "section", s.Name))
	}
}
