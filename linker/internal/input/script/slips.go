package script

import (
	"regexp"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// A parser stops at the first token that cannot come next, which is often some way past the slip that
// caused it. This file looks back from there for the slips that people really make.

// fail reports a syntax error at the next token.
func (l *lexer) fail(expected string) { l.failAt(l.next(), expected) }

// failAt reports a syntax error, with the slip behind it if that can be told.
func (l *lexer) failAt(offset int, expected string) {
	if l.problem != nil {
		return
	}
	found, _, _ := strings.Cut(l.text[offset:], "\n")
	found, _, _ = strings.Cut(found, "\r")
	found = strings.TrimSpace(found)
	if found == "" {
		found = "EOF"
	}
	const shown = 30
	found = strings.ToValidUTF8(found[:min(len(found), shown)], "")
	problem := report.Error("script-syntax", "file", l.source.Name, "line", l.line(offset), "expected", expected, "found", found)
	l.stop(Span{l.source, offset, offset}.Blame(problem))
	l.failedAt = offset
	if l.isScript {
		l.findSlip(offset, expected)
	}
}

func (l *lexer) line(offset int) int {
	line, _ := l.source.Position(offset)
	return line
}

// note explains a syntax error that has no explanation yet. So the most exact one must be offered first.
func (l *lexer) note(code diag.Code, facts ...any) {
	if l.problem != nil && l.problem.Code == "script-syntax" && l.problem.Notes == nil {
		l.problem.Notes = []diag.Message{report.Note(code, facts...)}
	}
}

// failsIn runs parse, and tells whether the first error came from it.
func (l *lexer) failsIn(parse func()) bool {
	wasWell := l.problem == nil
	parse()
	return wasWell && l.problem != nil
}

// failIfGlued reports a word that has swallowed the = or : after it, for want of a space.
func (l *lexer) failIfGlued(word string, start int, sign string) {
	if l.problem == nil && strings.Contains(word, sign) && l.text[start] != '"' {
		l.failAt(start, sign)
		l.problem.Notes = nil
		l.noteDoubts(start)
		l.note("script-needs-spaces", "word", word, "sign", sign)
	}
}

// endAssignment takes the semicolon, or the comma, that ends the assignment at start.
func (l *lexer) endAssignment(start int) {
	if l.problem == nil && !l.take(";") && !l.take(",") && l.failsIn(func() { l.fail(";") }) {
		if gap := l.text[min(l.end, l.failedAt):l.failedAt]; strings.Contains(gap, "\n") || !strings.ContainsAny(l.text[l.failedAt:min(l.failedAt+1, len(l.text))], "()=") {
			l.note("script-needs-semicolon", "line", l.line(start))
		}
	}
}

// noteSwallowedPattern explains an assignment with no semicolon, that ran on into the pattern on the next line.
// The pattern's * was read as a multiplication.
func (l *lexer) noteSwallowedPattern(start int) {
	if start < l.failedAt && regexp.MustCompile(`\n\s*\*\s*\(\s*[.A-Z]`).MatchString(l.text[start:min(l.failedAt+1, len(l.text))]) {
		l.problem.Notes = nil
		l.note("script-needs-semicolon", "line", l.line(start))
	}
}

// findSlip looks at the text around a syntax error.
func (l *lexer) findSlip(offset int, expected string) {
	if banner := strings.Index(l.text, " linker script:\n====="); banner > offset {
		l.note("script-has-banner")
	}
	l.noteDoubts(offset)
	code := withoutComments(l.text)
	rest, before := code[offset:], strings.TrimRight(code[:offset], spaces)
	previous := before[strings.LastIndexAny(before, spaces+"(){};")+1:]
	open := openBrackets(before)
	statement := strings.LastIndexAny(before, "\n;}") + 1
	if word := miscasedKeyword(code[statement:], offset-statement); word != "" {
		l.note("script-keyword-case", "word", word, "keyword", strings.ToUpper(word))
	}
	next, innermost := byte(0), byte(0)
	if rest != "" {
		next = rest[0]
	}
	if len(open) > 0 {
		innermost = code[open[len(open)-1]]
	}
	isCommand := slices.Contains([]string{"SECTIONS", "MEMORY", "PHDRS"}, previous)
	switch {
	case expected == "*/" || expected == `"`:
		l.note("script-never-closed", "sign", strings.Replace(expected, "*/", "/*", 1), "line", l.line(offset), "closer", expected)
	case strings.HasPrefix(rest, "*/") || next == '/' && strings.HasSuffix(before, "*"):
		l.note("script-comments-do-not-nest")
	case expected == "NUMBER":
		l.note("script-number-form", "word", rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(c rune) bool { return c < 128 && inExpression[c] }))])
	case innermost == '(' && (next == 0 || strings.IndexByte("{};", next) >= 0 || next == '(' && l.line(open[len(open)-1]) < l.line(offset)):
		l.note("script-still-open", "sign", "(", "line", l.line(open[len(open)-1]), "closer", ")")
	case innermost == '{' && next == 0:
		l.note("script-never-closed", "sign", "{", "line", l.line(open[len(open)-1]), "closer", "}")
	case innermost == '{' && next == '{' && (isCommand || len(open) > 1 && expected == "NAME"):
		l.note("script-still-open", "sign", "{", "line", l.line(open[len(open)-1]), "closer", "}")
	case innermost == 0 && (next == '}' || next == ')'), innermost == '{' && next == ')':
		l.note("script-closes-nothing", "sign", string(next))
	case next == ';' && expected == "NAME":
		l.note("script-extra-semicolon")
	case innermost == 0 && expected == "=" && (next == ':' || strings.HasPrefix(previous, ".") && previous != "."):
		l.note("script-outside-sections")
	case innermost == 0 && expected == "=" && (next == '(' || next == '{'):
		l.note("script-unknown-command", "word", previous)
	}
}

