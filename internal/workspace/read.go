package workspace

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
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
	config := sh.expansion()
	if len(names) == 0 { // REPLY takes the line with its spaces
		names, config = []string{"REPLY"}, &expand.Config{Env: expand.ListEnviron("IFS=")}
	}
	fields := append(expand.ReadFields(config, line, len(names), raw), make([]string, len(names))...)
	for i, name := range names {
		sh.vars.set(name, fields[i])
	}
	return statusOf(whole)
}

// inputLine takes one line from standard input, and leaves the rest for the next command. whole is false if
// the input ended first.
func (sh *shell) inputLine() (line string, whole bool) {
	if sh.in != nil {
		line, _ = sh.in.ReadString('\n') // the only error is the end of input
		return strings.CutSuffix(line, "\n")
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
