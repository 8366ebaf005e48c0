package explain

import (
	"strconv"
	"strings"

	"glasslink/internal/lang"
)

// This file fits numbers and words to a terminal's columns.

// grouped writes a number with a comma between its thousands.
func grouped[N int | uint64](n N) string {
	digits := strconv.FormatUint(uint64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// A noun is what is counted, with a place for the number.
type noun struct{ one, many lang.Message }

func (t textWriter) count(n int, what noun) string {
	if n == 1 {
		return t.S(what.one)
	}
	return t.S(what.many, grouped(n))
}

// runeColumns is two for Chinese and the scripts after it in Unicode. That is too many for a few, which only ends a line early.
func runeColumns(r rune) int {
	if r >= 0x2e80 {
		return 2
	}
	return 1
}

func columns(text string) (n int) {
	for _, r := range text {
		n += runeColumns(r)
	}
	return n
}

// cut splits text after as much of it as fits in some columns.
func cut(text string, room int) (head, rest string) {
	for i, r := range text {
		room -= runeColumns(r)
		if room < 0 {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// clip ends text with an ellipsis if it would not fit.
func clip(text string, room int) string {
	if columns(text) <= room {
		return text
	}
	head, _ := cut(text, room-1)
	return head + "…"
}

// wrap breaks text into at most some lines, at spaces where it can, and clips the last.
func wrap(text string, room, mostLines int) (lines []string) {
	for len(lines) < mostLines-1 && columns(text) > room {
		head, _ := cut(text, room)
		if space := strings.LastIndexByte(head, ' '); space > len(head)*2/3 {
			head = head[:space]
		}
		lines, text = append(lines, head), strings.TrimPrefix(text[len(head):], " ")
	}
	return append(lines, clip(text, room))
}

// tableRow sets a number, or its heading, flush right before what it is of.
func tableRow(number, of string) string {
	return strings.Repeat(" ", max(13-columns(number), 0)) + number + "  " + of
}

func (t textWriter) row(bytes uint64, of string) { t.line(0, tableRow(grouped(bytes), of)) }
