package roster

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// This file splits a text into rows and cells.

const separators = ",;\t，|"

// MaxRows is how many rows a roster may have, not counting empty ones.
const MaxRows = 50_000

// Some exports keep leading zeros by writing ="0012", which is not CSV.
var textFormula = regexp.MustCompile(`="([\w.-]+)"`)

type row struct {
	line  int
	cells []string
}

// cell gives a cell's text on one line, or "" if the row has no such cell.
func (r row) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(r.cells[i], "\x00", " ")), " ")
}

// number gives a cell as an identifier. Leading zeros survive a spreadsheet as '0012 or ="0012".
func (r row) number(i int) string { return strings.Trim(homework.Narrow(r.cell(i)), `='"`) }

func (r row) filled() (cells []string) {
	for i := range r.cells {
		if cell := r.cell(i); cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// String gives enough of the row to know it by.
func (r row) String() string {
	const enough = 60
	text := []rune(strings.Join(r.filled(), ", "))
	if len(text) > enough {
		return string(text[:enough]) + "…"
	}
	return string(text)
}

// split takes the separator that gives the widest heading, or a comma if none gives a heading.
func split(name, text string, c Columns) ([]row, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) + "\n"
	if bad := strings.IndexRune(text, utf8.RuneError); bad >= 0 {
		return nil, homework.AtLine(name, strings.Count(text[:bad], "\n")+1,
			homework.Say(lang.M("this is not UTF-8: save it as “CSV UTF-8”, or name its encoding, as in --encoding gbk", "这不是 UTF-8 编码：请另存为“CSV UTF-8”，或指明其编码，例如 --encoding gbk")))
	}
	text = textFormula.ReplaceAllString(strings.TrimPrefix(text, "\ufeff"), "$1")
	var best []row
	var fault error
	widest := -1
	for _, separator := range separators {
		rows, err := splitAt(name, text, separator)
		width := 0
		if head, found := newSheet(name, rows, c).firstHeading(); found {
			width = max(len(head.filled()), len(head.heads))
		}
		if width > widest {
			best, fault, widest = rows, err, width
		}
	}
	return best, fault
}

// splitAt gives the rows that are not empty, up to any fault.
func splitAt(name, text string, separator rune) (rows []row, err error) {
	reader := func(text string) *csv.Reader {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
		return r
	}
	file := reader(text)
	file.LazyQuotes = true // for a name such as Ada "Countess" King
	for len(rows) <= MaxRows {
		start := file.InputOffset()
		cells, err := file.Read()
		if err == io.EOF {
			return rows, nil
		} else if err != nil {
			return rows, homework.InFile(name, err)
		}
		line, _ := file.FieldPos(0)
		// A stray quote does harm where it joins lines, so such a row has to be strict CSV.
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
			if _, err := reader(text[start:file.InputOffset()]).Read(); err != nil {
				return rows, homework.AtLine(name, line, homework.Say(msgOpenQuote))
			}
		}
		if r := (row{line, cells}); r.filled() != nil {
			rows = append(rows, r)
		}
	}
	return rows, homework.InFile(name, ErrTooLong)
}

// ErrTooLong refuses a roster of more than MaxRows.
var ErrTooLong = homework.Say(lang.M("it has more than %d rows, which no class has", "它超过了 %d 行，不可能是班级名单"), MaxRows)

var msgOpenQuote = lang.M(`a quote (") opens here and does not close at its cell's end: close it or remove it`, `这里的引号（"）没有在单元格末尾闭合：请补全或删去它`)
