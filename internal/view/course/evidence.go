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

var (
	msgOutput  = lang.M("Its output:", "它的输出：")
	msgExcerpt = lang.M("Some lines of its output:", "它的输出中的几行：")
)

const (
	// linesInSight is how much output a small terminal shows without scrolling.
	linesInSight = 5
	mostRepeated = 12
	longestLine  = 200
)

// evidence repeats, under a command that has just run, output that has scrolled out of the terminal. Of a long
// output it takes the lines that the lesson quotes.
func (p *painter) evidence(command lesson.Command) g.Node {
	if p.Command.Line != command.Line || p.Command.State != scene.Ended {
		return nil
	}
	label, lines := msgOutput, strings.Split(strings.TrimRight(display.Unescaped(p.Command.Output), "\n"), "\n")
	if len(lines) <= linesInSight {
		return nil
	}
	if len(lines) > mostRepeated {
		label, lines = msgExcerpt, excerpt(lines, command.Prints[:min(len(command.Prints), mostRepeated)])
	}
	if len(lines) == 0 || slices.ContainsFunc(lines, func(line string) bool { return len(line) > longestLine }) {
		return nil
	}
	return h.Div(h.Class("evidence"), h.P(h.Class("muted"), p.T(label)), h.Pre(g.Text(display.PrintableText(strings.Join(lines, "\n")))))
}

// excerpt takes a line for each quotation, in their order where it can, and marks the gaps. It gives nothing if
// one is missing, as it may be once the student has changed the files.
func excerpt(lines, quotations []string) (taken []string) {
	var picked []int
	from := 0
	for _, quotation := range quotations {
		quotes := func(line string) bool { return lesson.Quotes(line, quotation) }
		at := slices.IndexFunc(lines, quotes)
		if at < 0 {
			return nil
		}
		if later := slices.IndexFunc(lines[from:], quotes); later >= 0 {
			at = from + later
		}
		picked, from = append(picked, at), at
	}
	slices.Sort(picked)
	picked = slices.Compact(picked)
	for i, at := range picked {
		if i > 0 && at > picked[i-1]+1 {
			taken = append(taken, "⋮")
		}
		taken = append(taken, lines[at])
	}
	return taken
}
