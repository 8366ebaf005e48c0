package runner

import (
	"bytes"
	"regexp"
	"strconv"

	"glasslink/internal/display"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/origin"
	"glasslink/internal/scene"
	"glasslink/internal/workspace"
)

const (
	maxMarks         = 200
	maxMessageLength = 1000 // how many bytes of a line are read
)

// compilerMessage matches gcc's "main.c:3:5: error: …" and the assembler's "a.s:3: Error: …".
var compilerMessage = regexp.MustCompile(`^(.+?):(\d+):(?:\d+:)? (?i:(?:fatal )?error|(warning)): (.*)$`)

// A marker finds compilers' messages in a command's output. It reads the output as it is written, because
// only then is it known which folder a file's name is relative to.
type marker struct {
	workspace *workspace.Workspace
	dir       string // of the latest command or compiler
	line      []byte // the unfinished last line
}

// read appends to marks those that it finds in output.
func (m *marker) read(marks []scene.Mark, output []byte) []scene.Mark {
	for piece := range bytes.Lines(output) {
		piece, ended := bytes.CutSuffix(piece, []byte("\n"))
		m.line = append(m.line, piece[:min(len(piece), maxMessageLength-len(m.line))]...)
		if !ended {
			continue
		}
		if len(marks) < maxMarks && bytes.Contains(m.line, []byte(": ")) {
			if mark, found := m.markIn(display.Unescaped(string(m.line))); found {
				marks = append(marks, mark)
			}
		}
		m.line = m.line[:0]
	}
	return marks
}

func (m *marker) markIn(line string) (mark scene.Mark, found bool) {
	match := compilerMessage.FindStringSubmatch(line)
	if match == nil {
		return mark, false
	}
	name, inHome := m.workspace.NameOf(vfs.Join(m.dir, match[1]))
	if !inHome {
		return mark, false
	}
	data, err := m.workspace.ReadFile(name)
	mark = scene.Mark{File: name, Hash: origin.HashOf(data), Severity: "error", Message: display.Printable(match[4])}
	mark.Line, _ = strconv.Atoi(match[2])
	if match[3] != "" {
		mark.Severity = "warning"
	}
	return mark, err == nil
}
