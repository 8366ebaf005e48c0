// Package display writes names, text and numbers from files so that they are safe to show anywhere.
package display

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Printable makes a name from a file safe to show anywhere. Control characters, characters
// that reorder or hide text, and bytes that are not UTF-8 become escapes such as \x1b.
func Printable(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
		return name
	}
	var out strings.Builder
	for len(name) > 0 {
		r, size := utf8.DecodeRuneInString(name)
		switch {
		case size == 1 && (r < ' ' || r > '~'):
			fmt.Fprintf(&out, `\x%02x`, name[0])
		case !strconv.IsGraphic(r):
			fmt.Fprintf(&out, `\u{%x}`, r)
		default:
			out.WriteString(name[:size])
		}
		name = name[size:]
	}
	return out.String()
}

// Hex writes a number as 0x4004d0, or as -0x4.
func Hex[N ~int | ~int32 | ~int64 | ~uint16 | ~uint32 | ~uint64](n N) string {
	return fmt.Sprintf("%#x", n)
}

// HexBytes writes bytes as "e8 05 00 00 00".
func HexBytes(data []byte) string { return fmt.Sprintf("% x", data) }

// PrintableText is Printable for many lines: it keeps line ends and tabs, and takes CRLF as LF.
func PrintableText(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		columns := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		for j, column := range columns {
			columns[j] = Printable(column)
		}
		lines[i] = strings.Join(columns, "\t")
	}
	return strings.Join(lines, "\n")
}

// Some lists the first few of some names.
func Some(names []string) string {
	const few = 5
	if len(names) > few {
		names = append(names[:few:few], "…")
	}
	return strings.Join(names, ", ")
}
