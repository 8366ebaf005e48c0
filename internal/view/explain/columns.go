package explain

import (
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
)

// A noun is what is counted, with a place for the number.
type noun struct{ one, many lang.Message }

func (t textWriter) count(n int, what noun) string {
	if n == 1 {
		return t.S(what.one)
	}
	return t.S(what.many, display.Grouped(n))
}

// tableRow sets a number, or its heading, flush right before what it is of.
func tableRow(number, of string) string {
	return strings.Repeat(" ", max(13-display.Columns(number), 0)) + number + "  " + of
}

func (t textWriter) row(bytes uint64, of string) { t.line(0, tableRow(display.Grouped(bytes), of)) }
