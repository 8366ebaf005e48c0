package lookup

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"glasslink/internal/view"
)

// This file reads what was typed. Much of that is pasted from gcc, ld, nm, objdump or gdb.

// A query is a place, in the reader's words.
type query struct {
	text string // a name or a number
	file string // the file that it is said to be in, or ""
	plus int64  // how far past it
	line int    // if it is not 0, the query is that line of file
	unit unit
}

// A unit is what a number is said to count.
type unit uint8

const (
	eitherUnit unit = iota
	asAddress
	asOffset
)

// match gives the groups of a pattern, or nil. Patterns are compiled on use, since few are needed for one query.
func match(pattern, text string) []string {
	return regexp.MustCompile(pattern).FindStringSubmatch(text)
}

// parse reads a query. A file's name may hold spaces and brackets only if it is one of files.
func parse(typed string, files []view.File) query {
	text := unwrap(width.Fold.String(typed))
	for _, f := range files {
		for _, name := range []string{f.Name, path.Base(f.Name)} {
			if folded := width.Fold.String(name); strings.HasPrefix(text, folded+":") && utf8.ValidString(folded) {
				q := parseWith(regexp.QuoteMeta(folded), text)
				if q.file != "" {
					q.file = name
				}
				return q
			}
		}
	}
	return parseWith(`[^\s:()<>]+\.\w+(?:\([^()]+\))?`, text) // main.c, or libm.a(sin.o)
}

// parseWith reads a query in which a file is named as the pattern fileName says.
func parseWith(fileName, text string) (q query) {
	if m := match(`(?i)^(?:(address |addr |地址)|(?:file )?offset |(?:文件)?偏移量?) *(\S+)$`, text); m != nil {
		text, q.unit = m[2], asOffset
		if m[1] != "" {
			q.unit = asAddress
		}
	}
	if m := match("^.*[`‘'](.+)['’][:;]?$", text); m != nil && match(`^`+fileName+`:\d`, text) == nil {
		text = m[1] // undefined reference to `sum'
	}
	if m := match(`^(`+fileName+`):(\d+)(?:[:\s].*)?$`, text); m != nil { // main.c:12:5: error: …
		line, _ := strconv.Atoi(m[2]) // one that is too large becomes the largest int
		return query{text: text, file: m[1], line: max(line, 1)}
	}
	if m := match(`^(`+fileName+`):(?:\((.+?)\)(?::.*)?|([^:].*))$`, text); m != nil { // main.o:(.text+0x1a), main.c:helper
		q.file, text = m[1], unwrap(m[2]+m[3])
	} else if m := match(`^(?:=> *)?((?:0x)?[0-9a-f]+)(?::(?:\s.*)?|\s+<.*|\s+(?:[0-9a-f]+ )?[A-Za-z] \S.*)$`, text); m != nil {
		text = "0x" + strings.TrimPrefix(m[1], "0x") // a line of objdump, gdb or nm begins with its address
	} else if m := match(`^[Uwv] (\S.*)$`, text); m != nil { // nm gives an undefined name no address
		text = m[1]
	}
	if m := match(`^(.+?) *([+-]) *(0[xX][0-9a-fA-F]+|\d+)(?:/0x[0-9a-f]+)?$`, text); m != nil {
		base, digits := 10, strings.ToLower(m[3]) // as in gdb, which prints <main+16> in decimal
		if hex, isHex := strings.CutPrefix(digits, "0x"); isHex {
			base, digits = 16, hex
		}
		if plus, err := strconv.ParseInt(m[2]+digits, base, 64); err == nil {
			text, q.plus = m[1], plus
		}
	}
	q.text = text
	return q
}

// unwrap takes off the quotes, brackets and punctuation that come along with a name or a number.
func unwrap(text string) string {
	for {
		inner := strings.TrimLeft(strings.TrimRight(strings.TrimSpace(text), ",;"), "*&$")
		if m := match("^(?:<(.+)>|\\(([^()]+)\\)|\\[(.+)\\]|[`'\"‘“](.+)[`'\"’”]):?$", inner); m != nil {
			inner = m[1] + m[2] + m[3] + m[4]
		}
		if inner == text {
			return text
		}
		text = inner
	}
}

// A number is a query's text read as one. Bare digits are hex, as binutils print them, but may be meant as decimal.
type number struct {
	value     uint64
	decimal   uint64
	isDecimal bool // it can be read as decimal too
	isWord    bool // it has no digit, like "add"
}

func (q query) number() (n number, ok bool) {
	text := strings.NewReplacer("_", "", "`", "", ",", "").Replace(strings.ToLower(q.text))
	m := match(`^(?:0x([0-9a-f]+)|(\d[0-9a-f]*)h|([0-9a-f]+))$`, text)
	if m == nil || strings.HasPrefix(q.text, "_") {
		return n, false
	}
	value, err := strconv.ParseUint(m[1]+m[2]+m[3], 16, 64)
	n = number{value: value + uint64(q.plus), isWord: !strings.ContainsAny(text, "0123456789")}
	if decimal, err := strconv.ParseUint(m[3], 10, 64); err == nil && m[3][0] != '0' && decimal != value {
		n.decimal, n.isDecimal = decimal+uint64(q.plus), true
	}
	return n, err == nil
}
