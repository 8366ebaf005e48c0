package display

import (
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// This file fits numbers and words to a terminal's columns.

// Grouped writes a number with a comma between its thousands.
func Grouped[N int | uint64](n N) string {
	digits := strconv.FormatUint(uint64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func runeColumns(r rune) int {
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Columns gives how many columns of a terminal a text takes.
func Columns(text string) (n int) {
	for _, r := range text {
		n += runeColumns(r)
	}
	return n
}

// head gives as much of a text as fits in some columns.
func head(text string, room int) string {
	for i, r := range text {
		room -= runeColumns(r)
		if room < 0 {
			return text[:i]
		}
	}
	return text
}

// Clip ends a text with an ellipsis if it would not fit.
func Clip(text string, room int) string {
	if Columns(text) <= room {
		return text
	}
	return head(text, room-1) + "…"
}

// Wrap breaks a text into at most some lines, at spaces where it can, and clips the last.
func Wrap(text string, room, mostLines int) (lines []string) {
	for len(lines) < mostLines-1 && Columns(text) > room {
		line := head(text, room)
		if space := strings.LastIndexByte(line, ' '); space > len(line)*2/3 {
			line = line[:space]
		}
		lines, text = append(lines, line), strings.TrimPrefix(text[len(line):], " ")
	}
	return append(lines, Clip(text, room))
}
