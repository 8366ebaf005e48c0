package course

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/scene"
)

var msgEvidence = lang.M("The lines of the output that matter here:", "输出中与这里有关的几行：")

const (
	// linesInSight is how much output a small terminal shows without scrolling.
	linesInSight = 5
	mostEvidence = 12
	longestLine  = 200
)

// evidence picks, from the long output of a command that has just run, the lines that the lesson quotes.
func (p *painter) evidence(command lesson.Command) g.Node {
	if p.Command.Line != command.Line || p.Command.State != scene.Ended || len(command.Prints) == 0 || len(command.Prints) > mostEvidence {
		return nil
	}
	lines := strings.Split(strings.TrimSpace(display.Unescaped(p.Command.Output)), "\n")
	if len(lines) <= linesInSight {
		return nil
	}
	// A line is taken once for each quotation, in the lesson's order where the output allows.
	var picked []int
	from := 0
	for _, quotation := range command.Prints {
		quotes := func(line string) bool { return len(line) <= longestLine && lesson.Quotes(line, quotation) }
		at := slices.IndexFunc(lines, quotes)
		if at < 0 {
			return nil // the student has changed the files, or the rest is in a diagnostic
		}
		if later := slices.IndexFunc(lines[from:], quotes); later >= 0 {
			at = from + later
		}
		picked, from = append(picked, at), at
	}
	slices.Sort(picked)
	var shown []string
	for i, at := range slices.Compact(picked) {
		if i > 0 && at > picked[i-1]+1 {
			shown = append(shown, "⋮")
		}
		shown = append(shown, lines[at])
	}
	return h.Div(h.Class("evidence"), h.P(h.Class("muted"), p.T(msgEvidence)), h.Pre(g.Text(display.PrintableText(strings.Join(shown, "\n")))))
}
