package engine

import (
	"slices"
	"strings"

	"glasslink/internal/view"
)

const maxHistory = 200

// history is the lines that were run, for the arrow keys.
type history struct {
	lines []string
	at    int    // the line that the Command box shows; len(lines) for the draft
	draft string // what was being typed before the first step back
}

func (h *history) add(line string) {
	if line = strings.TrimSpace(line); line != "" && !strings.Contains(line, "\n") {
		h.lines = append(slices.DeleteFunc(h.lines, func(old string) bool { return old == line }), line)
		h.lines = h.lines[max(len(h.lines)-maxHistory, 0):]
	}
	h.at = len(h.lines)
}

// move gives the line before or after the one that the box shows.
func (h *history) move(step int, shown string) string {
	if h.at == len(h.lines) || shown != h.lines[h.at] {
		h.draft, h.at = shown, len(h.lines)
		// The box keeps a line after running it, so that one needs no recalling.
		if h.at > 0 && shown == h.lines[h.at-1] {
			h.draft, h.at = "", h.at-1
		}
	}
	if h.at = min(max(h.at+step, 0), len(h.lines)); h.at == len(h.lines) {
		return h.draft
	}
	return h.lines[h.at]
}

// editLine answers the keys that help with typing a command.
func (e *Engine) editLine(a view.Action) {
	line := a.Value()
	if a.Verb == "complete" {
		line, e.desk.command.Choices = e.workspace.Complete(line)
	} else {
		line = e.history.move(a.Int("step"), line)
	}
	if line != a.Value() {
		e.reply.Command = &line
	}
}
