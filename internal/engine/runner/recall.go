package runner

import (
	"slices"
	"strings"
)

const maxRecalled = 200

// Recall is the lines that were run, for the arrow keys.
type Recall struct {
	lines []string
	at    int    // the line that the Command box shows; len(lines) for the draft
	draft string // what was being typed before the first step back
}

// Add remembers a line.
func (r *Recall) Add(line string) {
	line = strings.TrimSpace(line)
	if line != "" && !strings.Contains(line, "\n") {
		r.lines = append(slices.DeleteFunc(r.lines, func(old string) bool { return old == line }), line)
		r.lines = r.lines[max(len(r.lines)-maxRecalled, 0):]
	}
	r.at = len(r.lines)
}

// Move gives the line before or after the one that the box shows.
func (r *Recall) Move(step int, shown string) string {
	if r.at == len(r.lines) || shown != r.lines[r.at] {
		r.draft, r.at = shown, len(r.lines)
		// The box still shows the line that was just run, so the first step back skips that line.
		if r.at > 0 && shown == r.lines[r.at-1] {
			r.draft, r.at = "", r.at-1
		}
	}
	r.at = min(max(r.at+step, 0), len(r.lines))
	if r.at == len(r.lines) {
		return r.draft
	}
	return r.lines[r.at]
}

// Lines lists what has been added, the oldest first.
func (r *Recall) Lines() []string { return slices.Clone(r.lines) }
