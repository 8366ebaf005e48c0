package desk

import (
	"slices"

	"glasslink/internal/engine/runner"
	"glasslink/internal/lesson"
	"glasslink/internal/scene"
	"glasslink/internal/view/figure"
)

// results holds what the open step's commands left, so that its figures outlast later commands. It is not stored.
type results struct {
	byCount map[int]figure.Source // by how many of the step's commands had run
	// latest is the command that left byCount[count]. previous is the one before the desk's last command.
	latest, previous *runner.Command
	count            int
}

// Result gives the files and the link as they are now.
func (d *Desk) Result() figure.Source { return figure.Source{Files: d.Files(), Link: d.currentLink()} }

// keepResult keeps what the command that has just ended left, if it is sure to be what the lesson means.
// That is so when the step's commands have run in order from the first, and when a command makes its own link.
func (d *Desk) keepResult() {
	step, r, line := d.openStep(), &d.lesson.results, d.command.Line()
	if step == nil || len(step.Figures) == 0 {
		return
	}
	isLine := func(count int) bool {
		return count >= 1 && count <= len(step.Commands) && step.Commands[count-1].Line == line
	}
	result, isNext := d.Result(), r.latest != nil && r.latest == r.previous
	switch alone := d.selfContained(step); {
	case isNext && isLine(r.count+1):
		r.count++
	case isNext && isLine(r.count):
	case isLine(1):
		r.count = 1
	case alone > 0 && r.byCount[alone].Files == nil:
		r.count = alone
	default:
		return
	}
	if !d.command.Shown().Linked { // the desk's link may be the student's own
		result.Link = r.byCount[r.count-1].Link
	}
	if r.byCount == nil {
		r.byCount = map[int]figure.Source{}
	}
	r.byCount[r.count], r.latest = result, d.command
}

// selfContained gives the place of the last command in a step, counted from 1, if the step has that line only
// once, and it has made a link and ended as the step says. Otherwise it gives 0.
func (d *Desk) selfContained(step *lesson.Step) int {
	ran := d.command.Shown()
	isLine := func(c lesson.Command) bool { return c.Line == ran.Line }
	i := slices.IndexFunc(step.Commands, isLine)
	if i < 0 || slices.ContainsFunc(step.Commands[i+1:], isLine) || !ran.Linked || ran.State != scene.Ended || ran.Status != step.Commands[i].Status {
		return 0
	}
	return i + 1
}

// results gives what the open step's commands left. After a reload, only the last command's link can be known.
func (d *Desk) results() map[int]figure.Source {
	step := d.openStep()
	if kept := d.lesson.results.byCount; kept != nil || step == nil || len(step.Figures) == 0 {
		return kept
	}
	if count, now := d.selfContained(step), d.Result(); count > 0 && now.Link != nil && !now.Link.Stale() {
		return map[int]figure.Source{count: now}
	}
	return nil
}

// LinesForResult gives the open step's first count commands. They all run again, because the files may have changed.
func (d *Desk) LinesForResult(count int) (lines []string) {
	step := d.openStep()
	if step == nil || count < 1 || count > len(step.Commands) {
		return nil
	}
	d.lesson.results.latest = nil
	for _, command := range step.Commands[:count] {
		lines = append(lines, command.Line)
	}
	return lines
}
