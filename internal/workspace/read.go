package workspace

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// readVariables is the command read. It splits a line of input among variables, and fails at the end of input.
func (sh *shell) readVariables(args []string) int {
	names, raw, prompt := args[1:], false, ""
	for len(names) > 0 && slices.Contains([]string{"-r", "-p", "-rp"}, names[0]) {
		option := names[0]
		names, raw = names[1:], raw || strings.Contains(option, "r")
		if strings.Contains(option, "p") && len(names) > 0 {
			prompt, names = names[0], names[1:]
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return !syntax.ValidName(name) }) {
		return sh.fail(statusMisused, msgUsage, "read [-r] [-p PROMPT] [NAME...]")
	}
	if sh.in == nil && sh.terminal.Interactive[0] {
		io.WriteString(sh.out[2], prompt)
	}
	line, whole := sh.inputLine()
	for !raw && whole && (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 { // a backslash joins two lines
		var next string
		next, whole = sh.inputLine()
		line = line[:len(line)-1] + next
	}
	split := splitter{separators: blanks, raw: raw}
	if len(names) == 0 { // REPLY takes the line with its spaces
		names, split.separators = []string{"REPLY"}, ""
	} else if ifs := sh.vars["IFS"]; ifs.Set {
		split.separators = ifs.Str
	}
	line = strings.TrimFunc(line, split.isBlank)
	for i, name := range names {
		field, rest := split.cut(line)
		if i == len(names)-1 && rest != "" {
			field = line
		}
		sh.vars.set(name, split.unescape(field))
		line = rest
	}
	return statusOf(whole)
}

const blanks = " \t\n"

// A splitter divides a line as read does. The library's own drops the empty field of "a,,b".
type splitter struct {
	separators string
	raw        bool // a backslash is an ordinary character
}

func (s splitter) isBlank(c rune) bool {
	return strings.ContainsRune(blanks, c) && strings.ContainsRune(s.separators, c)
}

// cut takes the first field. It ends at some blanks, at one other separator, or at both.
func (s splitter) cut(line string) (field, rest string) {
	escaped := false
	for i, c := range line {
		if !escaped && strings.ContainsRune(s.separators, c) {
			rest = strings.TrimLeftFunc(line[i:], s.isBlank)
			if next, size := utf8.DecodeRuneInString(rest); strings.ContainsRune(s.separators, next) {
				rest = rest[size:]
			}
			return line[:i], strings.TrimLeftFunc(rest, s.isBlank)
		}
		escaped = !escaped && !s.raw && c == '\\'
	}
	return line, ""
}

func (s splitter) unescape(field string) string {
	if s.raw {
		return field
	}
	return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(field)
}

// inputLine takes one line from standard input, and leaves the rest for the next command. whole is false if
// the input ended first.
func (sh *shell) inputLine() (line string, whole bool) {
	if sh.in != nil {
		return sh.in.line()
	}
	var text []byte
	for !whole && len(text) < maxPassed {
		piece := sh.AwaitInput()
		if len(piece) == 0 {
			break
		}
		var rest []byte
		piece, rest, whole = bytes.Cut(piece, []byte("\n"))
		text = append(text, piece...)
		sh.Unread(rest)
	}
	return string(text), whole
}