const keywords = " SECTIONS MEMORY PHDRS ENTRY OUTPUT_FORMAT OUTPUT_ARCH SEARCH_DIR INPUT GROUP STARTUP EXTERN KEEP PROVIDE PROVIDE_HIDDEN HIDDEN ASSERT" +
	" AT SUBALIGN NOLOAD SORT SORT_BY_NAME EXCLUDE_FILE BYTE SHORT LONG QUAD FILL "

// IsMiscased tells whether a word would be a keyword if it were in capitals.
func IsMiscased(word string) bool {
	upper := strings.ToUpper(word)
	return upper != word && (strings.Contains(keywords, " "+upper+" ") || functions[upper] != signature{})
}

// miscasedKeyword finds a word, no later than an offset, that is used as a keyword and is not in capitals.
func miscasedKeyword(text string, last int) string {
	const longest = 40
	text = text[:min(len(text), last+longest)]
	used := regexp.MustCompile(`(?i)(?:^|[^\w.$])(?:(\w+)\s*[({]|(origin|length)\s*=|(noload)\s*\)|(at)\s*>)`)
	for from := max(0, last-4*longest); ; {
		match := used.FindStringSubmatchIndex(text[from:])
		if match == nil {
			return ""
		}
		group := 2 + slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 })
		start, end := from+match[group], from+match[group+1]
		if start <= last && IsMiscased(text[start:end]) {
			return text[start:end]
		}
		from = end
	}
}

// withoutComments blanks the comments and the insides of strings, and moves nothing else.
func withoutComments(text string) string {
	code := []byte(text)
	for at := 0; at < len(text); at++ {
		from, closer := at, ""
		switch {
		case strings.HasPrefix(text[at:], "/*") && (at == 0 || !inSection[text[at-1]] || !strings.HasPrefix(text[at:], "/*.")): // but not obj/*.o
			at, closer = at+1, "*/"
		case text[at] == '#':
			closer = "\n"
		case text[at] == '"':
			from, closer = at+1, `"`
		default:
			continue
		}
		length := strings.Index(text[at+1:], closer)
		if length < 0 {
			break
		}
		at += length + len(closer)
		for i := from; i <= at; i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	return string(code)
}

// openBrackets gives the offsets of the braces and parentheses that are not closed, outermost first.
func openBrackets(code string) (open []int) {
	for at := range len(code) {
		if c := code[at]; c == '(' || c == '{' {
			open = append(open, at)
		} else if (c == ')' || c == '}') && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return open
}
