package diagnosis

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"glasslink/internal/display"
	"glasslink/linker/diag"
)

// An Excerpt is a line of a linker script, safe to print, in three parts. Word is what a place points
// at, and is empty at the end of the line.
type Excerpt struct{ Before, Word, After string }

// These bound an excerpt, in characters, since a generated script may be all one line.
const (
	maxBefore = 60
	maxWord   = 40
	maxAfter  = 40
)

// InScript tells whether a place is in a linker script.
func InScript(p diag.Place) bool { return p.Line > 0 && p.Column > 0 }

// SplitLine cuts a place's line around the name or the single character that it points at.
func SplitLine(p diag.Place) (before, word, after string) {
	at := min(max(p.Column-1, 0), len(p.Text))
	before, rest := p.Text[:at], p.Text[at:]
	end := len(rest) - len(strings.TrimLeftFunc(rest, isInName))
	if end == 0 {
		_, end = utf8.DecodeRuneInString(rest)
	}
	return before, rest[:end], rest[end:]
}

func isInName(r rune) bool {
	return r == '_' || r == '.' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// Column gives a place's column as editors count it, in characters. The linker counts bytes.
func Column(p diag.Place) int {
	if p.Text == "" {
		return p.Column
	}
	before, _, _ := SplitLine(p)
	return utf8.RuneCountInString(before) + 1
}

// ExcerptOf quotes a place in a script, without the line's indentation. It fails for any other place,
// and for a blank line.
func ExcerptOf(p diag.Place) (e Excerpt, ok bool) {
	if !InScript(p) || strings.TrimSpace(p.Text) == "" {
		return e, false
	}
	before, word, after := SplitLine(p)
	show := func(text string) string { return display.Printable(strings.ReplaceAll(text, "\t", " ")) }
	before, after = strings.TrimLeft(before, " \t"), strings.TrimRight(after, " \t")
	if short := firstCharacters(word, maxWord); short != word {
		word, after = short, ""
	}
	return Excerpt{show(lastCharacters(before, maxBefore)), show(word), show(firstCharacters(after, maxAfter))}, true
}

func firstCharacters(text string, n int) string {
	for i := range text {
		if n == 0 {
			return text[:i] + "…"
		}
		n--
	}
	return text
}

func lastCharacters(text string, n int) string {
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	if start == 0 {
		return text
	}
	return "…" + text[start:]
}

// quoteLines gives a place's line for a terminal, and a second line with carets under the word.
func quoteLines(p diag.Place) []string {
	e, ok := ExcerptOf(p)
	if !ok {
		return nil
	}
	number := fmt.Sprint(p.Line)
	return []string{
		fmt.Sprintf("%s | %s%s%s", number, e.Before, e.Word, e.After),
		fmt.Sprintf("%*s | %*s%s", len(number), "", cells(e.Before), "", strings.Repeat("^", max(cells(e.Word), 1))),
	}
}

// cells is how wide a terminal draws some text. A character of the East Asian scripts takes two cells.
func cells(text string) (n int) {
	for _, r := range text {
		switch {
		case r >= 0x2e80 && r <= 0xa4cf, r >= 0xac00 && r <= 0xd7a3, r >= 0xf900 && r <= 0xfaff, r >= 0xfe30 && r <= 0xfe6f,
			r >= 0xff01 && r <= 0xff60, r >= 0xffe0 && r <= 0xffe6, r >= 0x1f300 && r <= 0x1faff, r >= 0x20000 && r <= 0x3ffff:
			n += 2
		case !unicode.Is(unicode.Mn, r):
			n++
		}
	}
	return n
}
