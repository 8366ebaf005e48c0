package frame

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"glasslink/examples"
	"glasslink/internal/homework/marksheet"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

// The ID of an exercise's desk begins with one of these prefixes.
const (
	AddedExercise   = "homework-"
	BuiltInExercise = "exercise-"
	Practice        = "practice-"
)

var (
	msgDone     = lang.M("done", "已完成")
	msgSteps    = lang.M("%d of %d steps", "%d / %d 步")
	msgBest     = lang.M("%s of %s points", "%s / %s 分")
	msgSolved   = lang.M("%d solved", "已做对 %d 题")
	msgExercise = lang.M("Exercises", "练习")
)

// Progress is how far the student has come with a lesson, an exercise or a topic of practice. It is stored.
type Progress struct {
	// Steps says, for each of a lesson's steps, whether it has been read to its answer.
	Steps []bool `json:"steps,omitempty"`
	// Best is the highest score on an exercise, out of Points.
	Best   float64 `json:"best,omitempty"`
	Points float64 `json:"points,omitempty"`
	// Solved holds the seeds of the practice problems that got full marks.
	Solved []uint64 `json:"solved,omitempty"`
}

// IsDone says that every step has been read, or every point earned.
func (p Progress) IsDone() bool {
	return len(p.Steps) > 0 && !slices.Contains(p.Steps, false) || p.Points > 0 && p.Best >= p.Points
}

// NextStep is the first step that is not done, counted from 1. When all are, it is the first of all.
func (p Progress) NextStep() int { return max(slices.Index(p.Steps, false), 0) + 1 }

// Badge tells the progress in a few words, if there is any.
func (p Progress) Badge(c *view.Context) g.Node {
	stepsDone := len(slices.DeleteFunc(slices.Clone(p.Steps), func(done bool) bool { return !done }))
	switch {
	case p.IsDone():
		return h.Span(h.Class("badge good"), tickIcon, c.T(msgDone))
	case len(p.Solved) > 0:
		return h.Span(h.Class("badge good"), c.T(msgSolved, len(p.Solved)))
	case p.Best > 0:
		return h.Span(h.Class("badge"), c.T(msgBest, marksheet.Points(p.Best), marksheet.Points(p.Points)))
	case stepsDone > 0:
		return h.Span(h.Class("badge"), c.T(msgSteps, stepsDone, len(p.Steps)))
	}
	return nil
}

// A Desk is something that can be opened, with the student's progress on it.
type Desk struct {
	examples.Example
	Progress Progress
}

// Desks lists all that can be opened.
type Desks []Desk

// Find gives the desk with an ID, or a zero one.
func (all Desks) Find(id string) Desk {
	if i := slices.IndexFunc(all, func(d Desk) bool { return d.ID == id }); i >= 0 {
		return all[i]
	}
	return Desk{}
}

// Button opens the desk as it was left.
func (d Desk) Button(c *view.Context) g.Node {
	return h.Button(h.Type("button"), components.Classes{"desk": true, "practice": strings.HasPrefix(d.ID, Practice)}, h.Data("desk", d.ID),
		view.OnClick(ExampleVerb.With(view.Typed{Value: d.ID})), h.Span(g.Text(d.Title.In(c.Lang))), d.Progress.Badge(c))
}

// ToLesson is the action that opens the desk's lesson where the student has yet to read it.
func (d Desk) ToLesson() view.Action { return toStep(d.Example, d.Progress.NextStep()) }

// ExercisesOf draws the exercises and the practice that go with a lesson.
func (all Desks) ExercisesOf(c *view.Context, unit examples.Unit) g.Node {
	var buttons g.Group
	for _, id := range unit.Exercises {
		buttons = append(buttons, all.Find(BuiltInExercise+id).Button(c))
	}
	for _, id := range unit.Practice {
		buttons = append(buttons, all.Find(Practice+id).Button(c))
	}
	return g.If(len(buttons) > 0, h.Div(h.Class("desks"), h.Role("group"), h.Aria("label", c.S(msgExercise)), buttons))
}
