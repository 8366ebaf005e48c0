package source

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/workspace"
)

// A mark is what the compiler said of one line. site/src/editor.ts reads it.
type mark struct {
	Line     int    `json:"line"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
}

const maxMarks = 200

// complaint matches gcc's "main.c:3:5: error: …" and the assembler's "a.s:3: Error: …".
var complaint = regexp.MustCompile(`(?m)^(.+?):(\d+):(?:\d+:)? (?i:(?:fatal )?error|(warning)): (.*)$`)

// marksByFile reads what was printed by commands that ran in dir.
func marksByFile(printed, dir string) map[string][]mark {
	marks := map[string][]mark{}
	for _, match := range complaint.FindAllStringSubmatch(printed, maxMarks) {
		m := mark{Severity: "error", Message: display.Printable(match[4])}
		m.Line, _ = strconv.Atoi(match[2])
		if match[3] != "" {
			m.Severity = "warning"
		}
		name := strings.TrimPrefix(path.Clean(vfs.Join(dir, match[1])), workspace.DefaultHome+"/")
		marks[name] = append(marks[name], m)
	}
	return marks
}
